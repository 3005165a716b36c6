package kustomize

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/worker"
)

// maxFaults bounds the search for the faults of one root, each of which costs a few builds.
const maxFaults = 20

// outcome is what the library made of a plan.
type outcome struct {
	objects []rendered
	// warnings are the problems in resource files that do not stop a build.
	warnings []manifest.Problem
	// faults counts the failures that the library met.
	faults int
}

type rendered struct {
	content     map[string]any
	marks       []mark
	mergesLists bool
}

// build runs the library until the root builds, leaving out each step that fails.
func (p *plan) build(root *layer) *outcome {
	o := &outcome{}
	p.screen(o)
	for !p.stopped {
		result := p.run(p.newJob(root, nil))
		if p.stopped {
			break
		}
		if result.Error == "" {
			p.collect(o, result.Objects)
			break
		}
		p.repair(o, result.Error)
	}
	for _, s := range p.steps {
		if s.resource != nil {
			o.warnings = append(o.warnings, warningsAmong(s.resource.input.manifests().Problems, o.faults == 0)...)
		}
	}
	return o
}

// screen keeps input that is past a limit from the library.
func (p *plan) screen(o *outcome) {
	objects := 0
	for _, s := range p.steps {
		var problems []manifest.Problem
		if s.resource != nil {
			file := s.resource.input.manifests()
			problems, objects = file.Problems, objects+len(file.Objects)
		} else if s.patch != nil {
			_, problems = s.patch.input.documents()
		}
		if limit, found := limitAmong(problems); found {
			p.drop(s, limit)
			o.faults++
		}
	}
	if objects > maxObjects {
		p.stop(exceeded(p.layers[0].top, fmt.Sprintf("it holds more objects than the limit of %d for one kustomization", maxObjects)))
	}
}

// newJob writes out the steps below root that are included. Nil includes all that are not dropped.
func (p *plan) newJob(root *layer, included func(*step) bool) job {
	j := job{Root: virtualName(layerPrefix, root.id), Files: map[string]string{}}
	objects := 0
	var add func(l *layer)
	add = func(l *layer) {
		text := l.text(func(s *step) bool { return included == nil || included(s) }, func(s *step) {
			switch {
			case s.child != nil:
				add(s.child)
			case s.patch != nil:
				j.Files[virtualName(stepPrefix, s.id)] = s.patch.marked(s.id)
			case s.resource != nil:
				text := s.resource.markable()
				j.Files[virtualName(stepPrefix, s.id)], objects = text.text(s.id), objects+len(text.points)
			}
		})
		j.Files[virtualName(layerPrefix, l.id)] = text
		j.CustomSchema = j.CustomSchema || strings.Contains(text, `"openapi":`)
		for _, name := range fileNames().FindAllString(text, -1) {
			if index, _ := virtualNumber(filePrefix, name); index < len(p.inputs) {
				j.Files[name] = string(p.inputs[index].data)
			}
		}
	}
	add(root)
	j.ExtraTime = timeFor(j.Files, objects)
	return j
}

// text returns the layer's kustomization as the library gets it, and visits the steps in it.
func (l *layer) text(included func(*step) bool, visit func(*step)) string {
	k := l.fixed
	for _, s := range l.steps {
		if !s.dropped && included(s) {
			s.write(&k)
			visit(s)
		}
	}
	return jsonText(k)
}

func (r *resource) markable() *markable {
	switch {
	case r.salvaged != nil:
		return r.salvaged
	case r.whole:
		return r.input.whole()
	}
	return r.input.slim().markable
}

// timeFor allows for a large root. kustomize compares each object with every other, several times.
func timeFor(files map[string]string, objects int) time.Duration {
	size := 0
	for _, text := range files {
		size += len(text)
	}
	return time.Duration(size)*time.Microsecond + time.Duration(objects)*time.Duration(objects)*10*time.Microsecond
}

// run stops the plan if the worker gives no answer.
func (p *plan) run(j job) jobResult {
	result, err := p.job.Run(p.ctx, j)
	var limit *worker.LimitError
	var crash *worker.CrashError
	switch {
	case errors.As(err, &limit):
		p.stop(exceeded(p.layers[0].top, limit.Error()))
	case errors.As(err, &crash):
		p.stop(failed(p.layers[0].top, "kustomize crashes on it: "+safeReason(crash.Reason), "Run kustomize build to see where."))
	case err != nil:
		p.stop(failed(p.layers[0].top, err.Error(), ""))
	}
	return result
}

// repair drops the steps behind an error of the library's, or else stops the plan.
func (p *plan) repair(o *outcome, message string) {
	for _, s := range p.steps {
		if s.variable != "" && !s.dropped && strings.Contains(message, "var '{"+s.variable+" ") {
			p.blame(o, s, message)
			return
		}
	}
	l := p.failingLayer(message)
	repaired := false
	for !p.stopped {
		s, reason := p.firstFailure(l)
		if s == nil {
			break
		}
		p.blame(o, s, reason)
		repaired = true
	}
	if !repaired && !p.stopped && !releaseAll(p.steps) {
		p.blameRoot(o, l, message)
	}
}

// blameRoot deals with a failure that is no step's: names, references and vars are settled last.
func (p *plan) blameRoot(o *outcome, l *layer, message string) {
	known := len(p.result.Findings)
	for _, fault := range p.explain(&step{at: l.top, layer: l}, message) {
		p.report(fault)
	}
	o.faults++
	if c, found := p.findCulprit(message); found && len(p.result.Findings) > known && o.faults < maxFaults {
		p.takeOut(c)
		return
	}
	p.stopped, p.result.Incomplete = true, true
}

func (p *plan) failingLayer(message string) *layer {
	named := regexp.MustCompile(`recursed accumulation of path '[^']*(`+layerPrefix+`\d+)'`).FindAllStringSubmatch(message, -1)
	if len(named) > 0 {
		if id, _ := virtualNumber(layerPrefix, named[len(named)-1][1]); id < len(p.layers) {
			return p.layers[id]
		}
	}
	return p.layers[0]
}

// firstFailure finds by bisection the first step of a layer that fails: the library names none.
func (p *plan) firstFailure(l *layer) (*step, string) {
	steps := slices.DeleteFunc(slices.Clone(l.steps), func(s *step) bool { return s.dropped })
	if len(steps) == 0 {
		return nil, ""
	}
	reason := p.probe(steps[len(steps)-1])
	if reason == "" {
		return nil, ""
	}
	first := sort.Search(len(steps)-1, func(i int) bool {
		message := p.probe(steps[i])
		if message != "" {
			reason = message
		}
		return message != ""
	})
	if p.stopped {
		return nil, ""
	}
	return steps[first], reason
}

// probe builds a layer up to one step, and returns the error.
func (p *plan) probe(last *step) string {
	if p.stopped {
		return ""
	}
	top, above := last.layer, []*layer{last.layer}
	for top.isComponent() && top.parent != nil {
		top = top.parent
		above = append(above, top)
	}
	j := p.newJob(top, func(s *step) bool { return s.id <= last.id || s.child != nil && slices.Contains(above, s.child) })
	// A last entry that cannot load ends the build before the passes that only a root gets.
	const end = "end-of-probe"
	field, outer := "resources", virtualName(layerPrefix, len(p.layers))
	if top.isComponent() {
		field = "components"
	}
	j.Files[outer] = jsonText(map[string][]string{field: {"../" + j.Root}, "transformers": {end}})
	j.Root = outer
	if message := p.run(j).Error; !strings.Contains(message, end) {
		return message
	}
	return ""
}

// blame deals with a step that failed.
func (p *plan) blame(o *outcome, s *step, reason string) {
	absent := isAbsence(reason)
	switch {
	case absent && (p.lacksObjects(s.layer, s.id) || o.faults > 0 && s.variable != ""):
		// It aims at what could not be built, and that has its own finding.
		p.drop(s)
	case !absent && !s.provides && releaseAll(p.steps[s.layer.scope:s.id]):
		// It may have reached into a schema that was held back, and gets another try.
	default:
		p.drop(s, p.explain(s, reason)...)
		if s.resource != nil && s.resource.salvaged == nil {
			s.resource.salvaged = salvage(s.resource.input)
			s.dropped = s.resource.salvaged == nil
		}
		o.faults++
		p.stopped = p.stopped || o.faults >= maxFaults
	}
}

// salvage returns a broken file without the documents that hold its faults.
func salvage(in *input) *markable {
	refusals := refusalsAmong(in.manifests().Problems)
	if len(refusals) == 0 {
		return nil
	}
	var sound []string
	for _, document := range splitDocuments(normalized(in.data)) {
		end := document.line + strings.Count(document.text, "\n")
		if !slices.ContainsFunc(refusals, func(f finding.Finding) bool { return f.At.Line >= document.line && f.At.Line <= end }) {
			sound = append(sound, document.text)
		}
	}
	return newMarkable(strings.Join(sound, "---\n"), nil)
}

func (p *plan) collect(o *outcome, objects []builtObject) {
	for _, object := range objects {
		// A manifest may hold a field that looks like a mark.
		marks := slices.DeleteFunc(object.Marks, func(m mark) bool { return m.Step >= len(p.steps) })
		each := rendered{marks: marks, mergesLists: object.MergesLists}
		if object.Error == "" && json.Unmarshal(object.JSON, &each.content) == nil {
			o.objects = append(o.objects, each)
			continue
		}
		o.faults++
		p.result.Incomplete = true
		for _, fault := range p.explainUnwritable(marks, object.Error) {
			p.report(fault)
		}
	}
}

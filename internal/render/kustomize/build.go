package kustomize

import (
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/worker"
)

// outcome is what the library made of a plan.
type outcome struct {
	objects []rendered
	// warnings are the problems in resource files that do not stop a build.
	warnings []manifest.Problem
	// faults counts the failures that the library met.
	faults    int
	unmatched []unmatched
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
	p.exposeSchemas()
	for !p.stopped {
		result := p.run(p.newJob(root, nil))
		if p.stopped {
			break
		}
		if result.Error == "" {
			p.collect(o, result.Objects)
			o.unmatched = p.findUnmatched(o)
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
	p.spend(usage{objects: objects})
}

// newJob writes out the steps below root that are included. Nil includes all that are not dropped.
func (p *plan) newJob(root *layer, included func(*step) bool) job {
	j := job{Root: virtualName(layerPrefix, root.id), Files: map[string]string{}}
	var add func(l *layer)
	add = func(l *layer) {
		text := l.text(func(s *step) bool { return included == nil || included(s) }, func(s *step) {
			switch {
			case s.child != nil:
				add(s.child)
			case s.patch != nil:
				j.Files[virtualName(stepPrefix, s.id)] = p.tree.marked(s.patch, s.id)
			case s.resource != nil:
				text := s.resource.markable()
				j.Files[virtualName(stepPrefix, s.id)], j.Objects = text.text(s.id), j.Objects+len(text.points)
			}
		})
		j.Files[virtualName(layerPrefix, l.id)] = text
		j.CustomSchema = j.CustomSchema || strings.Contains(text, `"openapi":`)
		for name, in := range p.inputsNamedIn(text) {
			j.Files[name] = string(in.data)
		}
	}
	add(root)
	j.extraTime = timeFor(j.Files, j.Objects)
	return j
}

// inputsNamedIn returns the files that a layer's text refers to, by their virtual names.
func (p *plan) inputsNamedIn(text string) map[string]*input {
	inputs := map[string]*input{}
	for _, name := range fileNames().FindAllString(text, -1) {
		if index, _ := virtualNumber(filePrefix, name); index < len(p.inputs) {
			inputs[name] = p.inputs[index]
		}
	}
	return inputs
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
	case r.openKeys != nil:
		return r.input.opened(r.openKeys)
	}
	return r.input.slim().markable
}

// run stops the plan if the worker is past a limit.
func (p *plan) run(j job) jobResult {
	if p.spend(usage{runs: 1}); p.stopped {
		return jobResult{}
	}
	result, err := p.ask(j)
	var limit *worker.LimitError
	var crash *worker.CrashError
	switch {
	case errors.As(err, &limit):
		p.stop(exceeded(p.layers[0].top, limit.Error()))
	case errors.As(err, &crash):
		result.Error = crashed + crash.Reason
	case err != nil:
		p.stopped, p.result.Incomplete, p.result.Failure = true, true, err
	case result.TooLarge:
		p.stop(exceeded(p.layers[0].top, tooManyAtOnce))
	}
	return result
}

func (p *plan) collect(o *outcome, objects []builtObject) {
	for _, object := range objects {
		// A manifest may hold a field that looks like a mark.
		marks := slices.DeleteFunc(slices.Clone(object.Marks), func(m mark) bool { return m.Step >= len(p.steps) })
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

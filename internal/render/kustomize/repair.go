package kustomize

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
)

// repair drops the steps behind an error of the library's, or else stops the plan.
func (p *plan) repair(o *outcome, message string) {
	for _, s := range p.steps {
		if s.variable != "" && !s.dropped && strings.Contains(message, "var '{"+s.variable+" ") {
			p.blame(o, s, message)
			return
		}
	}
	l := p.failingLayer(message)
	var last *step
	for !p.stopped {
		s, reason := p.nextFailure(l, last)
		if s == nil {
			break
		}
		p.blame(o, s, reason)
		last = s
	}
	if last == nil && !p.stopped && !releaseAll(p.steps) {
		p.blameRoot(o, l, message)
	}
}

// blameRoot deals with a failure that is no step's: names, references and vars are settled last.
func (p *plan) blameRoot(o *outcome, l *layer, message string) {
	for _, fault := range p.explain(&step{at: l.top, layer: l}, message) {
		p.report(fault)
	}
	o.faults++
	if c, found := p.findCulprit(message); found && o.faults < maxFaults {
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

// nextFailure finds by bisection the first step of a layer that fails: the library names none.
// last is the one that was found before, if any.
func (p *plan) nextFailure(l *layer, last *step) (*step, string) {
	steps := slices.DeleteFunc(slices.Clone(l.steps), func(s *step) bool { return s.dropped || last != nil && s.id < last.id })
	if len(steps) == 0 {
		return nil, ""
	}
	// Patches that aim at one missing base stand in a row.
	if last != nil {
		if reason := p.probe(steps[0]); reason != "" {
			return steps[0], reason
		}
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

// endOfProbe is a last entry that cannot load. It ends a build before the passes that only a root gets.
const endOfProbe = "end-of-probe"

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
	field, outer := "resources", virtualName(layerPrefix, len(p.layers))
	if top.isComponent() {
		field = "components"
	}
	j.Files[outer] = jsonText(map[string][]string{field: {"../" + j.Root}, "transformers": {endOfProbe}})
	j.Root = outer
	if message := p.run(j).Error; !strings.Contains(message, endOfProbe) {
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

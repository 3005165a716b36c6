package kustomize

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// assemble turns what the library made into objects.
func (p *plan) assemble(o *outcome) []*manifest.Object {
	for _, problem := range o.warnings {
		p.report(finding.FromProblem(problem))
	}
	p.noteEdits(o.unmatched)
	owners := map[string]*input{}
	var dropped []*step
	for _, s := range p.steps {
		if s.resource != nil {
			owners[s.resource.input.tokenStem()] = s.resource.input
		}
		if s.dropped {
			dropped = append(dropped, s)
		}
	}
	var objects []*manifest.Object
	for _, each := range o.objects {
		object := &manifest.Object{Content: each.content}
		h := &history{plan: p, object: object, marks: each.marks, mergesLists: each.mergesLists}
		object.Origin, object.Base = h, p.baseOf(each.marks)
		p.renameInOrigins(object)
		restoreSchemas(object.Content, owners)
		if !h.survives(dropped) {
			continue
		}
		if objects = append(objects, object); object.APIVersion() == "" {
			p.report(finding.Finding{
				Rule: ruleid.NotAnObject, Effect: finding.Refused, Cure: finding.CureEdit, At: object.Locate(manifest.NewPath("apiVersion")).Key,
				Message: "this object has no apiVersion; kustomize builds it, but it cannot be applied", Remedy: "Add apiVersion.",
			})
		}
	}
	return objects
}

func (p *plan) baseOf(marks []mark) string {
	if len(marks) == 0 {
		return ""
	}
	if first := p.steps[marks[0].Step].resource; first != nil && first.input.name != "" {
		return first.input.name + " " + marks[0].Identity
	}
	return ""
}

// survives reports whether an object can be judged without the dropped steps, and notes the fields
// that they would have filled in.
func (h *history) survives(dropped []*step) bool {
	return !slices.ContainsFunc(dropped, func(s *step) bool {
		// Vars are put in at the very end, into every object.
		if s.variable == "" && !h.passesThrough(s) {
			return false
		}
		if s.assigns != nil {
			h.object.Unknown = append(h.object.Unknown, s.assigns(h)...)
		}
		return s.failed && s.alters != nil && s.alters(h.object)
	})
}

// renameInOrigins puts the real paths into the annotations that buildMetadata asks for.
func (p *plan) renameInOrigins(object *manifest.Object) {
	if len(p.layers[0].fixed.BuildMetadata) == 0 {
		return
	}
	annotations := object.Get("metadata", "annotations").Map()
	for _, key := range []string{"config.kubernetes.io/origin", "alpha.config.kubernetes.io/transformations"} {
		text, ok := annotations[key].(string)
		if !ok {
			continue
		}
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			field, name, _ := strings.Cut(line, ": ")
			if actual := p.realNames(name); actual != name {
				if relative, err := filepath.Rel(p.layers[0].dir, actual); err == nil {
					lines[i] = field + ": " + filepath.ToSlash(relative)
				}
			}
		}
		annotations[key] = strings.Join(lines, "\n")
	}
}

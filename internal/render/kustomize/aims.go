package kustomize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// aim is where a step says which objects it changes.
type aim struct {
	at spot
	// name is the sort of the step and what it aims at, in words.
	name string
	// selector is nil for an image.
	selector *types.Selector
}

func aimAt(at spot, what string, selector *types.Selector) aim {
	parts := []string{cmp.Or(selector.Kind, "object")}
	for _, part := range [][2]string{
		{"", selector.Name}, {"in ", selector.Namespace}, {"of group ", selector.Group}, {"of version ", selector.Version},
		{"with labels ", selector.LabelSelector}, {"with annotations ", selector.AnnotationSelector},
	} {
		if part[1] != "" {
			parts = append(parts, fmt.Sprintf("%s%q", part[0], part[1]))
		}
	}
	return aim{at, fmt.Sprintf("the %s matches no %s", what, strings.Join(parts, " ")), selector}
}

func (s *step) aimAtImage(image types.Image) {
	if image.Name != "" {
		s.image, s.aims = &image, []aim{{at: s.at.field("name"), name: fmt.Sprintf("no container has the image %q", image.Name)}}
	}
}

// written returns the place that all uses of an edit share: the file of a patch, if it has one.
func (s *step) written(a aim) source.Position {
	if s.patch != nil && s.patch.input.name != "" {
		return startOf(s.patch.input.name).position()
	}
	return a.at.place().Key
}

// edits are the aims of one build.
type edits struct {
	misses []render.Miss
	// taken holds the places of the others, by their names.
	taken map[string][]func() source.Position
}

func (p *plan) noteEdits(missed []unmatched) {
	e := &edits{taken: map[string][]func() source.Position{}}
	for _, s := range p.steps {
		for i, a := range s.aims {
			written := sync.OnceValue(func() source.Position { return s.written(a) })
			at := slices.IndexFunc(missed, func(u unmatched) bool { return u.Step == s.id && u.Aim == i })
			if at < 0 {
				e.taken[a.name] = append(e.taken[a.name], written)
				continue
			}
			e.misses = append(e.misses, render.Miss{
				Name: a.name, Written: written, MayBeShared: s.layer.isComponent(),
				Finding: func() finding.Finding { return a.missed(missed[at].Hint) },
			})
		}
	}
	if len(e.taken)+len(e.misses) > 0 {
		p.result.Edits = append(p.result.Edits, e)
	}
}

func (a aim) missed(hint string) finding.Finding {
	found := finding.Finding{
		Rule: ruleid.NoEffect, Effect: finding.DoesNothing, At: a.at.place().Key,
		Message: a.name + ", so kustomize passes over it without a word", Remedy: "Aim it at an object of the build, or remove it.",
	}
	if a.selector == nil {
		found.At, found.Message = a.at.position(), a.name+", so this entry changes nothing"
		found.Remedy = "Give the image's name as the manifests write it, without a tag, or remove the entry."
	}
	switch {
	case hint != "":
		found.Message += "; " + hint
	case a.selector != nil && a.selector.Name == "":
		// It is written for whatever there may be.
		found.Effect = finding.Advice
	}
	return found
}

// Misses implements render.Edits.
func (e *edits) Misses() []render.Miss { return e.misses }

// Takes implements render.Edits.
func (e *edits) Takes(miss render.Miss) bool {
	return slices.ContainsFunc(e.taken[miss.Name], func(written func() source.Position) bool { return written() == miss.Written() })
}

package kustomize

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// plan is one root: all that it reads, and all that is done to it.
type plan struct {
	*Builder
	ctx     context.Context
	request Request
	layers  []*layer
	steps   []*step
	// inputs are the texts that the build depends on, and inputIndex their places.
	inputs     []*input
	inputIndex map[*input]int
	// copiesSecret is true when a Secret's value may end up in another object.
	copiesSecret bool
	// usage is shared with the plans that this one starts.
	usage *usage
	// stopped is true once a limit is passed.
	stopped  bool
	result   render.Result
	reported map[findingKey]bool
	// takenOut holds the kind and name of each culprit that was deleted from the build.
	takenOut map[[2]string]bool
}

// layer is one inclusion of a kustomization.
type layer struct {
	id     int
	dir    string
	parent *layer
	depth  int
	top    spot
	// fixed are the settings that are no step.
	fixed types.Kustomization
	// namespace is the nearest that is set, which charts inherit.
	namespace string
	steps     []*step
	// scope is the first step whose objects this layer acts on. A component acts on its parent's.
	scope int
}

// step is one entry of a kustomization. Steps are numbered in the order that they take effect.
type step struct {
	id    int
	layer *layer
	at    spot
	// write puts the entry into the kustomization that the library is given.
	write func(*types.Kustomization)

	child     *layer
	resource  *resource
	generator *generator
	patch     *patch
	// claim and assigns describe an instruction, such as namePrefix or a replacement.
	claim   claim
	assigns func(*history) []manifest.Path
	// selectors are the mappings in which it names objects by group, version and kind.
	selectors []spot
	variable  string
	// aims are those that may meet nothing without a word. image is set for an entry of images.
	aims  []aim
	image *types.Image
	// hasFieldSpecs is true when it may let images reach more fields.
	hasFieldSpecs bool

	// provides is true when objects come of it, and missing when some of them are not in the build.
	provides, missing bool
	// alters reports whether an object cannot be judged if the step fails. Nil is for none.
	alters func(*manifest.Object) bool
	// A dropped step is left out of the build. A failed one is dropped for a fault of its own.
	dropped, failed bool
}

func everything(*manifest.Object) bool { return true }

func (b *Builder) newPlan(ctx context.Context, request Request) *plan {
	return &plan{
		Builder: b, ctx: ctx, request: request, usage: &usage{},
		inputIndex: map[*input]int{}, reported: map[findingKey]bool{}, takenOut: map[[2]string]bool{},
	}
}

func (l *layer) isComponent() bool { return l.fixed.Kind == types.ComponentKind }

// add numbers a step.
func (p *plan) add(l *layer, s *step) *step {
	p.spend(usage{entries: 1})
	s.id, s.layer = len(p.steps), l
	p.steps, l.steps = append(p.steps, s), append(l.steps, s)
	return s
}

var skippedEditDoubts = finding.Doubts{{Kind: finding.UnrenderedPart, Reason: "a patch or transformer that was left out may change the object first"}}

// drop leaves a step out of the build, and reports why.
func (p *plan) drop(s *step, findings ...finding.Finding) {
	s.dropped, s.missing, p.result.Incomplete = true, s.provides, true
	for _, found := range findings {
		s.failed = s.failed || found.Effect == finding.Refused || found.Effect == finding.Aborted
		if found.Rule == ruleid.RenderSkipped && !s.provides {
			p.result.ObjectDoubts = skippedEditDoubts
		}
		p.report(found)
	}
}

type findingKey struct {
	at      source.Position
	message string
}

// report adds a finding once, however often its file is included.
func (p *plan) report(found finding.Finding) {
	if key := (findingKey{found.At, found.Message}); !p.reported[key] {
		p.reported[key] = true
		p.result.Findings = append(p.result.Findings, found)
	}
}

// stop gives up on the whole root.
func (p *plan) stop(fault finding.Finding) {
	if !p.stopped {
		p.report(fault)
	}
	p.stopped, p.result.Incomplete = true, true
}

// lacksObjects reports whether objects that a step might aim at are not in the build.
func (p *plan) lacksObjects(l *layer, before int) bool {
	return !p.stopped && p.result.Incomplete && slices.ContainsFunc(p.steps[l.scope:before], func(s *step) bool { return s.missing })
}

// use makes a text part of the build, and returns the name that the library knows it by.
func (p *plan) use(in *input) string {
	index, ok := p.inputIndex[in]
	if !ok {
		index = len(p.inputs)
		p.inputIndex[in], p.inputs = index, append(p.inputs, in)
	}
	return virtualName(filePrefix, index)
}

// open reads a file that a kustomization names. If it cannot, the finding says why.
func (p *plan) open(l *layer, reference string, at spot) (*input, []finding.Finding) {
	name := ""
	if isHTTP(reference) {
		var faults []finding.Finding
		if name, faults = p.findRemote(vendored.Remote{Kind: vendored.File, URL: reference}, at, "file", reference); faults != nil {
			return nil, faults
		}
	} else {
		name = p.tree.join(l.dir, reference)
		if !p.tree.within(name, l.dir) && !p.tree.lacks(name) && (p.request.Restricted == nil || p.request.Restricted()) {
			return nil, []finding.Finding{failed(at, fmt.Sprintf("%q is not in or below the kustomization's folder", reference),
				"Move the file into this folder, or give its folder a kustomization and list that as a base. "+
					"If it is built with --load-restrictor LoadRestrictionsNone, give slipway that flag too.")}
		}
	}
	in, err := p.tree.read(name)
	if err != nil {
		return nil, []finding.Finding{unreadable(at, reference, name, err)}
	}
	if p.spend(usage{bytes: len(in.data)}); p.stopped {
		return nil, nil
	}
	p.use(in)
	return in, nil
}

func unreadable(at spot, reference, name string, err error) finding.Finding {
	switch {
	case errors.Is(err, source.ErrOutside):
		return skippedOutside(at, reference)
	case errors.Is(err, source.ErrTooLarge):
		return finding.FromProblem(manifest.Unreadable(name, err))
	case errors.Is(err, fs.ErrNotExist):
		return failed(at, fmt.Sprintf("%q does not exist", reference), "Correct the path, add the file, or remove the entry.")
	}
	return failed(at, source.NewError(name, err).Error(), "Name a regular file that can be read.")
}

// findRemote returns the vendored copy of a remote source, or else the finding that it was skipped.
func (p *plan) findRemote(remote vendored.Remote, at spot, what, reference string) (string, []finding.Finding) {
	p.noteRemotes(remote)
	if name, found := p.vendored.Find(remote); found {
		return filepath.ToSlash(name), nil
	}
	missing := skippedRemote(at, what, reference)
	if damage := p.vendored.Damage(remote); damage != "" {
		missing.Effect, missing.Message = finding.Obstructed, damage
	}
	return "", []finding.Finding{missing}
}

func (p *plan) noteRemotes(remotes ...vendored.Remote) {
	for _, remote := range remotes {
		if !slices.Contains(p.result.Remotes, remote) {
			p.result.Remotes = append(p.result.Remotes, remote)
		}
	}
}

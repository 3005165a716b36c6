// Package explore renders the branches of a chart that its values leave off, and reports what the
// templates are to blame for there.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"sync"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/helm/branches"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/worker"
)

const (
	// maxBranches bounds the branches of one chart that are rendered, and maxSuspects those that are looked at again.
	maxBranches = 2000
	maxSuspects = 200
	// trialsAtOnce go to a worker together.
	trialsAtOnce = 16
)

// Judge returns the findings of a bundle that is applied alone. It must be safe for concurrent use.
type Judge func(*bundle.Bundle) []finding.Finding

type explorer struct {
	ctx    context.Context
	bundle *bundle.Bundle
	trials *helm.Trials
	judge  Judge
	// standing are the faults that the chart has without any settings.
	standing map[fault]bool

	lock sync.Mutex
	// stop is the first reason why some trials were not run.
	stop error
}

// Chart explores the chart of a bundle. The error is the machine's, never the chart's.
func Chart(ctx context.Context, renderer *helm.Renderer, b *bundle.Bundle, judge Judge) ([]finding.Finding, error) {
	e := &explorer{ctx: ctx, bundle: b, judge: judge, standing: map[fault]bool{}}
	var found []finding.Finding
	if e.trials, e.stop = renderer.Trials(ctx, *b.Release.Request); e.trials != nil && e.stop == nil {
		for _, f := range e.judge(e.bundleOf(e.trials.Base.Result, e.trials.Base.CRDs, nil)) {
			e.standing[faultOf(f)] = true
		}
		found = e.explore()
	}
	_, isLimit := errors.AsType[*worker.LimitError](e.stop)
	if _, isCrash := errors.AsType[*worker.CrashError](e.stop); isLimit || isCrash {
		return append(found, e.skipped("some branches of the chart were not explored: "+e.stop.Error())), nil
	}
	return found, e.stop
}

func (e *explorer) skipped(message string) finding.Finding {
	top := source.Position{File: path.Join(e.bundle.Release.Request.Chart, "Chart.yaml"), Line: 1, Column: 1}
	return expand.Skipped(top, message, "To check a branch for certain, turn it on in a file ci/NAME-values.yaml.")
}

func (e *explorer) explore() (found []finding.Finding) {
	all := pick(e.trials.Branches, maxBranches)
	if total := len(e.trials.Branches); len(all) < total {
		found = append(found, e.skipped(fmt.Sprintf("the chart has %d branches that are off, of which %d were explored", total, len(all))))
	}
	suspects := suspectsAmong(e.try(all, false))
	if len(suspects) > maxSuspects {
		found = append(found, e.skipped(fmt.Sprintf("%d branches of the chart may be at fault, of which %d were looked into", len(suspects), maxSuspects)))
	}
	return append(found, e.prove(e.try(pick(suspects, maxSuspects), true))...)
}

// pick keeps those that only flip switches, and draws from the others with a fixed seed.
func pick(all []branches.Settings, most int) []branches.Settings {
	if len(all) <= most {
		return all
	}
	all = slices.Clone(all)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(all, func(a, b branches.Settings) int { return rank[a.AreSwitches()] - rank[b.AreSwitches()] })
	all = all[:most]
	slices.SortStableFunc(all, func(a, b branches.Settings) int { return len(a) - len(b) })
	return all
}

// outcome is what some settings bring about.
type outcome struct {
	settings, companions branches.Settings
	isStopped            bool
	// findings are those that the chart has only with them, of the sorts that a template may be to blame for.
	findings []finding.Finding
}

func (e *explorer) try(all []branches.Settings, inDetail bool) []outcome {
	return slices.Concat(parallel.Map(e.ctx, slices.Collect(slices.Chunk(all, trialsAtOnce)), func(some []branches.Settings) (outcomes []outcome) {
		trials, err := e.trials.Try(e.ctx, some, inDetail)
		e.noteStop(err)
		for i, trial := range trials {
			o := outcome{settings: some[i], companions: trial.Companions, isStopped: trial.IsStopped || err != nil}
			others := trial.Others
			if !o.settings.AreSwitches() {
				// Only faults of one object count then.
				others = definitionsFor(trial.Objects, others)
			}
			if len(trial.Objects)+len(trial.Findings) > 0 {
				o.findings = e.newFindings(e.bundleOf(trial.Result.Result, e.trials.Base.CRDs, others), o.settings)
			}
			outcomes = append(outcomes, o)
		}
		return outcomes
	})...)
}

func (e *explorer) noteStop(err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.stop = cmp.Or(e.stop, err)
}

func definitionsFor(objects, among []*manifest.Object) []*manifest.Object {
	return slices.DeleteFunc(slices.Clone(among), func(other *manifest.Object) bool {
		kind := other.Get("spec", "names", "kind").Text()
		return kind == "" || !slices.ContainsFunc(objects, func(object *manifest.Object) bool { return object.Kind() == kind })
	})
}

// bundleOf returns a plain install of some objects.
func (e *explorer) bundleOf(result render.Result, crds, others []*manifest.Object) *bundle.Bundle {
	b, release := *e.bundle, *e.bundle.Release
	b.Sync, b.Choice, b.Release, b.CreatesNamespace = nil, nil, &release, true
	b.Result = render.Result{Objects: slices.Concat(others, result.Objects), Findings: result.Findings, Incomplete: result.Incomplete || e.trials.Base.Incomplete}
	release.CRDs = slices.DeleteFunc(slices.Clone(crds), func(crd *manifest.Object) bool { return !slices.Contains(b.Objects, crd) })
	if release.Oversize = nil; b.Applier != bundle.Helm3 {
		b.Applier, release.ReleaseOptions = bundle.Helm, bundle.ReleaseOptions{}
	}
	return &b
}

func (e *explorer) newFindings(b *bundle.Bundle, settings branches.Settings) (found []finding.Finding) {
	for _, f := range e.judge(b) {
		if !e.standing[faultOf(f)] && mayBeTemplates(f, settings) {
			found = append(found, f.AtCause())
		}
	}
	return found
}

// suspectsAmong leaves out the settings whose faults all show with fewer of them.
func suspectsAmong(outcomes []outcome) (suspects []branches.Settings) {
	shownBy := map[fault][]branches.Settings{}
	for _, o := range outcomes {
		isSuspect := false
		for _, f := range o.findings {
			if key := faultOf(f); !slices.ContainsFunc(shownBy[key], o.settings.Include) {
				shownBy[key], isSuspect = append(shownBy[key], o.settings), true
			}
		}
		if isSuspect {
			suspects = append(suspects, o.settings)
		}
	}
	return suspects
}

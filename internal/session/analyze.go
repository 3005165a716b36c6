package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/exceptions"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// analyze returns what the analyzers report of each run.
func (s *Session) analyze(ctx context.Context, rehearsed *rehearsal.Rehearsal) (map[*rehearsal.Run][]finding.Finding, error) {
	var lock sync.Mutex
	found := map[*rehearsal.Run][]finding.Finding{}
	pass := &analyzers.Pass{
		Context: ctx, Rehearsal: rehearsed,
		Enabled: s.rememberingEnabled(),
		Report: func(run *rehearsal.Run, f finding.Finding) {
			if len(run.Bundle.Edits) > 0 {
				f = f.AtCause()
			}
			lock.Lock()
			defer lock.Unlock()
			found[run] = append(found[run], f)
		},
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	s.progress("checking the rules")
	errs := parallel.Map(ctx, s.Analyzers, func(analyzer *analyzers.Analyzer) error { return runAnalyzer(analyzer, pass) })
	return found, cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// rememberingEnabled matches the settings' patterns once, though analyzers ask for each object.
func (s *Session) rememberingEnabled() func(*rehearsal.Run, string) bool {
	type question struct {
		run  *rehearsal.Run
		rule string
	}
	var answers sync.Map
	return func(run *rehearsal.Run, rule string) bool {
		answer, known := answers.Load(question{run, rule})
		if !known {
			answer, _ = answers.LoadOrStore(question{run, rule}, s.enabled(run.Bundle, rule))
		}
		return answer.(bool)
	}
}

func runAnalyzer(analyzer *analyzers.Analyzer, pass *analyzers.Pass) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the %s rules crashed, which is a bug in slipway: %v", analyzer.Name, cause)
		}
	}()
	if analyzer.Run == nil {
		return nil
	}
	return analyzer.Run(pass)
}

func (s *Session) enabled(b *bundle.Bundle, rule string) bool {
	return s.Settings.MayReport(b.Path, s.rules.rule(rule))
}

// filter applies levels and exceptions to each bundle's findings, and sorts both what stays and what is excused.
// The exceptions of the reviewed bundles are themselves reported on.
func (s *Session) filter(ctx context.Context, tree *bundle.Tree, reviewed func(*bundle.Bundle) bool,
	found map[*rehearsal.Run][]finding.Finding,
) (kept, excepted []finding.Finding) {
	excuses := exceptions.Gather(ctx, tree, s.Settings)
	admit := func(b *bundle.Bundle, f finding.Finding) {
		if f.Doubts = f.Doubts.And(b.Doubts()); b.IsSample {
			f.Doubts = f.Doubts.With(finding.Sample, "it lies among examples and tests")
		}
		if b.IsIdle() {
			// A test may need its input just as it is.
			f.Doubts, f.Repair = f.Doubts.With(finding.Idle, b.Evidence.Reason), nil
		}
		if f.Object != nil {
			f.Doubts = f.Doubts.And(b.ObjectDoubts)
		}
		if f.Object != nil && f.Object.Provisional {
			f.Doubts = f.Doubts.And(finding.ProvisionalDoubts)
		}
		if f = f.Narrowed(tree.Sources.Line); !s.applyLevel(b.Path, &f) {
			return
		}
		if f.Bundles = []string{b.Name}; excuses.Excuses(b, &f) {
			excepted = append(excepted, f)
		} else {
			kept = append(kept, f)
		}
	}
	for run, findings := range found {
		fillNamespaces(run, findings)
		for _, f := range findings {
			admit(run.Bundle, f)
		}
	}
	excuses.Review(exceptions.Coverage{Paths: s.Paths, Rules: s.rules.names, Selected: reviewed, Enabled: s.enabled}, admit)
	slices.SortStableFunc(kept, compare)
	slices.SortStableFunc(excepted, compare)
	return kept, excepted
}

func fillNamespaces(run *rehearsal.Run, findings []finding.Finding) {
	sentTo := make(map[*manifest.Object]string, len(run.Steps))
	for _, step := range run.Steps {
		sentTo[step.Object] = step.Namespace
	}
	for i := range findings {
		f := &findings[i]
		if f.Object == nil || f.Namespace != "" {
			continue
		}
		if namespace, sent := sentTo[f.Object]; sent {
			f.Namespace = namespace
		} else {
			f.Namespace = f.Object.Namespace()
		}
	}
}

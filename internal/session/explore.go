package session

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/explore"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helm"
)

// exploredFamilies have the rules that a template can be to blame for.
var exploredFamilies = []string{"input", "object", "reference", "webhook"}

// exploreValues adds the faults in the branches of each wanted chart that the user edits, starting from the first of its bundles.
func (s *Session) exploreValues(ctx context.Context, tree *bundle.Tree, rehearsed *rehearsal.Rehearsal, wanted func(*bundle.Bundle) bool,
	found map[*rehearsal.Run][]finding.Finding,
) error {
	if !s.Settings.ExploreValues {
		return nil
	}
	renderer := helm.NewRenderer(render.Environment{Files: tree.Sources, Vendored: tree.Vendored})
	defer renderer.Close()
	explored := map[string]bool{}
	for _, run := range rehearsed.Runs {
		release := run.Bundle.Release
		if release == nil || release.Request == nil || release.ValuesUnknown || run.Bundle.IsIdle() || !wanted(run.Bundle) {
			continue
		}
		chart := release.Request.Chart
		if explored[chart] || !tree.Sources.IsFolder(chart) || tree.Vendored.Holds(chart) {
			continue
		}
		explored[chart] = true
		s.progress("exploring the values of " + chart)
		more, err := explore.Chart(ctx, renderer, run.Bundle, s.judgeAlone(ctx, run.Target))
		if err != nil {
			return err
		}
		found[run] = append(found[run], slices.DeleteFunc(more, func(f finding.Finding) bool { return isAmong(found, f) })...)
	}
	return nil
}

// isAmong reports whether values that are in use show a finding already.
func isAmong(found map[*rehearsal.Run][]finding.Finding, f finding.Finding) bool {
	for _, findings := range found {
		if slices.ContainsFunc(findings, func(other finding.Finding) bool { return other.Rule == f.Rule && other.At == f.At }) {
			return true
		}
	}
	return false
}

func (s *Session) judgeAlone(ctx context.Context, target *rehearsal.Target) explore.Judge {
	verdicts := &rehearsal.Verdicts{}
	return func(b *bundle.Bundle) (found []finding.Finding) {
		pass := &analyzers.Pass{
			Context: ctx,
			Rehearsal: rehearsal.Rehearse(ctx, rehearsal.Request{
				Bundles: []*bundle.Bundle{b}, Verdicts: verdicts, TargetOf: func(*bundle.Bundle) *rehearsal.Target { return target },
			}),
			Enabled: func(*rehearsal.Run, string) bool { return true },
			Report:  func(_ *rehearsal.Run, f finding.Finding) { found = append(found, f) },
		}
		for _, analyzer := range s.Analyzers {
			if slices.Contains(exploredFamilies, analyzer.Name) && ctx.Err() == nil {
				// These families fail only by a crash, which must not end a run over values that are made up.
				_ = runAnalyzer(analyzer, pass)
			}
		}
		return found
	}
}

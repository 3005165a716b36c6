package session

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/source"
)

// glancedAt is how many builds and charts a glance renders again.
const glancedAt = 4

// Glance is a quick check after an update that touches many bundles. It renders a few of them, takes
// the others as they were, and reports only findings of the bundles that are up to date.
func (s *Session) Glance(ctx context.Context) (*Result, error) {
	quick := s.Clone()
	quick.allowance = source.Allow(glancedAt)
	result, err := quick.Check(ctx)
	if err != nil {
		return nil, err
	}
	isCurrent := map[string]bool{}
	for _, b := range result.Tree.Bundles {
		isCurrent[b.Name] = !slices.ContainsFunc(b.Reads, func(record *source.Record) bool { return !record.HoldsIn(s.Snapshot) })
	}
	result.Report.Findings = slices.DeleteFunc(result.Report.Findings, func(f finding.Finding) bool {
		return !slices.ContainsFunc(f.Bundles, func(name string) bool { return isCurrent[name] })
	})
	return result, nil
}

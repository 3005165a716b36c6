// Package lint is the driver: it loads the input, rehearses it, runs the analyzers and merges their findings.
package lint

import (
	"context"
	"sync"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/all"
	"github.com/slipway-lint/slipway/internal/apply"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report"
)

// Run lints the input against one target.
func Run(ctx context.Context, request bundle.Request, target *apply.Target) (*report.Report, error) {
	tree, err := bundle.Load(ctx, request)
	if err != nil {
		return nil, err
	}
	rehearsal := apply.Rehearse(ctx, apply.Request{Bundles: tree.Bundles, TargetOf: func(*bundle.Bundle) *apply.Target { return target }})
	result := &report.Report{Sources: tree.Sources}
	var lock sync.Mutex
	pass := &analyzers.Pass{
		Context: ctx, Rehearsal: rehearsal,
		Enabled: func(*apply.Run, string) bool { return true },
		Report: func(run *apply.Run, found finding.Finding) {
			lock.Lock()
			defer lock.Unlock()
			found.Bundles = []string{run.Bundle.Name}
			result.Findings = append(result.Findings, found)
		},
	}
	for _, analyzer := range all.Analyzers() {
		result.Rules = append(result.Rules, analyzer.Rules...)
		if err := analyzer.Run(pass); err != nil {
			return nil, err
		}
	}
	result.Findings = merge(result.Findings)
	result.Summary = report.Summary{Files: len(tree.Files), Bundles: len(rehearsal.Runs), Versions: []string{target.Version.String()}, ClusterKnown: target.Known}
	for _, run := range rehearsal.Runs {
		result.Summary.Objects += len(run.Bundle.Objects)
	}
	return result, nil
}

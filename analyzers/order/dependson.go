package order

import (
	"context"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func reportDependsOn(ctx context.Context, run *rehearsal.Run, report func(finding.Finding)) {
	sync := run.Bundle.Sync
	if sync == nil || run.Bundle.Applier == bundle.ArgoCD {
		return
	}
	if loop := run.DependencyLoop(); loop != nil {
		report(dependencyLoop(loop))
	}
	for _, dependency := range sync.DependsOn {
		id := cluster.NewID(sync.Declaration.GVK().GroupKind(), dependency.Namespace, dependency.Name)
		if dependency.Bundle == nil && run.Nearest(id) == nil && run.Lookup(id).Presence != cluster.Present {
			report(unknownDependency(run, dependency, id))
		}
	}
	for _, lack := range run.UndeclaredDependencies(ctx) {
		report(undeclaredDependency(run, lack))
	}
}

func declaredName(run *rehearsal.Run) string {
	declaration := run.Bundle.Sync.Declaration
	return declaration.Kind() + " " + declaration.Name()
}

func dependencyLoop(loop []*rehearsal.Run) finding.Finding {
	found := finding.Finding{
		Rule: ruleid.DependencyOrder, Effect: finding.Refused, Cure: finding.CureEdit,
		Remedy: "Take one of the dependsOn entries out.",
	}
	var names []string
	for i, run := range loop {
		next, sync := loop[(i+1)%len(loop)], run.Bundle.Sync
		entry := sync.DependsOn[slices.Index(run.DependsOn, next)].Field
		if sync.Declaration.Root().At(entry).Get("readyExpr").Exists() {
			found.Doubts = found.Doubts.With(finding.Inferred, "a readyExpr may hold before its dependency is applied")
		}
		found.Doubts = found.Doubts.And(run.Bundle.Doubts())
		if i == 0 {
			found = found.On(sync.Declaration, entry)
		}
		names = append(names, declaredName(run))
		found.Cycle = append(found.Cycle, finding.Link{From: names[i], Relation: "depends on", To: declaredName(next), At: sync.Declaration.Locate(entry).Value})
	}
	slices.Sort(names)
	found.Subject = "the loop of " + phrase.List(names)
	found.Message = fmt.Sprintf("dependsOn loops through %s, so Flux never applies any of them", phrase.List(names))
	if loop[0].Bundle.IsByHelmfile() {
		found.Message = fmt.Sprintf("needs loops through %s, so helmfile applies nothing", phrase.List(names))
		found.Remedy = "Take one of the entries of needs out."
	}
	return found
}

func unknownDependency(run *rehearsal.Run, dependency bundle.Dependency, id cluster.ID) finding.Finding {
	doubts := run.Lookup(id).Doubts.And(run.UnrenderedDoubts())
	found := finding.Finding{
		Rule: ruleid.ReferenceMissing, Effect: finding.Refused, Doubts: doubts, Cure: finding.CureEdit, Subject: phrase.Subject(id),
		Message: fmt.Sprintf("%s depends on %s, which nothing declares, so Flux never applies it%s", declaredName(run), id, phrase.Unless(doubts, nil)),
		Remedy:  phrase.Nearest(run.Indexes(), id) + "Correct the name or the namespace, or take the entry out.",
	}
	return found.On(run.Bundle.Sync.Declaration, dependency.Field)
}

func undeclaredDependency(run *rehearsal.Run, lack rehearsal.Undeclared) finding.Finding {
	declaration, user := run.Bundle.Sync.Declaration, lack.User.Item
	field := manifest.NewPath("spec", "dependsOn")
	if !declaration.Root().At(field).Exists() {
		field = manifest.NewPath("metadata", "name")
	}
	provider := declaredName(lack.Provider.Run)
	found := finding.Finding{
		Rule: lack.Rule, Effect: finding.FailsLater, Cure: finding.CureRetry, Subject: "what " + provider + " provides",
		Message: fmt.Sprintf("%s needs %s of %s, and does not depend on it; on a new cluster it can fail until Flux tries again",
			declaredName(run), lack.What, provider),
		Remedy: fmt.Sprintf("Add %s to its dependsOn, or to that of the Kustomization that declares it.", provider),
		Related: []finding.Related{
			phrase.Related(user, phrase.Name(user), user.String()+" needs it"),
			phrase.Related(lack.Provider.Item, phrase.Name(lack.Provider.Item), "it is applied here"),
		},
	}
	if lack.Unawaited {
		found.Message = fmt.Sprintf("%s needs %s of %s, which counts as ready before its pods are; on a new cluster it can fail until Flux tries again",
			declaredName(run), lack.What, provider)
		found.Remedy = fmt.Sprintf("Set wait: true on %s, or give it healthChecks.", provider)
	}
	if run.Bundle.IsByHelmfile() {
		found.Message = fmt.Sprintf("%s needs %s of %s, and does not wait for it; on a new cluster it can fail", declaredName(run), lack.What, provider)
		if found.Remedy = fmt.Sprintf("List %s under its needs.", provider); lack.Unawaited {
			found.Remedy = fmt.Sprintf("Set wait: true on %s.", provider)
		}
	}
	return found.OnKey(declaration, field)
}

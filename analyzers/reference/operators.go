package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// missingForOperator reports what an operator is told to use, and nothing provides.
func missingForOperator(step *rehearsal.Step, gap rehearsal.Gap) (found finding.Finding, isWorthTelling bool) {
	run := step.Run
	hint, near := nearMatch(run, gap.ID)
	isElsewhere := near != nil && near.Kind == gap.Kind
	if isElsewhere && !run.Target.Complete && (isNamespaceGuessed(run, step.Item) || isNamespaceGuessed(run, near)) {
		return found, false
	}
	// Many namespaces have a Secret or a Service of one name, and that says little where something may make another.
	isNearMiss := hint != "" && (!isElsewhere || near.Custom || gap.Creator == nil || run.Indexes()[0].Last(near.ID) == near)
	if gap.Creator.Settles() || gap.Creator.Excuses(run) && !isNearMiss {
		return found, false
	}
	found = finding.Finding{
		Rule: gap.Rule, Effect: finding.DoesNothing, Doubts: gap.Doubts, Subject: phrase.Subject(gap.ID),
		Message: fmt.Sprintf("%s %s %s %s, which nothing provides, so that fails%s",
			step.Item.Kind, step.Item.Name, gap.Relation, gap.ID, phrase.Unless(gap.Doubts, gap.Creator)),
		Remedy: cmp.Or(hint, otherProducts(gap)) + fmt.Sprintf("Add the %s, or correct the reference.", gap.Kind) + phrase.Declare(run, "objects"),
	}
	if near != nil {
		found.Related = []finding.Related{phrase.Related(near, phrase.Name(near), near.String())}
	}
	switch supplier := usualSupplier(step, gap); {
	case !gap.Doubts.Has(finding.UnknownCluster):
	case isNearMiss && gap.Group != "":
		found.Doubts = slices.DeleteFunc(slices.Clone(found.Doubts), func(doubt finding.Doubt) bool { return doubt.Kind == finding.UnseenSupplier })
	case !isNearMiss && supplier != "" && !found.Doubts.Has(finding.UnseenSupplier):
		found.Doubts = found.Doubts.With(finding.UnseenSupplier, supplier+" may well supply it")
	}
	return phrase.At(step.Item, gap.Field, found), true
}

// usualSupplier names who commonly keeps such an object outside the repository, or returns "".
func usualSupplier(step *rehearsal.Step, gap rehearsal.Gap) string {
	switch {
	case gap.Creator != nil && gap.Creator.MakesOthers != nil:
		return ""
	case gap.Creator != nil:
		return gap.Creator.Name
	case gap.Kind == cluster.KindSecret:
		return "a bootstrap step"
	case gap.Namespace != step.Namespace && !slices.ContainsFunc(step.Run.Indexes(), func(index *cluster.Index) bool {
		return len(index.OfKind(gap.GroupKind(), gap.Namespace)) > 0
	}):
		return "whoever runs the cluster's shared services"
	}
	return ""
}

// isNamespaceGuessed reports whether an item names no namespace, and nothing says which it goes to.
func isNamespaceGuessed(run *rehearsal.Run, item *cluster.Item) bool {
	step := run.StepOf(item)
	return !item.KnowsNamespace() || step != nil && step.Run.Bundle.NamespaceGuessed && item.Object.Namespace() == "" && !run.Target.Complete
}

// nearMatch returns a sentence on an object like the missing one, and that object if it has the very name.
func nearMatch(run *rehearsal.Run, missing cluster.ID) (hint string, near *cluster.Item) {
	twin := missing
	if local, ok := strings.CutPrefix(missing.Kind, "Cluster"); ok {
		twin.Kind = local
	} else {
		twin.Kind = "Cluster" + missing.Kind
	}
	for _, index := range run.Indexes() {
		if other := index.Namesake(twin); other != nil {
			return fmt.Sprintf("There is a %s of that name, but the reference is to the kind %s. ", other.Kind, missing.Kind), other
		}
	}
	if nearest := phrase.Nearest(run.Indexes(), missing); nearest != "" {
		return nearest, nil
	}
	if product := nearProduct(run, missing); product != "" {
		return product, nil
	}
	for _, index := range run.Indexes() {
		if other := index.Namesake(missing); other != nil {
			return fmt.Sprintf("There is one in namespace %q, but the reference looks in %q. ", other.Namespace, missing.Namespace), other
		}
	}
	return "", nil
}

// nearProduct returns a sentence on what an operator makes that a missing object was likely meant to be, or nothing.
func nearProduct(run *rehearsal.Run, missing cluster.ID) string {
	if near := run.NearProduct(missing); near.Item != nil {
		return fmt.Sprintf("The %s of %s is named %q. ", missing.Kind, near.Item, near.Made.Name)
	}
	return ""
}

// otherProducts returns a sentence on what the operator that a missing object is named after does make, or nothing.
func otherProducts(gap rehearsal.Gap) string {
	if gap.Creator == nil || gap.Creator.MakesOthers == nil {
		return ""
	}
	var names []string
	for _, made := range cluster.Provisions(gap.Creator.MakesOthers) {
		if made.Kind == gap.Kind {
			names = append(names, made.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("As %s is written, its operator makes only %s. ", gap.Creator.MakesOthers, phrase.List(names))
}

// variants returns every manifest of an object that may be in the run's cluster, or none if something makes it in unknown form.
func variants(run *rehearsal.Run, id cluster.ID) (items []*cluster.Item) {
	for _, index := range run.Indexes() {
		for supply := range index.Supplies(id) {
			if supply.Made != nil || supply.Item.ID != id {
				return nil
			}
			if !slices.Contains(items, supply.Item) && len(items) < phrase.MostCompared {
				items = append(items, supply.Item)
			}
		}
	}
	return items
}

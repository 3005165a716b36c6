package reference

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
	"github.com/slipway-lint/slipway/schemas"
)

// resourceNames are the resources that are known to exist.
type resourceNames struct {
	// plurals holds those of each API group. One is true where a definition gives it, and false where it is guessed from a kind.
	plurals map[string]map[string]bool
	// ofKind leads from a kind in lower case to its resource.
	ofKind map[schema.GroupKind]string
	// anywhere holds those of all groups.
	anywhere map[string]bool
}

// unlistedResources are named in rules, though no kind that is applied stands behind them.
var unlistedResources = []string{"users", "groups", "uids", "userextras", "signers", "bindings", "componentstatuses", "localsubjectaccessreviews", "selfsubjectreviews"}

func (r *resourceNames) add(kind schema.GroupKind, plural string, isDefined bool) {
	if r.plurals[kind.Group] == nil {
		r.plurals[kind.Group] = map[string]bool{}
	}
	r.plurals[kind.Group][plural], r.anywhere[plural] = isDefined || r.plurals[kind.Group][plural], true
	if kind.Kind = strings.ToLower(kind.Kind); isDefined || r.ofKind[kind] == "" {
		r.ofKind[kind] = plural
	}
}

func knownResources(runs []*rehearsal.Run) *resourceNames {
	r := &resourceNames{map[string]map[string]bool{}, map[schema.GroupKind]string{}, map[string]bool{}}
	for _, name := range unlistedResources {
		r.anywhere[name] = true
	}
	for _, gvk := range schemas.BuiltIn() {
		for version := schemas.Newest(); version >= schemas.Oldest(); version-- {
			if kind, ok := schemas.For(version).Kind(gvk); ok {
				r.add(gvk.GroupKind(), kind.Resource, true)
				break
			}
		}
	}
	seen := map[*rehearsal.Target]bool{}
	for _, run := range runs {
		items := run.Indexes()[0].Items()
		if !seen[run.Target] {
			seen[run.Target], items = true, slices.Concat(items, run.Indexes()[1].Items())
		}
		for _, item := range items {
			if item.Is(cluster.KindDefinition) {
				r.add(cluster.DefinedKind(item.Object), item.Object.Get("spec", "names", "plural").Text(), true)
			} else if item.Custom && !strings.HasSuffix(item.Kind, "s") && !schemas.IsBuiltInGroup(item.Group) {
				r.add(item.GroupKind(), item.Resource.Resource, false)
			}
		}
	}
	return r
}

// meant returns the resource of one of the groups that a name is a slip for, or nothing.
func (r *resourceNames) meant(groups []string, name string) string {
	if r.anywhere[name] || name == "*" || cluster.IsPlaceholder(name) {
		return ""
	}
	folded := strings.ToLower(name)
	for _, group := range groups {
		if plural := r.ofKind[schema.GroupKind{Group: group, Kind: folded}]; plural != "" {
			return plural
		}
		if _, exists := r.plurals[group][folded]; exists {
			return folded
		}
	}
	// Where a group is not known, the name may be one of its own.
	if slices.ContainsFunc(groups, func(group string) bool { return r.plurals[group] == nil }) {
		return ""
	}
	for _, group := range groups {
		for _, near := range suggest.Nearest(name, slices.Collect(maps.Keys(r.plurals[group]))) {
			// A custom group may have more kinds than the input shows, so only one slip counts there.
			if r.plurals[group][near] && (schemas.IsBuiltInGroup(group) || isOneSlip(name, near)) {
				return near
			}
		}
	}
	return ""
}

// isOneSlip reports whether two words differ in at most two neighbouring letters.
func isOneSlip(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0] || a == "y" && b == "ie"
}

// reportMisspeltResources reports the rules of roles that grant nothing, since they name a near miss of a real resource.
func reportMisspeltResources(pass *analyzers.Pass) {
	known := sync.OnceValue(func() *resourceNames { return knownResources(pass.Rehearsal.All) })
	for _, run := range pass.Rehearsal.Runs {
		for _, step := range run.Steps {
			if !step.Item.Is(cluster.KindRole, cluster.KindClusterRole) {
				continue
			}
			rules := step.Object.Get("rules").Items()
			for _, rule := range rules {
				for _, field := range rule.Get("resources").Items() {
					name, subresource, _ := strings.Cut(field.Text(), "/")
					meant := known().meant(rule.Get("apiGroups").Texts(), name)
					if meant == "" || step.Object.IsPartlyUnknown(rule) {
						continue
					}
					if meant = strings.TrimSuffix(meant+"/"+subresource, "/"); !grantsAnyOn(rules, meant) {
						pass.Report(run, phrase.At(step.Item, field, finding.Finding{
							Rule: ruleid.ReferenceMissing, Effect: finding.DoesNothing, Subject: "the resource " + field.Text() + " of " + step.Item.String(),
							Message: fmt.Sprintf("%s names the resource %q, which does not exist, so it grants nothing on %s", step.Item.ID, field.Text(), meant),
							Remedy:  fmt.Sprintf("Write %q. A rule takes the plural name, in lower case.", meant),
						}))
					}
				}
			}
		}
	}
}

func grantsAnyOn(rules []manifest.Value, resource string) bool {
	return slices.ContainsFunc(rules, func(rule manifest.Value) bool { return slices.Contains(rule.Get("resources").Texts(), resource) })
}

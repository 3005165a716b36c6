package policy

import (
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// apiGroup is the kinds that a bundle's CRDs define in one group.
type apiGroup struct {
	name           string
	kinds, plurals []string
	// namespaced are the plurals on which a RoleBinding can grant something.
	namespaced []string
}

// controllersInput returns the groups of a bundle's CRDs on which no workload in the input has any right,
// and the workloads that might be their controllers. It is nil if there is none of either.
func controllersInput(run *rehearsal.Run) *input {
	groups := definedGroups(run)
	if len(groups) == 0 || run.Bundle.Incomplete {
		return nil
	}
	in := &input{}
	for _, step := range run.Steps {
		if mayBeController(step) {
			in.places = append(in.places, []place{{step: step}})
		}
	}
	if len(in.places) == 0 {
		return nil
	}
	unserved := withoutGranted(run, slices.Clone(groups))
	if len(unserved) == 0 {
		return nil
	}
	in.value = mapping(
		flag("others_granted", len(unserved) < len(groups)),
		field("groups", listOf(unserved, func(_ int, g *apiGroup) *ast.Term {
			return mapping(text("name", g.name), field("kinds", texts(g.kinds)))
		})),
		field("workloads", listOf(in.places, func(id int, p []place) *ast.Term { return workloadFacts(id, p[0].step) })),
	).Value
	return in
}

func definedGroups(run *rehearsal.Run) []*apiGroup {
	var groups []*apiGroup
	byName := map[string]*apiGroup{}
	for _, step := range run.Steps {
		if !step.Item.Is(cluster.KindDefinition) {
			continue
		}
		kind, spec := cluster.DefinedKind(step.Object), step.Object.Get("spec")
		if byName[kind.Group] == nil {
			byName[kind.Group] = &apiGroup{name: kind.Group}
			groups = append(groups, byName[kind.Group])
		}
		g, plural := byName[kind.Group], spec.Get("names", "plural").Text()
		if g.kinds, g.plurals = append(g.kinds, kind.Kind), append(g.plurals, plural); spec.Get("scope").Text() != "Cluster" {
			g.namespaced = append(g.namespaced, plural)
		}
	}
	return groups
}

// mayBeController picks the pods that keep running, under an account whose bindings would be in the input.
func mayBeController(step *rehearsal.Step) bool {
	item := step.Item
	if item.Pods == nil || item.Pods.Finite || item.Pods.Count == 0 || step.Skipped || len(step.Object.Unknown) > 0 {
		return false
	}
	if item.Pods.Spec().Get("automountServiceAccountToken").Data() == false {
		return false
	}
	return item.Account().Name == "default" || step.Run.Nearest(item.Account()) != nil
}

// withoutGranted looks in the bundle itself first, where it nearly always ends.
func withoutGranted(run *rehearsal.Run, groups []*apiGroup) []*apiGroup {
	asked := map[cluster.ID]bool{}
	for _, index := range run.Indexes() {
		for _, item := range index.Items() {
			if item.Pods == nil || asked[item.Account()] {
				continue
			}
			asked[item.Account()] = true
			for _, grant := range run.Grants(item.Account()) {
				if groups = slices.DeleteFunc(groups, func(g *apiGroup) bool { return g.isTouchedBy(grant) }); len(groups) == 0 {
					return nil
				}
			}
		}
	}
	return groups
}

func (g *apiGroup) isTouchedBy(grant cluster.Grant) bool {
	plurals := g.plurals
	if grant.Namespace != "" {
		plurals = g.namespaced
	}
	return grant.Unknown || len(plurals) > 0 && slices.ContainsFunc(grant.Rules, func(rule rbacv1.PolicyRule) bool {
		return (slices.Contains(rule.APIGroups, g.name) || slices.Contains(rule.APIGroups, rbacv1.APIGroupAll)) &&
			slices.ContainsFunc(rule.Resources, func(resource string) bool {
				resource, _, _ = strings.Cut(resource, "/")
				return resource == rbacv1.ResourceAll || slices.Contains(plurals, resource)
			})
	})
}

func workloadFacts(id int, step *rehearsal.Step) *ast.Term {
	item := step.Item
	images := listOf(item.Pods.Containers(), func(_ int, container manifest.Value) *ast.Term {
		image := container.Get("image").Text()
		if _, path, ok := strings.Cut(image, "/"); ok {
			image = path
		}
		image, _, _ = strings.Cut(image, ":")
		return ast.StringTerm(image)
	})
	return mapping(
		number("id", id), text("kind", item.Kind), text("name", item.Name), text("namespace", item.Namespace),
		text("account", item.Account().Name), flag("bound", len(step.Run.Grants(item.Account())) > 0), field("images", images),
		field("field", pathTerm(item.Pods.Spec().Get("serviceAccountName").Path())),
	)
}

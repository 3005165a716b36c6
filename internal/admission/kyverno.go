package admission

import (
	"path"
	"slices"
	"strings"

	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Unevaluated is a policy of Kyverno or a mutator of Gatekeeper, of which only the match is read.
type Unevaluated struct {
	// MayChange and MayDeny are nil where it never does.
	MayChange, MayDeny func(*Request) bool
}

const (
	groupKyverno    = "kyverno.io"
	groupKyvernoCEL = "policies.kyverno.io"
	groupMutators   = "mutations.gatekeeper.sh"
)

// UnevaluatedKinds are the kinds that ParseUnevaluated takes.
var UnevaluatedKinds = []schema.GroupKind{
	{Group: groupKyverno, Kind: "ClusterPolicy"}, {Group: groupKyverno, Kind: "Policy"},
	{Group: groupKyvernoCEL, Kind: "MutatingPolicy"}, {Group: groupKyvernoCEL, Kind: "NamespacedMutatingPolicy"},
	{Group: groupKyvernoCEL, Kind: "ValidatingPolicy"}, {Group: groupKyvernoCEL, Kind: "NamespacedValidatingPolicy"},
	{Group: groupMutators, Kind: "Assign"}, {Group: groupMutators, Kind: "AssignImage"},
	{Group: groupMutators, Kind: "AssignMetadata"}, {Group: groupMutators, Kind: "ModifySet"},
}

// ParseUnevaluated reads which requests a policy takes.
func ParseUnevaluated(policy *manifest.Object) Unevaluated {
	spec := policy.Get("spec")
	switch policy.GVK().Group {
	case groupMutators:
		return Unevaluated{MayChange: func(request *Request) bool {
			return gatekeeperMatches(spec.Get("match"), request) && listsKind(spec.Get("applyTo"), "groups", request)
		}}
	case groupKyvernoCEL:
		var resources registration.MatchResources
		if runtime.DefaultUnstructuredConverter.FromUnstructured(spec.Get("matchConstraints").Map(), &resources) != nil || len(resources.ResourceRules) == 0 {
			return Unevaluated{}
		}
		filter := newFilter(resources)
		takes := func(request *Request) bool {
			matches, _ := filter.match(request)
			return matches
		}
		if strings.Contains(policy.Kind(), "Mutating") {
			return Unevaluated{MayChange: takes}
		} else if allows(spec.Get("validationActions"), "Deny") {
			return Unevaluated{MayDeny: takes}
		}
		return Unevaluated{}
	}
	var changing, denying []manifest.Value
	for _, rule := range spec.Get("rules").Items() {
		if mutate := rule.Get("mutate"); mutate.Exists() && !mutate.Get("targets").Exists() {
			changing = append(changing, rule)
		} else if (rule.Get("validate").Exists() || rule.Get("verifyImages").Exists()) && enforces(spec, rule) {
			denying = append(denying, rule)
		}
	}
	return Unevaluated{anyRuleTakes(changing), anyRuleTakes(denying)}
}

func enforces(spec, rule manifest.Value) bool {
	action := rule.Get("validate", "failureAction")
	if !action.Exists() {
		action = spec.Get("validationFailureAction")
	}
	return strings.EqualFold(action.Text(), "enforce")
}

func anyRuleTakes(rules []manifest.Value) func(*Request) bool {
	if len(rules) == 0 {
		return nil
	}
	return func(request *Request) bool {
		return slices.ContainsFunc(rules, func(rule manifest.Value) bool {
			return kyvernoMatches(rule.Get("match"), request, true) && !kyvernoMatches(rule.Get("exclude"), request, false)
		})
	}
}

// kyvernoMatches reads a match or an exclude. Who asks is not known, and is taken to fit if userFits.
func kyvernoMatches(match manifest.Value, request *Request, userFits bool) bool {
	fits := func(filter manifest.Value) bool {
		resources := filter.Get("resources")
		if !userFits && (!resources.Exists() || filter.Get("subjects").Exists() || filter.Get("roles").Exists() || filter.Get("clusterRoles").Exists() ||
			resources.Get("annotations").Exists() || resources.Get("operations").Exists()) {
			return false
		}
		kinds := resources.Get("kinds").Texts()
		for i := range kinds {
			kinds[i] = path.Base(kinds[i])
		}
		return (kinds == nil || fitsAny(kinds, request.Kind.Kind)) && allows(resources.Get("namespaces"), request.Namespace) &&
			(allows(resources.Get("names"), request.Name) || userFits && request.Name == "") &&
			fitsLabels(request, resources.Get("selector"), resources.Get("namespaceSelector"))
	}
	if all := match.Get("all").Items(); len(all) > 0 {
		return !slices.ContainsFunc(all, func(filter manifest.Value) bool { return !fits(filter) })
	}
	return slices.ContainsFunc(match.Get("any").Items(), fits) || match.Get("resources").Exists() && fits(match)
}

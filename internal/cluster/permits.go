package cluster

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/component-helpers/auth/rbac/validation"
)

// RulesIn returns the rules that hold in a namespace, or at the cluster scope if it is empty.
func RulesIn(grants []Grant, namespace string) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, grant := range grants {
		if grant.Namespace == "" || grant.Namespace == namespace {
			rules = append(rules, grant.Rules...)
		}
	}
	return rules
}

// Permits reports whether rules allow a verb on one object.
func Permits(rules []rbacv1.PolicyRule, verb string, resource schema.GroupResource, name string) bool {
	return Covers(rules, []rbacv1.PolicyRule{{
		Verbs: []string{verb}, APIGroups: []string{resource.Group}, Resources: []string{resource.Resource}, ResourceNames: []string{name},
	}})
}

// mostRights bounds the single rights that one comparison takes rules apart into.
const mostRights = 100_000

// Covers reports whether held allows all that wanted does, or wanted is too large to tell.
func Covers(held, wanted []rbacv1.PolicyRule) bool {
	rights := 0.0
	for _, rule := range wanted {
		rights += float64(len(rule.Verbs)) * (float64(len(rule.APIGroups)*len(rule.Resources))*float64(max(1, len(rule.ResourceNames))) + float64(len(rule.NonResourceURLs)))
	}
	if rights > mostRights {
		return true
	}
	covered, _ := validation.Covers(held, wanted)
	return covered
}

// RulesOf returns the rules that a Role or a ClusterRole writes out.
func RulesOf(item *Item) []rbacv1.PolicyRule {
	role := &rbacv1.ClusterRole{}
	// A role that does not decode is reported by the object rules.
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object.Content, role)
	return role.Rules
}

// HasUnknownRights reports whether a role or a binding has values that are not known offline.
func (x *Index) HasUnknownRights() bool {
	return slices.ContainsFunc(x.visible(x.unknown), func(item *Item) bool { return item.Pods == nil && item.hasUnknownRights() })
}

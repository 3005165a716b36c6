package cluster

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/slipway-lint/slipway/internal/apiserver/plugins"
)

type subject struct {
	isGroup bool
	name    string
}

func subjectsOf(item *Item) []subject {
	if !item.Is(KindRoleBinding, KindClusterRoleBinding) {
		return nil
	}
	var subjects []subject
	for _, entry := range item.Object.Get("subjects").Items() {
		kind, name := entry.Get("kind").Text(), entry.Get("name").Text()
		if kind == KindServiceAccount {
			name = serviceaccount.MakeUsername(cmp.Or(entry.Get("namespace").Text(), item.Namespace), name)
		}
		subjects = append(subjects, subject{isGroup: kind == rbacv1.GroupKind, name: name})
	}
	return subjects
}

// BoundRole returns the role that a binding grants.
func BoundRole(binding *Item) ID {
	reference := binding.Object.Get("roleRef")
	role := ID{Group: GroupRBAC, Kind: reference.Get("kind").Text(), Name: reference.Get("name").Text()}
	if role.Kind == KindRole {
		role.Namespace = binding.Namespace
	}
	return role
}

// Grant is what one binding allows.
type Grant struct {
	// Namespace is where it holds, and empty for everywhere.
	Namespace string
	Rules     []rbacv1.PolicyRule
	// Unknown is true when the role is not in the input.
	Unknown bool
}

// Allows reports whether the grant covers a verb on an object, or on all of its kind if it has no name.
func (g Grant) Allows(verb string, id ID) bool {
	if g.Namespace != "" && g.Namespace != id.Namespace {
		return false
	}
	asked := rbacv1.PolicyRule{Verbs: []string{verb}, APIGroups: []string{id.Group}, Resources: []string{ResourceOf(id.GroupKind())}}
	if id.Name != "" {
		asked.ResourceNames = []string{id.Name}
	}
	covered, _ := validation.Covers(g.Rules, []rbacv1.PolicyRule{asked})
	return covered
}

// Writing returns one grant for each namespace, with only the rules that allow a write.
func Writing(grants []Grant) []Grant {
	var merged []Grant
	for _, grant := range grants {
		for _, rule := range grant.Rules {
			if !slices.ContainsFunc(rule.Verbs, func(verb string) bool { return slices.Contains(writingVerbs, verb) }) {
				continue
			}
			at := slices.IndexFunc(merged, func(other Grant) bool { return other.Namespace == grant.Namespace })
			if at < 0 {
				at, merged = len(merged), append(merged, Grant{Namespace: grant.Namespace})
			}
			merged[at].Rules = append(merged[at].Rules, rule)
		}
	}
	return merged
}

var writingVerbs = []string{rbacv1.VerbAll, "create", "update", "patch"}

// Rights answers what ServiceAccounts may do. It is not safe for concurrent use.
type Rights struct {
	indexes []*Index
	rules   map[ID][]rbacv1.PolicyRule
	grants  map[ID][]Grant
}

// NewRights reads the roles and bindings in indexes. Of two roles with one name, the first index's counts.
func NewRights(indexes ...*Index) *Rights {
	return &Rights{indexes: indexes, rules: map[ID][]rbacv1.PolicyRule{}, grants: map[ID][]Grant{}}
}

// Grants returns all that is bound to an account, by its name or through its groups.
func (r *Rights) Grants(account ID) []Grant {
	if grants, ok := r.grants[account]; ok {
		return grants
	}
	subjects := []subject{{name: serviceaccount.MakeUsername(account.Namespace, account.Name)}, {true, user.AllAuthenticated}}
	for _, group := range serviceaccount.MakeGroupNames(account.Namespace) {
		subjects = append(subjects, subject{true, group})
	}
	type boundIn struct {
		role      ID
		namespace string
	}
	var grants []Grant
	seen := map[boundIn]bool{}
	for _, index := range r.indexes {
		for _, bound := range subjects {
			for _, binding := range index.visible(index.bindings[bound]) {
				// Each overlay of a base brings the same binding.
				if key := (boundIn{BoundRole(binding), binding.Namespace}); !seen[key] {
					rules := r.RoleRules(key.role)
					seen[key], grants = true, append(grants, Grant{Namespace: binding.Namespace, Rules: rules, Unknown: rules == nil})
				}
			}
		}
	}
	r.grants[account] = grants
	return grants
}

// RoleRules returns nil for a role that is not in the input.
func (r *Rights) RoleRules(id ID) []rbacv1.PolicyRule {
	if rules, ok := r.rules[id]; ok {
		return rules
	}
	role := r.role(id)
	if role == nil {
		r.rules[id] = nil
		return nil
	}
	// Stored first, so that roles which aggregate each other come to an end.
	r.rules[id] = append([]rbacv1.PolicyRule{}, role.Rules...)
	if role.AggregationRule != nil {
		for _, name := range r.aggregated(role.AggregationRule) {
			part := r.RoleRules(ID{Group: GroupRBAC, Kind: KindClusterRole, Name: name})
			if name != id.Name && len(r.rules[id])+len(part) <= mostRules {
				r.rules[id] = append(r.rules[id], part...)
			}
		}
	}
	return r.rules[id]
}

// mostRules bounds a role whose aggregation doubles at every level.
const mostRules = 10000

func (r *Rights) role(id ID) *rbacv1.ClusterRole {
	for _, index := range r.indexes {
		if item := index.Last(id); item != nil {
			role := &rbacv1.ClusterRole{}
			// A role that does not decode is reported by the object rules, and grants what was read of it.
			_ = runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object.Content, role)
			return role
		}
	}
	if id.Kind != KindClusterRole {
		return nil
	}
	return plugins.BootstrapRoles()[id.Name]
}

func (r *Rights) aggregated(rule *rbacv1.AggregationRule) []string {
	var names []string
	for _, written := range rule.ClusterRoleSelectors {
		selector, err := metav1.LabelSelectorAsSelector(&written)
		if err != nil {
			continue
		}
		for name, role := range plugins.BootstrapRoles() {
			if selector.Matches(labels.Set(role.Labels)) {
				names = append(names, name)
			}
		}
		for _, index := range r.indexes {
			for _, role := range index.OfKind(schema.GroupKind{Group: GroupRBAC, Kind: KindClusterRole}, "") {
				if selector.Matches(labels.Set(role.Object.Labels())) {
					names = append(names, role.Name)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

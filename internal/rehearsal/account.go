package rehearsal

import (
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// account is the ServiceAccount that an applier impersonates, and what is bound to it.
type account struct {
	id     cluster.ID
	grants []cluster.Grant
}

// applyingAs returns the account with the rights that it has before the run. In a known cluster, it
// cannot add to them by a binding that it applies. One that only the run binds was set up by a bootstrap.
func (r *Run) applyingAs(id cluster.ID) *account {
	if r.account != nil {
		return r.account
	}
	r.account = &account{id, r.Grants(id)}
	if r.Target.Complete {
		others := r.rehearsal.index.Where(func(item *cluster.Item) bool {
			return r.seesItem(item) && (r.StepOf(item).Run != r || !item.Is(cluster.KindRoleBinding, cluster.KindClusterRoleBinding))
		})
		if grants := cluster.NewRights(others, r.state.Held).Grants(id); len(grants) > 0 {
			r.account.grants = grants
		}
	}
	return r.account
}

// checkAccount refuses what the applier's ServiceAccount may not do.
func (s *Step) checkAccount() {
	r := s.Run
	sync := r.Bundle.Sync
	if sync == nil || sync.Account.Name == "" || s.failsEarly || s.Item.HasUnknownName() || s.LacksNamespace() || s.SkipsExisting && s.Existing != nil {
		return
	}
	id := cluster.CoreID(cluster.KindServiceAccount, sync.Account.Namespace, sync.Account.Name)
	a := r.applyingAs(id)
	// A tenant's repository does not hold the bindings that the platform gives it.
	if len(a.grants) == 0 && !r.Target.Complete || slices.ContainsFunc(a.grants, func(grant cluster.Grant) bool { return grant.Unknown }) {
		return
	}
	reason, scope := a.refusal(s)
	if reason == "" {
		return
	}
	denial := Denial{
		Rule: ruleid.ApplierForbidden, By: "RBAC", Reason: fmt.Sprintf("%s %s applies as %s, which %s", sync.Declaration.Kind(), sync.Declaration.Name(), id, reason),
		Doubts: r.ClusterDoubts().And(r.UnrenderedDoubts()), Subject: fmt.Sprintf("what %s may do with %s", id, scope),
	}
	if r.peers.HasUnknownRights() {
		denial.doubt(finding.UnknownValue, "a variable stands in a role or a binding")
	}
	if s.scopeUnknown() {
		denial.doubt(finding.Inferred, "nothing defines its kind, whose resource may have another name")
	}
	s.deny(denial)
}

// refusal says what the account lacks for a step, and names all that fails for the same lack.
func (a account) refusal(s *Step) (reason, scope string) {
	item := s.Item
	resource := item.Resource.GroupResource()
	namespace, where := item.Namespace, fmt.Sprintf("in namespace %q", item.Namespace)
	if namespace == "" {
		where = "at the cluster scope"
	}
	if item.Is(cluster.KindNamespace) {
		// A request for a Namespace counts as one within it.
		namespace = item.Name
	}
	rules := cluster.RulesIn(a.grants, namespace)
	verbs := []string{"patch", "create"}
	if s.Existing != nil {
		verbs = verbs[:1]
	}
	for _, verb := range verbs {
		if !cluster.Permits(rules, verb, resource, item.Name) {
			if scope = resource.String() + " " + where; len(rules) == 0 {
				scope = "anything " + where
			}
			return fmt.Sprintf("cannot %s resource %q %s", verb, resource, where), scope
		}
	}
	return s.escalation(rules), item.String()
}

// escalation says how a role or a binding gives more than the rules of its sender, which the server refuses.
func (s *Step) escalation(held []rbacv1.PolicyRule) string {
	item := s.Item
	switch {
	case item.Is(cluster.KindRole, cluster.KindClusterRole):
		if !cluster.Permits(held, "escalate", item.Resource.GroupResource(), item.Name) && !cluster.Covers(held, cluster.RulesOf(item)) {
			return "does not hold all the rights that the role grants"
		}
	case item.Is(cluster.KindRoleBinding, cluster.KindClusterRoleBinding):
		role := cluster.BoundRole(item)
		if cluster.Permits(held, "bind", rbacv1.Resource(cluster.ResourceOf(role.GroupKind())), role.Name) {
			return ""
		}
		if s.Run.find(s.CheckedAt, role, nil).Standing == Late {
			return fmt.Sprintf("may not bind %s before that exists, and the binding is tried out first", role)
		}
		if !cluster.Covers(held, s.Run.rulesOf(role)) {
			return fmt.Sprintf("does not hold all the rights of %s", role)
		}
	}
	return ""
}

func (r *Run) rulesOf(role cluster.ID) []rbacv1.PolicyRule {
	r.rehearsal.lazy.Lock()
	defer r.rehearsal.lazy.Unlock()
	return r.rights.RoleRules(role)
}

package rehearsal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm"
)

// HazardKind is a way in which a deletion goes wrong.
type HazardKind int

const (
	// Hangs is an object whose finalizer is never removed, as its operator goes no later than it.
	Hangs HazardKind = iota + 1
	// Outlives is a webhook or an APIService that stays, while its backend is deleted.
	Outlives
	// OutlivesNamespace is a webhook that blocks the next install, if only its backend's namespace is deleted.
	OutlivesNamespace
)

// Hazard is an object that a deletion leaves behind, to do harm.
type Hazard struct {
	Kind HazardKind
	// Item stays, for its Field. Cause is what is deleted too soon.
	Item, Cause *cluster.Item
	Field       manifest.Value
}

// Uninstall is the deletion of all that a run applies.
type Uninstall struct {
	// Ops delete or orphan each object, in the applier's order.
	Ops     []*applier.Op
	Hazards []Hazard
}

// Uninstall rehearses the deletion of the run's bundle.
func (r *Run) Uninstall(ctx context.Context) Uninstall {
	var items []*cluster.Item
	for _, step := range r.Steps {
		if r.applier.Leaves(step.Item) {
			items = append(items, step.Item)
		}
	}
	ops := r.applier.Plan(items, nil)
	hazards := slices.Concat(r.hangingAmong(ops), r.outlivingAmong(ctx, ops))
	// A hook that runs first is there to put these things right.
	if slices.ContainsFunc(r.Steps, func(s *Step) bool { return isDeleteHook(s.Object) }) {
		hazards = nil
	}
	for _, cycle := range r.Cycles {
		webhook := cycle.Guards[0].Webhook
		if namespace := r.Nearest(cluster.NamespaceID(webhook.Service.Namespace)); cycle.Moment == Reinstall && namespace != nil && webhook.Source.Timing == Own {
			hazards = append(hazards, Hazard{OutlivesNamespace, webhook.Source.Item, namespace, webhook.Reference.Get("name")})
		}
	}
	return Uninstall{ops, hazards}
}

// MayUninstallBadly spares most runs the rehearsal of an uninstall.
func (r *Run) MayUninstallBadly() bool {
	return len(r.Webhooks) > 0 || slices.ContainsFunc(r.Steps, func(s *Step) bool { return operatorFinalizer(s.Item).Exists() })
}

// DepartureHazards returns those of what the run deletes in an upgrade.
func (r *Run) DepartureHazards(ctx context.Context) []Hazard {
	var ops []*applier.Op
	for _, d := range r.Departures {
		if d.MovedTo == nil && d.IsInBase {
			ops = append(ops, d.Op)
		}
	}
	return slices.Concat(r.hangingAmong(ops), r.outlivingAmong(ctx, ops))
}

func isDeleteHook(object *manifest.Object) bool {
	return strings.Contains(object.Annotation("argocd.argoproj.io/hook"), "Delete") ||
		slices.ContainsFunc(helm.HookEvents(object), func(event string) bool { return strings.HasSuffix(event, "-delete") })
}

// operatorFinalizer returns the first of a custom resource's finalizers that Kubernetes does not remove itself.
func operatorFinalizer(item *cluster.Item) manifest.Value {
	if !item.Custom {
		return manifest.Value{}
	}
	for _, finalizer := range item.Object.Get("metadata", "finalizers").Items() {
		if name := finalizer.Text(); name != "foregroundDeletion" && name != "orphan" {
			return finalizer
		}
	}
	return manifest.Value{}
}

func (r *Run) hangingAmong(ops []*applier.Op) (hazards []Hazard) {
	var rights *cluster.Rights
	var candidates []*cluster.Item
	deletions := map[cluster.ID]*applier.Op{}
	for _, op := range ops {
		finalizer := operatorFinalizer(op.Item)
		if op.Action != applier.Delete || !finalizer.Exists() {
			continue
		}
		if rights == nil {
			var items []*cluster.Item
			for _, other := range ops {
				if items = append(items, other.Item); other.Action == applier.Delete {
					deletions[other.Item.ID] = other
				}
			}
			rights = cluster.NewRights(append([]*cluster.Index{cluster.NewIndex(items)}, r.Indexes()...)...)
			candidates = slices.DeleteFunc(slices.Concat(items, r.peers.Items(), r.state.Held.Items()), func(item *cluster.Item) bool { return item.Pods == nil || servesNothing(item) })
		}
		var operator *cluster.Item
		for _, workload := range candidates {
			if !operates(rights.Grants(workload.Account()), op.Item) {
				continue
			}
			if deletion := deletions[workload.ID]; deletion == nil || deletion.Phase.Number > op.Phase.Number {
				operator = nil
				break
			}
			operator = workload
		}
		if operator != nil {
			hazards = append(hazards, Hazard{Hangs, op.Item, operator, finalizer})
		}
	}
	return hazards
}

// operates reports whether grants let a workload write an object, by a rule that names its group.
func operates(grants []cluster.Grant, item *cluster.Item) bool {
	rules := slices.DeleteFunc(cluster.RulesIn(grants, item.Namespace), func(rule rbacv1.PolicyRule) bool { return !slices.Contains(rule.APIGroups, item.Group) })
	return cluster.Permits(rules, "update", item.Resource.GroupResource(), item.Name) || cluster.Permits(rules, "patch", item.Resource.GroupResource(), item.Name)
}

// outlivingAmong finds the orphans that the server goes on calling, for something that the run applies.
func (r *Run) outlivingAmong(ctx context.Context, ops []*applier.Op) (hazards []Hazard) {
	note := func(owner *cluster.Item, reference manifest.Value) bool {
		service := cluster.CoreID(cluster.KindService, reference.Get("namespace").Text(), reference.Get("name").Text())
		at := slices.IndexFunc(ops, func(op *applier.Op) bool { return op.Action == applier.Delete && op.Item.ID == service })
		if at >= 0 {
			hazards = append(hazards, Hazard{Outlives, owner, ops[at].Item, reference.Get("name")})
		}
		return at >= 0
	}
	for _, op := range ops {
		switch item := op.Item; {
		case op.Action != applier.Orphan:
		case item.Is(cluster.KindAPIService):
			note(item, item.Object.Get("spec", "service"))
		case item.Is(cluster.KindMutatingWebhooks, cluster.KindValidatingWebhooks):
			for _, webhook := range admission.ParseWebhooks(item.Object, nil, &r.rehearsal.costs) {
				if webhook.FailsClosed && r.passesThrough(ctx, webhook) && note(item, webhook.Entry.Get("clientConfig", "service")) {
					break
				}
			}
		}
	}
	return hazards
}

// passesThrough reports whether a webhook takes any of the run's objects, or their pods.
func (r *Run) passesThrough(ctx context.Context, webhook *admission.Webhook) bool {
	return slices.ContainsFunc(r.Steps, func(s *Step) bool {
		if s.Skipped || configuresAdmission(s.Item) {
			return false
		}
		requests := []*admission.Request{r.creation(s.Item, s)}
		if s.Item.Pods != nil {
			requests = append(requests, r.podRequests(s.Item, s)...)
		}
		return slices.ContainsFunc(requests, func(request *admission.Request) bool { return webhook.Takes(ctx, request) == admission.Yes })
	})
}

// Describe says what goes wrong. deleter is the subject of the sentence, such as "an uninstall".
func (h Hazard) Describe(deleter string) string {
	switch {
	case h.Kind == Hangs:
		return fmt.Sprintf("%s deletes %s without waiting for %s to be gone, so nothing may be left to remove its finalizer %q, and it hangs",
			deleter, h.Cause.ID, h.Item.ID, h.Field.Text())
	case h.Kind == OutlivesNamespace:
		return fmt.Sprintf("%s that deletes only %s leaves %s behind, which refuses what its own backend needs, so the next install deadlocks", deleter, h.Cause.ID, h.Item.ID)
	case h.Item.Is(cluster.KindAPIService):
		return fmt.Sprintf("%s deletes %s and leaves %s behind, so discovery fails and no namespace can be deleted", deleter, h.Cause.ID, h.Item.ID)
	}
	return fmt.Sprintf("%s deletes %s and leaves %s behind, which then refuses the next apply", deleter, h.Cause.ID, h.Item.ID)
}

package rehearsal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/schemas"
)

// StaleRecord is a Helm release whose stored manifest names an API that is gone. Helm reads that
// manifest before it upgrades.
type StaleRecord struct {
	Items    []*cluster.Item
	IsInBase bool
	Doubts   finding.Doubts
}

// ownedInSnapshot returns what the snapshot shows that the run's applier manages.
func (r *Run) ownedInSnapshot(now []*cluster.Item, past *applier.Past) []*cluster.Item {
	owner, held := r.applier.Owner(), r.state.Held
	if owner.Name == "" || len(held.Items()) == 0 || !r.Bundle.IsDeployed() {
		return nil
	}
	owned := r.rehearsal.owned.Get(held, func() map[applier.Owner][]*cluster.Item {
		byOwner := map[applier.Owner][]*cluster.Item{}
		for _, item := range held.Items() {
			for _, owner := range applier.OwnersOf(item) {
				byOwner[owner] = append(byOwner[owner], item)
			}
		}
		return byOwner
	})[owner]
	if record := r.releaseRecord(); record != nil {
		past.IsInstalled = true
		if stored, ok := helm.ReadStored(record.Object); ok {
			owned, past.IsClientSide = r.placeStored(stored), !stored.IsServerSide
		}
	}
	// Where the namespace or the scope is a guess, a namesake is taken for the same object.
	unplaced, named := map[cluster.ID]bool{}, map[cluster.ID]bool{}
	for _, item := range now {
		key := cluster.NewID(item.GroupKind(), "", item.Name)
		named[key] = true
		unplaced[key] = unplaced[key] || item.Object.Namespace() == "" && r.Bundle.NamespaceGuessed && !r.Bundle.IsByHelm()
	}
	return slices.DeleteFunc(slices.Clone(owned), func(item *cluster.Item) bool {
		key := cluster.NewID(item.GroupKind(), "", item.Name)
		return unplaced[key] || named[key] && item.Custom && item.Object.Namespace() == ""
	})
}

// releaseRecord returns the Secret of the revision that Helm would upgrade from, or nil.
func (r *Run) releaseRecord() (record *cluster.Item) {
	if !r.IsHelmRelease() {
		return nil
	}
	release, latest := r.Bundle.Release, 0
	for _, secret := range r.state.Held.OfKind(cluster.CoreID(cluster.KindSecret, "", "").GroupKind(), cmp.Or(release.StorageNamespace, r.Bundle.Namespace)) {
		if !strings.HasPrefix(secret.Name, "sh.helm.release.v1.") || secret.Object.Get("type").Text() != helm.RecordType {
			continue
		}
		labels := secret.Object.Labels()
		if revision, _ := strconv.Atoi(labels["version"]); labels["name"] == release.Name && labels["status"] == "deployed" && revision > latest {
			record, latest = secret, revision
		}
	}
	return record
}

// placeStored prefers the cluster's copy of each object, from which Helm reads the resource policy.
func (r *Run) placeStored(stored helm.Stored) []*cluster.Item {
	items := make([]*cluster.Item, len(stored.Objects))
	for i, object := range stored.Objects {
		items[i] = r.rehearsal.placeInBase(object, r.Bundle, r.Target)
	}
	r.findStaleRecord(items, nil, false)
	for i, item := range items {
		items[i] = cmp.Or(r.state.Held.Last(item.ID), item)
	}
	return items
}

// findStaleRecord passes over what the release still renders in that version, which is refused in its own right.
func (r *Run) findStaleRecord(stored, now []*cluster.Item, isInBase bool) {
	if !r.IsHelmRelease() || r.StaleRecord != nil || isInBase && (!r.Previous.IsByHelm() || r.releaseRecord() != nil) {
		return
	}
	stale := StaleRecord{IsInBase: isInBase}
	for _, item := range stored {
		isSame := func(other *cluster.Item) bool { return other.Object.GVK() == item.Object.GVK() }
		if item.Custom || schemas.For(r.Target.Version).Standing(item.Object.GVK()) != schemas.Removed || slices.ContainsFunc(now, isSame) ||
			len(helm.HookEvents(item.Object)) > 0 || isInBase && r.Previous.Release != nil && slices.Contains(r.Previous.Release.CRDs, item.Object) {
			continue
		}
		stale.Items = append(stale.Items, item)
	}
	if isInBase {
		stale.Doubts = stale.Doubts.With(finding.UnknownCluster, "the base is installed only if that was done before the cluster dropped the API")
	}
	if len(stale.Items) > 0 {
		r.StaleRecord = &stale
	}
}

// reportsUnavailable reports whether a saved workload has a status, and no ready pod in it.
func reportsUnavailable(workload *cluster.Item) bool {
	isDown := cluster.Condition(workload, "Available") == "False" || cluster.Condition(workload, "Ready") == "False" ||
		slices.ContainsFunc([]string{"replicas", "unavailableReplicas", "numberReady", "phase"}, func(field string) bool { return workload.Object.Get("status", field).Exists() })
	return !workload.Custom && isDown && !reportsReady(workload)
}

// checkHealth finds a backend that the snapshot shows to be down, and that no bundle applies anew.
func (r *Run) checkHealth(webhook *Webhook, backend *Backend) {
	if backend.Fault != Sound || backend.Service == nil || r.StepOf(backend.Service) != nil || r.hasEndpoints(backend.Service.ID) {
		return
	}
	isApplied := func(workload *cluster.Item) bool { return r.peers.Last(workload.ID) != nil }
	if slices.ContainsFunc(backend.Workloads, isApplied) {
		return
	}
	owner := webhook.Source.Item
	if len(backend.Workloads) > 0 && !slices.ContainsFunc(backend.Workloads, func(workload *cluster.Item) bool { return !reportsUnavailable(workload) }) {
		*backend = Backend{Fault: Unavailable, Service: backend.Service, Evidence: backend.Workloads[0]}
	} else if owner.Is(cluster.KindAPIService) && webhook.Source.Timing == Held && cluster.Condition(owner, "Available") == "False" {
		*backend = Backend{Fault: Unavailable, Service: backend.Service, Evidence: owner}
	}
}

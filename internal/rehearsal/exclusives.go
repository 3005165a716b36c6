package rehearsal

import (
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// exclusive names something that only one object of a cluster can have.
type exclusive string

type claim struct {
	exclusive
	field manifest.Value
}

func claimsOf(item *cluster.Item) []claim {
	var claims []claim
	switch {
	case item.Is("PriorityClass"):
		if field := item.Object.Get("globalDefault"); field.Bool() {
			claims = append(claims, claim{"the place of the global default", field})
		}
	case item.Is(cluster.KindService):
		spec := item.Object.Get("spec")
		ports := []manifest.Value{spec.Get("healthCheckNodePort")}
		for _, port := range spec.Get("ports").Items() {
			ports = append(ports, port.Get("nodePort"))
		}
		for _, port := range ports {
			if number, _ := port.Int(); number > 0 {
				claims = append(claims, claim{exclusive(fmt.Sprintf("node port %d", number)), port})
			}
		}
		if address := spec.Get("clusterIP"); address.Text() != "" && address.Text() != corev1.ClusterIPNone && item.Knows(address) {
			claims = append(claims, claim{exclusive("the address " + address.Text()), address})
		}
	}
	return claims
}

// inheritHolders starts from what the run before left, or else from what the cluster holds.
func (r *Run) inheritHolders(previous *Run) {
	r.holders = map[exclusive]*cluster.Item{}
	if previous != nil && r.Follows(previous) {
		maps.Copy(r.holders, previous.holders)
		return
	}
	for _, item := range r.state.Held.Items() {
		for _, held := range claimsOf(item) {
			r.holders[held.exclusive] = item
		}
	}
}

// checkExclusives refuses an object that asks for what another one has.
func (s *Step) checkExclusives() {
	holders := s.Run.holders
	if s.Existing != nil {
		for _, held := range claimsOf(s.Existing) {
			// An apply keeps an allocated value that the manifest does not name.
			if holders[held.exclusive] == s.Existing && s.Object.Root().At(held.field.Path()).Exists() {
				delete(holders, held.exclusive)
			}
		}
	}
	for _, wanted := range claimsOf(s.Item) {
		switch holder := holders[wanted.exclusive]; {
		case holder != nil && holder.ID != s.Item.ID:
			denial := Denial{
				Rule: ruleid.AlreadyExists, By: "the server", At: wanted.field,
				Reason: fmt.Sprintf("%s is taken by %s", wanted.exclusive, holder.ID), Item: holder, Field: holder.Object.Get("metadata", "name"),
			}
			if s.Run.Bundle.ApplierGuessed {
				denial.doubt(finding.GuessedApplier, "the two may never be applied together")
			}
			s.deny(denial)
		case s.Outcome == Applied:
			holders[wanted.exclusive] = s.Item
		}
	}
}

// resizeDenials refuses a larger size for a bound claim whose class does not let volumes grow.
func (s *Step) resizeDenials() []Denial {
	if !s.Item.Is(cluster.KindClaim) || !s.updates() {
		return nil
	}
	old, next := decodeInto[corev1.PersistentVolumeClaim](s.Existing.Object.Content), decodeInto[corev1.PersistentVolumeClaim](s.Object.Content)
	if old.Status.Phase != corev1.ClaimBound && !s.Stands() || old.Spec.StorageClassName == nil || next.Spec.Resources.Requests.Storage().Cmp(*old.Spec.Resources.Requests.Storage()) <= 0 {
		return nil
	}
	class := s.Run.Nearest(cluster.StorageClassID(*old.Spec.StorageClassName))
	if class == nil || class.Object.Get("allowVolumeExpansion").Bool() {
		return nil
	}
	return []Denial{{
		Rule: ruleid.ImmutableField, By: "the server", At: s.Object.Get("spec", "resources", "requests").Key("storage"),
		Reason: class.String() + " does not let a claim grow", Item: class, Field: class.Object.Get("allowVolumeExpansion"),
	}}
}

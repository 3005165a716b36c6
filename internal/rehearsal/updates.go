package rehearsal

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// FieldConflict is a field that another manager owns, and that a server-side apply would change.
type FieldConflict struct {
	apiserver.FieldConflict
	// Autoscaler is set where no snapshot shows the manager, and the base has one for the object.
	Autoscaler *cluster.Item
	Doubts     finding.Doubts
}

// isLeftAsItIs reports whether the apply can change nothing of an object of the base. A replace can,
// as it takes out what the server has filled in.
func (s *Step) isLeftAsItIs() bool {
	return s.Stands() && s.IsUnchanged && (s.Mode != apiserver.Replace || !s.Run.isChanged)
}

// judgeAgainstOthers accepts an update that only the base's copy refuses, where the cluster cannot
// hold that copy: the server would have refused it, or the snapshot shows another.
func (s *Step) judgeAgainstOthers(request *apiserver.Request) {
	if !s.Verdict.Refused || request.Existing == nil || !s.Stands() {
		return
	}
	earlier, other := *request, *request
	earlier.Object, earlier.Existing, other.Existing = request.Existing, nil, nil
	if s.Live != nil {
		other.Existing = s.Live.Object
	}
	wasRefused := s.Run.ask(earlier).Refused && earlier.Object != s.Object
	if s.Live == nil && !wasRefused {
		return
	}
	if verdict := s.Run.ask(other); wasRefused || !verdict.Refused {
		s.Verdict, *request = verdict, other
	}
}

// IsReplaced reports whether the applier deletes the object that is there, and creates it anew.
func (s *Step) IsReplaced() bool {
	return s.Existing != nil && !s.Skipped && (s.Recreates || s.isForced || s.Forces && s.Mode == apiserver.Replace && s.Run.isChanged)
}

// checkFields finds what a server-side apply that forces no conflict is refused for.
func (s *Step) checkFields() {
	manager := s.Run.applier.Manager
	if manager == "" || s.Mode != apiserver.ServerSide || !s.updates() || s.SkipsExisting {
		return
	}
	var doubts finding.Doubts
	if s.Run.IsHelmRelease() && s.Run.Bundle.Release.MayBeHelm3 {
		doubts = s.helmVersionDoubts()
	}
	if s.Live != nil {
		for _, conflict := range apiserver.FieldConflicts(s.Object, s.Live.Object, manager) {
			s.FieldConflicts = append(s.FieldConflicts, FieldConflict{FieldConflict: conflict, Doubts: doubts})
		}
	} else if replicas := s.Object.Get("spec", "replicas"); replicas.Exists() && s.Run.isChanged {
		if autoscaler := s.standingAutoscaler(); autoscaler != nil {
			s.FieldConflicts = []FieldConflict{{
				FieldConflict: apiserver.FieldConflict{Field: replicas.Path(), Manager: "kube-controller-manager"}, Autoscaler: autoscaler,
				Doubts: doubts.With(finding.UnknownCluster, "the autoscaler may not have changed the number yet"),
			}}
		}
	}
	for _, conflict := range s.FieldConflicts {
		s.hinder(ruleid.FieldConflict, conflict.Doubts)
	}
}

func (s *Step) standingAutoscaler() *cluster.Item {
	for _, other := range s.Run.Steps {
		scales := func(need cluster.Need) bool { return need.ID == s.Item.ID }
		if other.Item.Is("HorizontalPodAutoscaler") && other.Stands() && slices.ContainsFunc(other.Needs, scales) {
			return other.Item
		}
	}
	return nil
}

// checkStaleRecord stops an upgrade before Helm sends anything.
func (r *Run) checkStaleRecord() {
	for _, step := range r.Steps {
		if r.StaleRecord != nil && !step.Skipped {
			step.failsEarly = true
			step.hinder(ruleid.APIRemoved, r.StaleRecord.Doubts)
		}
	}
}

// holdDepartures lets an orphan, and what the run deletes only after its applies, keep its node ports and addresses.
func (r *Run) holdDepartures() {
	for _, d := range r.Departures {
		if d.MovedTo == nil && d.From == r.Previous && (!d.IsDeleted() || !r.applier.PrunesFirst) && len(d.Doubts) == 0 {
			for _, held := range claimsOf(d.Item) {
				r.holders[held.exclusive] = d.Item
			}
		}
	}
}

// MovedFrom returns the bundle of the base that applied the object, if that is another than its own.
func (s *Step) MovedFrom() *bundle.Bundle { return s.Run.adopted[s.Item.ID].Owner }

// Sent returns the object as it goes to the server.
func (s *Step) Sent() *manifest.Object { return s.Run.applier.Sent(s.Op) }

// PrunesFirst reports whether the applier deletes before it applies.
func (r *Run) PrunesFirst() bool { return r.applier.PrunesFirst }

package rehearsal

import (
	"reflect"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// OtherOwner is an earlier step that applies the same object to the same cluster, for another owner.
type OtherOwner struct {
	*Step
	// Refuses is true when one of the two appliers will not take the object from the other.
	Refuses bool
	// Differs is the first field outside metadata in which the two disagree, if there is one.
	Differs string
	Doubts  finding.Doubts
}

// checkOtherOwners finds another release, Application or Kustomization that makes the step's object.
func (s *Step) checkOtherOwners() {
	r := s.Run
	if r.peers == r.index || !s.takesOwnership() {
		return
	}
	for supply := range r.peers.Supplies(s.Item.ID) {
		other := r.StepOf(supply.Item)
		if supply.Made != nil || other.Item.ID != s.Item.ID || other.Item.Owner >= s.Item.Owner || !other.takesOwnership() || !r.competesWith(other.Run) {
			continue
		}
		earlier := &OtherOwner{Step: other, Refuses: s.RefusesShared || other.RefusesShared && !r.Follows(other.Run), Differs: differingField(s.Object, other.Object)}
		// A Namespace is often repeated, to no harm while each applier takes it.
		if !earlier.Refuses && s.Item.Is(cluster.KindNamespace) {
			continue
		}
		if other.Object.Provisional {
			earlier.Doubts = finding.ProvisionalDoubts
		}
		if r.Bundle.Sync == nil {
			earlier.Doubts = earlier.Doubts.With(finding.GuessedRelease, "the two charts may never be installed side by side")
		}
		if s.OtherOwner = earlier; earlier.Refuses {
			s.failsEarly = true
			s.hinder(ruleid.AlreadyExists, earlier.Doubts)
		}
		return
	}
}

// takesOwnership reports whether the step's applier takes the whole of a known object for its own.
func (s *Step) takesOwnership() bool {
	b := s.Run.Bundle
	if b.Sync == nil && !s.Run.IsHelmRelease() || s.Skipped || s.Shares || s.Object.Name() == "" || s.Item.HasUnknownName() || !s.Item.KnowsNamespace() {
		return false
	}
	if b.Sync != nil && b.Sync.IsGuessed {
		return false
	}
	return s.Namespace == "" || s.Object.Namespace() != "" || !b.NamespaceGuessed
}

// IsHelmRelease reports whether Helm itself installs the bundle, and keeps a record of it.
func (r *Run) IsHelmRelease() bool {
	return r.Bundle.Release != nil && (r.Bundle.Applier == bundle.Helm || r.Bundle.Applier == bundle.Helm3)
}

// competesWith reports whether another run is another owner in what is surely the same cluster.
// That nothing tells two clusters apart is not enough: copies of one install share every name.
func (r *Run) competesWith(other *Run) bool {
	a, b := r.Bundle, other.Bundle
	switch {
	case !r.sees(other) || r.sharesReleaseWith(other) || a.IsIdle() || b.IsIdle():
		return false
	case a.Sync == nil || b.Sync == nil:
		return a.Sync == b.Sync && r.Follows(other)
	case a.IsByHelmfile() || b.IsByHelmfile():
		return r.sharesHelmfileWith(other)
	}
	return r.isDeclaredBeside(other)
}

func (r *Run) isDeclaredBeside(other *Run) bool {
	a, b := r.Bundle, other.Bundle
	x, y := a.Sync.Declaration, b.Sync.Declaration
	isTwin := x.Kind() == y.Kind() && x.Name() == y.Name() && x.Namespace() == y.Namespace()
	isSameDestination := a.Cluster.Name != "" && a.Cluster.Name == b.Cluster.Name || a.Cluster.Server != "" && a.Cluster.Server == b.Cluster.Server
	return !isTwin && isSameDestination && r.sees(other) && (r.top() == other.top() || a.Cluster.Folder != "" && a.Cluster.Folder == b.Cluster.Folder)
}

// top returns the run that all the declarations above r start from.
func (r *Run) top() *Run {
	seen := map[*Run]bool{}
	for r.Parent != nil && !seen[r] {
		seen[r], r = true, r.Parent
	}
	return r
}

func (r *Run) sharesReleaseWith(other *Run) bool {
	a, b := r.Bundle, other.Bundle
	return r.IsHelmRelease() && other.IsHelmRelease() && a.Release.Name == b.Release.Name && a.Namespace == b.Namespace &&
		a.Release.StorageNamespace == b.Release.StorageNamespace
}

// differingField passes over objects with unknown parts, which may come out alike.
func differingField(a, b *manifest.Object) string {
	if len(a.Unknown)+len(b.Unknown) > 0 {
		return ""
	}
	fields := slices.Concat(a.Root().Keys(), b.Root().Keys())
	slices.SortFunc(fields, strings.Compare)
	for _, field := range fields {
		if !slices.Contains([]string{"apiVersion", "metadata", "status"}, field) && !reflect.DeepEqual(a.Content[field], b.Content[field]) {
			return field
		}
	}
	return ""
}

// SharedRecords maps each HelmRelease to an earlier one of its cluster that keeps its record under the same name.
func (h *Rehearsal) SharedRecords() map[*Run]*Run {
	earlier, byRecord := map[*Run]*Run{}, map[[2]string][]*Run{}
	for _, run := range h.Runs {
		release := run.Bundle.Release
		if !run.IsHelmRelease() || run.Bundle.Sync == nil || !release.Named || release.StorageNamespace == "" {
			continue
		}
		record := [2]string{release.StorageNamespace, release.Name}
		if at := slices.IndexFunc(byRecord[record], run.isDeclaredBeside); at >= 0 {
			earlier[run] = byRecord[record][at]
		}
		byRecord[record] = append(byRecord[record], run)
	}
	return earlier
}

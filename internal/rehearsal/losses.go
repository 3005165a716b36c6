package rehearsal

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Loss is a need that only a departing object has met.
type Loss struct {
	cluster.Need
	Rule ruleid.ID
	Of   *Departure
	// IsGone is false where what is needed stays in the cluster, and only a new install lacks it.
	IsGone bool
	Doubts finding.Doubts
}

// DeletedWith returns the loss of the Namespace or the CRD that takes along an object which stays in the manifests, or nil.
func (s *Step) DeletedWith() *Loss {
	for i, loss := range s.Losses {
		if s.Stands() && loss.IsGone && (loss.ID == cluster.NamespaceID(s.Namespace) || loss.ID == cluster.KindID(s.Item.GroupKind())) {
			return &s.Losses[i]
		}
	}
	return nil
}

// OldDefinition is a CRD of a chart's crds folder that would serve a step, had Helm upgraded it.
type OldDefinition struct {
	Step   *Step
	Doubts finding.Doubts
}

// presumption is a namespace, or a kind at one version.
type presumption struct {
	namespace string
	kind      schema.GroupVersionKind
}

func (h *shared) notePresumptions() {
	h.presumed = map[presumption][]*Run{}
	for _, run := range h.runs {
		for _, step := range run.Steps {
			if !step.Stands() {
				continue
			}
			for _, key := range []presumption{{namespace: step.Namespace}, {kind: step.Previous.Object.GVK()}} {
				if runs := h.presumed[key]; len(runs) == 0 || runs[len(runs)-1] != run {
					h.presumed[key] = append(runs, run)
				}
			}
		}
	}
}

// isShownByBase reports whether an unknown cluster must have something, since the base is applied to it.
func (r *Run) isShownByBase(key presumption) bool {
	return !r.Target.Complete && slices.ContainsFunc(r.rehearsal.presumed[key], r.sees)
}

// settleByHistory reports whether what was there before explains a missing need, so that it is no gap.
func (s *Step) settleByHistory(gap *Gap) bool {
	switch {
	case gap.Standing != Missing:
		return false
	case gap.Key != "" && gap.Source.Made == nil && gap.Source.Step != nil && gap.Source.Step.keepsKey(gap.Key):
		gap.isProven = false
		gap.Doubts = gap.Doubts.With(finding.Inferred, "an update leaves a key that stringData has set, so only a new install lacks it")
		return false
	case gap.Key != "":
		gap.isProven = gap.isProven || s.losesKey(gap)
		return false
	case gap.Holder != nil:
		return false
	}
	return s.noteLoss(gap.Need, gap.Rule) || gap.Kind == cluster.KindNamespace && s.Run.isShownByBase(presumption{namespace: gap.Name})
}

// keepsKey reports whether an update leaves a key that the Secret no longer has. The server has
// moved it to data, where the applier does not know it for its own.
func (s *Step) keepsKey(key string) bool {
	return s.Stands() && s.Previous.Object.Get("stringData").Key(key).Exists() && !s.Previous.Object.Get("data").Key(key).Exists() &&
		s.Mode != apiserver.Replace && !s.IsReplaced() && !s.Run.applier.EncodesSecrets
}

// losesKey reports whether this very change takes the key out.
func (s *Step) losesKey(gap *Gap) bool {
	provider := gap.Source.Step
	return provider != nil && gap.Source.Made == nil && provider.Stands() && !provider.SkipsExisting && slices.Contains(provider.Previous.Keys(), gap.Key) &&
		(provider.Run == s.Run || s.Run.Follows(provider.Run) || s.Run.competesWith(provider.Run))
}

// noteLoss looks for a departure that met a need. One that deletes counts before one that orphans.
func (s *Step) noteLoss(need cluster.Need, rule ruleid.ID) bool {
	r := s.Run
	var worst *Loss
	for _, d := range r.rehearsal.departed[need.ID] {
		if !r.Bundle.IsDeployed() || !r.witnesses(d) {
			continue
		}
		if s.IsLeftBehind || r.isLeftBehindBy(d) && s.Previous == nil {
			return true
		}
		isOwn := d.Item.ID == need.ID || cluster.IsKindID(need.ID)
		loss := &Loss{Need: need, Rule: rule, Of: d, IsGone: d.IsDeleted() && (isOwn || cluster.OwnsProvisions(d.Item)), Doubts: d.Doubts}
		if !r.surelyWitnesses(d) {
			loss.Doubts = loss.Doubts.With(finding.UnorderedBundle, d.From.Name+" may go to another cluster")
		}
		if worst == nil || loss.IsGone && (!worst.IsGone || len(loss.Doubts) < len(worst.Doubts)) {
			worst = loss
		}
	}
	if worst == nil {
		return false
	}
	successor := r.successorDoubts(need)
	if worst.Doubts = worst.Doubts.And(successor); worst.IsGone || len(successor) == 0 && !r.state.Presumes(need.ID) {
		s.Losses = append(s.Losses, *worst)
	}
	return true
}

// successorDoubts names what this change brings in that may make an object in the place of a departing one.
// What was there beside it all along is no successor.
func (r *Run) successorDoubts(need cluster.Need) finding.Doubts {
	for _, other := range r.rehearsal.runs {
		if !r.sees(other) || !other.isChanged {
			continue
		}
		if b := other.Bundle; b.Incomplete && (need.Namespace == "" || b.NamespaceGuessed || b.Namespace == need.Namespace) {
			return finding.Doubts{{Kind: finding.UnrenderedPart, Reason: other.unrenderedPart(r) + " may make it now"}}
		}
		for _, step := range other.Steps {
			if !step.IsUnchanged && step.mayNowMake(need) {
				return finding.Doubts{{Kind: finding.PossibleCreator, Reason: step.Item.String() + " may make it now"}}
			}
		}
	}
	return nil
}

func (s *Step) mayNowMake(need cluster.Need) bool {
	item := s.Item
	switch {
	case item.Pods != nil:
		id := need.ID
		if cluster.IsKindID(id) {
			id = cluster.ID{Group: "apiextensions.k8s.io", Kind: cluster.KindDefinition}
		}
		return s.Previous == nil && s.Run.Allows(item, id, "create")
	case !item.Custom || item.IsFlux() || len(cluster.Provisions(item)) > 0:
		return false
	case cluster.IsKindID(need.ID):
		return slices.Contains(s.Run.index.Installers(), item)
	}
	isNeeded := func(own cluster.Need) bool { return own.ID == need.ID }
	return !slices.ContainsFunc(cluster.Needs(item), isNeeded) &&
		(s.Previous == nil && item.Namespace == need.Namespace && isNamedAfter(need.Name, item.Name) || mentions(item.Object.Get("spec"), need.Name))
}

func mentions(value manifest.Value, name string) bool {
	return value.Text() == name || slices.ContainsFunc(value.Keys(), func(key string) bool { return mentions(value.Get(key), name) }) ||
		slices.ContainsFunc(value.Items(), func(item manifest.Value) bool { return mentions(item, name) })
}

// checkKindByHistory reports whether what was there before settles if a custom resource's kind is served.
func (s *Step) checkKindByHistory() bool {
	r, gvk := s.Run, s.Object.GVK()
	need := cluster.Need{ID: cluster.KindID(gvk.GroupKind()), Field: s.Object.Get("apiVersion"), Relation: "is defined by", Effect: cluster.RefusesObject}
	own, others := (*Step)(nil), 0
	for source := range r.sources(need.ID) {
		if source.Timing == Own && source.Step.IsInstallOnly {
			own = source.Step
		} else if source.Timing != Held {
			others++
		}
	}
	switch {
	case others > 0:
		return false
	case own != nil:
		return s.checkOldDefinition(own)
	case len(r.rehearsal.departed) > 0 && s.noteLoss(need, ruleid.UnknownKind):
		return true
	}
	return r.isShownByBase(presumption{kind: gvk}) && r.state.Held.Last(need.ID) == nil && s.definition == nil
}

func (s *Step) checkOldDefinition(definition *Step) bool {
	gvk := s.Object.GVK()
	serves := func(item *cluster.Item) bool { return item != nil && cluster.Serves(item.Object, gvk.Version) }
	if serves(definition.Existing) || serves(definition.Live) || s.Run.state.Serves(gvk, gvk.Group) {
		return true
	}
	if !serves(definition.Item) {
		return false
	}
	s.OldDefinition = &OldDefinition{Step: definition}
	if definition.Existing == nil {
		s.OldDefinition.Doubts = s.Run.ClusterDoubts()
	}
	s.failsEarly = true
	s.hinder(ruleid.UnknownKind, s.OldDefinition.Doubts)
	return true
}

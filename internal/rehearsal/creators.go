package rehearsal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// PossibleCreator is something in the input that may make an object which no manifest shows.
type PossibleCreator struct {
	// Name describes it for a person.
	Name string
	// Likely is true when the evidence points at this very object or its namespace.
	Likely bool
	// Meant is true when a workload is plainly there to make the object.
	Meant bool
	// MakesOthers is the custom resource that the object is named after, where what its operator makes is known and this is not among it.
	MakesOthers *cluster.Item
	// isLate is true when it is applied only after the step.
	isLate bool
	kind   finding.DoubtKind
}

// Doubts returns the doubt that a creator, which may be nil, casts on an object's absence.
func (c *PossibleCreator) Doubts() finding.Doubts {
	if c == nil {
		return nil
	}
	return finding.Doubts{{Kind: cmp.Or(c.kind, finding.PossibleCreator), Reason: c.Name + " may make it"}}
}

// Excuses reports whether a creator, which may be nil, leaves nothing to report in a run.
func (c *PossibleCreator) Excuses(r *Run) bool {
	return c != nil && (c.Meant || c.Likely && !r.Target.Complete)
}

// Settles reports whether a creator, which may be nil, is plainly there to make the object.
func (c *PossibleCreator) Settles() bool { return c != nil && c.Meant }

// The keys of shared.unrendered that are no namespace.
const (
	anyDeclared = "*"
	anyBundle   = "**"
)

func (h *shared) noteUnrendered(run *Run) {
	if !run.Bundle.Incomplete {
		return
	}
	keys := []string{anyBundle}
	if run.Bundle.Sync != nil {
		keys = append(keys, anyDeclared, run.Bundle.Namespace)
	}
	for _, key := range keys {
		h.unrendered[key] = append(h.unrendered[key], run)
	}
}

// creatorOf returns what may meet a need of a step, or nil. user may be nil.
func (r *Run) creatorOf(need cluster.Need, user *Step) *PossibleCreator {
	creators := []*PossibleCreator{r.workloadCreator(need, user), r.unrenderedCreator(need, user), r.rareCreator(need.ID), r.operatorCreator(need.ID, user), r.variableCreator(need)}
	for _, creator := range creators {
		if creator != nil && creator.Likely {
			return creator
		}
	}
	return cmp.Or(creators...)
}

// CreatorOf returns what may make an object that no manifest shows, or nil.
func (r *Run) CreatorOf(id cluster.ID) *PossibleCreator {
	return r.creatorOf(cluster.Need{ID: id}, nil)
}

// PodCreator returns what may run pods in a namespace that no manifest shows, or nil.
func (r *Run) PodCreator(namespace string) *PossibleCreator {
	return r.creatorOf(cluster.Need{ID: cluster.CoreID(cluster.KindPod, namespace, ""), Effect: cluster.StallsPods}, nil)
}

func (r *Run) unrenderedCreator(need cluster.Need, user *Step) *PossibleCreator {
	var near []*Run
	switch {
	case r.Bundle.Incomplete:
		near = []*Run{r}
	case need.Namespace != "":
		near = r.rehearsal.unrendered[need.Namespace]
	case need.Kind != cluster.KindNamespace:
		near = r.rehearsal.unrendered[anyDeclared]
	}
	// What a declaration needs in order to apply its bundle cannot come from that bundle.
	mayMake := func(other *Run) bool {
		sync := other.Bundle.Sync
		return r.sees(other) && (need.Effect != cluster.StallsFlux || user == nil || sync == nil || sync.Declaration != user.Object)
	}
	// What is installed only after this run comes too late for an object that is refused without it.
	inTime := func(other *Run) bool {
		return mayMake(other) && (need.Effect != cluster.RefusesObject || !other.Follows(r))
	}
	first := func(candidates []*Run, fits func(*Run) bool, likely bool) *PossibleCreator {
		if at := slices.IndexFunc(candidates, fits); at >= 0 {
			return &PossibleCreator{Name: candidates[at].unrenderedPart(r), Likely: likely, isLate: !inTime(candidates[at]), kind: finding.UnrenderedPart}
		}
		return nil
	}
	all := r.rehearsal.unrendered[anyBundle]
	return cmp.Or(first(near, inTime, true), first(all, inTime, false), first(all, mayMake, false))
}

// unrenderedPart names what is missing of r, for a finding of another run or of its own.
func (r *Run) unrenderedPart(user *Run) string {
	switch {
	case r == user:
		return "the part of this bundle that is not rendered"
	case len(r.Bundle.Objects) == 0:
		return r.Bundle.Name + ", which is not rendered,"
	}
	return "the part of " + r.Bundle.Name + " that is not rendered"
}

// variableCreator finds an object that may provide for a need once its variables are filled in.
func (r *Run) variableCreator(need cluster.Need) *PossibleCreator {
	if item := r.peers.UnknownProvider(need); item != nil {
		return &PossibleCreator{Name: "a variable in " + item.String(), kind: finding.UnknownValue}
	}
	return nil
}

// mostOperators bounds the custom resources of one namespace that are looked at for each need.
const mostOperators = 200

// operatorCreator finds a custom resource whose operator may make the object.
func (r *Run) operatorCreator(id cluster.ID, user *Step) *PossibleCreator {
	var possible *PossibleCreator
	for _, index := range r.Indexes() {
		candidates := index.CustomResources(id.Namespace)
		if cluster.IsKindID(id) {
			candidates = index.Installers()
		}
		for _, item := range candidates[:min(len(candidates), mostOperators)] {
			makesMore := item.Traits().MakesMore
			if user != nil && item == user.Item || makesMore == ecosystem.Never {
				continue
			}
			isLikely := id.Kind == cluster.KindPod && item.Pods == nil || makesMore == ecosystem.Often && isNamedAfter(id.Name, item.Name)
			isFirst := possible == nil && makesMore == ecosystem.Often && (cluster.IsKindID(id) || id.Kind == cluster.KindSecret || id.Kind == cluster.KindConfigMap)
			if !isLikely && !isFirst || id.Namespace == "" && !r.takesEffectBefore(item, user) {
				continue
			}
			if possible = (&PossibleCreator{Name: "the operator of " + item.String(), Likely: isLikely}); isLikely {
				return possible
			}
		}
	}
	return possible
}

// rareCreator finds a custom resource that the object is named after, though it is not among what its operator is known to make.
func (r *Run) rareCreator(id cluster.ID) *PossibleCreator {
	for _, index := range r.Indexes() {
		candidates := index.CustomResources(id.Namespace)
		for _, item := range candidates[:min(len(candidates), mostOperators)] {
			if isNamedAfter(id.Name, item.Name) && item.Traits().MakesMore == ecosystem.Rarely {
				return &PossibleCreator{Name: "the operator of " + item.String(), MakesOthers: item}
			}
		}
	}
	return nil
}

func isNamedAfter(name, owner string) bool {
	return strings.Contains(name, owner) && strings.Contains("-"+name+"-", "-"+owner+"-")
}

// takesEffectBefore reports whether an item's controller can have acted before a step is sent.
func (r *Run) takesEffectBefore(item *cluster.Item, user *Step) bool {
	source := r.sourceOf(cluster.Supply{Item: item})
	return source.Timing != After && (source.Timing != Own || user == nil || source.Step.Phase.Number < user.Phase.Number)
}

// writer is a workload with a right to write.
type writer struct {
	workload *cluster.Item
	grant    cluster.Grant
}

type writerQuestion struct {
	peers, held *cluster.Index
	id          cluster.ID
	verbs       string
}

// workloadCreator finds a workload that has the right to make the object.
func (r *Run) workloadCreator(need cluster.Need, user *Step) *PossibleCreator {
	id, verbs := need.ID, []string{"create"}
	switch {
	case need.Key != "":
		verbs = []string{"update", "patch"}
	case id.Kind == cluster.KindPod:
		// To label a pod is as good as to make one.
		verbs = []string{"create", "update", "patch"}
	case cluster.IsKindID(id):
		id = cluster.ID{Group: "apiextensions.k8s.io", Kind: cluster.KindDefinition}
	}
	var best *PossibleCreator
	able := r.rehearsal.ableWriters.Get(writerQuestion{r.peers, r.state.Held, id, strings.Join(verbs, " ")}, func() []writer {
		return slices.DeleteFunc(r.writersIn(id.Namespace), func(candidate writer) bool {
			return !slices.ContainsFunc(verbs, func(verb string) bool { return candidate.grant.Allows(verb, id) })
		})
	})
	for _, candidate := range able {
		if creator := r.weigh(candidate, need, user); creator != nil && creator.Meant {
			return creator
		} else if best == nil || creator != nil && creator.Likely {
			best = creator
		}
	}
	return best
}

// weigh says how likely a workload that may make an object is to do so in time, or nil if it cannot.
func (r *Run) weigh(candidate writer, need cluster.Need, user *Step) *PossibleCreator {
	workload := candidate.workload
	creator := &PossibleCreator{Name: workload.String()}
	switch {
	case need.Effect == cluster.RefusesObject && !r.takesEffectBefore(workload, user):
		return nil
	case user != nil && workload.ID == user.Item.ID && need.Effect != cluster.Dangles:
		// Only an init container can make what the pod's own variables come from.
		if !slices.ContainsFunc(need.Field.Path(), func(at manifest.Segment) bool { return at.Key == "containers" }) ||
			len(workload.Pods.Spec().Get("initContainers").Items()) == 0 {
			return nil
		}
		creator.Meant = true
	case need.Kind == cluster.KindPod:
		creator.Likely = workload.Namespace == need.Namespace
	default:
		// A Job that may write in one namespace only is there to set that namespace up.
		creator.Meant = workload.Pods.Finite && candidate.grant.Namespace != "" && slices.Contains([]string{cluster.KindSecret, cluster.KindConfigMap}, need.Kind) ||
			slices.ContainsFunc(workload.Pods.Words(), func(word cluster.Word) bool { return word.Text == need.Name })
	}
	creator.Likely = creator.Likely || creator.Meant
	return creator
}

func (r *Run) writersIn(namespace string) []writer {
	all := r.rehearsal.writers.Get(r.state.Held, func() map[string][]writer { return findWriters(r.rehearsal.index, r.state.Held) })
	var writers []writer
	seen := map[cluster.ID]bool{}
	for _, scope := range slices.Compact([]string{namespace, ""}) {
		clear(seen)
		for _, candidate := range all[scope] {
			if id := candidate.workload.ID; len(writers) < mostOperators && r.mayInstall(candidate.workload) && !seen[id] {
				seen[id], writers = true, append(writers, candidate)
			}
		}
	}
	return writers
}

func findWriters(indexes ...*cluster.Index) map[string][]writer {
	rights := cluster.NewRights(indexes...)
	writers, grants := map[string][]writer{}, map[cluster.ID][]cluster.Grant{}
	for _, index := range indexes {
		for _, item := range index.Items() {
			if item.Pods == nil {
				continue
			}
			account := item.Account()
			if _, known := grants[account]; !known {
				grants[account] = cluster.Writing(rights.Grants(account))
			}
			for _, grant := range grants[account] {
				writers[grant.Namespace] = append(writers[grant.Namespace], writer{item, grant})
			}
		}
	}
	return writers
}

package rehearsal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Maker is something in sight that may make an object which no manifest shows.
type Maker struct {
	// Name describes it for a person.
	Name string
	// Likely is true when the evidence points at this very object or its namespace.
	Likely bool
	// Meant is true when a workload is plainly there to make the object.
	Meant bool
}

// Excuses reports whether a maker, which may be nil, leaves nothing to report in a run.
func (m *Maker) Excuses(r *Run) bool { return m != nil && (m.Meant || m.Likely && !r.Target.Known) }

// The keys of Rehearsal.unrendered that are no namespace.
const (
	anyDeclared = "*"
	anyBundle   = "**"
)

func (h *Rehearsal) noteUnrendered(run *Run) {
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

// makerOf returns what may meet a need of a step, or nil. user may be nil.
func (r *Run) makerOf(need cluster.Need, user *Step) *Maker {
	makers := []*Maker{r.workloadMaker(need, user), r.unrenderedMaker(need), r.operatorMaker(need.ID, user), r.openMaker(need)}
	for _, maker := range makers {
		if maker != nil && maker.Likely {
			return maker
		}
	}
	return cmp.Or(makers...)
}

// PodMaker returns what may run pods in a namespace that no manifest shows, or nil.
func (r *Run) PodMaker(namespace string) *Maker {
	return r.makerOf(cluster.Need{ID: cluster.CoreID(cluster.KindPod, namespace, ""), Effect: cluster.StallsPods}, nil)
}

func (r *Run) unrenderedMaker(need cluster.Need) *Maker {
	var near []*Run
	switch {
	case r.Bundle.Incomplete:
		near = []*Run{r}
	case need.Namespace != "":
		near = r.rehearsal.unrendered[need.Namespace]
	case need.Kind != cluster.KindNamespace:
		near = r.rehearsal.unrendered[anyDeclared]
	}
	// What is installed only after this run comes too late for an object that is refused without it.
	inTime := func(other *Run) bool { return need.Effect != cluster.RefusesObject || !other.Follows(r) }
	for i, candidates := range [][]*Run{near, r.rehearsal.unrendered[anyBundle]} {
		if at := slices.IndexFunc(candidates, inTime); at >= 0 || i > 0 && len(candidates) > 0 {
			return &Maker{Name: candidates[max(at, 0)].unrenderedPart(r), Likely: i == 0}
		}
	}
	return nil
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

// openMaker finds an object that may provide for a need once its variables are filled in.
func (r *Run) openMaker(need cluster.Need) *Maker {
	if item := r.rehearsal.index.OpenProvider(need); item != nil {
		return &Maker{Name: "a variable in " + item.String()}
	}
	return nil
}

// passiveGroups hold custom kinds whose controllers make nothing but what the model knows of.
var passiveGroups = []string{
	"cert-manager.io", "external-secrets.io", "bitnami.com", "networking.istio.io", "security.istio.io",
	"source.toolkit.fluxcd.io", "kustomize.toolkit.fluxcd.io", "notification.toolkit.fluxcd.io", "app.k8s.io", "traefik.io",
}

var passiveKinds = []string{"ServiceMonitor", "PodMonitor", "PrometheusRule", "HTTPRoute", "GRPCRoute", "ReferenceGrant"}

// mostOperators bounds the custom resources of one namespace that are looked at for each need.
const mostOperators = 200

// operatorMaker finds a custom resource whose operator may make the object.
func (r *Run) operatorMaker(id cluster.ID, user *Step) *Maker {
	var possible *Maker
	for _, index := range r.Indexes() {
		candidates := index.CustomResources(id.Namespace)
		if cluster.IsKindID(id) {
			candidates = index.Installers()
		}
		for _, item := range candidates[:min(len(candidates), mostOperators)] {
			if user != nil && item == user.Item || slices.Contains(passiveGroups, item.Group) || slices.Contains(passiveKinds, item.Kind) {
				continue
			}
			maker := &Maker{Name: "the operator of " + item.String()}
			switch {
			case id.Namespace == "" && !r.takesEffectBefore(item, user):
			case id.Kind == cluster.KindPod && item.Pods == nil, isNamedAfter(id.Name, item.Name):
				maker.Likely = true
				return maker
			case possible == nil && (cluster.IsKindID(id) || id.Kind == cluster.KindSecret || id.Kind == cluster.KindConfigMap):
				possible = maker
			}
		}
	}
	return possible
}

func isNamedAfter(name, owner string) bool { return strings.Contains("-"+name+"-", "-"+owner+"-") }

// takesEffectBefore reports whether an item's controller can have acted before a step is sent.
func (r *Run) takesEffectBefore(item *cluster.Item, user *Step) bool {
	source := r.sourceOf(cluster.Supply{Item: item})
	return source.Timing != After && (source.Timing != Own || user == nil || source.Step.Phase.Number < user.Phase.Number)
}

// creator is a workload with a right to write.
type creator struct {
	workload *cluster.Item
	grant    cluster.Grant
}

// workloadMaker finds a workload that has the right to make the object.
func (r *Run) workloadMaker(need cluster.Need, user *Step) *Maker {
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
	var best *Maker
	for _, candidate := range r.creatorsIn(id.Namespace) {
		if !slices.ContainsFunc(verbs, func(verb string) bool { return candidate.grant.Allows(verb, id) }) {
			continue
		}
		if maker := r.weigh(candidate, need, user); maker != nil && maker.Meant {
			return maker
		} else if best == nil || maker != nil && maker.Likely {
			best = maker
		}
	}
	return best
}

// weigh says how likely a workload that may make an object is to do so in time, or nil if it cannot.
func (r *Run) weigh(candidate creator, need cluster.Need, user *Step) *Maker {
	workload := candidate.workload
	maker := &Maker{Name: workload.String()}
	switch {
	case need.Effect == cluster.RefusesObject && !r.takesEffectBefore(workload, user):
		return nil
	case user != nil && workload.ID == user.Item.ID && need.Effect != cluster.Dangles:
		// Only an init container can make what the pod's own variables come from.
		if !slices.ContainsFunc(need.Field.Path(), func(at manifest.Segment) bool { return at.Key == "containers" }) ||
			len(workload.Pods.Spec().Get("initContainers").Items()) == 0 {
			return nil
		}
		maker.Meant = true
	case need.Kind == cluster.KindPod:
		maker.Likely = workload.Namespace == need.Namespace
	default:
		// A Job that may write in one namespace only is there to set that namespace up.
		maker.Meant = workload.Pods.Finite && candidate.grant.Namespace != "" && slices.Contains([]string{cluster.KindSecret, cluster.KindConfigMap}, need.Kind) ||
			slices.ContainsFunc(workload.Pods.Words(), func(word cluster.Word) bool { return word.Text == need.Name })
	}
	maker.Likely = maker.Likely || maker.Meant
	return maker
}

func (r *Run) creatorsIn(namespace string) []creator {
	r.rehearsal.lazy.Lock()
	defer r.rehearsal.lazy.Unlock()
	if r.site.creators == nil {
		r.site.creators = findCreators(r.rehearsal.index, r.site.existing)
	}
	var creators []creator
	for _, scope := range slices.Compact([]string{namespace, ""}) {
		within := r.site.creators[scope]
		creators = append(creators, within[:min(len(within), mostOperators-len(creators))]...)
	}
	return creators
}

func findCreators(indexes ...*cluster.Index) map[string][]creator {
	rights := cluster.NewRights(indexes...)
	creators := map[string][]creator{}
	seen := map[cluster.ID]bool{}
	for _, index := range indexes {
		for _, item := range index.Items {
			if item.Pods == nil || seen[item.ID] {
				continue
			}
			seen[item.ID] = true
			for _, grant := range cluster.Writing(rights.Grants(item.Account())) {
				creators[grant.Namespace] = append(creators[grant.Namespace], creator{item, grant})
			}
		}
	}
	return creators
}

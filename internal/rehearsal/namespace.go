package rehearsal

import (
	"maps"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
)

// namespaceView is a namespace as admission sees it at some step.
type namespaceView struct {
	labels map[string]string
	// unknown is true when it may have labels that nothing in the input shows.
	unknown bool
	// hasUnknowns is true when a variable stands in its name or its labels.
	hasUnknowns bool
	// item sets its labels, and may be nil. doubtful is true when that item may not be the one in force.
	item     *cluster.Item
	doubtful bool
	security admission.PodSecurity
	// limits and quotas are looked up when they are first needed.
	limits, quotas []Source
	looked         bool
}

// namespaceSources are the Namespace that the cluster holds and the one applied over it.
type namespaceSources struct {
	name          string
	held, applied *cluster.Item
}

// namespaceAt returns a namespace as it is at a step, or after the run if at is nil. One that
// does not exist yet is taken as it will be.
func (r *Run) namespaceAt(name string, at *Step) *namespaceView {
	key := namespaceSources{name: name}
	var current, pending Source
	for source := range r.sources(cluster.NamespaceID(name)) {
		switch {
		case source.Timing == Held:
			key.held = source.Item
		case source.Timing == Before || source.Timing == Own && (at == nil || at.Run != r || source.Step.Index <= at.Index):
			if current.Step == nil || current.Step.Precedes(source.Step) {
				current = source
			}
		case pending.Item == nil:
			pending = source
		}
		if current.Timing == Own && source.Timing > Own {
			break
		}
	}
	if current.Item == nil && key.held == nil {
		current = pending
	}
	key.applied = current.Item
	r.rehearsal.lazy.Lock()
	defer r.rehearsal.lazy.Unlock()
	if r.namespaces == nil {
		r.namespaces = map[namespaceSources]*namespaceView{}
	}
	if r.namespaces[key] == nil {
		r.namespaces[key] = r.newNamespaceView(key, current.Timing > Before)
	}
	return r.namespaces[key]
}

func (r *Run) newNamespaceView(sources namespaceSources, doubtful bool) *namespaceView {
	view := &namespaceView{labels: r.withNameLabel(nil, sources.name), doubtful: doubtful}
	for _, item := range []*cluster.Item{sources.held, sources.applied} {
		if item != nil {
			maps.Copy(view.labels, item.Object.Labels())
			view.hasUnknowns = view.hasUnknowns || item.HasUnknownName() || item.IsPartlyUnknown("metadata", "labels")
			view.item, view.doubtful = item, view.doubtful || len(item.Object.Unknown) > 0
		}
	}
	view.hasUnknowns = view.hasUnknowns || view.item == nil && r.variableCreator(cluster.Need{ID: cluster.NamespaceID(sources.name), Effect: cluster.RefusesObject}) != nil
	view.unknown = view.item == nil && !r.Target.Complete && !r.createsNamespace(sources.name)
	view.security = admission.ParsePodSecurity(view.labels, r.Target.Version)
	return view
}

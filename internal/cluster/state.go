package cluster

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
)

// Presence is whether a cluster holds something.
type Presence int

// What a state does not show is absent only if the state is complete.
const (
	Absent Presence = iota
	Present
	Unknown
)

// Lookup is a state's answer on one object.
type Lookup struct {
	Presence Presence
	// Item is nil for an object that is present though no manifest shows it.
	Item *Item
	// Doubts say why the presence is unknown.
	Doubts finding.Doubts
}

// Contents describe a cluster before anything is applied to it.
type Contents struct {
	Version schemas.Version
	// Complete is true when Objects are all that the cluster holds, beside what Kubernetes creates.
	Complete bool
	Objects  []*manifest.Object
	Assumed  Assumed
	// Kinds has those that the settings declare, and may be nil.
	Kinds *ecosystem.Table
}

// State is what one cluster holds. It does not change: a deletion gives a new one.
type State struct {
	// Held are the objects that it shows.
	Held *Index

	contents Contents
	deleted  map[ID]bool
	// inhabited are the namespaces in which it holds something, and which must then exist.
	inhabited map[string]bool
	// kinds are those of which it holds an object, and which it must then serve.
	kinds map[schema.GroupVersionKind]bool
}

// NewState returns the state of a cluster with those contents.
func NewState(contents Contents) *State {
	definitions := DefinitionsByKind(contents.Objects)
	items := make([]*Item, len(contents.Objects))
	for i, object := range contents.Objects {
		items[i] = NewItem(object, "default", contents.Version, definitions[object.GVK().GroupKind()]).Under(contents.Kinds)
	}
	return newState(contents, items, nil)
}

func newState(contents Contents, items []*Item, deleted map[ID]bool) *State {
	s := &State{Held: NewIndex(items), contents: contents, deleted: deleted, inhabited: map[string]bool{}, kinds: map[schema.GroupVersionKind]bool{}}
	for _, item := range items {
		s.inhabited[item.Namespace], s.kinds[item.Object.GVK()] = true, true
	}
	return s
}

// Without returns the state once objects are deleted, and with them what a Namespace holds and
// what a CRD defines. They are then known to be absent, even where the rest is unknown.
func (s *State) Without(ids ...ID) *State {
	if len(ids) == 0 {
		return s
	}
	deleted := map[ID]bool{}
	maps.Copy(deleted, s.deleted)
	for _, id := range ids {
		deleted[id] = true
		if item := s.Held.Last(id); item != nil && item.Is(KindDefinition) {
			deleted[KindID(DefinedKind(item.Object))] = true
		}
	}
	kept := slices.DeleteFunc(slices.Clone(s.Held.Items()), func(item *Item) bool { return isDeleted(deleted, item.ID) })
	return newState(s.contents, kept, deleted)
}

func isDeleted(deleted map[ID]bool, id ID) bool {
	return len(deleted) > 0 && (deleted[id] || deleted[NamespaceID(id.Namespace)] || deleted[KindID(id.GroupKind())])
}

// Lookup says whether the cluster holds an object.
func (s *State) Lookup(id ID) Lookup {
	switch item := s.Held.Last(id); {
	case item != nil:
		return Lookup{Presence: Present, Item: item}
	case isDeleted(s.deleted, id):
		return Lookup{Presence: Absent}
	case s.Presumes(id) || id.Kind == KindNamespace && s.inhabited[id.Name]:
		return Lookup{Presence: Present}
	case s.contents.Complete:
		return Lookup{Presence: Absent}
	}
	return Lookup{Presence: Unknown, Doubts: s.Doubts()}
}

// Version returns the release that the cluster runs.
func (s *State) Version() schemas.Version { return s.contents.Version }

// Presumes reports whether an object is there because Kubernetes creates it or the user says so.
func (s *State) Presumes(id ID) bool {
	return (IsBuiltIn(id) || IsReserved(id) || s.contents.Assumed.Holds(id)) && !isDeleted(s.deleted, id)
}

// Shows reports whether the cluster holds an object of a kind.
func (s *State) Shows(kind schema.GroupVersionKind) bool { return s.kinds[kind] }

// Serves reports whether the cluster shows that it serves a kind, or the user says so of api, its
// group or group and version.
func (s *State) Serves(kind schema.GroupVersionKind, api string) bool {
	return s.kinds[kind] || s.contents.Assumed.Serves(api) && !s.deleted[KindID(kind.GroupKind())]
}

var unknownContents = finding.Doubts{{Kind: finding.UnknownCluster, Reason: "what the cluster holds is unknown"}}

// Doubts are those of any conclusion from what the state does not show.
func (s *State) Doubts() finding.Doubts {
	if s.contents.Complete {
		return nil
	}
	return unknownContents
}

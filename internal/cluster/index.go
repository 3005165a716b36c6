package cluster

import (
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/parallel"
)

// Supply is one way that an object comes to exist.
type Supply struct {
	Item *Item
	// Made is set when the object is not the item itself, but made because of it.
	Made *Provision
}

// Keys returns the keys of a ConfigMap or Secret, as far as they are known.
func (s Supply) Keys() []string {
	if s.Made != nil {
		return s.Made.Keys
	}
	return s.Item.Keys()
}

// Index finds items without a scan.
type Index struct {
	// HasUnknownNames is true when an item's name or namespace is filled in only later.
	HasUnknownNames bool

	items []*Item
	// isVisible is nil for an index that shows all of its items.
	isVisible func(*Item) bool
	// shown remembers what a view shows of each long list, which it knows by its first slot.
	shown *parallel.Memo[**Item, []*Item]

	supplies     map[ID][]Supply
	hasWildcards bool
	kinds        map[ID][]*Item
	pods         map[podLabel][]*Item
	workloads    map[string][]*Item
	// unknownPods are the workloads whose namespace or labels may not be as they are written.
	unknownPods []*Item
	custom      map[string][]*Item
	definitions map[string][]Supply
	namesakes   map[ID][]*Item
	installers  []*Item
	bindings    map[subject][]*Item
	// unknown are the items whose unknown values may provide for others, and unknownLimits such LimitRanges.
	unknown, unknownLimits []*Item
}

type podLabel struct{ namespace, key, value string }

// NewIndex indexes items, which keep their order in every answer.
func NewIndex(items []*Item) *Index {
	index := &Index{
		items: items, supplies: make(map[ID][]Supply, len(items)), kinds: map[ID][]*Item{},
		pods: map[podLabel][]*Item{}, workloads: map[string][]*Item{}, custom: map[string][]*Item{},
		bindings: map[subject][]*Item{}, definitions: map[string][]Supply{}, namesakes: map[ID][]*Item{},
	}
	for _, item := range items {
		index.add(item)
	}
	return index
}

// Where returns a view that shows only some of the items. It costs nothing to make.
func (x *Index) Where(isVisible func(*Item) bool) *Index {
	view := *x
	view.isVisible, view.shown = isVisible, &parallel.Memo[**Item, []*Item]{}
	return &view
}

func (x *Index) hides(item *Item) bool { return x.isVisible != nil && !x.isVisible(item) }

// visible takes one of the index's own lists.
func (x *Index) visible(items []*Item) []*Item {
	const long = 32
	filter := func() (shown []*Item) {
		for _, item := range items {
			if x.isVisible(item) {
				shown = append(shown, item)
			}
		}
		return slices.Clip(shown)
	}
	switch {
	case x.isVisible == nil:
		return items
	case len(items) < long:
		return filter()
	}
	return x.shown.Get(&items[0], filter)
}

// Items returns all the items.
func (x *Index) Items() []*Item { return x.visible(x.items) }

func (x *Index) add(item *Item) {
	id := item.knownID()
	x.HasUnknownNames = x.HasUnknownNames || id != item.ID
	x.supply(id, Supply{Item: item})
	for _, provision := range Provisions(item) {
		x.supply(provision.ID, Supply{Item: item, Made: &provision})
		if IsKindID(provision.ID) {
			x.definitions[provision.Group] = append(x.definitions[provision.Group], Supply{Item: item, Made: &provision})
		}
	}
	kind := ID{Group: item.Group, Kind: item.Kind, Namespace: item.Namespace}
	x.kinds[kind] = append(x.kinds[kind], item)
	if kind.Namespace = anyName; item.Custom || item.Is(KindService) {
		x.kinds[kind] = append(x.kinds[kind], item)
	}
	if item.Is(KindSecret, KindConfigMap, KindServiceAccount, KindService, KindClaim) || item.Custom {
		name := ID{Group: item.Group, Kind: item.Kind, Name: item.Name}
		x.namesakes[name] = append(x.namesakes[name], item)
	}
	if item.Custom {
		x.custom[item.Namespace] = append(x.custom[item.Namespace], item)
	}
	if item.Custom && item.Traits().InstallsKinds {
		x.installers = append(x.installers, item)
	}
	if item.Pods != nil {
		x.workloads[item.Namespace] = append(x.workloads[item.Namespace], item)
		x.workloads[anyName] = append(x.workloads[anyName], item)
		if !item.KnowsNamespace() || !item.KnowsPodLabels() {
			x.unknownPods = append(x.unknownPods, item)
		}
		for key, value := range item.Pods.Labels {
			label := podLabel{item.Namespace, key, value}
			x.pods[label] = append(x.pods[label], item)
		}
	}
	if item.hasUnknowns() {
		x.unknown = append(x.unknown, item)
	}
	if item.hasUnknownLimits() {
		x.unknownLimits = append(x.unknownLimits, item)
	}
	for _, bound := range subjectsOf(item) {
		x.bindings[bound] = append(x.bindings[bound], item)
	}
}

func (x *Index) supply(id ID, supply Supply) {
	x.supplies[id] = append(x.supplies[id], supply)
	x.hasWildcards = x.hasWildcards || id.Name == anyName || id.Namespace == anyName
}

// knownID leaves out the parts of the item's ID that cannot be known offline.
func (i *Item) knownID() ID {
	id := i.ID
	if len(i.Object.Unknown) > 0 {
		if !i.Knows(i.Object.Get("metadata", "name")) {
			id.Name = anyName
		}
		if !i.KnowsNamespace() {
			id.Namespace = anyName
		}
	}
	return id
}

// KnowsNamespace is false for an item whose namespace is filled in only later.
func (i *Item) KnowsNamespace() bool {
	return len(i.Object.Unknown) == 0 || i.Namespace == "" || i.Knows(i.Object.Get("metadata", "namespace"))
}

// KnowsPodLabels is false for a workload some of whose pods' labels are filled in only later.
func (i *Item) KnowsPodLabels() bool {
	return len(i.Object.Unknown) == 0 || !i.Object.IsPartlyUnknown(i.Pods.Template.Get("metadata", "labels"))
}

// Supplies yields the ways that an object comes to exist.
func (x *Index) Supplies(id ID) iter.Seq[Supply] {
	return func(yield func(Supply) bool) {
		ids := [...]ID{id, id, id, id}
		ids[1].Namespace, ids[2].Name, ids[3].Namespace, ids[3].Name = anyName, anyName, anyName, anyName
		for _, id := range ids {
			for _, supply := range x.supplies[id] {
				if !x.hides(supply.Item) && !yield(supply) {
					return
				}
			}
			if !x.hasWildcards {
				return
			}
		}
	}
}

// Last returns the last item with an ID, or nil.
func (x *Index) Last(id ID) *Item {
	for _, supply := range slices.Backward(x.supplies[id]) {
		if supply.Made == nil && !x.hides(supply.Item) {
			return supply.Item
		}
	}
	return nil
}

// Namesake returns a core object or a custom resource of the same kind and name in any namespace, or nil.
func (x *Index) Namesake(id ID) *Item {
	for _, item := range slices.Backward(x.namesakes[ID{Group: id.Group, Kind: id.Kind, Name: id.Name}]) {
		if !x.hides(item) {
			return item
		}
	}
	return nil
}

// AnyNamespace asks for the workloads, the Services or the custom resources of a kind in all namespaces.
const AnyNamespace = anyName

// OfKind returns the items of a kind in a namespace.
func (x *Index) OfKind(kind schema.GroupKind, namespace string) []*Item {
	return x.visible(x.kinds[ID{Group: kind.Group, Kind: kind.Kind, Namespace: namespace}])
}

// Workloads returns the items that make pods in a namespace.
func (x *Index) Workloads(namespace string) []*Item { return x.visible(x.workloads[namespace]) }

// CustomResources returns those in a namespace.
func (x *Index) CustomResources(namespace string) []*Item { return x.visible(x.custom[namespace]) }

// DefinedKinds returns the kinds that CRDs define in an API group.
func (x *Index) DefinedKinds(group string) []string {
	var kinds []string
	for _, supply := range x.definitions[group] {
		if !x.hides(supply.Item) {
			kinds = append(kinds, supply.Made.Name)
		}
	}
	return kinds
}

// Installers returns the custom resources that have an operator install more kinds.
func (x *Index) Installers() []*Item { return x.visible(x.installers) }

// Labelled returns the workloads of a namespace whose pods have a label.
func (x *Index) Labelled(namespace, key, value string) []*Item {
	return x.visible(x.pods[podLabel{namespace, key, value}])
}

// Selected returns the workloads of a namespace whose pods have every label of a selector.
func (x *Index) Selected(namespace string, selector map[string]string) []*Item {
	candidates := x.workloads[namespace]
	for key, value := range selector {
		if labelled := x.pods[podLabel{namespace, key, value}]; len(labelled) < len(candidates) && !slices.Contains(controllerLabels, key) {
			candidates = labelled
		}
	}
	var selected []*Item
	for _, item := range x.visible(candidates) {
		if len(item.Lacks(selector)) == 0 {
			selected = append(selected, item)
		}
	}
	if len(selected) > 0 {
		return selected
	}
	for _, item := range x.visible(x.unknownPods) {
		if (item.Namespace == namespace || !item.KnowsNamespace()) && len(item.Lacks(selector)) == 0 {
			selected = append(selected, item)
		}
	}
	return selected
}

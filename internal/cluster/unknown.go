package cluster

import "slices"

// IsPartlyUnknown reports whether any part of the value at the named fields cannot be known offline.
func (i *Item) IsPartlyUnknown(fields ...string) bool {
	return len(i.Object.Unknown) > 0 && i.Object.IsPartlyUnknown(i.Object.Get(fields...))
}

// HasUnknownName reports whether the item's name or namespace is filled in only later.
func (i *Item) HasUnknownName() bool { return i.knownID() != i.ID }

func (i *Item) hasUnknownKind() bool {
	return i.IsPartlyUnknown("apiVersion") || i.IsPartlyUnknown("kind")
}

func (i *Item) hasUnknownLimits() bool {
	return i.hasUnknownKind() || i.Is(KindLimitRange) && (i.IsPartlyUnknown("spec") || !i.KnowsNamespace())
}

func (i *Item) hasUnknownDefinedKind() bool {
	return i.Is(KindDefinition) && (i.IsPartlyUnknown("spec", "group") || i.IsPartlyUnknown("spec", "names", "kind"))
}

// hasUnknownRights reports whether it cannot be told what the item allows, or to whom.
func (i *Item) hasUnknownRights() bool {
	if i.Pods != nil {
		return i.Object.IsPartlyUnknown(i.Pods.accountField())
	}
	return i.Is(KindRole, KindClusterRole, KindRoleBinding, KindClusterRoleBinding) &&
		(i.HasUnknownName() || i.IsPartlyUnknown("rules") || i.IsPartlyUnknown("roleRef") || i.IsPartlyUnknown("subjects"))
}

func (i *Item) hasUnknowns() bool {
	return len(i.Object.Unknown) > 0 && (i.hasUnknownKind() || i.hasUnknownDefinedKind() || i.hasUnknownRights())
}

// mayProvide reports whether an item with unknown values, once it is filled in, may be a need's object or let a workload make it.
func (i *Item) mayProvide(need Need) bool {
	switch {
	case i.hasUnknownKind():
		return true
	case i.hasUnknownDefinedKind():
		return IsKindID(need.ID)
	}
	// What a workload makes comes too late for an object that is refused without it.
	return need.Effect != RefusesObject && (i.Namespace == "" || i.Namespace == need.Namespace || !i.KnowsNamespace())
}

// mostUnknown bounds the items that are looked at for each need. Past it, one is taken to provide it.
const mostUnknown = 200

// UnknownProvider returns an item whose unknown values may meet a need, or nil.
func (x *Index) UnknownProvider(need Need) *Item {
	for i, item := range x.visible(x.unknown) {
		if i == mostUnknown || item.mayProvide(need) {
			return item
		}
	}
	return nil
}

// HasUnknownUsage reports whether it cannot be told how much of a quota the item takes.
func (i *Item) HasUnknownUsage() bool {
	if len(i.Object.Unknown) == 0 {
		return false
	}
	if i.IsPartlyUnknown("spec", "replicas") || i.IsPartlyUnknown("spec", "suspend") || i.IsPartlyUnknown("spec", "resources") || i.IsPartlyUnknown("spec", "volumeClaimTemplates") {
		return true
	}
	if i.Pods != nil {
		for _, container := range i.Pods.Containers() {
			if i.Object.IsPartlyUnknown(container.Get("resources")) {
				return true
			}
		}
	}
	return false
}

// HasUnknownLimits reports whether a LimitRange may give the pods of a namespace defaults that are not known offline.
func (x *Index) HasUnknownLimits(namespace string) bool {
	return slices.ContainsFunc(x.visible(x.unknownLimits), func(item *Item) bool { return item.Namespace == namespace || !item.KnowsNamespace() })
}

package cluster

import "slices"

// Hides reports whether any part of the value at the named fields cannot be known offline.
func (i *Item) Hides(fields ...string) bool {
	return len(i.Object.Unresolved) > 0 && i.Object.HidesPartOf(i.Object.Get(fields...))
}

// HasOpenName reports whether the item's name or namespace is filled in only later.
func (i *Item) HasOpenName() bool { return i.knownID() != i.ID }

func (i *Item) hidesKind() bool { return i.Hides("apiVersion") || i.Hides("kind") }

func (i *Item) hidesLimits() bool {
	return i.hidesKind() || i.Is(KindLimitRange) && (i.Hides("spec") || !i.KnowsNamespace())
}

func (i *Item) hidesDefinedKind() bool {
	return i.Is(KindDefinition) && (i.Hides("spec", "group") || i.Hides("spec", "names", "kind"))
}

// hidesRights reports whether it cannot be told what the item allows, or to whom.
func (i *Item) hidesRights() bool {
	if i.Pods != nil {
		return i.Object.HidesPartOf(i.Pods.accountField())
	}
	return i.Is(KindRole, KindClusterRole, KindRoleBinding, KindClusterRoleBinding) &&
		(i.HasOpenName() || i.Hides("rules") || i.Hides("roleRef") || i.Hides("subjects"))
}

func (i *Item) isOpen() bool {
	return len(i.Object.Unresolved) > 0 && (i.hidesKind() || i.hidesDefinedKind() || i.hidesRights())
}

// mayProvide reports whether an open item, once it is filled in, may be a need's object or let a workload make it.
func (i *Item) mayProvide(need Need) bool {
	switch {
	case i.hidesKind():
		return true
	case i.hidesDefinedKind():
		return IsKindID(need.ID)
	}
	// What a workload makes comes too late for an object that is refused without it.
	return need.Effect != RefusesObject && (i.Namespace == "" || i.Namespace == need.Namespace || !i.KnowsNamespace())
}

// mostOpen bounds the items that are looked at for each need. Past it, one is taken to provide it.
const mostOpen = 200

// OpenProvider returns an item whose unknown values may meet a need, or nil.
func (x *Index) OpenProvider(need Need) *Item {
	for i, item := range x.visible(x.open) {
		if i == mostOpen || item.mayProvide(need) {
			return item
		}
	}
	return nil
}

// HidesUsage reports whether it cannot be told how much of a quota the item takes.
func (i *Item) HidesUsage() bool {
	if len(i.Object.Unresolved) == 0 {
		return false
	}
	if i.Hides("spec", "replicas") || i.Hides("spec", "suspend") || i.Hides("spec", "resources") || i.Hides("spec", "volumeClaimTemplates") {
		return true
	}
	if i.Pods != nil {
		for _, container := range i.Pods.Containers() {
			if i.Object.HidesPartOf(container.Get("resources")) {
				return true
			}
		}
	}
	return false
}

// OpenLimits reports whether a LimitRange may give the pods of a namespace defaults that are not known offline.
func (x *Index) OpenLimits(namespace string) bool {
	return slices.ContainsFunc(x.visible(x.openLimits), func(item *Item) bool { return item.Namespace == namespace || !item.KnowsNamespace() })
}

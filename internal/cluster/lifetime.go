package cluster

// Condition returns the status of one of a saved object's conditions, or nothing.
func Condition(item *Item, name string) string {
	for _, condition := range item.Object.Get("status", "conditions").Items() {
		if condition.Get("type").Text() == name {
			return condition.Get("status").Text()
		}
	}
	return ""
}

// OwnsProvisions reports whether what a controller makes for an item is deleted with it.
func OwnsProvisions(item *Item) bool {
	switch item.GroupKind().String() {
	case "ExternalSecret.external-secrets.io":
		policy := item.Object.Get("spec", "target", "creationPolicy").Text()
		return policy == "" || policy == "Owner"
	case "SealedSecret.bitnami.com":
		return item.Object.Annotation("sealedsecrets.bitnami.com/skip-set-owner-references") != "true"
	case "StatefulSet.apps":
		return len(item.Object.Get("spec", "volumeClaimTemplates").Items()) > 0 &&
			item.Object.Get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted").Text() == "Delete"
	}
	return false
}

// HoldsData reports whether to delete an item is to delete what no manifest can bring back.
func HoldsData(item *Item) bool {
	return item.Is(KindClaim, "PersistentVolume", KindNamespace, KindDefinition) || item.Is("StatefulSet") && OwnsProvisions(item)
}

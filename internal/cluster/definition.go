package cluster

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// IsDefinition reports whether an object is a CustomResourceDefinition.
func IsDefinition(object *manifest.Object) bool {
	return object.Kind() == KindDefinition && object.GVK().Group == "apiextensions.k8s.io"
}

// DefinedKind returns the kind that a CRD defines.
func DefinedKind(definition *manifest.Object) schema.GroupKind {
	spec := definition.Get("spec")
	return schema.GroupKind{Group: spec.Get("group").Text(), Kind: spec.Get("names", "kind").Text()}
}

// ServedVersions returns the versions that a CRD serves.
func ServedVersions(definition *manifest.Object) []string { return versionsWith(definition, "served") }

// Serves reports whether a CRD serves a version.
func Serves(definition *manifest.Object, version string) bool {
	return slices.Contains(ServedVersions(definition), version)
}

// IsStored reports whether a CRD stores its resources in a version, which then needs no conversion.
func IsStored(definition *manifest.Object, version string) bool {
	return slices.Contains(versionsWith(definition, "storage"), version)
}

// IsDeprecated reports whether a CRD marks a version as deprecated.
func IsDeprecated(definition *manifest.Object, version string) bool {
	return definition.Get("spec", "versions").Exists() && slices.Contains(versionsWith(definition, "deprecated"), version)
}

func versionsWith(definition *manifest.Object, flag string) []string {
	spec := definition.Get("spec")
	versions := spec.Get("versions").Items()
	if len(versions) == 0 {
		return []string{spec.Get("version").Text()}
	}
	var names []string
	for _, version := range versions {
		if version.Get(flag).Bool() {
			names = append(names, version.Get("name").Text())
		}
	}
	return names
}

// KindID stands for a custom kind, which its CRD provides.
func KindID(kind schema.GroupKind) ID { return ID{Group: kind.Group, Kind: "kind", Name: kind.Kind} }

// IsKindID reports whether an ID stands for a kind.
func IsKindID(id ID) bool { return id.Kind == "kind" }

// APIID stands for a group version, which its APIService provides.
func APIID(api schema.GroupVersion) ID { return ID{Group: api.Group, Kind: "API", Name: api.Version} }

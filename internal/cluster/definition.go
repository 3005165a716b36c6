package cluster

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// IsDefinition reports whether an object is a CustomResourceDefinition.
func IsDefinition(object *manifest.Object) bool {
	return object.Kind() == KindDefinition && object.GVK().Group == "apiextensions.k8s.io"
}

// DefinitionsByKind returns the CRDs among objects. Of two for one kind, the last counts.
func DefinitionsByKind(objects []*manifest.Object) map[schema.GroupKind]*manifest.Object {
	definitions := map[schema.GroupKind]*manifest.Object{}
	for _, object := range objects {
		if IsDefinition(object) {
			definitions[DefinedKind(object)] = object
		}
	}
	return definitions
}

// DefinedKind returns the kind that a CRD defines.
func DefinedKind(definition *manifest.Object) schema.GroupKind {
	spec := definition.Get("spec")
	return schema.GroupKind{Group: spec.Get("group").Text(), Kind: spec.Get("names", "kind").Text()}
}

// ServedVersions returns the versions that a CRD serves.
func ServedVersions(definition *manifest.Object) []string { return versionsWith(definition, "served") }

// Serves reports whether a CRD serves a version, or may once its variables are filled in.
func Serves(definition *manifest.Object, version string) bool {
	return slices.Contains(ServedVersions(definition), version) || len(definition.Unknown) > 0 &&
		slices.ContainsFunc(definition.Get("spec", "versions").Items(), func(entry manifest.Value) bool {
			return definition.IsPartlyUnknown(entry.Get("name")) || definition.IsPartlyUnknown(entry.Get("served"))
		})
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

// Certificates returns the field with the certificates of a CRD's conversion webhook.
func Certificates(definition *Item) manifest.Value {
	return definition.Object.Get("spec", "conversion", "webhook", "clientConfig", "caBundle")
}

// HasPlaceholderCertificates reports whether a CRD's caBundle holds no certificate, and no annotation
// asks a controller to put one there.
func HasPlaceholderCertificates(definition *Item) bool {
	field := Certificates(definition)
	text, err := base64.StdEncoding.DecodeString(field.Text())
	if err != nil || len(text) == 0 || len(definition.Object.Unknown) > 0 || bytes.Contains(text, []byte("-----BEGIN CERTIFICATE-----")) {
		return false
	}
	return !slices.ContainsFunc(definition.Object.Get("metadata", "annotations").Keys(), func(key string) bool { return strings.Contains(key, "inject-") })
}

// KindID stands for a custom kind, which its CRD provides.
func KindID(kind schema.GroupKind) ID { return ID{Group: kind.Group, Kind: "kind", Name: kind.Kind} }

// IsKindID reports whether an ID stands for a kind.
func IsKindID(id ID) bool { return id.Kind == "kind" }

// APIID stands for a group version, which its APIService provides.
func APIID(api schema.GroupVersion) ID { return ID{Group: api.Group, Kind: "API", Name: api.Version} }

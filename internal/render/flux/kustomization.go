// Package flux reads Flux's Kustomizations and HelmReleases, and does what Flux does after a build.
package flux

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// Declares reports whether an object is a Flux Kustomization, a HelmRelease or a ResourceSet.
func Declares(object *manifest.Object) bool {
	kind := object.Kind()
	return kind == "Kustomization" && strings.HasPrefix(object.APIVersion(), "kustomize.toolkit.fluxcd.io/") ||
		kind == "HelmRelease" && strings.HasPrefix(object.APIVersion(), "helm.toolkit.fluxcd.io/") || isResourceSet(object)
}

// Read returns what an object declares. namespace is the one that it is applied to, or "" if unknown.
func Read(object *manifest.Object, namespace string, view *declared.View) *declared.Declaration {
	r := reader{object: object, spec: object.Get("spec"), namespace: namespace, view: view}
	read := r.kustomization
	if object.Kind() == "HelmRelease" {
		read = r.helmRelease
	} else if isResourceSet(object) {
		read = r.resourceSet
	}
	declaration := read()
	declaration.Destination = r.destination()
	return declaration
}

type reader struct {
	object    *manifest.Object
	spec      manifest.Value
	namespace string
	view      *declared.View
}

// destination knows another cluster by the object that holds its kubeconfig.
func (r reader) destination() *declared.Destination {
	config := r.spec.Get("kubeConfig")
	if !config.Exists() {
		return nil
	}
	if !declared.IsKnown(r.object, config) {
		return &declared.Destination{}
	}
	return &declared.Destination{Name: cmp.Or(config.Get("secretRef", "name").Text(), config.Get("configMapRef", "name").Text())}
}

func (r reader) kustomization() *declared.Declaration {
	source := r.locate(r.spec.Get("sourceRef"), r.namespace, r.spec.Get("path").Text(), declared.FluxFolder)
	source.Field = r.spec.Get("path").Path()
	if !declared.IsKnown(r.object, r.spec.Get("components")) || !declared.IsKnown(r.object, r.spec.Get("path")) && source.Format == declared.Opaque {
		source = declared.Source{}
	} else if !declared.IsKnown(r.object, r.spec.Get("path")) {
		source = declared.Open(source.Repository, r.spec.Get("path"))
	}
	source.SkipsMissingComponents = r.spec.Get("ignoreMissingComponents").Bool()
	patched := withOldPatches(r.object)
	source.Overlay = declared.OverlayOf(patched, patched.Get("spec"), map[string]string{
		"namespace": "targetNamespace", "namePrefix": "namePrefix", "nameSuffix": "nameSuffix",
		"patches": "patches", "images": "images", "components": "components",
	})
	return &declared.Declaration{
		Tool: declared.FluxKustomization, Object: r.object, Sources: []declared.Source{source}, DependsOn: r.dependencies(),
		Account: r.account(declared.KustomizeController), IsSuspended: r.spec.Get("suspend").Bool(),
		Namespace: declared.KnownText(r.object, r.spec.Get("targetNamespace")),
		Options: declared.Options{
			Waits: r.spec.Get("wait").Bool() || len(r.spec.Get("healthChecks").Items()) > 0,
			Force: r.spec.Get("force").Bool(), Prunes: r.spec.Get("prune").Bool(),
		},
	}
}

// account returns the ServiceAccount that a controller impersonates, where that is known.
func (r reader) account(controller string) types.NamespacedName {
	field := r.spec.Get("serviceAccountName")
	if r.namespace == "" || !declared.IsKnown(r.object, field) {
		return types.NamespacedName{}
	}
	return types.NamespacedName{Namespace: r.namespace, Name: cmp.Or(field.Text(), r.view.FluxFlag(controller, "--default-service-account"))}
}

func (r reader) dependencies() []declared.Dependency {
	var dependencies []declared.Dependency
	for _, entry := range r.spec.Get("dependsOn").Items() {
		if name := entry.Get("name").Text(); name != "" && declared.IsKnown(r.object, entry) {
			namespace := cmp.Or(entry.Get("namespace").Text(), r.namespace)
			dependencies = append(dependencies, declared.Dependency{Namespace: namespace, Name: name, Field: entry.Path()})
		}
	}
	return dependencies
}

// Finish does to a Kustomization's build what Flux does before it applies it.
func Finish(declaration *manifest.Object, namespace string, view *declared.View, result *render.Result) {
	r := reader{object: declaration, spec: declaration.Get("spec"), namespace: namespace, view: view}
	result.Findings = append(result.Findings, r.refusals(result)...)
	result.Objects = slices.DeleteFunc(slices.Clone(result.Objects), func(object *manifest.Object) bool {
		return object.Kind() == "Kustomization" && object.GVK().Group == "kustomize.config.k8s.io"
	})
	if variables := r.variables(); variables.areInUse() {
		variables.substituteAll(result)
	}
	dropUnreadableLabels(result)
	if common := r.spec.Get("commonMetadata"); common.Exists() {
		result.Edit(func(object *manifest.Object) *manifest.Object { return withCommonMetadata(object, declaration) })
	}
}

// withCommonMetadata labels the object itself, and unlike kustomize no selector or template in it.
func withCommonMetadata(object, declaration *manifest.Object) *manifest.Object {
	metadata := maps.Clone(object.Get("metadata").Map())
	if metadata == nil {
		return object
	}
	labelled := *object
	for _, field := range []string{"labels", "annotations"} {
		common := declaration.Get("spec", "commonMetadata", field)
		if len(common.Map()) == 0 {
			continue
		}
		metadata[field] = declared.MergeValues(object.Get("metadata", field).Map(), common.Map())
		if !declared.IsKnown(declaration, common) {
			labelled.Unknown = append(slices.Clip(labelled.Unknown), manifest.NewPath("metadata", field))
		}
	}
	labelled.Content = maps.Clone(object.Content)
	labelled.Content["metadata"], labelled.Origin = metadata, commonOrigin{object, declaration}
	return &labelled
}

type commonOrigin struct{ object, declaration *manifest.Object }

// Unwrap returns the origin of the object as it was built.
func (o commonOrigin) Unwrap() manifest.Origin { return o.object.Origin }

// topLayer is above any patch, since Flux sets the common metadata last.
const topLayer = 1 << 20

func (o commonOrigin) Locate(path manifest.Path) manifest.Place {
	if len(path) == 3 && path[0].Key == "metadata" {
		if common := o.declaration.Get("spec", "commonMetadata").At(path[1:]); common.Exists() {
			place := o.declaration.Locate(common.Path())
			place.Layer, place.Literal = topLayer, false
			return place
		}
	}
	return o.object.Locate(path)
}

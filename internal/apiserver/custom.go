package apiserver

import (
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	schemavalidation "k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
)

// customKey tells custom kinds apart by the content of their CRDs.
type customKey struct {
	gvk    schema.GroupVersionKind
	digest uint64
}

// customEndpoint has no shape if the definition is nil, is broken or lacks the version.
func customEndpoint(gvk schema.GroupVersionKind, definition *manifest.Object, release schemas.Version) (kind *endpoint) {
	unchecked := &endpoint{gvk: gvk, release: release, codec: customCodec{}}
	defer func() {
		if recover() != nil {
			kind = unchecked
		}
	}()
	crd := decodeDefinition(definition, gvk.Version, release)
	if crd == nil || !apiextensions.HasVersionServed(crd, gvk.Version) {
		return unchecked
	}
	properties := &apiextensions.JSONSchemaProps{XPreserveUnknownFields: new(true)}
	if given, _ := apiextensions.GetSchemaForVersion(crd, gvk.Version); given != nil && given.OpenAPIV3Schema != nil {
		properties = given.OpenAPIV3Schema
	}
	validator, converted, err := schemavalidation.NewSchemaValidator(properties)
	if err != nil {
		return unchecked
	}
	// The schema of a v1beta1 CRD need not be structural. It then has no defaults and no rules.
	structural, _ := structuralschema.NewStructural(properties)
	if structural != nil && release < celSince {
		dropRules := structuralschema.Visitor{Structural: func(part *structuralschema.Structural) bool {
			const uniqueItemsSince = 18
			if part.XValidations = nil; release < uniqueItemsSince {
				part.XListType = nil
			}
			return true
		}}
		dropRules.Visit(structural)
	}
	prunes := crd.Spec.PreserveUnknownFields == nil || !*crd.Spec.PreserveUnknownFields
	subresources, _ := apiextensions.GetSubresourcesForVersion(crd, gvk.Version)
	return &endpoint{
		gvk: gvk, release: release, context: requestContext(gvk.GroupVersion()),
		shape:    shaperOf(release).custom(converted, prunes, true),
		strategy: schemaStrategy(gvk, crd.Spec.Scope != apiextensions.ClusterScoped, validator, structural, subresources),
		codec:    customCodec{structural: structural, prunes: prunes},

		ignoresStatus: subresources != nil && subresources.Status != nil,
	}
}

// decodeDefinition returns a CRD as the release stores it, less its other versions, or nil.
func decodeDefinition(definition *manifest.Object, version string, release schemas.Version) *apiextensions.CustomResourceDefinition {
	if definition == nil || countRules(definition.Content) > maxRules {
		return nil
	}
	kind := builtInEndpoint(definition.GVK(), release)
	if kind == nil || definition.GVK().GroupKind() != crdKind {
		return nil
	}
	content, spec := maps.Clone(definition.Content), maps.Clone(definition.Get("spec").Map())
	if versions, _ := spec["versions"].([]any); len(versions) > 1 {
		spec["versions"] = slices.DeleteFunc(slices.Clone(versions), func(item any) bool {
			entry, _ := item.(map[string]any)
			return entry["name"] != version
		})
		delete(spec, "version")
		content["spec"] = spec
	}
	decoded, err := kind.codec.decode(newTrial(nil, Request{Object: definition, Lenient: true}, kind).screen(content))
	if err != nil {
		return nil
	}
	return decoded.(*apiextensions.CustomResourceDefinition)
}

// schemaStrategy returns the strategy of a kind that is validated by a schema alone.
func schemaStrategy(gvk schema.GroupVersionKind, namespaced bool, validator schemavalidation.SchemaValidator,
	structural *structuralschema.Structural, subresources *apiextensions.CustomResourceSubresources,
) rest.RESTCreateUpdateStrategy {
	if subresources == nil {
		subresources = &apiextensions.CustomResourceSubresources{}
	}
	return customresource.NewStrategy(crdserverscheme.NewUnstructuredObjectTyper(), namespaced, gvk,
		validator, nil, structural, subresources.Status, subresources.Scale, nil)
}

// customCodec is the codec of a kind that has no Go types. Screening has done the pruning.
type customCodec struct {
	structural *structuralschema.Structural
	prunes     bool
}

func (c customCodec) decode(content map[string]any) (runtime.Object, error) {
	content = asSent(content).(map[string]any)
	if c.structural != nil {
		if c.prunes {
			defaulting.PruneNonNullableNullsWithoutDefaults(content, c.structural)
		}
		defaulting.Default(content, c.structural)
	}
	return &unstructured.Unstructured{Object: content}, nil
}

// decodeSent decodes what a request makes of the object. Server-side apply takes no null out of a
// custom resource, so one that the schema does not allow is refused.
func (t *trial) decodeSent(content map[string]any) (runtime.Object, error) {
	if custom, ok := t.kind.codec.(customCodec); ok && t.request.Mode == ServerSide {
		return customCodec{structural: custom.structural}.decode(content)
	}
	return t.kind.codec.decode(content)
}

func (customCodec) encode(object runtime.Object) (runtime.Object, error) { return object, nil }

// asSent copies JSON data as a trip through JSON text would, which makes an integer of 1.0.
func asSent(data any) any {
	switch typed := data.(type) {
	case map[string]any:
		copied := make(map[string]any, len(typed))
		for key, value := range typed {
			copied[key] = asSent(value)
		}
		return copied
	case []any:
		copied := make([]any, len(typed))
		for i, item := range typed {
			copied[i] = asSent(item)
		}
		return copied
	case float64:
		if whole, ok := wholeNumber(typed); ok {
			return whole
		}
	}
	return data
}

// maxRules bounds the time that compiling one CRD's CEL can take.
const maxRules = 5000

func countRules(data any) int {
	count := 0
	switch data := data.(type) {
	case map[string]any:
		rules, _ := data["x-kubernetes-validations"].([]any)
		count = len(rules)
		for _, value := range data {
			count += countRules(value)
		}
	case []any:
		for _, item := range data {
			count += countRules(item)
		}
	}
	return count
}

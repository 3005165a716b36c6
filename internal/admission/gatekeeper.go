package admission

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Gatekeeper's own names.
const (
	GroupConstraints  = "constraints.gatekeeper.sh"
	GatekeeperWebhook = "validation.gatekeeper.sh"
)

// Gatekeeper's kinds.
var (
	TemplateKind         = schema.GroupKind{Group: "templates.gatekeeper.sh", Kind: "ConstraintTemplate"}
	GatekeeperConfigKind = schema.GroupKind{Group: "config.gatekeeper.sh", Kind: "Config"}
)

// Rego evaluates the Rego of templates.
type Rego interface {
	// Violations returns the messages of the violation rule of the first module, for an input.
	Violations(ctx context.Context, modules []string, input map[string]any) ([]string, error)
	Close()
}

// ErrLimit is in the error of a template that was stopped for its cost.
var ErrLimit = errors.New("its Rego was stopped")

// Template is a ConstraintTemplate.
type Template struct {
	// ReadsUser is true when it looks at what only the live request can tell.
	ReadsUser bool

	modules    []string
	parameters manifest.Value
	// native is set for one that is written in CEL alone.
	native *Policy
}

// ParseTemplate reads a template.
func ParseTemplate(object *manifest.Object, meter *Meter) *Template {
	spec := object.Get("spec")
	parsed := &Template{parameters: spec.Get("crd", "spec", "validation", "openAPIV3Schema"), ReadsUser: readsUndecidable(spec.Get("targets"))}
	for _, target := range spec.Get("targets").Items() {
		sources := []manifest.Value{target}
		for _, code := range target.Get("code").Items() {
			sources = append(sources, code.Get("source"))
		}
		for _, source := range sources {
			if rego := source.Get("rego").Text(); rego != "" {
				parsed.modules = append([]string{rego}, source.Get("libs").Texts()...)
			} else if source.Get("validations").Exists() {
				parsed.native = nativePolicy(source, account{meter, object})
			}
		}
	}
	return parsed
}

func nativePolicy(source manifest.Value, costs account) *Policy {
	var policy registration.ValidatingAdmissionPolicySpec
	if runtime.DefaultUnstructuredConverter.FromUnstructured(source.Map(), &policy) != nil {
		return nil
	}
	policy.ParamKind = &registration.ParamKind{}
	policy.Variables = append([]registration.Variable{
		{Name: "anyObject", Expression: "object"}, {Name: "params", Expression: "has(params.spec.parameters) ? params.spec.parameters : null"},
	}, policy.Variables...)
	return &Policy{meter: costs.Meter, validator: sync.OnceValue(func() validating.Validator { return compilePolicy(policy, costs) })}
}

// Objections returns why a constraint of the template denies a request, or why that cannot be told. rego may be nil.
func (t *Template) Objections(ctx context.Context, rego Rego, constraint *manifest.Object, request *Request) ([]string, error) {
	versioned, whole := request.versioned()
	if !whole {
		return nil, nil
	}
	written := map[string]any{}
	maps.Copy(written, constraint.Get("spec", "parameters").Map())
	parameters := withDefaults(written, t.parameters)
	if t.modules == nil && t.native != nil {
		return t.native.Objections(ctx, request, &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"parameters": parameters}}}), nil
	}
	if t.modules == nil || rego == nil {
		return nil, nil
	}
	review := map[string]any{
		"kind":      map[string]any{"group": request.Kind.Group, "version": request.Kind.Version, "kind": request.Kind.Kind},
		"resource":  map[string]any{"group": request.Resource.Group, "version": request.Resource.Version, "resource": request.Resource.Resource},
		"operation": string(versioned.GetOperation()), "name": request.Name, "dryRun": false,
		"userInfo": map[string]any{"username": versioned.GetUserInfo().GetName(), "groups": versioned.GetUserInfo().GetGroups()},
		"object":   request.Content(versioned.VersionedObject.Object()), "oldObject": nil,
	}
	if request.Namespace != "" {
		review["namespace"] = request.Namespace
		review["namespaceObject"] = map[string]any{"metadata": map[string]any{"name": request.Namespace, "labels": request.NamespaceLabels}}
	}
	if request.Update {
		review["oldObject"] = request.Content(versioned.VersionedOldObject.Object())
	}
	messages, err := rego.Violations(ctx, t.modules, map[string]any{"review": review, "parameters": parameters})
	if len(messages) > 0 && request.Kind.Kind == "Secret" {
		// A message could quote the values.
		messages = []string{"it violates the constraint"}
	}
	return messages, err
}

// Content returns one of the request's objects as JSON data, which the caller must not change.
func (r *Request) Content(object runtime.Object) map[string]any {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return nil
	}
	content = maps.Clone(content)
	content["apiVersion"], content["kind"] = r.Kind.ToAPIVersionAndKind()
	return content
}

// withDefaults returns a copy of a value with the defaults of its schema.
func withDefaults(data any, schema manifest.Value) any {
	switch data := data.(type) {
	case nil:
		return schema.Get("default").Data()
	case []any:
		filled := make([]any, len(data))
		for i, item := range data {
			filled[i] = withDefaults(item, schema.Get("items"))
		}
		return filled
	case map[string]any:
		filled := maps.Clone(data)
		for _, name := range schema.Get("properties").Keys() {
			if value := withDefaults(data[name], schema.Get("properties", name)); value != nil {
				filled[name] = value
			}
		}
		return filled
	}
	return data
}

// ConstraintAction returns what a constraint does at admission: deny, warn, or something that has no effect there.
func ConstraintAction(constraint *manifest.Object) string {
	action := cmp.Or(constraint.Get("spec", "enforcementAction").Text(), "deny")
	if action != "scoped" {
		return action
	}
	isAdmission := func(point manifest.Value) bool {
		return slices.Contains([]string{"*", GatekeeperWebhook, "vap.k8s.io"}, point.Get("name").Text())
	}
	for _, scoped := range constraint.Get("spec", "scopedEnforcementActions").Items() {
		if own := scoped.Get("action").Text(); action != "deny" && own != "dryrun" && slices.ContainsFunc(scoped.Get("enforcementPoints").Items(), isAdmission) {
			action = own
		}
	}
	return action
}

// ConstraintTakes reports whether a constraint matches a request.
func ConstraintTakes(constraint *manifest.Object, request *Request) bool {
	return !strings.HasSuffix(request.Kind.Group, ".gatekeeper.sh") && gatekeeperMatches(constraint.Get("spec", "match"), request)
}

func gatekeeperMatches(match manifest.Value, request *Request) bool {
	isNamespaced := request.Namespace != "" && request.Kind.GroupKind() != schema.GroupKind{Kind: "Namespace"}
	switch scope, name := match.Get("scope").Text(), match.Get("name").Text(); {
	case !listsKind(match.Get("kinds"), "apiGroups", request), match.Get("source").Text() == "Generated",
		scope == "Cluster" && isNamespaced, scope == "Namespaced" && !isNamespaced, name != "" && !fitsAny([]string{name}, request.Name):
		return false
	case request.Namespace != "" && (!allows(match.Get("namespaces"), request.Namespace) || fitsAny(match.Get("excludedNamespaces").Texts(), request.Namespace)):
		return false
	}
	return fitsLabels(request, match.Get("labelSelector"), match.Get("namespaceSelector"))
}

func listsKind(entries manifest.Value, groups string, request *Request) bool {
	return len(entries.Items()) == 0 || slices.ContainsFunc(entries.Items(), func(entry manifest.Value) bool {
		return allows(entry.Get(groups), request.Kind.Group) && allows(entry.Get("kinds"), request.Kind.Kind)
	})
}

// ConfigExempts reports whether Gatekeeper's Config keeps its webhook out of a namespace.
func ConfigExempts(config *manifest.Object, namespace string) bool {
	return slices.ContainsFunc(config.Get("spec", "match").Items(), func(entry manifest.Value) bool {
		return fitsAny(entry.Get("processes").Texts(), "webhook") && fitsAny(entry.Get("excludedNamespaces").Texts(), namespace)
	})
}

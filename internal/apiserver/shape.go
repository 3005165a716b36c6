package apiserver

import (
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/schemas"
)

// form is the type of a field, as far as the server's decoding tells types apart.
type form int

const (
	anyForm form = iota
	objectForm
	listForm
	stringForm
	booleanForm
	int32Form
	int64Form
	numberForm
	intOrStringForm
	quantityForm
	bytesForm
	timeForm
)

// shape is a schema in the form that is quick to walk. Its parts are compiled when first met.
type shape struct {
	form form
	// definition is the short name of a built-in type, such as PodSpec.
	definition string
	fields     map[string]*member
	// element is a list's item, or the value under a key that the user chooses.
	element *member
	// keepsUnknown is true for an object that keeps the fields that it does not name.
	keepsUnknown bool
	required     []string
	choices      []any
	// listKeys name the fields that tell a list's items apart under server-side apply.
	listKeys []string
	isSet    bool
	atomic   bool
	// takesList is true for a custom string with a format, where the server lets a list pass.
	takesList bool
}

// member is a field of an object, or the element of a list or map.
type member struct {
	shape func() *shape
	// fallback is the value that the field has when it is left out.
	fallback any
	// gate is set where the release has the field but drops it by default.
	gate *gate
}

// child returns the shape of the value under a key, and whether the key is the user's choice.
func (s *shape) child(key string) (child *shape, inMap bool) {
	switch {
	case s == nil || s.form != objectForm:
		return nil, false
	case s.fields[key] != nil:
		return s.fields[key].shape(), false
	case s.element != nil:
		return s.element.shape(), true
	}
	return nil, false
}

func (s *shape) item() *shape {
	if s == nil || s.form != listForm || s.element == nil {
		return nil
	}
	return s.element.shape()
}

// shaper compiles the built-in definitions of one release.
type shaper struct {
	release     schemas.Version
	definitions parallel.Memo[*spec.Schema, *shape]
}

var shapers parallel.Memo[schemas.Version, *shaper]

func shaperOf(release schemas.Version) *shaper {
	return shapers.Get(release, func() *shaper { return &shaper{release: release} })
}

func (c *shaper) ofKind(gvk schema.GroupVersionKind) *shape {
	definition := schemas.For(c.release).Schema(gvk)
	if definition == nil {
		return nil
	}
	return c.of(definition)
}

func (c *shaper) metadata() *member {
	return c.ofKind(schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"}).fields["metadata"]
}

func (c *shaper) of(source *spec.Schema) *shape {
	resolved := schemas.For(c.release).Resolve(source)
	if resolved == nil {
		return &shape{}
	}
	compiled := c.definitions.Get(resolved, func() *shape { return c.compile(resolved) })
	if source.Extensions["x-kubernetes-map-type"] == "atomic" && !compiled.atomic {
		whole := *compiled
		whole.atomic = true
		return &whole
	}
	return compiled
}

func (c *shaper) member(source *spec.Schema) *member {
	return &member{fallback: source.Default, shape: sync.OnceValue(func() *shape { return c.of(source) })}
}

func (c *shaper) compile(source *spec.Schema) *shape {
	s := outline(source, c.member)
	s.form = builtInForm(source)
	s.definition = source.ID[strings.LastIndexByte(source.ID, '.')+1:]
	for name, field := range s.fields {
		field.gate = gateOf(s.definition, name, c.release)
	}
	// Where a list has no type, server-side apply goes by how a patch merges it.
	if source.Extensions["x-kubernetes-list-type"] == nil {
		strategy, _ := source.Extensions.GetString("x-kubernetes-patch-strategy")
		key, isKeyed := source.Extensions.GetString("x-kubernetes-patch-merge-key")
		if s.isSet = strategy == "merge" && !isKeyed; isKeyed {
			s.listKeys = []string{key}
		}
	}
	return s
}

// custom compiles a CRD's schema. Without pruning, every object keeps what it does not name.
func (c *shaper) custom(source *spec.Schema, prunes, isResource bool) *shape {
	keeps, _ := source.Extensions.GetBool("x-kubernetes-preserve-unknown-fields")
	s := outline(source, func(part *spec.Schema) *member {
		return &member{fallback: part.Default, shape: sync.OnceValue(func() *shape {
			embedded, _ := part.Extensions.GetBool("x-kubernetes-embedded-resource")
			s := c.custom(part, prunes, embedded)
			s.keepsUnknown = s.keepsUnknown || keeps && source.Type.Contains("array")
			return s
		})}
	})
	s.form = customForm(source)
	s.takesList = s.form == stringForm && source.Format != ""
	s.keepsUnknown = s.keepsUnknown || !prunes
	s.required = nil
	if isResource {
		text := &member{shape: func() *shape { return &shape{form: stringForm} }}
		s.form = objectForm
		s.fields["apiVersion"], s.fields["kind"], s.fields["metadata"] = text, text, c.metadata()
	}
	return s
}

// outline compiles what built-in and custom schemas have in common.
func outline(source *spec.Schema, memberOf func(*spec.Schema) *member) *shape {
	s := &shape{required: source.Required, choices: source.Enum, fields: make(map[string]*member, len(source.Properties))}
	for name, property := range source.Properties {
		s.fields[name] = memberOf(&property)
	}
	s.keepsUnknown, _ = source.Extensions.GetBool("x-kubernetes-preserve-unknown-fields")
	switch more := source.AdditionalProperties; {
	case source.Items != nil && source.Items.Schema != nil:
		s.element = memberOf(source.Items.Schema)
	case more != nil && more.Schema != nil:
		s.element = memberOf(more.Schema)
	case more != nil && more.Allows:
		s.keepsUnknown = true
	}
	listType, _ := source.Extensions.GetString("x-kubernetes-list-type")
	mapType, _ := source.Extensions.GetString("x-kubernetes-map-type")
	s.isSet, s.atomic = listType == "set", mapType == "atomic"
	if keys, ok := source.Extensions["x-kubernetes-list-map-keys"].([]string); ok {
		s.listKeys = keys
	} else {
		s.listKeys, _ = source.Extensions.GetStringSlice("x-kubernetes-list-map-keys")
	}
	return s
}

func builtInForm(source *spec.Schema) form {
	switch source.Format {
	case "quantity":
		return quantityForm
	case "int-or-string":
		return intOrStringForm
	case "date-time":
		return timeForm
	case "int32":
		return int32Form
	case "byte":
		if source.Type.Contains("string") {
			return bytesForm
		}
	}
	return customForm(source)
}

// customForm leaves formats to the schema validation, which a custom resource goes through later.
func customForm(source *spec.Schema) form {
	if len(source.Type) != 1 {
		return anyForm
	}
	switch source.Type[0] {
	case "object":
		return objectForm
	case "array":
		return listForm
	case "string":
		return stringForm
	case "boolean":
		return booleanForm
	case "integer":
		return int64Form
	case "number":
		return numberForm
	}
	return anyForm
}

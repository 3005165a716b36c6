package apiserver

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
)

// decodeError is a value that its Go type cannot hold.
type decodeError struct {
	path manifest.Path
	got  any
}

func (e *decodeError) Error() string {
	return fmt.Sprintf("%s cannot be %s", nameOf(e.path), describe(e.got))
}

func (e *decodeError) below(step manifest.Segment) *decodeError {
	e.path = slices.Insert(e.path, 0, step)
	return e
}

// layout is what decoding needs to know of a struct.
type layout struct {
	fields map[string][]int
	// decodesItself is true for a type with its own UnmarshalJSON.
	decodesItself bool
}

var layouts parallel.Memo[reflect.Type, *layout]

func layoutOf(structure reflect.Type) *layout {
	return layouts.Get(structure, func() *layout {
		found := &layout{fields: map[string][]int{}}
		found.decodesItself = reflect.PointerTo(structure).Implements(reflect.TypeFor[json.Unmarshaler]())
		for field := range structure.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name != "" {
				found.fields[name] = field.Index
			} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
				for inner, index := range layoutOf(field.Type).fields {
					found.fields[inner] = slices.Concat(field.Index, index)
				}
			}
		}
		return found
	})
}

// decodeInto fills an API type from JSON data, as lax JSON decoding would. It visits the keys that
// are written, where the unstructured converter visits every field of every struct.
func decodeInto(data map[string]any, target any) error {
	if err := decodeValue(data, reflect.ValueOf(target).Elem()); err != nil {
		return err
	}
	return nil
}

func decodeValue(data any, target reflect.Value) *decodeError {
	if data == nil {
		return nil
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return decodeValue(data, target.Elem())
	case reflect.Struct:
		return decodeStruct(data, target)
	case reflect.Map:
		return decodeMap(data, target)
	case reflect.Slice:
		return decodeSlice(data, target)
	}
	if !decodeScalar(data, target) {
		return &decodeError{got: data}
	}
	return nil
}

func decodeScalar(data any, target reflect.Value) bool {
	text, isText := data.(string)
	flag, isFlag := data.(bool)
	whole, isWhole := wholeNumber(data)
	fraction, isFraction := data.(float64)
	switch {
	case isText && target.Kind() == reflect.String:
		target.SetString(text)
	case isFlag && target.Kind() == reflect.Bool:
		target.SetBool(flag)
	case isWhole && target.CanInt() && !target.OverflowInt(whole):
		target.SetInt(whole)
	case isWhole && whole >= 0 && target.CanUint() && !target.OverflowUint(uint64(whole)):
		target.SetUint(uint64(whole))
	case isWhole && target.CanFloat():
		target.SetFloat(float64(whole))
	case isFraction && target.CanFloat():
		target.SetFloat(fraction)
	default:
		return false
	}
	return true
}

func decodeStruct(data any, target reflect.Value) *decodeError {
	structure := layoutOf(target.Type())
	if structure.decodesItself {
		return decodeSpecial(data, target)
	}
	mapping, ok := data.(map[string]any)
	if !ok {
		return &decodeError{got: data}
	}
	var first *decodeError
	for key, value := range mapping {
		if index, known := structure.fields[key]; known {
			first = earlier(first, decodeValue(value, target.FieldByIndex(index)), key)
		}
	}
	return first
}

// earlier keeps the error under the lowest key, so that the order of a Go map does not show.
func earlier(first, next *decodeError, key string) *decodeError {
	if next == nil || first != nil && first.path[0].Key < key {
		return first
	}
	return next.below(manifest.Segment{Key: key})
}

// decodeSpecial spares the common types that decode themselves a trip through JSON text.
func decodeSpecial(data any, target reflect.Value) *decodeError {
	text, isText := data.(string)
	switch special := target.Addr().Interface().(type) {
	case *intstr.IntOrString:
		if isText {
			*special = intstr.FromString(text)
			return nil
		}
		return decodeValue(data, reflect.ValueOf(&special.IntVal).Elem())
	case *resource.Quantity:
		if parsed, err := resource.ParseQuantity(text); err == nil {
			*special = parsed
			return nil
		}
	}
	if _, isMapping := data.(map[string]any); isMapping && strings.HasPrefix(target.Type().Name(), "JSONSchemaPropsOr") {
		if allows := target.FieldByName("Allows"); allows.IsValid() {
			allows.SetBool(true)
		}
		return decodeValue(data, target.FieldByName("Schema"))
	}
	encoded, err := json.Marshal(data)
	if err != nil || target.Addr().Interface().(json.Unmarshaler).UnmarshalJSON(encoded) != nil {
		return &decodeError{got: data}
	}
	return nil
}

func decodeMap(data any, target reflect.Value) *decodeError {
	mapping, ok := data.(map[string]any)
	if !ok {
		return &decodeError{got: data}
	}
	target.Set(reflect.MakeMapWithSize(target.Type(), len(mapping)))
	name, entry := reflect.New(target.Type().Key()).Elem(), reflect.New(target.Type().Elem()).Elem()
	var first *decodeError
	for key, value := range mapping {
		name.SetString(key)
		entry.SetZero()
		first = earlier(first, decodeValue(value, entry), key)
		target.SetMapIndex(name, entry)
	}
	return first
}

func decodeSlice(data any, target reflect.Value) *decodeError {
	if text, ok := data.(string); ok && target.Type().Elem().Kind() == reflect.Uint8 {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return &decodeError{got: data}
		}
		target.SetBytes(decoded)
		return nil
	}
	list, ok := data.([]any)
	if !ok {
		return &decodeError{got: data}
	}
	target.Set(reflect.MakeSlice(target.Type(), len(list), len(list)))
	for i, item := range list {
		if err := decodeValue(item, target.Index(i)); err != nil {
			return err.below(manifest.Segment{Index: i, IsIndex: true})
		}
	}
	return nil
}

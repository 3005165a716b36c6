package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxValues bounds the values of a file with its aliases expanded.
const maxValues = 200_000

// The types of the file's scalars say which texts they take.
type (
	checked    interface{ Check() error }
	enumerated interface{ Choices() []string }
)

// key is one key of a mapping in the file.
type key struct {
	name string
	reflect.StructField
}

func (k key) required() bool { return k.Tag.Get("required") != "" }

func keysOf(mapping reflect.Type) []key {
	var keys []key
	for _, field := range reflect.VisibleFields(mapping) {
		if name := field.Tag.Get("yaml"); name != "" && name != "-" && !field.Anonymous {
			keys = append(keys, key{name, field})
		}
	}
	return keys
}

// Parse reads the text of the settings file called name. Its paths stay as they are written.
func Parse(name string, data []byte) (*File, error) {
	documents := yaml.NewDecoder(bytes.NewReader(data))
	var document, second yaml.Node
	if err := documents.Decode(&document); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s is empty; start it with \"version: %d\"", name, FormatVersion)
	} else if err != nil {
		return nil, syntaxError(name, err)
	}
	d := &decoder{file: &File{Name: name, ruleLines: map[string]int{}}}
	if err := documents.Decode(&second); err == nil && !isNull(second.Content[0]) {
		return nil, d.errorAt(&second, "a second document starts here; settings are one document")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, syntaxError(name, err)
	}
	root := document.Content[0]
	if err := d.checkVersion(root); err != nil {
		return nil, err
	}
	if err := d.decodeStruct(root, reflect.ValueOf(d.file).Elem(), "the file"); err != nil {
		return nil, err
	}
	return d.file, nil
}

func syntaxError(name string, err error) error {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	if placed, ok := strings.CutPrefix(text, "line "); ok {
		return fmt.Errorf("%s:%s", name, placed)
	}
	return fmt.Errorf("%s: %s", name, text)
}

// decoder stands in for the library's, whose errors name Go types and offer no way out.
type decoder struct {
	file   *File
	values int
}

func (d *decoder) errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", d.file.Name, node.Line, fmt.Errorf(format, args...))
}

// checkVersion comes first, since a later format may have keys that this one lacks.
func (d *decoder) checkVersion(root *yaml.Node) error {
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		value := root.Content[i+1]
		if root.Content[i].Value != "version" || value.Value == strconv.Itoa(FormatVersion) {
			continue
		}
		if KubeVersion(value.Value).Check() == nil {
			return d.errorAt(value, "version is that of the settings format, %d; did you mean \"kube-version\"?", FormatVersion)
		}
		return d.errorAt(value, "settings of version %q are not supported; this slipway reads version %d", value.Value, FormatVersion)
	}
	return nil
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (d *decoder) decode(node *yaml.Node, into reflect.Value, name string) error {
	if d.values++; d.values > maxValues {
		return d.errorAt(node, "the settings pass the limit of %d values", maxValues)
	}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch kind := into.Kind(); {
	case kind == reflect.Struct:
		return d.decodeStruct(node, into, name)
	case kind == reflect.Map:
		return d.decodeMap(node, into, name)
	case kind == reflect.Slice:
		return d.decodeList(node, into, name)
	case node.Kind != yaml.ScalarNode:
		return d.errorAt(node, "%s takes a single value", name)
	case kind == reflect.String:
		return d.decodeText(node, into, name)
	case node.Decode(into.Addr().Interface()) != nil:
		return d.errorAt(node, "%s takes a value of type %s, not %q", name, jsonTypes[kind], node.Value)
	}
	return nil
}

// decodeText takes the scalar as it is written, so that 1.30 stays 1.30 and off is no boolean.
func (d *decoder) decodeText(node *yaml.Node, into reflect.Value, name string) error {
	if isNull(node) || strings.TrimSpace(node.Value) == "" {
		return d.errorAt(node, "%s has an empty value", name)
	}
	into.SetString(node.Value)
	var err error
	switch value := into.Interface().(type) {
	case checked:
		err = value.Check()
	case enumerated:
		err = OneOf(node.Value, value.Choices())
	}
	if err != nil {
		return d.errorAt(node, "%s: %w", name, err)
	}
	return nil
}

func (d *decoder) decodeList(node *yaml.Node, into reflect.Value, name string) error {
	items := node.Content
	if node.Kind == yaml.ScalarNode && into.Type().Elem().Kind() == reflect.String {
		items = []*yaml.Node{node}
	} else if node.Kind != yaml.SequenceNode {
		return d.errorAt(node, "%s takes a list", name)
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.decode(item, into.Index(i), "an entry of "+name); err != nil {
			return err
		}
		if exception, ok := into.Index(i).Addr().Interface().(*Exception); ok {
			exception.Line = item.Line
		}
	}
	return nil
}

// eachEntry visits the entries of a mapping, and refuses a key that is written twice.
func (d *decoder) eachEntry(node *yaml.Node, name string, visit func(key, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode {
		return d.errorAt(node, "%s takes keys with values", name)
	}
	lines := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		if first, twice := lines[key.Value]; twice {
			return d.errorAt(key, "%q is already set on line %d", key.Value, first)
		}
		lines[key.Value] = key.Line
		if err := visit(key, node.Content[i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) decodeMap(node *yaml.Node, into reflect.Value, name string) error {
	into.Set(reflect.MakeMap(into.Type()))
	return d.eachEntry(node, name, func(key, value *yaml.Node) error {
		if into.Type() == reflect.TypeFor[Levels]() {
			d.file.ruleLines[key.Value] = key.Line
		}
		index, item := reflect.ValueOf(key.Value).Convert(into.Type().Key()), reflect.New(into.Type().Elem()).Elem()
		if written, ok := index.Interface().(checked); ok && written.Check() != nil {
			return d.errorAt(key, "%s: %w", name, written.Check())
		}
		if isNull(value) && item.Kind() == reflect.Slice {
			return nil
		}
		var err error
		if !isNull(value) || item.Kind() != reflect.Struct {
			err = d.decode(value, item, strconv.Quote(key.Value))
		}
		into.SetMapIndex(index, item)
		return err
	})
}

func (d *decoder) decodeStruct(node *yaml.Node, into reflect.Value, name string) error {
	keys := keysOf(into.Type())
	err := d.eachEntry(node, name, func(written, value *yaml.Node) error {
		at := slices.IndexFunc(keys, func(k key) bool { return k.name == written.Value })
		switch {
		case at < 0:
			return d.errorAt(written, "unknown key %q%s", written.Value, keyHint(written.Value, keys))
		case isNull(value):
			return nil
		case written.Value == "roots":
			d.file.rootsLine = written.Line
		}
		return d.decode(value, into.FieldByIndex(keys[at].Index), written.Value)
	})
	if err != nil {
		return err
	}
	for _, k := range keys {
		if field := into.FieldByIndex(k.Index); k.required() && (field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0) {
			return d.errorAt(node, "%s needs %s", name, exampleOf(k))
		}
	}
	return nil
}

func exampleOf(k key) string {
	if k.name == "version" {
		return fmt.Sprintf("\"version: %d\"", FormatVersion)
	}
	return strconv.Quote(k.name)
}

func keyHint(word string, keys []key) string {
	var names []string
	for _, k := range keys {
		names = append(names, k.name)
	}
	if hint := Hint(word, names); hint != "" {
		return hint
	}
	return "; the keys here are " + strings.Join(names, ", ")
}

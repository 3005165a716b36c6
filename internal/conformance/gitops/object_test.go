//go:build conformance && linux

package gitops

import (
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"
)

// object is any YAML mapping. A slip may put anything into it.
type object map[string]any

// parse panics, since all of its input is written here or by Flux.
func parse(text string) object {
	var o object
	if err := yaml.Unmarshal([]byte(text), &o); err != nil {
		panic(fmt.Sprintf("%v:\n%s", err, text))
	}
	return o
}

func parseAll(text string) []object {
	var objects []object
	for document := range strings.SplitSeq(text, "\n---\n") {
		if o := parse(document); len(o) > 0 {
			objects = append(objects, o)
		}
	}
	return objects
}

func (o object) String() string {
	text, err := yaml.Marshal(o)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func join(objects ...object) string {
	var documents []string
	for _, o := range objects {
		documents = append(documents, o.String())
	}
	return strings.Join(documents, "---\n")
}

// at returns the mapping at a dotted path, and makes it if need be. Of a list it takes the first item.
func (o object) at(path string) object {
	for key := range strings.SplitSeq(path, ".") {
		o = o.child(key)
	}
	return o
}

func (o object) child(key string) object {
	value := o[key]
	if items, isList := value.([]any); isList {
		value = items[0]
	}
	switch mapping := value.(type) {
	case object:
		return mapping
	case map[string]any:
		return mapping
	}
	made := object{}
	o[key] = made
	return made
}

// with merges the inside of a flow mapping into o. Lists grow, and null takes a key out.
func (o object) with(fields string) object { return o.merge(parse("{" + fields + "}")) }

func (o object) merge(changes object) object {
	for key, change := range changes {
		switch change := change.(type) {
		case nil:
			delete(o, key)
		case map[string]any:
			o.child(key).merge(change)
		case []any:
			held, _ := o[key].([]any)
			o[key] = append(held, change...)
		default:
			o[key] = change
		}
	}
	return o
}

func (o object) annotate(annotations string) object {
	o.at("metadata.annotations").with(annotations)
	return o
}

func (o object) pod() object       { return o.at("spec.template.spec") }
func (o object) container() object { return o.pod().at("containers") }

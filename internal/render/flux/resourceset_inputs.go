package flux

import (
	"cmp"
	"fmt"
	"hash/adler32"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/gotemplate"
)

// maxInputs is the most sets of inputs that one ResourceSet is rendered for.
const maxInputs = 1000

const providerKind = "ResourceSetInputProvider"

// provider is the ResourceSet itself, or one of its input providers. It has no name if it is not known which.
type provider struct {
	name   string
	inputs []map[string]any
}

// inputs returns the sets of inputs, and whether they are all that there may be.
func (r reader) inputs() (inputs []map[string]any, areAll bool) {
	providers := []provider{{name: r.object.Name()}}
	for i, given := range r.spec.Get("inputs").Items() {
		providers[0].inputs = append(providers[0].inputs, r.withBuiltIns(given.Map(), r.object, i))
	}
	areAll = true
	for _, reference := range r.spec.Get("inputsFrom").Items() {
		name, given := reference.Get("name").Text(), gotemplate.UnknownMap()
		object := r.view.Find(providerKind, r.namespace, name)
		if object != nil && object.Get("spec", "type").Text() == "Static" {
			given = r.withBuiltIns(declared.WithPlaceholders(object).Get("spec", "defaultValues").Map(), object, 0)
		} else if areAll = false; object != nil {
			maps.Copy(given, declared.WithPlaceholders(object).Get("spec", "defaultValues").Map())
		}
		providers = append(providers, provider{name, []map[string]any{given}})
	}
	slices.SortStableFunc(providers[1:], func(a, b provider) int { return cmp.Compare(a.name, b.name) })
	for _, each := range providers {
		inputs = append(inputs, each.inputs...)
	}
	if len(inputs) == 0 {
		return []map[string]any{nil}, true
	}
	if r.spec.Get("inputStrategy", "name").Text() == "Permute" {
		inputs = permutations(providers)
	}
	return inputs[:min(len(inputs), maxInputs)], areAll && len(inputs) <= maxInputs
}

// withBuiltIns adds what the operator does. The real id comes from a UID, so any other number does as well.
func (r reader) withBuiltIns(given map[string]any, holder *manifest.Object, index int) map[string]any {
	inputs := map[string]any{"id": idOf(holder.Name(), index)}
	maps.Copy(inputs, given)
	inputs["provider"] = map[string]any{
		"apiVersion": holder.APIVersion(), "kind": holder.Kind(), "name": holder.Name(), "namespace": cmp.Or(r.namespace, declared.Placeholder("namespace")),
	}
	return inputs
}

func idOf(name string, index int) string {
	return fmt.Sprint(adler32.Checksum(fmt.Append(nil, name, index)))
}

// permutations takes one set of inputs from each provider, under its name. Only the ResourceSet's own are several.
func permutations(providers []provider) []map[string]any {
	shared := map[string]any{}
	for _, each := range providers[1:] {
		if each.name == "" {
			maps.Copy(shared, gotemplate.UnknownMap())
		} else {
			shared[keyOf(each.name)] = each.inputs[0]
		}
	}
	all := make([]map[string]any, max(1, len(providers[0].inputs)))
	for i := range all {
		all[i] = maps.Clone(shared)
		if all[i]["id"] = idOf("", i); i < len(providers[0].inputs) {
			all[i][keyOf(providers[0].name)] = providers[0].inputs[i]
		}
	}
	return all
}

func keyOf(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), unicode.IsPunct), "_")
}

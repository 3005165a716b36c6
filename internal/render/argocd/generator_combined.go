package argocd

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/gotemplate"
)

// child runs one entry of a matrix or a merge.
func (g *generation) child(entry manifest.Value, depth int) []parameters {
	switch kinds := kindsOf(entry); {
	case len(kinds) != 1:
		g.refuse(parameters{}, entry.Path(), fmt.Sprintf("the entry holds %d generators", len(kinds)), "Give each entry of a matrix or a merge exactly one.")
	case depth > 0 && (kinds[0] == "matrix" || kinds[0] == "merge"):
		g.refuse(parameters{}, entry.Get(kinds[0]).Path(), "matrix and merge generators are nested three deep", "Argo CD takes two levels. Split the ApplicationSet.")
	default:
		return g.run(entry, kinds[0], depth+1)
	}
	return nil
}

// isGeneratorValue picks the values of a generator, which may name its own parameters.
func isGeneratorValue(within manifest.Path) bool { return len(within) > 1 && within[1].Key == "values" }

func (g *generation) matrix(spec manifest.Value, depth int) []parameters {
	entries := spec.Get("generators").Items()
	if len(entries) != 2 {
		g.refuse(parameters{}, spec.Get("generators").Path(), fmt.Sprintf("a matrix takes two generators, and this has %d", len(entries)), "To combine three, make one of the two a matrix itself.")
		return nil
	}
	around := g.outer
	defer func() { g.outer = around }()
	var results []parameters
	for _, first := range g.child(entries[0], depth) {
		g.outer = around.under(first)
		entry, ok := g.fillValue(entries[1], first, isGeneratorValue)
		if !ok {
			continue
		}
		for _, second := range g.child(entry, depth) {
			if key, clashes := clash(first, second); clashes && !g.isGo {
				g.refuse(second, entry.Path(), fmt.Sprintf("both generators of the matrix give %q, with different values", key), "Rename one of the two. A git generator takes a pathParamPrefix for that.")
				continue
			}
			pair := second.under(first)
			pair.data = g.shaped(pair.data)
			results = append(results, pair)
		}
		if len(results) > maxGenerated {
			return g.tooManyResults(spec)
		}
	}
	return results
}

func clash(first, second parameters) (key string, found bool) {
	for _, key := range slices.Sorted(maps.Keys(first.data)) {
		ours, theirs := fmt.Sprint(first.data[key]), second.data[key]
		if theirs != nil && ours != fmt.Sprint(theirs) && !declared.HoldsPlaceholder([]any{ours, theirs}) {
			return key, true
		}
	}
	return "", false
}

func (g *generation) merge(spec manifest.Value, depth int) []parameters {
	entries, keys := spec.Get("generators").Items(), spec.Get("mergeKeys").Texts()
	if len(entries) < 2 || len(keys) == 0 {
		g.refuse(parameters{}, spec.Path(), "a merge needs two generators or more, and mergeKeys", "Add what it lacks, or use the generator by itself.")
		return nil
	}
	var results []parameters
	for i, entry := range entries {
		overrides := g.child(entry, depth)
		g.refuseRepeats(entry, overrides, keys)
		if i == 0 {
			results = overrides
			continue
		}
		var merged []parameters
		for _, base := range results {
			if merged = append(merged, mergedWith(base, overrides, keys)...); len(merged) > maxGenerated {
				return g.tooManyResults(spec)
			}
		}
		results = merged
	}
	return results
}

// keyOf returns the values of the merge keys. Argo CD does not look for them inside a nested parameter.
func keyOf(given parameters, keys []string) []any {
	values := make([]any, len(keys))
	for i, key := range keys {
		values[i], _ = lookup(given.data, key)
	}
	return values
}

func (g *generation) refuseRepeats(entry manifest.Value, results []parameters, keys []string) {
	met := map[string]bool{}
	for _, result := range results {
		key := keyOf(result, keys)
		if len(result.guesses) > 0 || declared.HoldsPlaceholder(key) {
			continue
		}
		text := fmt.Sprintf("%#v", key)
		if met[text] {
			g.refuse(result, entry.Path(), "two results of the generator are equal in "+strings.Join(keys, " and "),
				"The mergeKeys must tell all its results apart. With goTemplate, a key cannot be a nested parameter.")
		}
		met[text] = true
	}
}

// mergedWith returns what may become of one result. Where its key or an override's is unknown, that is one
// guess for each override that may match, and one for none of them.
func mergedWith(base parameters, overrides []parameters, keys []string) []parameters {
	var guesses []parameters
	ours := keyOf(base, keys)
	for i, override := range overrides {
		theirs := keyOf(override, keys)
		if reflect.DeepEqual(ours, theirs) && !declared.HoldsPlaceholder(ours) && len(override.guesses) == 0 {
			return []parameters{base.under(override)}
		}
		bindings, mayMatch := unify(ours, theirs)
		if !mayMatch {
			continue
		}
		bound, over := base, override
		bound.data, over.data = bindings.Bind(&manifest.Object{Content: base.data}).Content, maps.Clone(override.data)
		maps.DeleteFunc(over.data, func(key string, value any) bool {
			return declared.HoldsPlaceholder(value) && bound.data[key] != nil && manifest.NewValue(value).Map() == nil && !strings.HasPrefix(key, "values.")
		})
		guess := bound.under(over).guessing("it is not known which results of the merge's generators match")
		guess.cluster = cmp.Or(strings.Join(slices.Sorted(maps.Values(bindings)), " "), fmt.Sprint(base.cluster, " override ", i+1))
		if _, mayChangeAll := override.data[gotemplate.AnyKey]; mayChangeAll {
			return []parameters{guess}
		}
		guesses = append(guesses, guess)
	}
	if len(guesses) > 0 {
		base = base.guessing("a later generator of the merge may override each result")
		base.cluster, base.isRest = cmp.Or(base.cluster, "any other"), true
	}
	return append([]parameters{base}, guesses...)
}

// unify returns the values that the unknown ones among our keys must have to equal theirs.
func unify(ours, theirs []any) (bindings declared.Bindings, mayMatch bool) {
	bindings = declared.Bindings{}
	for i, value := range ours {
		switch text, _ := value.(string); {
		case declared.HoldsPlaceholder(theirs[i]):
		case declared.HoldsPlaceholder(text) && theirs[i] != nil:
			bindings[text] = fmt.Sprint(theirs[i])
		case !reflect.DeepEqual(value, theirs[i]):
			return nil, false
		}
	}
	return bindings, true
}

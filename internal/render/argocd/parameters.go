package argocd

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/gotemplate"
)

// parameters are one result of a generator.
type parameters struct {
	// data has a placeholder for each value that is unknown. It is never changed in place.
	data map[string]any
	// stringMaps name the maps in data that Argo CD holds as maps of strings.
	stringMaps []string
	// guesses are the reasons why the generator may not give this result at all.
	guesses finding.Doubts
	// doubts are the reasons why the files that it was read from may not be those that Argo CD reads.
	doubts finding.Doubts
	// cluster tells a guess from the others of its generator, where only the cluster can differ.
	cluster string
	// isRest is true for the guess that no override of a merge matches. If it cannot work, one of them does.
	isRest bool
}

func unknownResults() []parameters { return []parameters{{data: gotemplate.UnknownMap()}} }

func (p parameters) guessing(reason string) parameters {
	p.guesses = p.guesses.With(finding.UnknownValue, reason)
	return p
}

// under returns p with the parameters of another result laid over it.
func (p parameters) under(top parameters) parameters {
	return parameters{
		data: declared.MergeValues(p.data, top.data), stringMaps: slices.Concat(p.stringMapsBeside(top), top.stringMapsBeside(p)),
		guesses: p.guesses.And(top.guesses), doubts: p.doubts.And(top.doubts), cluster: cmp.Or(top.cluster, p.cluster), isRest: p.isRest || top.isRest,
	}
}

// stringMapsBeside leaves out those that the other holds as plain maps, which every function takes.
func (p parameters) stringMapsBeside(other parameters) []string {
	return slices.DeleteFunc(slices.Clone(p.stringMaps), func(name string) bool {
		return other.data[name] != nil && !slices.Contains(other.stringMaps, name)
	})
}

func (p parameters) declare(application Application) *declared.Declaration {
	declaration := application.Declaration()
	declaration.Guess(p.guesses, p.cluster)
	return declaration
}

var parameterName = regexp.MustCompile(`^\w[-\w./\[\]]*$`)

// lookup finds a parameter by its whole name. One that data may have is a placeholder.
func lookup(data map[string]any, name string) (value any, isThere bool) {
	if value, isThere = data[name]; isThere || !parameterName.MatchString(name) {
		return value, isThere
	}
	for key := range data {
		if prefix, isOpen := strings.CutSuffix(key, gotemplate.AnyKey); isOpen && strings.HasPrefix(name, prefix) {
			return declared.Placeholder(name), true
		}
	}
	return nil, false
}

// flattened returns the scalars of data as text, under their dotted names.
func flattened(data map[string]any) map[string]any {
	flat := map[string]any{}
	var add func(name string, value any)
	add = func(name string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				add(name+"."+key, value[key])
			}
		case []any:
			for i, item := range value {
				add(name+"."+strconv.Itoa(i), item)
			}
		case int64:
			flat[name[1:]] = fmt.Sprint(float64(value))
		default:
			flat[name[1:]] = fmt.Sprint(value)
		}
	}
	add("", data)
	return flat
}

// shaped returns nested parameters as the set's kind of template takes them.
func (g *generation) shaped(data map[string]any) map[string]any {
	if g.isGo {
		return data
	}
	return flattened(data)
}

// withValues adds a generator's values to each result. They are templates themselves.
func (g *generation) withValues(results []parameters, values manifest.Value) []parameters {
	if len(values.Map()) == 0 {
		return results
	}
	var kept []parameters
	for _, result := range results {
		if filled, ok := g.fillValue(values, result, nil); ok {
			result.data = maps.Clone(result.data)
			maps.Copy(result.data, g.shaped(map[string]any{"values": filled.Data()}))
			result.stringMaps = append(slices.Clip(result.stringMaps), "values")
			kept = append(kept, result)
		}
	}
	return kept
}

func (p parameters) allDoubts() finding.Doubts { return p.guesses.And(p.doubts) }

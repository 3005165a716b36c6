package argocd

import (
	"fmt"
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

var generatorKinds = []string{"list", "clusters", "git", "scmProvider", "clusterDecisionResource", "pullRequest", "matrix", "merge", "plugin"}

// kindsOf returns the generators that one entry of a list of generators holds.
func kindsOf(entry manifest.Value) []string {
	return slices.DeleteFunc(slices.Clone(generatorKinds), func(kind string) bool { return !entry.Get(kind).Exists() })
}

// run returns the results of one generator of an entry. depth counts the generators that it is nested in.
func (g *generation) run(entry manifest.Value, kind string, depth int) []parameters {
	var results []parameters
	spec := entry.Get(kind)
	switch g.runs++; {
	case g.runs > maxRuns:
		return g.tooMany(g.set.Get("spec", "generators"), fmt.Sprintf("%d runs of its generators", maxRuns))
	case spec.Map() == nil:
		results = unknownResults()
	case kind == "list":
		results = g.list(spec)
	case kind == "git":
		results = g.withValues(g.git(spec), spec.Get("values"))
	case kind == "clusters":
		results = g.clusters(spec)
	case kind == "matrix":
		results = g.matrix(spec, depth)
	case kind == "merge":
		results = g.merge(spec, depth)
	default:
		results = g.withValues(unknownResults(), spec.Get("values"))
	}
	if results = g.selected(results, entry.Get("selector")); len(results) > maxGenerated {
		return g.tooManyResults(spec)
	}
	return results
}

func (g *generation) tooManyResults(spec manifest.Value) []parameters {
	return g.tooMany(spec, fmt.Sprintf("%d results of one generator", maxGenerated))
}

func (g *generation) tooMany(spec manifest.Value, limit string) []parameters {
	g.report(finding.Finding{
		Rule: ruleid.RenderSkipped, Effect: finding.Unchecked, Remedy: "Split the ApplicationSet.",
		Message: fmt.Sprintf("ApplicationSet %s is past the limit of %s, so its parameters count as unknown", g.set.Name(), limit),
	}.OnKey(g.set, spec.Path()))
	return unknownResults()
}

func (g *generation) list(spec manifest.Value) []parameters {
	var results []parameters
	for _, element := range spec.Get("elements").Items() {
		if g.isGo || g.isPlainElement(element) {
			results = append(results, parameters{data: g.shaped(element.Map())})
		}
	}
	written := spec.Get("elementsYaml")
	if written.Text() == "" {
		return results
	}
	root, problem := parseData("", []byte(written.Text()))
	elements, isList := mappingsIn(root)
	switch {
	case problem == nil && (isList || !root.Exists()):
		for _, element := range elements {
			results = append(results, parameters{data: element})
		}
	case declared.HoldsPlaceholder(written.Text()):
		results = append(results, unknownResults()...)
	default:
		g.refuse(parameters{}, written.Path(), "elementsYaml is not a list of mappings", "Make it one. To pass on a list from another generator, use toJson.")
	}
	return results
}

// isPlainElement reports whether an element has only strings, as it must without Go templates.
func (g *generation) isPlainElement(element manifest.Value) bool {
	fields := maps.Clone(element.Map())
	holder := element
	if values := element.Get("values"); values.Map() != nil {
		delete(fields, "values")
		if key, found := firstNotText(values.Map()); found {
			holder, fields = values, map[string]any{key: nil}
		}
	}
	key, found := firstNotText(fields)
	if found {
		g.refuse(parameters{}, holder.Get(key).Path(), fmt.Sprintf("%q is not a string, which it must be without goTemplate", key), "Quote it, or set goTemplate: true.")
	}
	return !found
}

func firstNotText(fields map[string]any) (key string, found bool) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if _, isText := fields[key].(string); !isText {
			return key, true
		}
	}
	return "", false
}

// parseData returns the first document of YAML or JSON, which is all that Argo CD reads.
func parseData(name string, text []byte) (manifest.Value, *manifest.Problem) {
	documents, problems := manifest.Parse(name, text, manifest.Helm)
	if len(documents) > 0 {
		return documents[0].Root, nil
	}
	if i := slices.IndexFunc(problems, func(problem manifest.Problem) bool { return problem.Refused }); i >= 0 {
		return manifest.Value{}, &problems[i]
	}
	return manifest.Value{}, nil
}

// mappingsIn returns the items of a list, and whether it is a list of mappings.
func mappingsIn(list manifest.Value) (mappings []map[string]any, ok bool) {
	_, ok = list.Data().([]any)
	for _, item := range list.Items() {
		mappings, ok = append(mappings, item.Map()), ok && (item.Map() != nil || !item.Exists())
	}
	return mappings, ok
}

package argocd

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// maxGenerated is the most Applications that are worked out for one matrix. A larger one counts as unknown.
const maxGenerated = 1000

// Tree shows git generators the files of a repository.
type Tree interface {
	// Files returns the paths of its files, or none if it is not the tree at hand.
	Files(declared.Repository) []string
	// Data returns what a YAML or JSON file holds.
	Data(repository declared.Repository, file string) manifest.Value
}

// parameters are one result of a generator. Nested names are joined with dots. A generator whose
// results only the cluster knows gives one result, with no parameters.
type parameters map[string]string

// generate returns the Applications of a set. What cannot be filled in is unknown in them.
func generate(set *manifest.Object, tree Tree) []*manifest.Object {
	template := set.Get("spec", "template")
	blank := &manifest.Object{Origin: templateOrigin{set}, Content: map[string]any{
		"apiVersion": set.APIVersion(), "kind": "Application",
		"metadata": template.Get("metadata").Data(), "spec": template.Get("spec").Data(),
	}}
	for _, unknown := range set.Unknown {
		if unknown.HasPrefix(template.Path()) {
			blank.Unknown = append(blank.Unknown, unknown[len(template.Path()):])
		}
	}
	var applications []*manifest.Object
	for _, generator := range set.Get("spec", "generators").Items() {
		base := *blank
		if set.Get("spec", "templatePatch").Exists() || overridesTemplate(generator) {
			base.Unknown = []manifest.Path{manifest.NewPath("spec")}
		}
		for _, given := range (generation{set, tree}).run(generator) {
			applications = append(applications, render.Rewrite(&base, given.edit))
		}
	}
	return applications
}

func overridesTemplate(generator manifest.Value) bool {
	return slices.ContainsFunc(generator.Keys(), func(key string) bool { return generator.Get(key, "template").Exists() })
}

type templateOrigin struct{ set *manifest.Object }

func (o templateOrigin) Locate(path manifest.Path) manifest.Place {
	place := o.set.Locate(append(manifest.NewPath("spec", "template"), path...))
	place.Literal = false
	return place
}

var (
	action       = regexp.MustCompile(`\{\{.*?\}\}`)
	segmentIndex = regexp.MustCompile(`^index \.path\.segments (\d+)$`)
)

// edit fills in the actions that only name a parameter, in either template syntax.
func (p parameters) edit(_ manifest.Path, text string, _ bool) (any, render.Change) {
	if !strings.Contains(text, "{{") {
		return nil, render.Kept
	}
	change := render.Replaced
	filled := action.ReplaceAllStringFunc(text, func(written string) string {
		name := segmentIndex.ReplaceAllString(strings.Trim(written, "{}- "), "path[$1]")
		value, ok := p[strings.TrimPrefix(name, ".")]
		if !ok || len(value) > maxParameter {
			change = render.Unknown
			return written
		}
		return value
	})
	if strings.Contains(filled, "{{") || strings.Contains(filled, "${") {
		change = render.Unknown
	}
	return filled, change
}

// maxParameter keeps a template from growing beyond measure.
const maxParameter = 256

type generation struct {
	set  *manifest.Object
	tree Tree
}

func (g generation) run(generator manifest.Value) []parameters {
	var results []parameters
	switch {
	case generator.Get("selector").Exists():
	case generator.Get("list").Exists():
		for _, element := range generator.Get("list", "elements").Items() {
			results = append(results, parameters{}.with("", element.Data()))
		}
	case generator.Get("git").Exists():
		results = g.git(generator.Get("git"))
	case generator.Get("matrix").Exists():
		results = g.matrix(generator.Get("matrix", "generators").Items())
	}
	if len(results) == 0 {
		return []parameters{{}}
	}
	return results
}

func (g generation) matrix(generators []manifest.Value) []parameters {
	if len(generators) != 2 {
		return nil
	}
	outer, inner := g.run(generators[0]), g.run(generators[1])
	if len(outer)*len(inner) > maxGenerated {
		return nil
	}
	var results []parameters
	for _, first := range outer {
		for _, second := range inner {
			combined := maps.Clone(second)
			maps.Copy(combined, first)
			results = append(results, combined)
		}
	}
	return results
}

func (g generation) git(spec manifest.Value) []parameters {
	isTooWide := func(entry manifest.Value) bool { return declared.HasTooManyAlternatives(entry.Get("path").Text()) }
	if spec.Get("pathParamPrefix").Exists() || slices.ContainsFunc(spec.Get("files").Items(), isTooWide) {
		return nil
	}
	repository := repositoryOf(g.set, spec, "revision")
	files := g.tree.Files(repository)
	var results []parameters
	for _, dir := range folders(files) {
		if chosen(spec.Get("directories"), dir, path.Match) {
			results = append(results, pathParameters(dir))
		}
	}
	for _, file := range files {
		if !chosen(spec.Get("files"), file, doublestar.Match) {
			continue
		}
		content := g.tree.Data(repository, file)
		entries := content.Items()
		if len(entries) == 0 {
			entries = []manifest.Value{content}
		}
		for _, entry := range entries {
			results = append(results, pathParameters(path.Dir(file)).with("", entry.Data()).with("path.filename", path.Base(file)))
		}
	}
	for _, result := range results {
		result.with("values", spec.Get("values").Data())
	}
	return results
}

// folders leaves out hidden ones, as Argo CD does.
func folders(files []string) []string {
	found := map[string]bool{}
	for _, file := range files {
		for dir := path.Dir(file); dir != "." && dir != "/" && !found[dir]; dir = path.Dir(dir) {
			found[dir] = !strings.Contains("/"+dir, "/.")
		}
	}
	maps.DeleteFunc(found, func(_ string, isShown bool) bool { return !isShown })
	return slices.Sorted(maps.Keys(found))
}

// chosen reports whether a name matches an entry, and none that excludes.
func chosen(entries manifest.Value, name string, match func(pattern, name string) (bool, error)) bool {
	included := false
	for _, entry := range entries.Items() {
		if matches, _ := match(entry.Get("path").Text(), name); matches {
			if entry.Get("exclude").Bool() {
				return false
			}
			included = true
		}
	}
	return included
}

var notInNames = regexp.MustCompile(`[^-a-z0-9.]`)

func pathParameters(dir string) parameters {
	p := parameters{
		"path": dir, "path.path": dir, "path.basename": path.Base(dir),
		"path.basenameNormalized": strings.Trim(notInNames.ReplaceAllString(strings.ToLower(path.Base(dir)), "-"), "-."),
	}
	for i, segment := range strings.Split(dir, "/") {
		p[fmt.Sprintf("path[%d]", i)] = segment
	}
	return p
}

// with adds the scalars in data, under their dotted names.
func (p parameters) with(name string, data any) parameters {
	switch data := data.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(data)) {
			p.with(strings.TrimPrefix(name+"."+key, "."), data[key])
		}
	case []any, nil:
	default:
		p[name] = fmt.Sprint(data)
	}
	return p
}

package discover

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
)

const chartFile = "Chart.yaml"

var kustomizationFiles = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// recipe is a kustomization or a chart: a folder that says how to make objects.
type recipe struct {
	dir string
	// file is its kustomization file or Chart.yaml.
	file    string
	isChart bool
	// isPartial is true for a Component and a library chart, which build nothing alone.
	isPartial bool
	// dirs are its bases, components and charts.
	dirs []string
	// resources are the files of its objects, and parts all other files that it names.
	resources, parts []string
}

// catalog reads each recipe once. It is not safe for concurrent use.
type catalog struct {
	*loader
	// recipes maps the real path of a folder, and whether a chart is meant, to what it holds or nil.
	recipes map[recipeKey]*recipe
}

type recipeKey struct {
	dir     string
	isChart bool
}

func (c *catalog) kustomization(dir string) *recipe { return c.recipe(dir, false, c.readKustomization) }

func (c *catalog) chart(dir string) *recipe { return c.recipe(dir, true, c.readChart) }

func (c *catalog) recipe(dir string, isChart bool, read func(string) *recipe) *recipe {
	key := recipeKey{c.names.Real(dir), isChart}
	found, known := c.recipes[key]
	if !known {
		if c.recipes == nil {
			c.recipes = map[recipeKey]*recipe{}
		}
		found = read(dir)
		c.recipes[key] = found
	}
	return found
}

// definedBy returns the recipe whose own file has that name, or nil.
func (c *catalog) definedBy(name string) *recipe {
	switch base := path.Base(name); {
	case base == chartFile:
		return c.chart(path.Dir(name))
	case slices.Contains(kustomizationFiles, base):
		return c.kustomization(path.Dir(name))
	}
	return nil
}

func (c *catalog) readKustomization(dir string) *recipe {
	references, ok := kustomize.Scan(c.files, dir)
	if !ok || c.isFluxObject(references.File) {
		return nil
	}
	found := &recipe{dir: dir, file: c.names.Of(references.File), isPartial: references.IsComponent}
	for _, name := range references.Dirs {
		found.dirs = append(found.dirs, c.names.Of(name))
	}
	isResource := map[string]bool{}
	for _, name := range references.Resources {
		isResource[name] = true
	}
	for _, name := range references.Files {
		if isResource[name] {
			found.resources = append(found.resources, c.names.Of(name))
		} else {
			found.parts = append(found.parts, c.names.Of(name))
		}
	}
	return found
}

// isFluxObject reports whether a file called kustomization.yaml holds Flux's kind of that name.
func (c *catalog) isFluxObject(file string) bool {
	data, _ := c.files.Read(file)
	return strings.Contains("\n"+string(data), "\napiVersion: kustomize.toolkit.fluxcd.io/")
}

func (c *catalog) readChart(dir string) *recipe {
	file := path.Join(dir, chartFile)
	if !c.files.Has(file) || !c.files.Allows(dir) {
		return nil
	}
	found := &recipe{dir: dir, file: file, isChart: true}
	// What is wrong with the file is for the renderer to say.
	data, _ := c.files.Read(file)
	documents, _ := manifest.Parse(file, data, manifest.Helm)
	for _, document := range documents {
		found.isPartial = document.Root.Get("type").Text() == "library"
		for _, dependency := range document.Root.Get("dependencies").Items() {
			if local, ok := strings.CutPrefix(dependency.Get("repository").Text(), "file://"); ok && !filepath.IsAbs(local) {
				found.dirs = append(found.dirs, c.names.Join(dir, local))
			}
		}
	}
	return found
}

// includes returns the recipes that r names.
func (c *catalog) includes(r *recipe) []*recipe {
	var included []*recipe
	for _, dir := range r.dirs {
		c.admit(dir)
		var found *recipe
		if !r.isChart {
			found = c.kustomization(dir)
		}
		if found == nil {
			found = c.chart(dir)
		}
		if found != nil {
			included = append(included, found)
		}
	}
	return included
}

// reach returns the recipes and all that they include, each once.
func (c *catalog) reach(from ...*recipe) []*recipe {
	var reached []*recipe
	seen := map[*recipe]bool{}
	for queue := slices.Clone(from); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			seen[next] = true
			reached, queue = append(reached, next), append(queue, c.includes(next)...)
		}
	}
	return reached
}

// roots returns those of the recipes that no other includes, and one of each loop, which must be
// built for its fault to be told.
func (c *catalog) roots(recipes []*recipe) map[*recipe]bool {
	included := map[*recipe]bool{}
	for _, r := range c.reach(recipes...) {
		for _, inner := range c.includes(r) {
			included[inner] = true
		}
	}
	roots, reached := map[*recipe]bool{}, map[*recipe]bool{}
	take := func(r *recipe) {
		roots[r] = !r.isPartial
		for _, inner := range c.reach(r) {
			reached[inner] = true
		}
	}
	for _, r := range recipes {
		if !included[r] {
			take(r)
		}
	}
	for _, r := range recipes {
		if !reached[r] && !r.isPartial && slices.Contains(c.reach(c.includes(r)...), r) {
			take(r)
		}
	}
	return roots
}

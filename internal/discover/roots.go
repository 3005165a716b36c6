package discover

import (
	"context"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// root is what is rendered in one go: a kustomization, a chart, or one loose file.
type root struct {
	input *inputPath
	// name is the folder of a recipe, or else the file.
	name string
	// real is the real path of the file, or of the recipe's own file.
	real string
	// recipe is nil for a loose file.
	recipe *recipe
	// beside is the kustomization that has a loose file in its folder and does not include it.
	beside *recipe
	// values is set for a chart that is rendered with one set of its values files.
	values *ValueSet
	// err says why a folder could not be listed.
	err error

	render.Result
	release *bundle.Release
	// hasPlaceholders is false for a file that is known to hold no ${VARIABLE}.
	hasPlaceholders bool
	// skipped is set for a file that turned out to be no manifest.
	skipped bundle.File
	// claimed is true when Flux or Argo CD builds it as part of a declared bundle.
	claimed bool
	// declarers are the other roots whose declarations would build it.
	declarers []*root
	// idle is why it is not applied as it stands, or "". isOff is true if what it declares is not either.
	idle  string
	isOff bool
	// leftOutOf is the kustomization that would be expected to list it, and isAmongDeployed true if that is deployed.
	leftOutOf       *recipe
	isAmongDeployed bool
	// clusterFolder is the absolute path of the Flux cluster's folder that it lies in, and cluster the name
	// of the cluster that it stands for. Either may be empty.
	clusterFolder, cluster string
	// bundle is the one that it ends up in.
	bundle *bundle.Bundle
}

// rootsByFile maps the real path of a loose file, or of a recipe's own file, to its roots.
func (l *loader) rootsByFile(roots []*root) map[string][]*root {
	byFile := map[string][]*root{}
	for _, u := range roots {
		file := u.real
		if u.values != nil {
			file = l.names.Real(u.recipe.file)
		}
		byFile[file] = append(byFile[file], u)
	}
	return byFile
}

// finder works out the roots of all the inputs.
type finder struct {
	*loader
	roots []*root
	taken map[*recipe]bool
	// parts maps the real path of each patch, generator input and setting to a kustomization that names it.
	parts map[string]*recipe
	// resources is the same for resources, place by input: a file that one PATH builds may well be
	// applied by itself as an earlier one.
	resources map[*inputPath]map[string]*recipe
	// foldersAbove are the folders that were searched for the kustomization of a named patch.
	foldersAbove map[string]bool
}

// findRoots returns what to render, in the order of the paths.
func (l *loader) findRoots(ctx context.Context) []*root {
	f := &finder{
		loader: l, taken: map[*recipe]bool{}, parts: map[string]*recipe{},
		resources: map[*inputPath]map[string]*recipe{}, foldersAbove: map[string]bool{},
	}
	var all, namedByFile []*recipe
	found := map[*inputPath][]*recipe{}
	for _, p := range l.inputs {
		found[p] = f.recipesIn(p)
		all = append(all, found[p]...)
		if !p.isDir() {
			namedByFile = append(namedByFile, found[p]...)
		}
	}
	roots := l.catalog.roots(all)
	// The shell turns app/*.yaml into a kustomization and its own resources.
	globbed := f.noteIncluded(namedByFile)
	for _, p := range l.inputs {
		if f.resources[p] = globbed; p.isDir() {
			f.resources[p] = f.noteIncluded(found[p])
		}
		f.notePartsAbove(p)
	}
	for _, p := range l.inputs {
		for _, r := range found[p] {
			isNamed := !p.isDir() || l.names.Contains(r.dir, p.name)
			if isNamed || roots[r] || l.isNamedRoot(r.dir) {
				f.take(ctx, p, r, isNamed)
			}
		}
		f.takeFiles(ctx, p, found[p])
	}
	return f.roots
}

func (l *loader) isNamedRoot(dir string) bool {
	return slices.ContainsFunc(l.Roots, func(root string) bool { return l.names.Of(root) == dir })
}

// above returns the folders from a PATH upward, as far as its repository goes.
func (l *loader) above(p *inputPath) []string {
	if p.isStream {
		return nil
	}
	folders := l.names.Upward(p.dir)
	if end := slices.IndexFunc(folders, func(dir string) bool { return !l.files.Allows(dir) }); end >= 0 {
		return folders[:end]
	}
	return folders
}

// recipesIn returns the kustomizations and charts in a PATH, or the chart that the PATH is part of.
func (l *loader) recipesIn(p *inputPath) []*recipe {
	if chart := l.chartAbove(p); chart != nil {
		return []*recipe{chart}
	}
	var recipes []*recipe
	charts := chartFolders(p.entries)
	for _, entry := range p.entries {
		if entry.IsDir || entry.Skipped != "" && entry.SameAs == "" || p.isStream {
			continue
		}
		if r := l.catalog.definedBy(entry.Name); r != nil && !isInsideChart(r.dir, charts) {
			recipes = append(recipes, r)
		}
	}
	return slices.Compact(recipes)
}

// chartAbove returns the chart whose templates or values were named.
func (l *loader) chartAbove(p *inputPath) *recipe {
	if !p.isDir() && strings.HasSuffix(p.name, ".tgz") {
		return &recipe{dir: p.name, file: p.name, isChart: true}
	}
	for _, dir := range l.above(p) {
		within := l.below(dir, p.name)
		if first, _, _ := strings.Cut(within, "/"); first == "templates" || strings.HasPrefix(first, "values") || testValuesName.MatchString(within) {
			if chart := l.catalog.chart(dir); chart != nil {
				return chart
			}
		}
	}
	return nil
}

// noteIncluded records the parts that the recipes reach, and returns their resources.
func (f *finder) noteIncluded(recipes []*recipe) map[string]*recipe {
	resources := map[string]*recipe{}
	for _, r := range f.catalog.reach(recipes...) {
		for _, name := range r.resources {
			resources[f.names.Real(name)] = r
		}
		f.noteParts(r)
	}
	return resources
}

func (f *finder) noteParts(r *recipe) {
	for _, name := range r.parts {
		if target := f.names.Real(name); f.parts[target] == nil {
			f.parts[target] = r
		}
	}
}

func (f *finder) notePartsAbove(p *inputPath) {
	for _, dir := range f.above(p) {
		if f.foldersAbove[dir] {
			return
		}
		f.foldersAbove[dir] = true
		if r := f.catalog.kustomization(dir); r != nil {
			f.noteParts(r)
		}
	}
}

// take makes a root of a recipe. A Component that was asked for is judged through its users.
func (f *finder) take(ctx context.Context, p *inputPath, r *recipe, isNamed bool) {
	if f.taken[r] {
		return
	}
	f.taken[r] = true
	if !r.isPartial {
		// Bases outside the folder must be let in before the build starts.
		f.catalog.reach(r)
		f.roots = append(f.roots, &root{input: p, name: r.dir, real: f.names.Real(r.file), recipe: r, hasPlaceholders: true})
	} else if isNamed {
		for _, user := range f.usersOf(ctx, p, r) {
			f.take(ctx, p, user, false)
		}
	}
}

// usersOf returns the roots in the repository that include a recipe.
func (f *finder) usersOf(ctx context.Context, p *inputPath, used *recipe) []*recipe {
	top := p.repository
	if top == "" {
		top = "."
	}
	// A repository that cannot be listed shows no users.
	entries, _ := walk.Folder(ctx, top, f.walkOptions(p))
	recipes := f.recipesIn(&inputPath{name: top, dir: top, entries: entries})
	roots := f.catalog.roots(recipes)
	return slices.DeleteFunc(recipes, func(r *recipe) bool { return !roots[r] || !slices.Contains(f.catalog.reach(r), used) })
}

// takeFiles makes a root of each file that may be a loose manifest, and notes the role of the others.
func (f *finder) takeFiles(ctx context.Context, p *inputPath, recipes []*recipe) {
	holders := f.holders(p, recipes)
	for _, entry := range p.entries {
		holder := holders.of(entry.Name)
		switch part, resource := f.parts[entry.Real], f.resources[p][entry.Real]; {
		case entry.Err != nil:
			f.roots = append(f.roots, &root{input: p, name: entry.Name, real: entry.Real, err: entry.Err})
		case entry.Skipped != "":
			f.noteSkipped(entry)
		case !p.isStream && f.catalog.definedBy(entry.Name) != nil:
			f.noteRecipe(entry.Name, f.catalog.definedBy(entry.Name))
		case resource != nil:
			f.noteRole(entry.Name, roleResource, resource.file+" includes it")
		case part != nil:
			f.noteRole(entry.Name, rolePart, part.file+" names it, so it is no object by itself")
			if !p.isDir() || part.dir != p.dir && f.names.Contains(part.dir, p.dir) {
				f.take(ctx, p, part, true)
			}
		case p.isDir() && !walk.IsManifestName(entry.Name):
			f.noteOtherExtension(entry.Name)
		case holder != nil && holder.isChart:
			f.noteRole(entry.Name, roleChartFile, "it is in the folder of "+holder.file)
		default:
			f.roots = append(f.roots, &root{input: p, name: entry.Name, real: entry.Real, beside: holder})
		}
	}
}

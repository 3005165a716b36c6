package discover

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/flux"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// target is a source of a declaration, as it is found in the tree.
type target struct {
	declared.Source
	// dir is its folder or archive, or "" if there is nothing to render.
	dir string
	// recipe is nil where the files are listed instead.
	recipe *recipe
	// listed are the files, and for Flux the kustomizations, of a folder that has no recipe.
	listed []string
	// folders are those in a folder that has no recipe.
	folders []string
	// leftOut are the files that Argo CD's include and exclude keep out of listed.
	leftOut []string
	// missingValues is the first of its values files that is surely not there.
	missingValues *declared.ValueFile
	// flux is set for the path of a Flux Kustomization.
	flux *fluxFolder
	// known is what is settled before any rendering.
	known render.Result
	// argo are the releases of Argo CD that may render it, and zero for another tool.
	argo argocd.Versions
}

// resolve finds a source in the tree or the vendored store.
func (r *repositories) resolve(ctx context.Context, entry *root, object *manifest.Object, source declared.Source) *target {
	t, p := &target{Source: source}, entry.input
	var top string
	var found bool
	switch {
	case declared.HasTooManyAlternatives(source.Directory.Include) || declared.HasTooManyAlternatives(source.Directory.Exclude):
		refusal := limitExceeded(fmt.Sprintf("include or exclude is past the limit of %d alternatives, so what %s %s applies is not checked",
			declared.MaxAlternatives, object.Kind(), object.Name()), object.Locate(nil).Key)
		refusal.Remedy = "Use fewer braces in the pattern."
		t.note(object, refusal.On(object, source.Field))
	case !r.checkCopies(entry, t):
	case source.Fault != "":
		t.note(object, flux.Failure(object, source.Field, source.Fault, "Correct the path, or add a copy to the ArtifactGenerator.", nil))
	case source.Remote != nil:
		t.known.Remotes = append(t.known.Remotes, *source.Remote)
		if t.dir, found = r.vendored.Find(*source.Remote); found {
			t.dir = r.names.Of(t.dir)
		} else if damage := r.vendored.Damage(*source.Remote); damage != "" {
			warning := skipped(object, source.Field, damage)
			warning.Effect, warning.Remedy = finding.Obstructed, "Run slipway vendor to fetch it again."
			t.note(object, warning)
		}
	case source.Format != declared.Opaque:
		if top, t.dir, found = r.find(entry, source.Repository, source.Path); !found {
			t.note(object, r.notFound(p, object, source))
		}
		if found && !r.files.Allows(t.dir) {
			outside := skipped(object, source.Field, "its path leads outside the repository")
			outside.Effect, found = finding.Obstructed, false
			t.note(object, outside)
		}
		found = found && !r.excludesAny(t.dir, top)
	case source.Obstacle != "":
		t.note(object, skipped(object, source.Field, source.Obstacle))
	}
	if found && argocd.Declares(object) {
		found = r.settleArgoSource(ctx, entry, argocd.Application{Object: object}, t)
	}
	if !found {
		t.dir, t.known.Incomplete = "", true
		return t
	}
	if t.Format == declared.FluxFolder {
		r.resolveFlux(ctx, p, t, object, top)
	} else if t.recipe = r.recipeOf(t); t.recipe == nil {
		r.list(ctx, t, object, top)
	} else if t.recipe.isChart {
		r.findValueFiles(p, t)
	}
	return t
}

// note passes over a HelmRelease whose chart is elsewhere, which is the rule and no news.
func (t *target) note(object *manifest.Object, found finding.Finding) {
	if object.Kind() != "HelmRelease" || found.Effect != finding.Unchecked {
		t.known.Findings = append(t.known.Findings, found)
	}
}

func (l *loader) excludesAny(name, top string) bool {
	for dir := range lineage(name) {
		if dir != top && l.names.Contains(top, dir) && l.excludes(dir) {
			return true
		}
	}
	return false
}

func (l *loader) recipeOf(t *target) *recipe {
	var found *recipe
	if t.Format == declared.Detected || t.Format == declared.Kustomization {
		found = l.catalog.kustomization(t.dir)
	}
	if found == nil && (t.Format == declared.Chart || t.Format == declared.Detected) {
		found = l.catalog.chart(t.dir)
	}
	if found == nil && t.Format == declared.Chart {
		// An archive, or else a folder that the renderer will refuse.
		found = &recipe{dir: t.dir, file: t.dir, isChart: true}
	}
	return found
}

// list picks the files of a folder that has no recipe, as Argo CD does.
func (r *repositories) list(ctx context.Context, t *target, object *manifest.Object, top string) {
	options := walk.Options{Names: r.names, Files: r.files, Top: top, IgnoreFiles: []string{".gitignore"}}
	options.Skip = func(name string, isDir bool) string {
		switch {
		case r.excludes(name):
			t.known.Incomplete = true
		case !isDir || t.Directory.Recurse:
			return ""
		}
		return roleSkipped
	}
	entries, err := walk.Folder(ctx, t.dir, options)
	if err != nil {
		problem := manifest.Unreadable(t.dir, err)
		t.known.Findings = append(t.known.Findings, finding.FromProblem(problem).On(object, t.Field))
		t.dir, t.known.Incomplete = "", true
	}
	for _, entry := range entries {
		extension := path.Ext(entry.Name)
		switch {
		case entry.IsDir:
			t.folders = append(t.folders, entry.Name)
		case entry.Skipped != "":
		case !t.chooses(r.below(t.dir, entry.Name)):
			t.leftOut = append(t.leftOut, entry.Name)
		case extension == ".jsonnet" && !t.known.Incomplete:
			t.known.Incomplete = true
			t.note(object, skipped(object, t.Field, "it is written in Jsonnet"))
		case walk.IsManifestName(entry.Name) || t.Directory.AnyExtension:
			t.listed = append(t.listed, entry.Name)
		}
	}
}

// chooses applies Argo CD's include and exclude, in whose patterns * also matches a slash.
func (t *target) chooses(file string) bool {
	matches := func(pattern string) bool {
		flat := strings.NewReplacer("/", "\x00")
		matched, _ := doublestar.Match(flat.Replace(pattern), flat.Replace(file))
		return matched
	}
	return (t.Directory.Include == "" || matches(t.Directory.Include)) && (t.Directory.Exclude == "" || !matches(t.Directory.Exclude))
}

func (r *repositories) findValueFiles(p *inputPath, t *target) {
	request := &t.Helm.Request
	for _, file := range t.Helm.ValueFiles {
		name, isAtHand := r.names.Join(t.dir, file.Path), r.files.IsFolder(t.dir) && (t.Remote == nil || request.ReplacesDefaults)
		if file.Repository != nil {
			_, name, _ = r.search(p, file.Path)
			isAtHand = !r.isForeign(p, *file.Repository) && (r.files.Exists(name) || r.own[file.Repository.Address])
		}
		switch {
		case isAtHand && r.files.Exists(name):
			request.ValueFiles = append(request.ValueFiles, name)
		case isAtHand && t.Helm.SkipsMissingFiles:
		case isAtHand && !t.Repository.MayDiffer:
			request.ValueFiles, t.missingValues = append(request.ValueFiles, name), cmp.Or(t.missingValues, &file)
		default:
			request.ValuesUnknown, request.UnknownKeys = true, nil
		}
	}
}

// covers returns the real paths of the recipes and files that a target builds.
func (l *loader) covers(t *target) []string {
	var files []string
	var recipes []*recipe
	if t.recipe != nil {
		recipes = append(recipes, t.recipe)
	}
	for _, name := range t.listed {
		if walk.IsManifestName(name) && !l.files.IsFolder(name) {
			files = append(files, name)
		} else if inner := l.catalog.kustomization(name); inner != nil {
			recipes = append(recipes, inner)
		}
	}
	files = append(files, l.passedOverByArgo(t)...)
	for _, r := range l.catalog.reach(recipes...) {
		files = append(append(files, r.file), r.resources...)
	}
	for i, name := range files {
		files[i] = l.names.Real(name)
	}
	return files
}

package flux

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// locate follows a reference to a source, and returns where a path within it leads.
func (r reader) locate(reference manifest.Value, namespace, within string, format declared.Format) declared.Source {
	kind, name := reference.Get("kind").Text(), reference.Get("name").Text()
	namespace = cmp.Or(reference.Get("namespace").Text(), namespace)
	within = path.Clean("/" + within)
	if kind != "ExternalArtifact" {
		return declared.Source{Format: format, Repository: r.repository(kind, namespace, name), Path: within}
	}
	if generator := r.view.Find("ArtifactGenerator", namespace, name); generator != nil {
		alias, original, ok := traceArtifact(generator, name, within)
		for _, origin := range generator.Get("spec", "sources").Items() {
			if ok && origin.Get("alias").Text() == alias {
				namespace = cmp.Or(origin.Get("namespace").Text(), namespace)
				repository := r.repository(origin.Get("kind").Text(), namespace, origin.Get("name").Text())
				// What the generator copies may be less than the folder.
				repository.MayDiffer = true
				return declared.Source{Format: format, Repository: repository, Path: original}
			}
		}
	}
	return declared.Source{Obstacle: fmt.Sprintf("the artifact %q is put together in the cluster, and matches no folder of this tree", name)}
}

func (r reader) repository(kind, namespace, name string) declared.Repository {
	repository := declared.Repository{
		Name: kind + " " + name, IsGit: kind == "GitRepository", IsBootstrap: name == "flux-system",
	}
	object := r.view.Find(kind, namespace, name)
	if object == nil {
		return repository
	}
	spec := object.Get("spec")
	repository.Address = declared.Address(declared.KnownText(object, spec.Get("url")))
	repository.MayDiffer = spec.Get("include").Exists() || spec.Get("recurseSubmodules").Bool() || spec.Get("suspend").Bool()
	for _, revision := range spec.Get("ref").TextMap() {
		repository.MayDiffer = repository.MayDiffer || !declared.IsMainLine(revision)
	}
	if declared.IsKnown(object, spec.Get("ignore")) && declared.IsKnown(object, spec.Get("sparseCheckout")) {
		repository.Ignore, repository.SparseCheckout = spec.Get("ignore").Text(), spec.Get("sparseCheckout").Texts()
	} else {
		repository.MayDiffer = true
	}
	return repository
}

// traceArtifact returns the folder of a source that a path in a generated artifact was copied
// from. That is known when every copy keeps its place below one folder, as references between
// them then lead where they do in the repository.
func traceArtifact(generator *manifest.Object, name, within string) (alias, original string, ok bool) {
	var root string
	for _, artifact := range generator.Get("spec", "artifacts").Items() {
		if artifact.Get("name").Text() != name {
			continue
		}
		for _, step := range artifact.Get("copy").Items() {
			stepAlias, stepRoot, traced := traceCopy(step)
			if !traced || ok && (stepAlias != alias || stepRoot != root) {
				return "", "", false
			}
			alias, root, ok = stepAlias, stepRoot, true
		}
	}
	return alias, path.Join("/", root, within), ok
}

// traceCopy returns the folder that stands for the artifact's root in one copy.
func traceCopy(step manifest.Value) (alias, root string, ok bool) {
	alias, from, _ := strings.Cut(strings.TrimPrefix(step.Get("from").Text(), "@"), "/")
	_, to, _ := strings.Cut(step.Get("to").Text(), "/")
	from, isContents := strings.CutSuffix(from, "**")
	if strings.ContainsAny(from, "*?[{") || step.Get("exclude").Exists() || step.Get("strategy").Exists() {
		return "", "", false
	}
	if !isContents && (to == "" || strings.HasSuffix(to, "/")) {
		to = path.Join(to, path.Base(from))
	}
	root, ok = strings.CutSuffix(strings.TrimSuffix(path.Clean("/"+from), "/"), strings.TrimSuffix(path.Clean("/"+to), "/"))
	return alias, root, ok
}

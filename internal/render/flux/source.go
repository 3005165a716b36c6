package flux

import (
	"cmp"
	"path"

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
	return r.locateGenerated(namespace, name, within, format)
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
		repository.MayDiffer = repository.MayDiffer || !declared.IsMainLine(revision) && (repository.IsGit || revision != "latest")
	}
	if declared.IsKnown(object, spec.Get("ignore")) && declared.IsKnown(object, spec.Get("sparseCheckout")) {
		repository.Ignore, repository.SparseCheckout = spec.Get("ignore").Text(), spec.Get("sparseCheckout").Texts()
	} else {
		repository.MayDiffer = true
	}
	return repository
}

// Package declared says in one form what the objects of Flux and Argo CD ask to have applied.
package declared

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// Tool is who carries out a declaration.
type Tool int

// The tools, by the kind that declares.
const (
	FluxKustomization Tool = iota
	HelmRelease
	Application
	ResourceSet
)

// Declaration is one object's request to apply a bundle.
type Declaration struct {
	Tool   Tool
	Object *manifest.Object
	// Namespace takes the objects that name none. It is empty if there is none, or it is unknown.
	Namespace string
	// Destination is nil for the cluster that the controller runs in.
	Destination *Destination
	// Account is the ServiceAccount that the controller applies as. It has no name if there is none.
	Account types.NamespacedName
	// IsSuspended is true when the controller does not act on it.
	IsSuspended bool
	// Guesses are the reasons why it may not be declared as it stands.
	Guesses finding.Doubts
	Options
	DependsOn []Dependency
	// Sources are rendered one by one and applied together.
	Sources []Source
}

// Destination is another cluster. Both are empty if it is not known which.
type Destination struct{ Name, Server string }

// Options are how a bundle is applied.
type Options struct {
	CreatesNamespace, Waits, Force, ServerSide, SkipDryRun, Replace, Prunes bool
}

// Dependency is one entry of dependsOn.
type Dependency struct {
	Namespace, Name string
	Field           manifest.Path
}

// Format is how a source is rendered.
type Format int

const (
	// Opaque is what cannot be rendered offline.
	Opaque Format = iota
	// FluxFolder is a kustomization, which is generated where the folder has none.
	FluxFolder
	// Detected is a kustomization, a chart or a directory, whichever the folder holds.
	Detected
	// Chart is a Helm chart.
	Chart
	// Directory is plain manifests.
	Directory
	// Kustomization is a folder that must hold one.
	Kustomization
)

// Source is one thing to render.
type Source struct {
	Format Format
	// Obstacle says why an Opaque source cannot be rendered, where that is worth a note.
	Obstacle string
	// Fault says why the controller refuses an Opaque source, where that is sure.
	Fault string
	// Pattern is the path of an Opaque source, where that holds placeholders.
	Pattern string
	// Copies are what an ArtifactGenerator puts into the source.
	Copies []Copy

	// Path is within Repository, and Field is where the declaration gives it.
	Repository Repository
	Path       string
	Field      manifest.Path
	// Remote is set, in place of those, for a chart from a chart repository.
	Remote *vendored.Remote

	Overlay *kustomize.Overlay
	// SkipsMissingComponents is true when the overlay's components need not exist.
	SkipsMissingComponents bool
	Helm                   Helm
	Directory              DirectoryOptions
}

// Copy is a path that an ArtifactGenerator copies. Its Field is in the generator.
type Copy struct {
	Source
	Generator *manifest.Object
}

// Helm is how a chart is rendered.
type Helm struct {
	// Request lacks the chart, the target and the value files.
	Request    helm.Request
	ValueFiles []ValueFile
	// SkipsMissingFiles and SkipsCRDs leave out value files that are not there, and the crds folder.
	SkipsMissingFiles, SkipsCRDs bool
	// Release is set for a HelmRelease.
	Release *Release
	// FileParameters each set one value to the text of a file.
	FileParameters []FileParameter
}

// ValueFile is a file of values. Its path starts at the chart, unless it names a repository.
type ValueFile struct {
	Repository *Repository
	Path       string
	// Field names the file, in Holder or else in the declaration.
	Holder *manifest.Object
	Field  manifest.Path
}

// FileParameter is Helm's --set-file.
type FileParameter struct {
	Name string
	File ValueFile
}

// DirectoryOptions choose the files of a directory.
type DirectoryOptions struct {
	Recurse, AnyExtension bool
	Include, Exclude      string
}

// Repository is where a source is kept, which may or may not be the tree at hand.
type Repository struct {
	// Address is host/owner/name, or empty if the object that gives it is not in the input.
	Address string
	// Name stands for a repository that has no address.
	Name  string
	IsGit bool
	// IsBootstrap is true for the repository that Flux itself is installed from.
	IsBootstrap bool
	// MayDiffer is true when it holds files that a checkout may lack: it is pinned to another
	// revision, or it takes in other repositories.
	MayDiffer bool
	// Ignore is its own rules for the files to leave out, as in .gitignore.
	Ignore string
	// SparseCheckout are the only folders that it holds, if there are any.
	SparseCheckout []string
}

func (r Repository) String() string {
	if r.Address == "" {
		return r.Name
	}
	return r.Address
}

// Address reduces each spelling of a repository's URL to one, without any credentials.
func Address(url string) string {
	_, rest, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		rest = url
	}
	rest = rest[strings.LastIndex(rest, "@")+1:]
	if !hasScheme {
		rest = strings.Replace(rest, ":", "/", 1)
	}
	rest, _, _ = strings.Cut(rest, "?")
	host, repository, _ := strings.Cut(rest, "/")
	host, _, _ = strings.Cut(host, ":")
	return strings.ToLower(strings.TrimSuffix(strings.Trim(host+"/"+repository, "/"), ".git"))
}

// IsMainLine reports whether a revision is the one that a checkout usually holds.
func IsMainLine(revision string) bool {
	return slices.Contains([]string{"", "HEAD", "main", "master"}, strings.TrimPrefix(revision, "refs/heads/"))
}

// IsKnown reports whether all of a field of object can be known offline.
func IsKnown(object *manifest.Object, field manifest.Value) bool {
	return !strings.Contains(field.Text(), "${") && !object.IsPartlyUnknown(field)
}

// KnownText returns a string field of object, or "" if it cannot be known offline.
func KnownText(object *manifest.Object, field manifest.Value) string {
	if !IsKnown(object, field) {
		return ""
	}
	return field.Text()
}

// OverlayOf returns the overlay made of those fields of from that exist, or nil. Each is given
// under its name in a kustomization.
func OverlayOf(object *manifest.Object, from manifest.Value, fields map[string]string) *kustomize.Overlay {
	overlay := &kustomize.Overlay{Declaration: object, Fields: map[string]manifest.Path{}}
	for name, field := range fields {
		if value := from.Get(field); value.Exists() {
			overlay.Fields[name] = value.Path()
		}
	}
	if len(overlay.Fields) == 0 {
		return nil
	}
	return overlay
}

// MergeValues returns base with override laid over it, as Helm merges value files.
func MergeValues(base, override map[string]any) map[string]any {
	merged := make(map[string]any, len(base)+len(override))
	maps.Copy(merged, base)
	for key, value := range override {
		inner, isMap := value.(map[string]any)
		if below, ok := merged[key].(map[string]any); ok && isMap {
			value = MergeValues(below, inner)
		}
		merged[key] = value
	}
	return merged
}

// ParseValues reads values that are written as one string, and reports whether it could.
func ParseValues(text string) (map[string]any, bool) {
	documents, problems := manifest.Parse("", []byte(text), manifest.Helm)
	if slices.ContainsFunc(problems, func(problem manifest.Problem) bool { return problem.Refused }) {
		return nil, false
	}
	var values map[string]any
	for _, document := range documents {
		values = MergeValues(values, document.Root.Map())
	}
	return values, true
}

// WithField returns a copy of object with another value at a path that exists in it.
func WithField(object *manifest.Object, at manifest.Path, value any) *manifest.Object {
	changed := *object
	changed.Content, _ = replaced(object.Content, at, value).(map[string]any)
	return &changed
}

func replaced(data any, at manifest.Path, value any) any {
	if len(at) == 0 {
		return value
	}
	if list, ok := data.([]any); ok {
		list = slices.Clone(list)
		list[at[0].Index] = replaced(list[at[0].Index], at[1:], value)
		return list
	}
	mapping, _ := data.(map[string]any)
	mapping = maps.Clone(mapping)
	mapping[at[0].Key] = replaced(mapping[at[0].Key], at[1:], value)
	return mapping
}

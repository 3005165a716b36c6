// Package settings reads .slipway.yaml, and works out what holds for each path under the flags.
package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
	"github.com/slipway-lint/slipway/schemas"
)

const (
	// FileName is the name of a settings file.
	FileName = ".slipway.yaml"
	// FormatVersion is the version of the file's format.
	FormatVersion = 1
	// EmptyCluster stands, among the cluster's paths, for only what Kubernetes creates itself.
	EmptyCluster = "empty"
)

// File is one settings file. The tags of its types also make its JSON Schema and its checks.
type File struct {
	Version    int `yaml:"version" required:"true" doc:"The version of this format."`
	Scope      `yaml:",inline"`
	Run        `yaml:",inline"`
	Roots      List[Pattern]      `yaml:"roots" doc:"Folders that are bundles of their own, whatever includes them."`
	Exclude    List[Pattern]      `yaml:"exclude" doc:"Files and folders that the search for manifests passes over."`
	Overrides  []Override         `yaml:"overrides" doc:"Settings for some paths. A later entry wins over an earlier one."`
	Clusters   map[string]Cluster `yaml:"clusters" doc:"Settings for all that goes to one cluster, by the name that the summary gives it."`
	Kinds      ecosystem.Kinds    `yaml:"kinds" doc:"What the objects of your own kinds need, make and select, by KIND.GROUP."`
	Exceptions []Exception        `yaml:"exceptions" doc:"Findings to leave out, each with its reason."`

	// Name is the file's own name, and dir the absolute folder that its paths start from.
	Name string `yaml:"-"`
	dir  string
	// ruleLines and rootsLine place the faults that show only after parsing.
	ruleLines map[string]int
	rootsLine int
}

// Run is what holds for a whole run.
type Run struct {
	Policy        List[Path] `yaml:"policy" doc:"Files or folders with more Rego rules."`
	FailOn        Threshold  `yaml:"fail-on" doc:"The least severity that makes the run fail."`
	FailUnchecked bool       `yaml:"fail-unchecked" doc:"Fail if any object had no schema, or any part could not be rendered."`
	ExploreValues bool       `yaml:"explore-values" doc:"Also render the branches of charts that the given values leave off."`
	Baseline      Path       `yaml:"baseline" doc:"The file of known findings, which do not fail the run."`
	Format        string     `yaml:"format" doc:"The format in which lint writes to standard output."`
	NoCache       bool       `yaml:"no-cache" doc:"Neither read nor write the cache."`
}

// Scope is what may differ from path to path. A zero field says nothing.
type Scope struct {
	KubeVersion    KubeVersion           `yaml:"kube-version" doc:"The Kubernetes release to judge by, such as 1.34."`
	FluxVersion    FluxVersion           `yaml:"flux-version" doc:"The release of Flux that runs, such as 2.7."`
	ArgoCDVersion  ArgoCDVersion         `yaml:"argocd-version" doc:"The release of Argo CD that runs, such as 3.4."`
	Platform       Platform              `yaml:"platform" doc:"The distribution of Kubernetes, whose own namespaces, APIs and classes are then taken to exist."`
	Cluster        List[Path]            `yaml:"cluster" doc:"What the cluster holds: empty, or files and folders of its objects."`
	Applier        Applier               `yaml:"applier" doc:"Who applies the manifests."`
	Namespace      string                `yaml:"namespace" doc:"The namespace of objects that name none, and of a chart's release."`
	Values         List[Path]            `yaml:"values" doc:"Values files for charts."`
	ValueSets      map[string]List[Path] `yaml:"value-sets" doc:"For each environment, its values files. A chart is rendered once with each set."`
	Set            List[string]          `yaml:"set" doc:"Values for charts, each as KEY=VALUE."`
	ReleaseName    string                `yaml:"release-name" doc:"The name of a chart's release."`
	LoadRestrictor LoadRestrictor        `yaml:"load-restrictor" doc:"Whether a kustomization may read files outside its own folder."`
	Deployed       Deployed              `yaml:"deployed" doc:"Whether the manifests are applied as they stand, whatever the repository suggests."`
	Schemas        List[Path]            `yaml:"schemas" doc:"More schemas: CRDs, saved OpenAPI documents or folders of JSON schemas."`
	CRDs           List[Address]         `yaml:"crds" doc:"URLs of CRDs, which slipway vendor fetches and pins."`
	AllowRegistry  List[string]          `yaml:"allow-registry" doc:"The only registries that the cluster can pull from."`
	Assume         Assume                `yaml:"assume" doc:"What the cluster has, though the manifests do not show it."`
	Rules          Levels                `yaml:"rules" doc:"The level of a rule, of a pack, of a family of rules, or of all."`
}

// Assume is what the cluster is taken to have.
type Assume struct {
	Namespaces List[string]            `yaml:"namespaces" doc:"Namespaces that exist. Names may hold * and ?."`
	APIGroups  List[string]            `yaml:"api-groups" doc:"API groups that are served. Names may hold * and ?."`
	Objects    map[string]List[string] `yaml:"objects" doc:"For each kind, such as Secret, its objects as NAME or NAMESPACE/NAME."`
}

// Assumable reports whether a rule's findings are each about one missing thing, which is their subject.
func Assumable(rule ruleid.ID) bool {
	return rule == ruleid.NamespaceMissing || rule == ruleid.UnknownKind || rule == ruleid.ReferenceMissing
}

// Override is the settings of some paths.
type Override struct {
	Paths List[Pattern] `yaml:"paths" required:"true" doc:"The bundles, folders or files that these settings are for."`
	Scope `yaml:",inline"`
}

// Exception leaves out the findings that match all of its fields.
type Exception struct {
	Rules     List[string]  `yaml:"rules" required:"true" doc:"The rules whose findings are left out."`
	Reason    string        `yaml:"reason" required:"true" doc:"Why they are acceptable."`
	Paths     List[Pattern] `yaml:"paths" doc:"Only in these files, folders or bundles."`
	Kind      string        `yaml:"kind" doc:"Only for objects of this kind."`
	Namespace string        `yaml:"namespace" doc:"Only for objects in this namespace. It may hold * and ?."`
	Name      string        `yaml:"name" doc:"Only for objects of this name. It may hold * and ?."`

	// Line is where it starts in the file.
	Line int `yaml:"-"`
}

// List is a list, which may be written as its only item.
type List[T ~string] []T

// Strings returns the items as plain strings.
func (l List[T]) Strings() []string {
	var texts []string
	for _, item := range l {
		texts = append(texts, string(item))
	}
	return texts
}

// ListOf returns the list of texts.
func ListOf[T ~string](texts []string) List[T] {
	var list List[T]
	for _, text := range texts {
		list = append(list, T(text))
	}
	return list
}

// Path names a file or folder: from the settings' folder as written, from the working directory once read.
type Path string

// Pattern matches paths below the settings' folder.
type Pattern string

// Check reports a pattern that does not parse.
func (p Pattern) Check() error {
	if strings.HasPrefix(string(p), "!") {
		return fmt.Errorf("the pattern %q is negated, which is not supported; name the paths to match", p)
	}
	if declared.HasTooManyAlternatives(string(p)) {
		return fmt.Errorf("the braces of a pattern stand for more than the limit of %d patterns", declared.MaxAlternatives)
	}
	if !doublestar.ValidatePattern(string(p)) {
		return fmt.Errorf("%q is not a valid pattern; close its brackets and braces", p)
	}
	return nil
}

// KubeVersion is a release as people write it.
type KubeVersion string

// Check reports a release that is not built in.
func (v KubeVersion) Check() error {
	_, err := schemas.ParseVersion(string(v))
	return err
}

// FluxVersion is a release of Flux as people write it.
type FluxVersion string

// Check reports what is no release of Flux 2.
func (v FluxVersion) Check() error {
	if !declared.ParseFluxVersion(string(v)).IsKnown {
		return fmt.Errorf("%q is no release of Flux; write one such as 2.7", v)
	}
	return nil
}

// ArgoCDVersion is a release of Argo CD as people write it.
type ArgoCDVersion string

// Check reports what is no release.
func (v ArgoCDVersion) Check() error {
	if argocd.ParseVersion(string(v)) == (argocd.Versions{}) {
		return fmt.Errorf("%q is no release of Argo CD; write one such as 3.4", v)
	}
	return nil
}

// Applier names who applies.
type Applier string

// Choices returns every applier.
func (Applier) Choices() []string { return List[bundle.Applier](bundle.Appliers()).Strings() }

// LoadRestrictor is kustomize's setting of that name.
type LoadRestrictor string

// Choices returns both restrictors.
func (LoadRestrictor) Choices() []string {
	return []string{string(bundle.RootOnly), string(bundle.Unrestricted)}
}

// Platform names a distribution of Kubernetes.
type Platform string

// Choices returns every platform, and the word for plain Kubernetes.
func (Platform) Choices() []string {
	var names []string
	for _, platform := range cluster.Platforms {
		names = append(names, platform.Name)
	}
	return append(names, "none")
}

// Deployed overrules the evidence of a bundle.
type Deployed string

// The two answers.
const (
	IsDeployed    Deployed = "yes"
	IsNotDeployed Deployed = "no"
)

// Choices returns both answers.
func (Deployed) Choices() []string { return []string{string(IsDeployed), string(IsNotDeployed)} }

// Threshold is the least severity that fails a run.
type Threshold string

// Never is the threshold that no finding reaches.
const Never Threshold = "none"

// Choices returns every threshold.
func (Threshold) Choices() []string { return []string{"error", "warning", string(Never)} }

// Level is a severity for all of a rule's findings, or On or Off.
type Level string

// On leaves each finding the severity that its rule gives it.
const (
	On  Level = "on"
	Off Level = "off"
)

// Choices returns every level.
func (Level) Choices() []string { return []string{string(Off), string(On), "note", "warning", "error"} }

// Levels maps the name of a rule, a pack or a family to its level.
type Levels map[string]Level

// OneOf reports a word that is not among the choices.
func OneOf(word string, choices []string) error {
	if slices.Contains(choices, word) {
		return nil
	}
	return fmt.Errorf("%q is not one of %s%s", word, strings.Join(choices, ", "), Hint(word, choices))
}

// Hint returns the end of a message about a mistyped word, which is empty if nothing is near.
func Hint(word string, candidates []string) string {
	if question := suggest.DidYouMean(word, candidates); question != "" {
		return "; " + question
	}
	return ""
}

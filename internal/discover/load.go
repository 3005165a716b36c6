// Package discover finds the roots under the PATHs, has them rendered, and says which cluster each
// goes to. Every guess about how a repository is laid out lives here.
package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/renderer"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/source/walk"
	"github.com/slipway-lint/slipway/internal/vendored"
	"github.com/slipway-lint/slipway/schemas"
)

// Settings are what rendering depends on. They may differ from path to path.
type Settings struct {
	// Profile names the per-path settings in force. Files that differ in it share no bundle.
	Profile string
	// Cluster names the version and the snapshot. Bundles that differ in it go to different clusters.
	Cluster     string
	Version     schemas.Version
	FluxVersion declared.FluxVersion
	// ArgoVersions is zero unless the settings give one.
	ArgoVersions argocd.Versions
	// Applier and Namespace are empty unless they were asked for.
	Applier   bundle.Applier
	Namespace string
	// LoadRestrictor is empty unless it was asked for.
	LoadRestrictor bundle.LoadRestrictor
	// ReleaseName, ValueFiles and SetValues are for charts, as in Helm.
	ReleaseName string
	ValueFiles  []string
	SetValues   []string
	ValueSets   []ValueSet
	// Evidence is Declared or Idle where the settings say whether a bundle is deployed.
	Evidence bundle.EvidenceKind
}

// Request says what to load.
type Request struct {
	Files *source.Files
	// Paths are files, folders and streams.
	Paths []string
	// SkipsMissing takes a PATH that the snapshot lacks for an empty one.
	SkipsMissing bool
	// Memory holds the renderings of earlier snapshots.
	Memory *renderer.Memory
	// Allowance is nil unless outdated builds and charts will do.
	Allowance *source.Allowance
	// Roots are folders to take as bundles of their own, whatever includes them.
	Roots []string
	// Excluded reports whether a walk must pass over a file or folder. It may be nil.
	Excluded func(path string) bool
	// SettingsAt returns the settings of a bundle. It must be safe for concurrent use.
	SettingsAt func(bundle.Place) Settings
	// CacheDir is where results may be kept between runs, or empty for nowhere.
	CacheDir string
	// Progress is told how many bundles are rendered, out of how many. It may be nil.
	Progress func(done, total int)
}

// loader holds the state of one Load.
type loader struct {
	Request
	// describesCluster is true when the paths describe a cluster: all that is there counts, and nothing
	// that it declares is followed.
	describesCluster bool
	limits           limits

	names    *walk.Names
	files    *source.Files
	vendored *vendored.Store
	renderer *renderer.Renderer

	inputs  []*inputPath
	catalog catalog
	roles   map[string]bundle.File
	// releases are those of helmfiles, which have their bundles already.
	releases []*root
	objects  int
	// oversized counts the inputs that were refused alone for their objects.
	oversized int
	progress  progress
	// failure is the first time that the machine kept something from being rendered.
	failure error
	// These remember, for each repository, its files, which hints it shows, and what its scripts fill in.
	listings      parallel.Memo[string, []walk.Entry]
	hints         parallel.Memo[hintQuestion, bool]
	filledIn      parallel.Memo[string, scriptHints]
	mentions      parallel.Memo[*inputPath, map[string][]mention]
	testedFolders parallel.Memo[*inputPath, map[string]bool]
	// patches are the files that were passed over as patches which no kustomization names.
	patches []*root
	// deployedByLastPart has the kustomizations that are deployed, and their files.
	deployedByLastPart map[string][]string
}

// Load finds and renders the bundles under the paths. A broken manifest is a finding of its
// bundle; the error is for a path that cannot be read. Where there is no manifest, the tree has
// no bundles.
func Load(ctx context.Context, request Request) (*bundle.Tree, error) {
	return (&loader{Request: request, limits: defaultLimits()}).load(ctx)
}

func (l *loader) load(ctx context.Context) (*bundle.Tree, error) {
	l.roles, l.progress.tell = map[string]bundle.File{}, l.Progress
	if err := l.open(ctx); err != nil {
		return nil, err
	}
	roots := l.findRoots(ctx)

	l.renderer = renderer.New(render.Environment{Files: l.files, Vendored: l.vendored, CacheDir: l.CacheDir, Allowance: l.Allowance}, l.Memory)
	defer l.renderer.Close()

	roots, err := l.renderRoots(ctx, roots)
	if err != nil {
		return nil, err
	}
	var syncs []*syncNode
	if !l.describesCluster {
		roots = l.withValueSets(ctx, roots, l.mayDeclare)
		l.releases = l.followHelmfiles(ctx, roots)
		syncs = l.followDeclarations(ctx, slices.Concat(roots, l.releases))
		// A chart that is declared is rendered with the values of its declarations alone.
		roots = l.withValueSets(ctx, roots, func(u *root) bool { return !u.claimed && !l.mayDeclare(u) })
		l.findIdle(ctx, roots, syncs)
	}
	tree := l.assemble(ctx, roots, syncs)
	for _, b := range tree.Bundles {
		b.SwitchesOn, b.ScriptsCreate = l.switchesIn(ctx, l.inputs[b.Stage]), l.createdIn(ctx, l.inputs[b.Stage])
		b.PatchesMayAdd = l.patchesIn(ctx, l.inputs[b.Stage])
	}
	if err := cmp.Or(ctx.Err(), l.failure); err != nil {
		return nil, err
	}
	return tree, nil
}

// ReadObjects returns the objects in files and folders that describe the cluster, not the input.
// What cannot be read whole is an error, since a verdict on half a cluster would be false.
func ReadObjects(ctx context.Context, files *source.Files, paths []string) ([]*manifest.Object, error) {
	request := Request{Files: files, Paths: paths, Memory: &renderer.Memory{}, SettingsAt: func(bundle.Place) Settings { return Settings{Version: schemas.Newest()} }}
	tree, err := (&loader{Request: request, describesCluster: true, limits: defaultLimits()}).load(ctx)
	if err != nil {
		return nil, err
	}
	var objects []*manifest.Object
	for _, found := range tree.Bundles {
		for _, fault := range found.Findings {
			if fault.Severity() == finding.Error {
				return nil, fmt.Errorf("%s: %s", fault.At, secret.NewMask(tree.SecretInput).Text(fault.Message))
			}
		}
		objects = append(objects, found.Objects...)
	}
	return objects, nil
}

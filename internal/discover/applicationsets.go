package discover

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

var (
	newGlobbing         = hint{word: "globbing", pattern: uncommented + `new.git.file.globbing(["']?\s*[:=]\s*["']?true|["']?\s*$)`}
	newGlobbingVariable = hint{word: "NEW_GIT_FILE_GLOBBING", pattern: uncommented + `NEW_GIT_FILE_GLOBBING\W+(value\W+)?true`}
)

// clusterSecret is a Secret that tells Argo CD of a cluster, and the root that leads to it.
type clusterSecret struct {
	object *manifest.Object
	entry  *root
}

func (f *follower) noteClusterSecrets(entry *root, objects []*manifest.Object) {
	for _, object := range objects {
		if argocd.IsClusterSecret(object) {
			f.clusterSecrets = append(f.clusterSecrets, clusterSecret{object, entry})
		}
	}
}

// generatorTree is the input as the generators of one ApplicationSet see it.
type generatorTree struct {
	*follower
	ctx   context.Context
	entry *root
	// consulted are the files whose content was used.
	consulted []string
}

// generateApplications returns what an ApplicationSet declares, and the files that this was worked out from.
// holder is told what is wrong with the set.
func (f *follower) generateApplications(ctx context.Context, entry *root, parent *syncNode, set *manifest.Object, holder *render.Result) ([]*declared.Declaration, []string) {
	tree := &generatorTree{follower: f, ctx: ctx, entry: entry}
	declarations, result := argocd.Generate(ctx, set, tree)
	if result.Failure != nil && f.failure == nil {
		f.failure = result.Failure
	}
	if len(result.Findings) > 0 {
		result.Findings = withDoubts(result.Findings, f.doubtsOnArgo(entry, parent))
		result.NoteRead(f.recordOf(tree.consulted), f.files.Snapshot)
		holder.Add(result)
	}
	return declarations, tree.consulted
}

func (t *generatorTree) Checkout(repository declared.Repository) argocd.Checkout {
	p := t.entry.input
	if t.isForeign(p, repository) {
		return argocd.Checkout{}
	}
	checkout := t.listing(t.ctx, p)
	checkout.IsOwn = t.own[repository.Address] || t.isRemote(p, repository)
	if repository.MayDiffer {
		checkout.Doubts = checkout.Doubts.With(finding.Inferred, "the generator reads another revision than this checkout may hold")
	}
	if !checkout.IsOwn && len(t.remotesOf(p)) > 0 {
		checkout.Doubts = checkout.Doubts.With(finding.GuessedRepository, "this checkout may not be "+repository.String())
	}
	return checkout
}

// listing returns the files and folders of a PATH's repository.
func (r *repositories) listing(ctx context.Context, p *inputPath) argocd.Checkout {
	top := p.top()
	checkout, isListed := r.checkouts[top]
	if isListed {
		return checkout
	}
	// A repository that cannot be listed generates nothing that is known.
	entries, _ := walk.Folder(ctx, top, r.walkOptions(p))
	folders := map[string]bool{}
	for _, entry := range entries {
		if entry.IsDir || entry.Skipped != "" && entry.SameAs == "" {
			continue
		}
		file := r.below(top, entry.Name)
		checkout.Files = append(checkout.Files, file)
		for dir := path.Dir(file); dir != "." && dir != "/" && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	slices.Sort(checkout.Files)
	checkout.Folders = slices.Sorted(maps.Keys(folders))
	r.checkouts[top] = checkout
	return checkout
}

func (t *generatorTree) Read(file string) (name string, data []byte, err error) {
	name = t.names.Join(t.entry.input.top(), file)
	t.consulted = append(t.consulted, name)
	data, err = t.files.Read(name)
	return name, data, err
}

func (t *generatorTree) HasNewGlobbing() bool {
	return t.shows(t.ctx, t.entry.input, newGlobbing) || t.shows(t.ctx, t.entry.input, newGlobbingVariable)
}

// ClusterSecrets returns those that are deployed with the set, and those in loose files. Where there are
// none, one that another kustomization or chart builds may be meant.
func (t *generatorTree) ClusterSecrets() []argocd.ClusterSecret {
	var near, far []argocd.ClusterSecret
	isSample := t.isSample(t.entry.input, t.entry.name)
	// The last are those that declarations built, which is how they are deployed.
	for _, secret := range slices.Backward(t.clusterSecrets) {
		switch from := secret.entry; {
		case from != t.entry && (from.claimed || t.isSample(from.input, from.name) != isSample):
			continue
		case from == t.entry || from.recipe == nil:
			near = append(near, argocd.ClusterSecret{Object: secret.object, MayBeElsewhere: secret.object.Provisional})
		default:
			far = append(far, argocd.ClusterSecret{Object: secret.object, MayBeElsewhere: true})
		}
		t.consulted = append(t.consulted, filesOf(secret.object)...)
	}
	if len(near) == 0 {
		near = far
	}
	slices.SortStableFunc(near, func(a, b argocd.ClusterSecret) int { return walk.Compare(a.Name(), b.Name()) })
	return near
}

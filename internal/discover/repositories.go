package discover

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// repositories tells which of the repositories that declarations name is the tree at hand. A
// checkout may be a fork, a mirror or an export, so its remotes alone cannot say. It is not safe
// for concurrent use.
type repositories struct {
	*loader
	// remotes are the addresses that each checkout was cloned from.
	remotes map[string][]string
	// own are the addresses that are surely this tree's. Once there is one, the others are not.
	own map[string]bool
	// likely are the repositories some of whose paths are found in the tree.
	likely map[string]bool
	// checkouts are the files under each top, for git generators.
	checkouts map[string]argocd.Checkout
	// artifactTops are the folders that OCI artifacts and buckets are surely made of. pushed are those
	// that the scripts under each top push, by address.
	artifactTops map[string]string
	pushed       map[string]map[string]string
	// argoInstalls are the releases of Argo CD among the roots' objects. argoPins adds those that each top pins.
	argoInstalls argocd.Versions
	argoPins     map[string]argocd.Versions
}

func newRepositories(l *loader) *repositories {
	return &repositories{
		loader: l, remotes: map[string][]string{}, own: map[string]bool{}, likely: map[string]bool{},
		checkouts: map[string]argocd.Checkout{}, artifactTops: map[string]string{}, pushed: map[string]map[string]string{},
		argoPins: map[string]argocd.Versions{},
	}
}

var remoteURL = regexp.MustCompile(`(?m)^\s*url\s*=\s*(\S+[:@]\S+)`)

func (r *repositories) remotesOf(p *inputPath) []string {
	addresses, known := r.remotes[p.repository]
	if !known && p.repository != "" {
		// A work tree has no such file, and then nothing is known.
		config, _ := r.files.Read(path.Join(p.repository, ".git/config"))
		for _, match := range remoteURL.FindAllSubmatch(config, -1) {
			addresses = append(addresses, declared.Address(string(match[1])))
		}
		r.remotes[p.repository] = addresses
	}
	return addresses
}

// isRemote leaves the host out, which may be an alias.
func (r *repositories) isRemote(p *inputPath, repository declared.Repository) bool {
	_, wanted, _ := strings.Cut(repository.Address, "/")
	return wanted != "" && slices.ContainsFunc(r.remotesOf(p), func(address string) bool { return strings.HasSuffix(address, "/"+wanted) })
}

// learn takes in what a declaration shows about its repositories.
func (r *repositories) learn(ctx context.Context, entry *root, declaration *declared.Declaration) {
	p := entry.input
	for _, source := range declaration.Paths() {
		r.learnArtifact(ctx, entry, source)
		repository := source.Repository
		if source.Format == declared.Opaque || source.Remote != nil {
			continue
		}
		_, _, found := r.search(p, source.Path)
		found = found && !isTop(source.Path)
		if r.isRemote(p, repository) || found && repository.IsBootstrap && repository.IsGit && repository.Address != "" {
			r.own[repository.Address] = true
		}
		r.likely[repository.String()] = r.likely[repository.String()] || found
	}
}

func isTop(within string) bool { return path.Clean("/"+within) == "/" }

func (r *repositories) isForeign(p *inputPath, repository declared.Repository) bool {
	return len(r.own) > 0 && repository.IsGit && repository.Address != "" && !r.own[repository.Address] && !r.isRemote(p, repository)
}

// search looks for a path from the root of the repository, or else from the PATH and the working
// directory. As in Flux and Argo CD, it cannot lead above where it starts.
func (r *repositories) search(p *inputPath, within string) (top, name string, found bool) {
	for _, top := range []string{p.top(), p.dir, "."} {
		if name := r.names.Join(top, path.Clean("/"+within)); r.files.Exists(name) && r.files.Allows(top) {
			return top, name, true
		}
	}
	return "", r.names.Join(p.top(), path.Clean("/"+within)), false
}

// find returns where a path of a repository is in the tree.
func (r *repositories) find(entry *root, repository declared.Repository, within string) (top, name string, found bool) {
	p := entry.input
	top, name, found = r.search(p, within)
	var tops []string
	if dir, isArtifact := r.artifactTops[repository.String()]; isArtifact && !repository.IsGit {
		tops = append(tops, dir)
	}
	if !found && repository.IsBootstrap && !repository.IsGit {
		// Each cluster may have an artifact of its own under that name, which then holds the declaration too.
		tops = append(r.names.Upward(path.Dir(entry.start().File)), tops...)
	}
	for _, dir := range tops {
		if below := r.names.Join(dir, path.Clean("/"+within)); r.files.Allows(dir) && r.files.Exists(below) {
			return dir, below, true
		}
	}
	// Every repository has a root, so finding one says nothing.
	isVouchedFor := !repository.MayDiffer && (r.own[repository.Address] || repository.IsBootstrap || r.likely[repository.String()])
	return top, name, found && !r.isForeign(p, repository) && (isVouchedFor || !isTop(within))
}

// notFound says why a source is not rendered: a fault where its repository is this one, else a note.
func (r *repositories) notFound(p *inputPath, object *manifest.Object, source declared.Source) finding.Finding {
	repository := source.Repository
	isOwn := r.own[repository.Address]
	if !repository.IsGit {
		isOwn = r.isOwnArtifact(p, object, repository)
	}
	if isOwn && repository.MayDiffer {
		return skipped(object, source.Field, fmt.Sprintf("it takes more from %s than this checkout holds, such as another revision", repository))
	}
	if !repository.IsGit && !isOwn || repository.MayDiffer || r.isForeign(p, repository) || !isOwn && !r.likely[repository.String()] {
		return skipped(object, source.Field, fmt.Sprintf("its source, %s, is not in this tree", repository))
	}
	fault := finding.Finding{
		Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit,
		Message: fmt.Sprintf("the path %q is not in the repository, so %s %s applies nothing", strings.TrimPrefix(source.Path, "/"), object.Kind(), object.Name()),
		Remedy:  "Give the path from the root of the repository, or add what is missing.",
	}
	if !isOwn && len(r.remotesOf(p)) > 0 || r.files.Exists(path.Join(p.top(), ".gitmodules")) {
		fault.Doubts, fault.Cure = fault.Doubts.With(finding.GuessedRepository, "this checkout may not be all of "+repository.String()), ""
	}
	return fault.On(object, source.Field)
}

// skipped notes a bundle that is not rendered. Notes with one reason are merged.
func skipped(object *manifest.Object, field manifest.Path, reason string) finding.Finding {
	return finding.Finding{
		Rule: ruleid.RenderSkipped, Effect: finding.Unchecked, Subject: reason,
		Message: fmt.Sprintf("what %s %s applies is not checked: %s", object.Kind(), object.Name(), reason),
		Remedy:  "Run slipway on those manifests, or on their rendered output, where they are kept.",
	}.On(object, field)
}

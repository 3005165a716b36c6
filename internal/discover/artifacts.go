package discover

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// learnArtifact looks for the folder that an OCI artifact or a bucket is made of. It is surely one of this
// tree where a script pushes it, or where the source leads to Flux's own declarations.
func (r *repositories) learnArtifact(ctx context.Context, entry *root, source declared.Source) {
	repository, p := source.Repository, entry.input
	if _, isKnown := r.artifactTops[repository.String()]; isKnown || repository.IsGit || source.Format == declared.Opaque || source.Remote != nil {
		return
	}
	if dir, isPushed := r.pushes(ctx, p)[repository.Address]; isPushed {
		r.artifactTops[repository.String()] = dir
		return
	}
	for _, dir := range append([]string{p.top()}, r.names.Upward(path.Dir(entry.start().File))...) {
		below := r.names.Join(dir, path.Clean("/"+source.Path))
		if !isTop(source.Path) && r.files.Allows(dir) && r.files.Exists(below) && (repository.IsBootstrap || r.names.Contains(below, entry.name)) {
			r.artifactTops[repository.String()] = dir
			return
		}
	}
}

// isOwnArtifact reports whether the artifact that an object names is surely made of this tree. Flux gets its
// declarations from the artifact that it is installed from, so one outside that folder may mean another.
func (r *repositories) isOwnArtifact(p *inputPath, object *manifest.Object, repository declared.Repository) bool {
	top, isKnown := r.artifactTops[repository.String()]
	return isKnown && (r.pushed[p.top()][repository.Address] != "" || r.names.Contains(top, object.Locate(nil).Key.File))
}

var (
	pushCommand = regexp.MustCompile(uncommented + `\bflux push artifact\b(.*)`)
	pushedURL   = regexp.MustCompile(`oci://([\w.-]+(:\d+)?/[\w./-]+)[:"'\s]`)
	pushedPath  = regexp.MustCompile(`\s(?:--path|-f)[= ]["']?([\w./-]+)["']?\s`)
)

// pushes returns the folder that the repository's scripts and workflows push to each address.
func (r *repositories) pushes(ctx context.Context, p *inputPath) map[string]string {
	top := p.top()
	if r.pushed[top] != nil {
		return r.pushed[top]
	}
	r.pushed[top] = map[string]string{}
	// A repository need have no workflows.
	workflows, _ := walk.Folder(ctx, r.names.Join(top, ".github/workflows"), walk.Options{Names: r.names, Files: r.files, Top: top})
	for _, entry := range append(workflows, r.searched(ctx, p)...) {
		if !walk.IsManifestName(entry.Name) && !isScript(entry.Name) {
			continue
		}
		text := string(r.readHolder(entry))
		if !strings.Contains(text, "flux push artifact") {
			continue
		}
		for _, command := range pushCommand.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1) {
			url, from := pushedURL.FindStringSubmatch(command[1]+" "), pushedPath.FindStringSubmatch(command[1]+" ")
			if url == nil || from == nil {
				continue
			}
			// A folder that the job itself fills is not in the tree.
			if dir := r.names.Join(top, from[1]); from[1] != "-" && r.names.Contains(top, dir) && r.files.IsFolder(dir) {
				r.pushed[top][declared.Address("oci://"+url[1])] = dir
			}
		}
	}
	return r.pushed[top]
}

// checkCopies reports the paths that an ArtifactGenerator copies into a source's artifact, and that are gone.
func (r *repositories) checkCopies(entry *root, t *target) bool {
	for _, copied := range t.Copies {
		if _, _, found := r.find(entry, copied.Repository, copied.Path); !found {
			if fault := r.notFound(entry.input, copied.Generator, copied.Source); !fault.IsUnchecked() {
				t.known.Findings = append(t.known.Findings, fault)
				return false
			}
		}
	}
	return true
}

package discover

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/flux"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
	"github.com/slipway-lint/slipway/internal/source/walk"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// fluxFolder is the path of a Flux Kustomization, within the artifact of its source.
type fluxFolder struct {
	*flux.Artifact
	top string
	// hasKustomization is false where Flux generates one.
	hasKustomization bool
}

// resolveFlux finds the kustomization of a target's folder, or else what Flux would list in one.
func (r *repositories) resolveFlux(ctx context.Context, p *inputPath, t *target, object *manifest.Object, top string) {
	t.flux = &fluxFolder{top: top, Artifact: flux.NewArtifact(r.files, top, t.Repository, sync.OnceValue(func() (found []string) {
		for _, entry := range r.searched(ctx, p) {
			if path.Base(entry.Name) == flux.IgnoreFile && r.names.Contains(top, entry.Name) {
				found = append(found, r.below(top, entry.Name))
			}
		}
		return found
	}))}
	if t.flux.hasKustomization = r.packsKustomization(t, t.dir); t.flux.hasKustomization {
		t.recipe = r.catalog.kustomization(t.dir)
		return
	}
	if r.files.IsRegular(t.dir) {
		t.known.Findings = append(t.known.Findings, flux.Failure(object, t.Field, "its path is a file", "Name the folder.", nil))
		t.dir, t.known.Incomplete = "", true
		return
	}
	r.listFlux(ctx, t, object)
	if t.dir == "" || len(t.listed) > 0 {
		return
	}
	if omission := r.omission(t, t.dir, true); omission != nil {
		t.known.Findings, t.known.Incomplete = append(t.known.Findings, r.omitted(t, object, t.dir, omission)), true
	}
}

func (l *loader) omission(t *target, name string, isDir bool) *flux.Omission {
	within := l.below(t.flux.top, name)
	if within == "." || !l.names.Contains(t.flux.top, name) {
		return nil
	}
	return t.flux.Omits(within, isDir)
}

func (l *loader) packsKustomization(t *target, dir string) bool {
	return slices.ContainsFunc(kustomizationFiles, func(base string) bool {
		name := path.Join(dir, base)
		return l.files.IsRegular(name) && l.omission(t, name, false) == nil
	})
}

// listFlux picks the YAML files under a folder, and the folders that have a kustomization.
func (r *repositories) listFlux(ctx context.Context, t *target, object *manifest.Object) {
	options := walk.Options{Names: r.names, Files: r.files, Top: t.flux.top, IgnoreFiles: []string{".gitignore"}}
	options.Skip = func(name string, isDir bool) string {
		switch extension := path.Ext(name); {
		case r.excludes(name):
			t.known.Incomplete = true
		case isDir && r.packsKustomization(t, name):
			return roleKustomization
		case isDir, (extension == ".yaml" || extension == ".yml") && r.omission(t, name, false) == nil:
			return ""
		}
		return roleSkipped
	}
	entries, err := walk.Folder(ctx, t.dir, options)
	if err != nil {
		t.known.Findings = append(t.known.Findings, finding.FromProblem(manifest.Unreadable(t.dir, err)).On(object, t.Field))
		t.dir, t.known.Incomplete = "", true
	}
	for _, entry := range entries {
		if entry.Skipped == roleKustomization || !entry.IsDir && entry.Skipped == "" {
			t.listed = append(t.listed, entry.Name)
		}
	}
}

// renderFlux builds a folder as Flux does, which fails on any file that its artifact lacks.
func (l *loader) renderFlux(ctx context.Context, node *syncNode, t *target) render.Result {
	var result render.Result
	if t.flux.hasKustomization || len(t.listed) > 0 || t.Overlay != nil && t.Overlay.Fields["components"] != nil {
		result = l.renderer.Kustomization(ctx, kustomize.Request{
			Dir: t.dir, Resources: t.listed, Overlay: l.overlayOf(t), MayBeEmpty: true, AsFlux: true, IsGenerated: !t.flux.hasKustomization,
			Restricted: func() bool { return false }, Version: l.versionFor(node, t.dir),
		})
	}
	for _, name := range result.Inputs {
		if !l.files.IsRegular(name) || strings.Contains(l.names.Absolute(name), "/"+vendored.Dir+"/") {
			continue
		}
		if omission := l.omission(t, name, false); omission != nil {
			result.Findings = append(result.Findings, l.omitted(t, node.Object, name, omission))
			break
		}
	}
	node.consulted = slices.Concat(node.consulted, t.flux.Consulted)
	return result
}

func (l *loader) omitted(t *target, object *manifest.Object, name string, omission *flux.Omission) finding.Finding {
	var doubts finding.Doubts
	switch repository := t.Repository; {
	case !repository.IsGit || repository.MayDiffer:
		doubts = doubts.With(finding.Inferred, "the artifact is not made from this checkout alone")
	case omission.IsDefault && repository.Address == "":
		doubts = doubts.With(finding.Inferred, "its source is not in the input, and may have rules of its own")
	}
	reason := fmt.Sprintf("it needs %q, which is not in the artifact of its source, as %s", l.below(t.flux.top, name), omission.Reason)
	return flux.Failure(object, t.Field, reason, omission.Remedy, doubts)
}

func (f *follower) finishFlux(ctx context.Context, node *syncNode) {
	p := node.entry.input
	// A parent outside the PATH may patch any field in.
	mayGain := func(field string) bool {
		return p.name != p.top() && f.shows(ctx, p, hint{word: field, pattern: uncommented + field})
	}
	flux.Finish(node.Object, node.namespace, node.view, &node.Result)
	if found := flux.Undecrypted(node.Object, node.Objects); len(found) > 0 && !mayGain("decryption") {
		node.Findings = append(node.Findings, found...)
	}
	if node.Namespace == "" && slices.ContainsFunc(node.Objects, func(object *manifest.Object) bool { return object.Namespace() == "" }) {
		node.mayGainNamespace = mayGain("targetNamespace")
	}
	if len(node.Object.Unknown) > 0 {
		// Its patches and its namespace may carry variables of its own parent.
		node.Edit(render.WithPlaceholdersUnknown)
	} else if p.name != p.top() && !node.Object.Get("spec", "postBuild").Exists() {
		f.excusePlaceholders(ctx, p, &node.Result, false)
	}
}

package discover

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/flux"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// renderNode renders the sources of one declaration. apiVersions are the custom APIs in the input.
func (l *loader) renderNode(ctx context.Context, node *syncNode, apiVersions []string) {
	defer l.progress.add(1, 0)
	if node.Tool == declared.ResourceSet {
		node.Add(flux.RenderResourceSet(ctx, node.Object, node.namespace, node.view))
	}
	for _, t := range node.targets {
		node.Add(t.known)
		var result render.Result
		switch {
		case t.dir == "":
		case t.flux != nil:
			result = l.renderFlux(ctx, node, t)
		case t.recipe != nil && t.recipe.isChart && node.Tool == declared.Application:
			result = l.renderArgoChart(ctx, node, t, apiVersions)
		case t.recipe != nil && t.recipe.isChart:
			result = l.renderDeclaredChart(ctx, node, t, apiVersions)
		case t.recipe != nil:
			// Argo CD may be set up to lift the restriction too, where no manifest shows it.
			result = l.renderer.Kustomization(ctx, kustomize.Request{
				Dir: t.dir, Overlay: l.overlayOf(t), MayBeEmpty: true, Restricted: func() bool { return false }, Version: l.versionFor(node, t.dir),
				APIVersions: func() []string { return apiVersions },
			})
		default:
			result = l.readDirectory(t)
			result.Findings = append(result.Findings, l.stopsShort(node, t)...)
		}
		node.Objects = without(node.Objects, result.Objects)
		node.Add(result)
	}
}

// without drops the objects that a later source defines again, which then wins.
func without(earlier, later []*manifest.Object) []*manifest.Object {
	if len(earlier) == 0 {
		return nil
	}
	redefined := map[identity]bool{}
	for _, object := range later {
		redefined[identityOf(object)] = object.Name() != ""
	}
	return slices.DeleteFunc(earlier, func(object *manifest.Object) bool { return redefined[identityOf(object)] })
}

// overlayOf drops the components that are allowed to be missing, and are.
func (l *loader) overlayOf(t *target) *kustomize.Overlay {
	if t.Overlay == nil || !t.SkipsMissingComponents || t.Overlay.Fields["components"] == nil {
		return t.Overlay
	}
	at := t.Overlay.Fields["components"]
	var present []any
	for _, component := range t.Overlay.Declaration.Root().At(at).Texts() {
		if strings.Contains(component, ":") || l.files.Exists(l.names.Join(t.dir, component)) {
			present = append(present, component)
		}
	}
	overlay := &kustomize.Overlay{Declaration: declared.WithField(t.Overlay.Declaration, at, present), Fields: maps.Clone(t.Overlay.Fields)}
	if len(present) == 0 {
		delete(overlay.Fields, "components")
	}
	return overlay
}

// readDirectory reads plain files as Argo CD does, which passes over those that are no manifests.
func (l *loader) readDirectory(t *target) render.Result {
	var result render.Result
	directory := &inputPath{name: t.dir, dir: t.dir}
	for _, name := range t.listed {
		if data, _ := l.files.Read(name); bytes.Contains(data, []byte("+argocd:skip-file-rendering")) {
			continue
		}
		file := &root{input: directory, name: name}
		if l.readLoose(file); file.skipped.Role == roleToolSettings {
			file.Result = l.toolSettingsUnderArgo(name)
		}
		result.Add(file.Result)
	}
	return result
}

// stopsShort reports an empty source just above a kustomization or a chart. A guess is spared, since
// an ApplicationSet often gives such a folder to the clusters that it does not list.
func (l *loader) stopsShort(node *syncNode, t *target) []finding.Finding {
	if len(t.listed)+len(t.leftOut)+len(node.Guesses) > 0 || t.known.Incomplete || isTop(t.Path) {
		return nil
	}
	at := slices.IndexFunc(t.folders, func(dir string) bool { return l.catalog.kustomization(dir) != nil || l.catalog.chart(dir) != nil })
	if at < 0 {
		return nil
	}
	return []finding.Finding{finding.Finding{
		Rule: ruleid.NoEffect, Effect: finding.DoesNothing,
		Message: fmt.Sprintf("the folder %q holds no manifest, kustomization or chart, so this source of %s %s deploys nothing", t.Path, node.Object.Kind(), node.Object.Name()),
		Remedy:  fmt.Sprintf("Name the folder that does, such as %q, or add a kustomization that includes it.", path.Join(t.Path, path.Base(t.folders[at]))),
	}.On(node.Object, t.Field)}
}

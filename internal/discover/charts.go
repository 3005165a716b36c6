package discover

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"reflect"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/flux"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

func (l *loader) renderDeclaredChart(ctx context.Context, node *syncNode, t *target, apiVersions []string) render.Result {
	request := t.Helm.Request
	request.Chart, request.Version = t.dir, l.versionFor(node, node.path())
	request.Namespace = cmp.Or(request.Namespace, defaultNamespace)
	request.APIVersions = slices.Concat(request.APIVersions, apiVersions)
	result, release := l.renderer.Chart(ctx, request)
	if t.missingValues != nil {
		result = result.Emptied(l.missingValueFile(node, t))
		result.Incomplete = true
	}

	isFromCRDs := map[*manifest.Object]bool{}
	for _, object := range release.CRDs {
		isFromCRDs[object] = true
	}
	result.Objects = slices.DeleteFunc(result.Objects, func(object *manifest.Object) bool { return isFromCRDs[object] })
	if t.Helm.SkipsCRDs {
		release.CRDs = nil
	}
	if how := t.Helm.Release; how != nil {
		release.ReleaseOptions = how.ReleaseOptions
		l.finishRelease(ctx, node.Object, t, release.CRDs, &result)
	}
	if request.ValuesUnknown {
		result.Edit(withBlanksUnknown)
	}
	result.Objects = slices.Concat(release.CRDs, result.Objects)
	if node.release == nil {
		node.release = release
	} else {
		node.release.CRDs = append(node.release.CRDs, release.CRDs...)
	}
	return result
}

// unrenderedRelease returns what a HelmRelease says of its release, where its chart is elsewhere.
func (n *syncNode) unrenderedRelease() *bundle.Release {
	if n.Tool != declared.HelmRelease {
		return nil
	}
	chart := n.Sources[0].Helm
	return &bundle.Release{Name: chart.Request.ReleaseName, Named: chart.Request.ReleaseName != "", ReleaseOptions: chart.Release.ReleaseOptions}
}

// missingValueFile blames the entry that names the file.
func (l *loader) missingValueFile(node *syncNode, t *target) finding.Finding {
	file := t.missingValues
	found := finding.Finding{
		Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit, At: node.Object.Locate(nil).Key,
		Message: fmt.Sprintf("the values file %q is not there, so the chart of %s %s does not render", file.Path, node.Object.Kind(), node.Object.Name()),
		Remedy:  "Give the path from the chart's folder, or add the file.",
	}
	if file.Repository != nil {
		found.Remedy = "Give the path from the root of the repository, or add the file."
	}
	if l.files.IsFolder(t.dir) {
		found.At = source.Position{File: path.Join(t.dir, "Chart.yaml"), Line: 1, Column: 1}
	}
	return found.Remembered().On(cmp.Or(file.Holder, node.Object), file.Field)
}

func isHook(object *manifest.Object) bool { return helm.HookEvents(object) != nil }

// finishRelease does to the rendered templates what helm-controller does before Helm applies them.
func (l *loader) finishRelease(ctx context.Context, declaration *manifest.Object, t *target, crds []*manifest.Object, result *render.Result) {
	how := t.Helm.Release
	result.Findings = append(result.Findings, how.Faults...)
	hooks := slices.DeleteFunc(slices.Clone(result.Objects), func(object *manifest.Object) bool { return !isHook(object) })
	rest := slices.DeleteFunc(slices.Clone(result.Objects), isHook)
	streams, untouched := [][]*manifest.Object{result.Objects}, crds
	switch how.Hooks {
	case declared.WithoutHooks:
		streams = [][]*manifest.Object{rest}
		untouched = slices.Concat(crds, hooks)
	case declared.SeparateHooks:
		streams = [][]*manifest.Object{rest, hooks}
	case declared.CombinedHooks:
	default:
		untouched = slices.Concat(crds, hooks)
	}
	refuseDuplicateKeys(result, untouched, t.Helm.Request.ValuesUnknown)

	lacksObjects := result.Incomplete || t.Helm.Request.ValuesUnknown
	result.Objects = nil
	for _, stream := range streams {
		result.Add(l.postRender(ctx, declaration, t, stream, lacksObjects))
	}
	switch how.Hooks {
	case declared.WithoutHooks:
		result.Objects = append(result.Objects, hooks...)
	case "":
		result.Edit(func(object *manifest.Object) *manifest.Object { return provisionalIfPatched(object, hooks) })
	}
	result.Objects = slices.DeleteFunc(result.Objects, func(object *manifest.Object) bool {
		return isHook(object) && !slices.ContainsFunc(helm.HookEvents(object), func(event string) bool { return !slices.Contains(how.IdleEvents, event) })
	})
}

func (l *loader) postRender(ctx context.Context, declaration *manifest.Object, t *target, objects []*manifest.Object, lacksObjects bool) render.Result {
	result := render.Result{Objects: objects}
	hasVariables := !declared.IsKnown(declaration, declaration.Get("spec", "postRenderers"))
	for _, overlay := range t.Helm.Release.PostRenderers {
		if len(result.Objects) == 0 {
			break
		}
		patched := l.renderer.PostRender(ctx, result.Objects, overlay, lacksObjects || result.Incomplete)
		for i := range patched.Findings {
			if found := &patched.Findings[i]; hasVariables || t.Helm.Request.ValuesUnknown {
				found.Doubts = found.Doubts.And(finding.ProvisionalDoubts)
			}
		}
		result.Objects = nil
		result.Add(patched)
	}
	if hasVariables {
		result.Edit(render.WithPlaceholdersUnknown)
	}
	flux.FinishRelease(declaration, &result)
	return result
}

// provisionalIfPatched doubts a hook that the post-renderers changed, as not every Flux sends them hooks.
func provisionalIfPatched(object *manifest.Object, hooks []*manifest.Object) *manifest.Object {
	if !isHook(object) || slices.ContainsFunc(hooks, func(hook *manifest.Object) bool { return reflect.DeepEqual(hook.Content, object.Content) }) {
		return object
	}
	doubted := *object
	doubted.Provisional = true
	return &doubted
}

// refuseDuplicateKeys makes errors of keys that Helm alone would take: Flux labels every release
// with kustomize's library. untouched are the objects that may not go through it.
func refuseDuplicateKeys(result *render.Result, untouched []*manifest.Object, valuesUnknown bool) {
	for i := range result.Findings {
		found := &result.Findings[i]
		if found.Rule != ruleid.DuplicateKey || found.Effect != finding.DoesNothing ||
			slices.ContainsFunc(untouched, func(object *manifest.Object) bool { return object.Locate(nil).Key.File == found.At.File }) {
			continue
		}
		found.Effect, found.Cure = finding.Refused, finding.CureEdit
		found.Message += "; Flux post-renders every release with kustomize, which refuses that"
		if valuesUnknown {
			found.Doubts = found.Doubts.And(finding.ProvisionalDoubts)
		}
	}
}

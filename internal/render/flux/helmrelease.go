package flux

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
)

// The minor releases of Flux 2 that brought Helm 4, and that send hooks through post-renderers.
const (
	helm4Since         = 8
	combinedHooksSince = 9
)

func (r reader) helmRelease() *declared.Declaration {
	install, target := r.spec.Get("install"), r.spec.Get("targetNamespace")
	namespace := r.namespace
	if target.Exists() {
		namespace = declared.KnownText(r.object, target)
	}
	source, version := r.chart(), r.releaseFluxVersion()
	request := &source.Helm.Request
	request.ReleaseName, request.Namespace, request.Helm3 = r.releaseName(), namespace, version.Before(helm4Since)
	request.ReleaseNameField, request.SkipsSchema = r.spec.Get("releaseName").Path(), install.Get("disableSchemaValidation").Bool()
	request.UpgradeSkipsSchema = r.spec.Get("upgrade", "disableSchemaValidation").Bool()
	source.Helm.Release = &declared.Release{
		ReleaseOptions: r.releaseOptions(version), Faults: r.addValues(request),
		IdleEvents: r.idleEvents(), PostRenderers: r.postRenderers(), Hooks: r.hookStream(version),
	}
	source.Helm.SkipsCRDs = source.Helm.Release.Install.SkipsCRDs && source.Helm.Release.Upgrade.SkipsCRDs
	return &declared.Declaration{
		Tool: declared.HelmRelease, Object: r.object, Namespace: namespace, Account: r.account(declared.HelmController),
		Sources: []declared.Source{source}, DependsOn: r.dependencies(), IsSuspended: r.spec.Get("suspend").Bool(),
		Options: declared.Options{
			CreatesNamespace: target.Exists() && install.Get("createNamespace").Bool(), Waits: !install.Get("disableWait").Bool(),
		},
	}
}

// releaseName is empty where it cannot be known, so that the chart's own stands in.
func (r reader) releaseName() string {
	const longest, kept = 53, 40
	name := cmp.Or(r.spec.Get("releaseName").Text(), strings.TrimPrefix(r.spec.Get("targetNamespace").Text()+"-"+r.object.Name(), "-"))
	if strings.Contains(name, "${") || !declared.IsKnown(r.object, r.spec.Get("releaseName")) {
		return ""
	}
	if len(name) > longest {
		return fmt.Sprintf("%s-%x", name[:kept], sha256.Sum256([]byte(name)))[:longest]
	}
	return name
}

// releaseFluxVersion knows that the beta APIs were gone before Flux moved to Helm 4.
func (r reader) releaseFluxVersion() declared.FluxVersion {
	if strings.Contains(r.object.APIVersion(), "beta") {
		return declared.FluxVersion{Minor: helm4Since - 1, IsKnown: true}
	}
	return r.view.FluxVersion()
}

// showsHelm4 reports whether the HelmRelease has a field that came with Helm 4.
func (r reader) showsHelm4() bool {
	return slices.ContainsFunc([][]string{
		{"install", "serverSideApply"}, {"upgrade", "serverSideApply"}, {"rollback", "serverSideApply"}, {"waitStrategy"}, {"postRenderStrategy"},
	}, func(field []string) bool { return r.spec.Get(field...).Exists() })
}

func (r reader) hasHelmGate(name string) bool {
	return r.view.FluxFlag(declared.HelmController, name) == "true"
}

func (r reader) releaseOptions(version declared.FluxVersion) bundle.ReleaseOptions {
	options := bundle.ReleaseOptions{
		Install: helmAction(r.spec.Get("install"), "Create"), Upgrade: helmAction(r.spec.Get("upgrade"), "Skip"),
		MayBeHelm3: !version.IsKnown && !r.showsHelm4(), StorageNamespace: r.namespace,
	}
	if storage := r.spec.Get("storageNamespace"); storage.Exists() {
		options.StorageNamespace = declared.KnownText(r.object, storage)
	}
	if strings.HasSuffix(r.object.APIVersion(), "/v2beta1") && r.spec.Get("install", "skipCRDs").Bool() {
		options.Install.SkipsCRDs = true
	}
	options.Install.ClientSide = r.hasHelmGate("UseHelm3Defaults")
	if serverSide := r.spec.Get("install", "serverSideApply"); serverSide.Exists() {
		options.Install.ClientSide = !serverSide.Bool()
	}
	// An upgrade otherwise goes on as the release was installed.
	mode := r.spec.Get("upgrade", "serverSideApply").Text()
	options.Upgrade.ClientSide = mode == "disabled" || mode != "enabled" && options.Install.ClientSide
	return options
}

func helmAction(spec manifest.Value, defaultCRDs string) bundle.HelmAction {
	crds := cmp.Or(spec.Get("crds").Text(), defaultCRDs)
	return bundle.HelmAction{
		SkipsHooks: spec.Get("disableHooks").Bool(), TakesOwnership: !spec.Get("disableTakeOwnership").Bool(),
		Waits: !spec.Get("disableWait").Bool(), WaitsForJobs: !spec.Get("disableWaitForJobs").Bool(),
		SkipsCRDs: crds == "Skip", ReplacesCRDs: crds == "CreateReplace",
	}
}

func (r reader) idleEvents() []string {
	var idle []string
	for _, action := range [][2]string{{"install", "install"}, {"upgrade", "upgrade"}, {"rollback", "rollback"}, {"uninstall", "delete"}} {
		if r.spec.Get(action[0], "disableHooks").Bool() {
			idle = append(idle, "pre-"+action[1], "post-"+action[1])
		}
	}
	if !r.spec.Get("test", "enable").Bool() {
		idle = append(idle, "test", "test-success")
	}
	return idle
}

func (r reader) hookStream(version declared.FluxVersion) declared.HookStream {
	switch strategy := r.spec.Get("postRenderStrategy").Text(); {
	case strategy != "":
		return declared.HookStream(strategy)
	case version.Before(combinedHooksSince) || r.hasHelmGate("UseHelm3Defaults"):
		return declared.WithoutHooks
	case version.IsKnown:
		return declared.CombinedHooks
	}
	return ""
}

func (r reader) postRenderers() []*kustomize.Overlay {
	var overlays []*kustomize.Overlay
	for _, renderer := range r.spec.Get("postRenderers").Items() {
		object, fields := r.object, renderer.Get("kustomize")
		// The beta APIs take patches as data, and kustomize as text.
		inline := fields.Get("patchesStrategicMerge").Items()
		for _, entry := range fields.Get("patchesJson6902").Items() {
			inline = append(inline, entry.Get("patch"))
		}
		for _, patch := range inline {
			if text, err := json.Marshal(patch.Data()); err == nil && patch.Exists() {
				object = declared.WithField(object, patch.Path(), string(text)+"\n")
			}
		}
		if overlay := declared.OverlayOf(object, fields, map[string]string{
			"patches": "patches", "images": "images", "patchesStrategicMerge": "patchesStrategicMerge", "patchesJson6902": "patchesJson6902",
		}); overlay != nil {
			overlays = append(overlays, overlay)
		}
	}
	return overlays
}

// FinishRelease gives the objects that went through a HelmRelease's post-renderers its commonMetadata.
func FinishRelease(declaration *manifest.Object, result *render.Result) {
	if declaration.Get("spec", "commonMetadata").Exists() {
		result.Edit(func(object *manifest.Object) *manifest.Object { return withCommonMetadata(object, declaration) })
	}
}

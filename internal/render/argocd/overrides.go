package argocd

import (
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// OverrideFiles returns the files of a source's folder that change its settings, the weakest first. An
// Application outside Argo CD's own namespace goes by NAMESPACE_NAME.
func (a Application) OverrideFiles() []string {
	names := []string{".argocd-source.yaml", ".argocd-source-" + a.Name() + ".yaml"}
	if a.Namespace() != "" {
		names = append(names, ".argocd-source-"+a.Namespace()+"_"+a.Name()+".yaml")
	}
	return names
}

// Override returns a source with such files laid over it as merge patches, and what is wrong with it then.
func (a Application) Override(source declared.Source, files []manifest.Document) (declared.Source, []finding.Finding) {
	spec := a.SpecOf(source)
	merged := maps.Clone(spec.Map())
	for _, file := range files {
		// A file cannot say where the source is.
		for _, kind := range typeSettings {
			if patch, isPatched := file.Root.Map()[kind.section]; isPatched {
				merged[kind.section] = mergePatch(merged[kind.section], patch)
			}
		}
	}
	changed := Application{declared.WithField(a.Object, spec.Path(), merged)}
	changed.Origin = &overrideOrigin{a.Object, spec.Path(), files}
	spec = changed.Root().At(spec.Path())
	return changed.source(spec), changed.settingFaults(spec)
}

func mergePatch(base, patch any) any {
	fields, isMapping := patch.(map[string]any)
	if !isMapping {
		return patch
	}
	merged := map[string]any{}
	maps.Copy(merged, manifest.NewValue(base).Map())
	for key, value := range fields {
		if merged[key] = mergePatch(merged[key], value); value == nil {
			delete(merged, key)
		}
	}
	return merged
}

// overrideOrigin places a setting of a source in the last file that gives it.
type overrideOrigin struct {
	application *manifest.Object
	source      manifest.Path
	files       []manifest.Document
}

func (o *overrideOrigin) Locate(path manifest.Path) manifest.Place {
	if path.HasPrefix(o.source) {
		within := path[len(o.source):]
		// A list is replaced whole.
		setting := within
		if list := slices.IndexFunc(within, func(step manifest.Segment) bool { return step.IsIndex }); list >= 0 {
			setting = within[:list]
		}
		for _, file := range slices.Backward(o.files) {
			if len(setting) > 0 && file.Root.At(setting).Exists() {
				return file.Origin.Locate(within)
			}
		}
	}
	return o.application.Locate(path)
}

package argocd

import (
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// templateOrigin places each field of a generated Application in its set.
type templateOrigin struct {
	set *manifest.Object
	// own is the generator's template, and patch what templatePatch gave.
	own, patch manifest.Value
}

func (o *templateOrigin) inSet(path manifest.Path) manifest.Path {
	// A list is replaced whole.
	setting := path
	if list := slices.IndexFunc(path, func(step manifest.Segment) bool { return step.IsIndex }); list >= 0 {
		setting = path[:list]
	}
	template := o.set.Get("spec", "template")
	switch isShared := template.At(setting).Map() != nil; {
	case !isShared && o.patch.At(setting).Exists():
		return manifest.NewPath("spec", "templatePatch")
	case !isShared && !isEmpty(o.own.At(setting).Data()):
		template = o.own
	}
	return slices.Concat(template.Path(), path)
}

func (o *templateOrigin) Locate(path manifest.Path) manifest.Place {
	place := o.set.Locate(o.inSet(path))
	place.Literal = false
	return place
}

// Unwrap returns the origin of the set.
func (o *templateOrigin) Unwrap() manifest.Origin { return o.set.Origin }

func isEmpty(data any) bool {
	list, isList := data.([]any)
	return data == nil || data == "" || data == false || isList && len(list) == 0
}

// withDefaults fills what a generator's template leaves empty from the set's.
func withDefaults(own, shared any) any {
	fields, isMapping := own.(map[string]any)
	if !isMapping {
		if isEmpty(own) {
			return shared
		}
		return own
	}
	merged := map[string]any{}
	maps.Copy(merged, manifest.NewValue(shared).Map())
	for key, value := range fields {
		if merged[key] = withDefaults(value, merged[key]); merged[key] == nil {
			delete(merged, key)
		}
	}
	return merged
}

// blank is an Application whose templates are not filled in yet.
type blank struct {
	content map[string]any
	origin  templateOrigin
}

func (g *generation) blankApplication(own manifest.Value) blank {
	template := manifest.NewValue(withDefaults(own.Data(), g.set.Get("spec", "template").Data()))
	metadata := map[string]any{}
	maps.Copy(metadata, template.Get("metadata").Map())
	// An Application goes into the namespace of its set.
	if delete(metadata, "namespace"); g.set.Namespace() != "" {
		metadata["namespace"] = g.set.Namespace()
	}
	return blank{
		content: map[string]any{"apiVersion": g.set.APIVersion(), "kind": "Application", "metadata": metadata, "spec": template.Get("spec").Data()},
		origin:  templateOrigin{set: g.set, own: own},
	}
}

func everywhere(manifest.Path) bool { return true }

// application fills in the template, and reports whether Argo CD may make an Application of it.
func (g *generation) application(from blank, given parameters) (Application, bool) {
	origin := &from.origin
	object := &manifest.Object{Content: from.content, Origin: origin, Provisional: g.set.Provisional}
	filled := g.fillAll(object, given, g.options, everywhere)
	if !g.succeeds(filled, given, origin.inSet) {
		return Application{}, false
	}
	object.Content = filled.apply(object, everywhere).Content
	if !g.applyPatch(object, origin, given) {
		return Application{}, false
	}
	written := manifest.NewValue(from.content)
	application := Application{render.Rewrite(object, func(at manifest.Path, text string, _ bool) (any, render.Change) {
		// Argo CD fills in its own variables later, and one that is written out is no placeholder.
		if strings.Count(text, "${") > strings.Count(text, "${ARGOCD_") && (written.At(at).Text() != text || g.set.IsUnknown(origin.inSet(at))) {
			return nil, render.Unknown
		}
		return nil, render.Kept
	})}
	return application, g.isAccepted(application, origin, given)
}

// applyPatch lays templatePatch over the Application. Where it is unknown, so is the whole spec.
func (g *generation) applyPatch(object *manifest.Object, origin *templateOrigin, given parameters) bool {
	written := g.set.Get("spec", "templatePatch")
	if written.Text() == "" {
		return true
	}
	output := g.fillTexts([]string{written.Text()}, given, g.options)[0]
	if output.Problem != "" {
		g.refuseTemplate(given, written.Path(), output.Problem)
		return false
	}
	patch, problem := parseData("", []byte(output.Text))
	isMapping := problem == nil && (patch.Map() != nil || !patch.Exists())
	switch fault := wrongType(patch); {
	case output.IsUndecided, strings.Contains(output.Text, "$patch"), !isMapping && declared.HoldsPlaceholder(output.Text):
		object.Unknown = []manifest.Path{manifest.NewPath("spec")}
	case !isMapping:
		g.refuse(given, written.Path(), "templatePatch gives no valid YAML mapping", "Check its indentation where actions trim space, and quote the values that it fills in.")
		return false
	case fault != "":
		g.refuse(given, written.Path(), "in what templatePatch gives, "+fault, "Quote a number or a boolean that is meant as text, and nothing else.")
		return false
	case patch.Exists():
		// The patch cannot change the project.
		origin.patch = manifest.NewValue(mergePatch(patch.Data(), map[string]any{"spec": map[string]any{"project": nil}}))
		object.Content = manifest.NewValue(mergePatch(object.Content, origin.patch.Data())).Map()
	}
	return true
}

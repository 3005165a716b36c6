package flux

import (
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// variable is a name that is set. One from a Secret is never known, so no finding can quote it.
type variable struct {
	value   string
	isKnown bool
}

// variables are those of one Kustomization's postBuild.
type variables struct {
	byName map[string]variable
	// areOpen is true when a source is outside the input, and may set any name.
	areOpen bool
	// always is true when Flux substitutes even with no variable set.
	always bool
}

func (v *variables) areInUse() bool { return v.areOpen || v.always || len(v.byName) > 0 }

// variables reads the sources in order, each over the last, and the inline ones over all.
func (r reader) variables() *variables {
	postBuild := r.spec.Get("postBuild")
	v := &variables{byName: map[string]variable{}, always: postBuild.Get("substituteStrategy").Text() == "Always"}
	for _, from := range postBuild.Get("substituteFrom").Items() {
		object := r.view.Find(from.Get("kind").Text(), r.namespace, from.Get("name").Text())
		if object == nil {
			v.areOpen = true
			clear(v.byName)
			continue
		}
		for _, field := range []string{"data", "stringData"} {
			v.set(object, object.Get(field))
		}
	}
	v.set(r.object, postBuild.Get("substitute"))
	return v
}

func (v *variables) set(object *manifest.Object, mapping manifest.Value) {
	for name, value := range mapping.Map() {
		text, isText := value.(string)
		if !isText || object.Kind() == "Secret" || !declared.IsKnown(object, mapping.Key(name)) {
			v.byName[name] = variable{}
			continue
		}
		v.byName[name] = variable{value: strings.ReplaceAll(text, "\n", ""), isKnown: true}
	}
}

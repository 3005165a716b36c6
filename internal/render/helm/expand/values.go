package expand

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// layer is one source of values. A run lists them with the one that wins first.
type layer struct {
	// prefix leads to the values of the subchart that it belongs to.
	prefix manifest.Path
	// documents have no Origin where there is no file that the user edits.
	documents func() []manifest.Document
	inline    bool
	// data is what it holds, file its name, and set the key of a --set.
	data      map[string]any
	file, set string
	// isDefaults is true for a chart's values.yaml, and isForeign for one that the user does not edit.
	isDefaults, isForeign bool
}

// locate returns where the layer has the value at a path below its prefix.
func (l *layer) locate(path manifest.Path) (Line, bool) {
	for _, document := range l.documents() {
		switch {
		case !document.Root.At(path).Exists():
		case document.Origin != nil:
			return Line{At: document.Origin.Locate(path).Key, IsForeign: l.isForeign}, true
		case l.inline:
			return Line{Inline: path}, true
		default:
			return Line{Set: l.set}, l.set != ""
		}
	}
	return Line{}, false
}

func fileLayer(file File, editable bool) *layer {
	return &layer{file: file.Name, documents: sync.OnceValue(func() []manifest.Document {
		documents, _ := manifest.Parse(file.Name, file.Data, manifest.Helm)
		for i := range documents {
			if !editable {
				documents[i].Origin = nil
			}
		}
		slices.Reverse(documents)
		return documents
	})}
}

func dataLayer(values map[string]any, inline bool) *layer {
	return &layer{inline: inline, data: values, documents: func() []manifest.Document {
		return []manifest.Document{{Root: manifest.NewValue(values)}}
	}}
}

func (r *run) readValues() bool {
	r.given = map[string]any{}
	for _, file := range r.input.ValueFiles {
		values, err := loader.LoadValues(bytes.NewReader(file.Data))
		if err != nil {
			r.report(unparsable(file))
			return false
		}
		r.given = loader.MergeMaps(r.given, values)
		from := fileLayer(file, true)
		from.data, r.layers = values, append(r.layers, from)
	}
	// Where a file is not in the input, the chart's own values are the best guess at it.
	if r.input.ReplacesDefaults && (len(r.input.ValueFiles) > 0 || !r.input.ValuesUnknown) && !r.replaceDefaults() {
		return false
	}
	var inline map[string]any
	if json.Unmarshal(r.input.Values, &inline) == nil {
		r.given = loader.MergeMaps(r.given, inline)
		r.layers = append(r.layers, dataLayer(inline, true))
	}
	ok := r.set(r.input.SetValues, strvals.ParseInto) && r.set(r.input.SetStrings, strvals.ParseIntoString)
	slices.Reverse(r.layers)
	return ok
}

func (r *run) set(assignments []string, parseInto func(string, map[string]any) error) bool {
	for _, assignment := range assignments {
		alone := map[string]any{}
		key, _, _ := strings.Cut(assignment, "=")
		if parseInto(assignment, r.given) != nil || parseInto(assignment, alone) != nil {
			r.report(Failed(r.rootTop(), fmt.Sprintf("the value that is set for %q cannot be applied", oneLine(key)),
				"Write key=value, and put a backslash before a comma in the value."))
			return false
		}
		from := dataLayer(alone, false)
		from.set, r.layers = key, append(r.layers, from)
	}
	return true
}

func (r *run) addChartLayers(c *chart.Chart, prefix manifest.Path) {
	where := r.homeOf(c)
	defaults := fileLayer(File{Name: where.top("values.yaml").File, Data: rawFile(c, "values.yaml")}, !where.packed)
	defaults.prefix, defaults.isDefaults, defaults.isForeign = prefix, true, where.packed || where.vendored
	if c == r.root {
		defaults.data = r.defaults
	}
	r.layers = append(r.layers, defaults)
	for _, dependency := range c.Dependencies() {
		r.addChartLayers(dependency, prefix.Child(dependency.Name()))
	}
}

// awaitsValues is true when the install will have values that this rendering has not.
func (r *run) awaitsValues() bool {
	return len(r.given) == 0 && !r.input.IsDeclared || r.input.ValuesUnknown || r.input.MayLackValues
}

// renderValues returns a fresh copy of what templates see. They may change it.
func (r *run) renderValues() (common.Values, error) {
	release := common.ReleaseOptions{Name: r.output.ReleaseName, Namespace: r.input.Namespace, Revision: 1, IsInstall: true}
	// Helm's own validation would fetch the schemas that a chart refers to.
	return util.ToRenderValuesWithSchemaValidation(r.root, r.given, release, r.capabilities, true)
}

func valuesIn(top common.Values) map[string]any {
	values, _ := top["Values"].(common.Values)
	return values
}

// locateValue returns where the value at path was written, if it is sure that it is the one in use.
func (r *run) locateValue(path manifest.Path, inUse any) (Line, bool) {
	for _, from := range r.layers {
		if !path.HasPrefix(from.prefix) {
			continue
		}
		below := path[len(from.prefix):]
		for _, document := range from.documents() {
			written := document.Root.At(below)
			switch {
			case !written.Exists():
				continue
			case isScalar(inUse) && fmt.Sprint(inUse) != fmt.Sprint(written.Data()):
				return Line{}, false
			}
			return from.locate(below)
		}
	}
	return Line{}, false
}

// positionOfValue is locateValue with a place to fall back on.
func (r *run) positionOfValue(path manifest.Path, inUse any, otherwise source.Position) source.Position {
	if line, ok := r.locateValue(path, inUse); ok && line.At.File != "" {
		return line.At
	}
	return otherwise
}

func isScalar(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}

func isEmpty(value any) bool {
	switch typed := value.(type) {
	case map[string]any:
		return len(typed) == 0
	case []any:
		return len(typed) == 0
	}
	return value == nil || value == "" || value == false
}

// eachValue visits data and all below it, in the order of its keys.
func eachValue(value manifest.Value, visit func(manifest.Value)) {
	visit(value)
	for _, key := range value.Keys() {
		eachValue(value.Get(key), visit)
	}
	for _, item := range value.Items() {
		eachValue(item, visit)
	}
}

// valuesPrefix leads from the top of the values to those of a subchart.
func valuesPrefix(c *chart.Chart) manifest.Path {
	if c.IsRoot() {
		return nil
	}
	return valuesPrefix(c.Parent()).Child(c.Name())
}

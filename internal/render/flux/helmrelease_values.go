package flux

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/strvals"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// releaseValues puts the values of a HelmRelease together. It takes no value from a Secret, since
// what a chart makes of one may be quoted in a finding.
type releaseValues struct {
	reader
	merged, inline map[string]any
	// unknownKeys lead to the values that are not known. Where anyUnknown is set, any value may be one.
	unknownKeys []string
	anyUnknown  bool
	faults      []finding.Finding
	sources     []helm.ValueSource
}

// addValues returns what keeps Flux from putting them together.
func (r reader) addValues(request *helm.Request) []finding.Finding {
	v, inline := &releaseValues{reader: r, anyUnknown: request.ValuesUnknown}, r.spec.Get("values")
	v.inline = runtime.DeepCopyJSON(inline.Map())
	for _, from := range r.spec.Get("valuesFrom").Items() {
		v.addFrom(from)
	}
	for _, at := range r.object.Unknown {
		if at.HasPrefix(inline.Path()) {
			v.doubt(at[len(inline.Path()):])
		}
	}
	v.anyUnknown = v.anyUnknown || r.object.IsUnknown(inline.Path()) || r.spec.Get("upgrade", "preserveValues").Bool()
	request.Declaration, request.ValuesField, request.ValueSources = r.object, inline.Path(), v.sources
	request.Values, request.ValuesUnknown = declared.MergeValues(v.merged, v.inline), v.anyUnknown || len(v.unknownKeys) > 0
	if !v.anyUnknown {
		request.UnknownKeys = slices.Compact(slices.Sorted(slices.Values(v.unknownKeys)))
	}
	return v.faults
}

func (v *releaseValues) doubt(at manifest.Path) {
	for _, segment := range at {
		if !segment.IsIndex {
			v.unknownKeys = append(v.unknownKeys, segment.Key)
		}
	}
}

// doubtLeaves notes the keys down to each value that isUnknown picks.
func (v *releaseValues) doubtLeaves(value manifest.Value, isUnknown func(manifest.Value) bool) {
	if len(value.Keys()) == 0 && isUnknown(value) {
		v.doubt(value.Path())
	}
	for _, key := range value.Keys() {
		v.doubtLeaves(value.Get(key), isUnknown)
	}
}

func always(manifest.Value) bool { return true }

func holdsVariable(value manifest.Value) bool {
	return strings.Contains(fmt.Sprint(value.Data()), "${")
}

func (v *releaseValues) addFrom(from manifest.Value) {
	text, isRead := v.textOf(from)
	isSecret, target := from.Get("kind").Text() == "Secret", from.Get("targetPath").Text()
	switch values, parsed := declared.ParseValues(text); {
	case !declared.IsKnown(v.object, from):
		v.anyUnknown = true
	case target != "" && (!isRead || isSecret || strings.Contains(text, "${")):
		alone := map[string]any{}
		v.anyUnknown = strvals.ParseInto(target+"=x", alone) != nil || v.anyUnknown
		v.doubtLeaves(manifest.NewValue(alone), always)
	case target != "":
		v.assign(from, target, text)
	case !isRead || !parsed && (isSecret || strings.Contains(text, "${")):
		v.anyUnknown = true
	case !parsed:
		v.fail(from, "what it names is not valid YAML", "Mend the values in the ConfigMap.")
	case isSecret:
		v.doubtLeaves(manifest.NewValue(values), always)
	default:
		v.merged = declared.MergeValues(v.merged, values)
		v.doubtLeaves(manifest.NewValue(values), holdsVariable)
		holder, key := v.entryOf(from)
		v.sources = append(v.sources, helm.ValueSource{Origin: holder.Origin, Value: holder.Get("data").Key(key)})
	}
}

// entryOf returns the object that valuesFrom names, which may be nil, and the key in it.
func (v *releaseValues) entryOf(from manifest.Value) (holder *manifest.Object, key string) {
	return v.view.Find(from.Get("kind").Text(), v.namespace, from.Get("name").Text()), cmp.Or(from.Get("valuesKey").Text(), "values.yaml")
}

// textOf returns the entry that valuesFrom names, if it is in the input and in the clear.
func (v *releaseValues) textOf(from manifest.Value) (text string, isRead bool) {
	kind := from.Get("kind").Text()
	holder, key := v.entryOf(from)
	if holder == nil {
		return "", false
	}
	entry := holder.Get("data").Key(key)
	text, isRead = entry.Text(), entry.Exists()
	if plain := holder.Get("stringData").Key(key); kind == "Secret" && plain.Exists() {
		text, isRead = plain.Text(), true
	} else if kind == "Secret" {
		decoded, err := base64.StdEncoding.DecodeString(text)
		text, isRead = string(decoded), isRead && err == nil
	}
	return text, isRead && !render.IsCiphertext(text)
}

var literalEscapes = strings.NewReplacer(`\`, `\\`, ",", `\,`, "{", `\{`, "}", `\}`, "[", `\[`, "]", `\]`, "=", `\=`)

// assign sets one value as --set does. Quotes around it make it a string.
func (v *releaseValues) assign(from manifest.Value, target, text string) {
	parseInto := strvals.ParseIntoString
	isQuotedBy := func(quote string) bool { return strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) }
	switch {
	case from.Get("literal").Bool():
		text = literalEscapes.Replace(text)
	case isQuotedBy(`"`) || isQuotedBy("'"):
		text = strings.Trim(text, `"'`)
	default:
		parseInto = strvals.ParseInto
	}
	// As in Flux, the two share their mappings and lists, so a path into one changes the inline values too.
	v.merged = declared.MergeValues(v.merged, v.inline)
	if parseInto(target+"="+text, v.merged) != nil {
		v.fail(from, "what it names cannot be set at its targetPath", "The value is read as that of --set. Put a backslash before each comma, or set literal: true.")
	}
}

func (v *releaseValues) fail(from manifest.Value, reason, remedy string) {
	v.anyUnknown = true
	v.faults = append(v.faults, finding.Finding{
		Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit, Remedy: remedy,
		Message: fmt.Sprintf("HelmRelease %s takes values from ConfigMap %s, and %s, so Flux installs nothing", v.object.Name(), from.Get("name").Text(), reason),
	}.On(v.object, from.Get("name").Path()))
}

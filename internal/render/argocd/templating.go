package argocd

import (
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/valyala/fasttemplate"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/gotemplate"
)

// fillTexts returns an output for each template. All are undecided once a limit is passed.
func (g *generation) fillTexts(texts []string, given parameters, request gotemplate.Request) []gotemplate.Output {
	var outputs []gotemplate.Output
	switch {
	case g.stop != nil || len(texts) == 0:
	case g.isGo:
		request.Templates, request.StringMaps = texts, given.stringMaps
		outputs, g.stop = g.engine.Fill(g.ctx, request, given.data)
	default:
		for _, text := range texts {
			outputs = append(outputs, g.fillNames(text, given))
		}
	}
	if g.stop != nil {
		return slices.Repeat([]gotemplate.Output{{IsUndecided: true}}, len(texts))
	}
	return outputs
}

var tag = regexp.MustCompile(`\{\{.*\}\}`)

// fillNames fills in a template that is not Go's. What names no parameter stays as it is written.
func (g *generation) fillNames(text string, given parameters) gotemplate.Output {
	if !tag.MatchString(text) {
		return gotemplate.Output{Text: text}
	}
	parsed, err := fasttemplate.NewTemplate(text, "{{", "}}")
	if err != nil {
		return gotemplate.Output{Problem: "a {{ is never closed"}
	}
	// The only error is that of the limit.
	filled, _ := parsed.ExecuteFuncStringWithErr(func(w io.Writer, name string) (int, error) {
		value, _ := lookup(given.data, strings.TrimSpace(name))
		replacement, isText := value.(string)
		if !isText {
			replacement = "{{" + name + "}}"
		}
		if g.stop = g.engine.Count(len(replacement)); g.stop != nil {
			return 0, g.stop
		}
		return io.WriteString(w, replacement)
	})
	g.stop = g.engine.Count(len(text))
	return gotemplate.Output{Text: filled}
}

// filling is the templates among the strings of an object, and what became of each.
type filling struct {
	places  map[string]manifest.Path
	outputs map[string]gotemplate.Output
}

// fillAll fills in the strings, keys included, that isChosen picks.
func (g *generation) fillAll(object *manifest.Object, given parameters, request gotemplate.Request, isChosen func(manifest.Path) bool) filling {
	f := filling{map[string]manifest.Path{}, map[string]gotemplate.Output{}}
	render.Rewrite(object, func(at manifest.Path, text string, _ bool) (any, render.Change) {
		if first, isMet := f.places[text]; strings.Contains(text, "{{") && isChosen(at) && (!isMet || at.String() < first.String()) {
			f.places[text] = slices.Clone(at)
		}
		return nil, render.Kept
	})
	texts := slices.Sorted(maps.Keys(f.places))
	for i, output := range g.fillTexts(texts, given, request) {
		if output.IsUndecided {
			output.Text = declared.Placeholder(f.places[texts[i]].String())
		}
		f.outputs[texts[i]] = output
	}
	return f
}

// apply leaves a template that failed as it is.
func (f filling) apply(object *manifest.Object, isChosen func(manifest.Path) bool) *manifest.Object {
	return render.Rewrite(object, func(at manifest.Path, text string, _ bool) (any, render.Change) {
		if output, isTemplate := f.outputs[text]; isTemplate && output.Problem == "" && isChosen(at) {
			return output.Text, render.Replaced
		}
		return nil, render.Kept
	})
}

// succeeds reports each template that fails, at the field of the set that inSet gives for it.
func (g *generation) succeeds(f filling, given parameters, inSet func(manifest.Path) manifest.Path) bool {
	ok := true
	for _, text := range slices.Sorted(maps.Keys(f.outputs)) {
		if problem := f.outputs[text].Problem; problem != "" {
			g.refuseTemplate(given, inSet(f.places[text]), problem)
			ok = false
		}
	}
	return ok
}

func (g *generation) refuseTemplate(given parameters, field manifest.Path, problem string) {
	remedy := "Correct the template, or give each result of the generator what it reads."
	if strings.HasPrefix(problem, "function ") {
		remedy = "In a Go template a parameter starts with a dot, as in {{ .name }}. Braces that are meant for a later tool must be quoted, as in {{ `{{ .x }}` }}."
	}
	g.refuse(given, field, "the template fails ("+problem+")", remedy)
}

// fillValue returns a field of the set with its templates filled in. Those that mayWait picks are left
// for later if they name what is not given yet.
func (g *generation) fillValue(field manifest.Value, given parameters, mayWait func(within manifest.Path) bool) (manifest.Value, bool) {
	at, part := field.Path(), &manifest.Object{Content: field.Map()}
	isDue := func(within manifest.Path) bool { return mayWait == nil || !mayWait(within) }
	due := g.fillAll(part, given, g.options, isDue)
	if !g.succeeds(due, given, func(within manifest.Path) manifest.Path { return slices.Concat(at, within) }) {
		return field, false
	}
	filled := due.apply(part, isDue)
	if mayWait != nil {
		filled = g.fillAll(part, given, gotemplate.Request{IsStrict: true}, mayWait).apply(filled, mayWait)
	}
	return valueAt(at, filled.Content), true
}

// valueAt returns data as a value whose fields have their paths in the set.
func valueAt(at manifest.Path, data any) manifest.Value {
	for _, step := range slices.Backward(at) {
		if step.IsIndex {
			data = append(make([]any, step.Index), data)
		} else {
			data = map[string]any{step.Key: data}
		}
	}
	return manifest.NewValue(data).At(at)
}

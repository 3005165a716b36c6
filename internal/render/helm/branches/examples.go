package branches

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/secret"
)

const (
	// maxExample bounds an example as JSON, since a finding quotes it.
	maxExample = 400
	// linesSearched bounds the comments that an example is looked for in.
	linesSearched = 60
)

// Examples are the values that a chart's author shows.
type Examples struct {
	schema manifest.Value
	tests  []manifest.Document
	// lines are those of values.yaml.
	lines    []string
	defaults []manifest.Document
	found    map[string]any
}

// NewExamples takes the texts of values.yaml, values.schema.json and the files in ci.
func NewExamples(defaults, schema []byte, tests [][]byte) *Examples {
	e := &Examples{lines: strings.Split(string(defaults), "\n"), found: map[string]any{}}
	e.defaults, _ = manifest.Parse("values.yaml", defaults, manifest.Helm)
	var document any
	if json.Unmarshal(schema, &document) == nil {
		e.schema = manifest.NewValue(document)
	}
	for _, test := range tests {
		documents, _ := manifest.Parse("", test, manifest.Helm)
		e.tests = append(e.tests, documents...)
	}
	return e
}

func (e *Examples) schemaAt(path []string) manifest.Value {
	at := e.schema
	for _, name := range path {
		at = at.Get("properties", name)
		if pointer, isLocal := strings.CutPrefix(at.Get("$ref").Text(), "#/"); isLocal {
			at = e.schema.Get(strings.Split(pointer, "/")...)
		}
	}
	return at
}

func (e *Examples) shapeAt(path []string) shape {
	return map[string]shape{
		"boolean": flag, "integer": number, "number": number, "string": text, "array": sequence, "object": mapping,
	}[e.schemaAt(path).Get("type").Text()]
}

// otherChoice returns another value that the schema lists, or nil.
func (e *Examples) otherChoice(path []string, value any) any {
	for _, choice := range e.schemaAt(path).Get("enum").Items() {
		if isSet(choice.Data()) && fmt.Sprint(choice.Data()) != fmt.Sprint(value) {
			return choice.Data()
		}
	}
	return nil
}

// of returns an example of the value at a path, or nil.
func (e *Examples) of(path []string) any {
	name := strings.Join(path, "\x00")
	if example, isKnown := e.found[name]; isKnown {
		return example
	}
	var shown []manifest.Value
	for _, test := range e.tests {
		shown = append(shown, test.Root.Get(path...))
	}
	schema := e.schemaAt(path)
	shown = slices.Concat(shown, schema.Get("examples").Items(), []manifest.Value{schema.Get("default")}, schema.Get("enum").Items(), e.inComments(path))
	e.found[name] = nil
	if at := slices.IndexFunc(shown, func(value manifest.Value) bool { return isSet(value.Data()) && len(encode(value.Data())) <= maxExample }); at >= 0 {
		e.found[name] = withoutCredentials(path[len(path)-1], shown[at].Data())
	}
	return e.found[name]
}

func withoutCredentials(key string, data any) any {
	switch typed := data.(type) {
	case map[string]any:
		copied := map[string]any{}
		for name, value := range typed {
			copied[name] = withoutCredentials(name, value)
		}
		return copied
	case []any:
		copied := make([]any, len(typed))
		for i, item := range typed {
			copied[i] = withoutCredentials(key, item)
		}
		return copied
	case string:
		if secret.NamesCredential(key) {
			return Marker
		}
	}
	return data
}

// inComments returns what is commented out under the key's own name, or else right below the key.
func (e *Examples) inComments(path []string) (found []manifest.Value) {
	if len(e.defaults) == 0 {
		return nil
	}
	name, place := path[len(path)-1], e.defaults[0].Origin.Locate(manifest.NewPath(path...))
	first, end := place.Key.Line, place.Key.Line+linesSearched
	if place.Exact {
		for first--; first > 0 && isComment(e.lines[first-1]); {
			first--
		}
		end = place.Key.Line + 1
	}
	for i := max(first, 0); i < min(end, len(e.lines)); i++ {
		if isComment(e.lines[i]) && strings.HasPrefix(strings.TrimLeft(e.lines[i], "# "), name+":") {
			found = append(found, e.uncommented(i, true).Get(name))
		}
	}
	if below := e.uncommented(place.Key.Line, false); place.Exact && len(found) == 0 && shapeOf(below.Data()) >= sequence &&
		shapeOf(below.Data()) == shapeOf(e.defaults[0].Root.Get(path...).Data()) {
		found = append(found, below)
	}
	return found
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// uncommented reads the comments from a line on as YAML. With isOneKey, it stops where the first line's key ends.
func (e *Examples) uncommented(start int, isOneKey bool) manifest.Value {
	var block []string
	depth := 0
	for i := start; i < min(start+linesSearched, len(e.lines)) && isComment(e.lines[i]); i++ {
		content := strings.TrimLeft(e.lines[i], "# ")
		indent := len(e.lines[i]) - len(content)
		if i == start {
			depth = indent
		} else if indent < depth || isOneKey && indent == depth && !strings.HasPrefix(content, "- ") {
			break
		}
		block = append(block, strings.Repeat(" ", indent-depth)+content)
	}
	documents, problems := manifest.Parse("", []byte(strings.Join(block, "\n")), manifest.Helm)
	// A sentence with a colon parses too.
	if len(problems) > 0 || len(documents) == 0 || slices.ContainsFunc(documents[0].Root.Keys(), func(key string) bool {
		return strings.Contains(key, " ") || strings.EqualFold(key, "ref") || strings.HasPrefix(key, "e.g")
	}) {
		return manifest.Value{}
	}
	return documents[0].Root
}

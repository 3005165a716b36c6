package kustomize

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// exposeSchemas gives the library as much of each held schema as the plan may reach. A JSON patch
// needs only the mappings and lists along its paths. Anything else gets the whole file.
func (p *plan) exposeSchemas() {
	var edited []*step
	reachedOtherwise := false
	for _, l := range p.layers {
		if len(l.steps) == 0 {
			continue
		}
		scope := p.steps[l.scope : l.steps[len(l.steps)-1].id+1]
		text := l.text(func(*step) bool { return true }, func(s *step) {
			if s.patch == nil || !strings.Contains(s.patch.text, schemaKey) {
				return
			}
			if keys, ok := editedKeys(s.patch.text); ok {
				openAll(scope, keys)
				edited = append(edited, scope...)
			} else {
				releaseAll(scope)
			}
		})
		if strings.Contains(text, schemaKey) {
			releaseAll(scope)
		}
		// Field specs outlive their layer, and would pass over a token where they must fail on it.
		for _, in := range p.inputsNamedIn(text) {
			reachedOtherwise = reachedOtherwise || strings.Contains(string(in.data), schemaKey)
		}
	}
	if reachedOtherwise {
		releaseAll(edited)
	}
}

// operation is one entry of a JSON patch.
type operation struct {
	Op   string `json:"op"`
	Path string `json:"path"`
}

func (o operation) keys() []string {
	keys := strings.Split(o.Path, "/")[1:]
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	return keys
}

// readEdits reads a JSON patch that only writes: one that neither moves, copies nor tests a value.
func readEdits(text string) ([]operation, bool) {
	var operations []operation
	if yaml.Unmarshal([]byte(text), &operations) != nil || len(operations) == 0 {
		return nil, false
	}
	return operations, !slices.ContainsFunc(operations, func(o operation) bool {
		return o.Op != "add" && o.Op != "replace" && o.Op != "remove"
	})
}

// editedKeys returns the keys that the paths of a JSON patch pass through.
func editedKeys(text string) ([]string, bool) {
	operations, ok := readEdits(text)
	var keys []string
	for _, each := range operations {
		keys = append(keys, each.keys()...)
	}
	slices.Sort(keys)
	return slices.Compact(keys), ok
}

func openAll(steps []*step, keys []string) {
	for _, s := range steps {
		if s.resource != nil {
			s.resource.openKeys = append(s.resource.openKeys, keys...)
		}
	}
}

// opened returns the slim text with each schema written out as far as the keys lead. What lies beside
// the way is still a token, which holds its path in the schema.
func (in *input) opened(keys []string) *markable {
	slim := in.slim()
	var replacements []string
	for i, schema := range in.heldSchemas() {
		var outline strings.Builder
		token := in.tokenStem() + strconv.Itoa(i)
		writeOutline(&outline, schema, token, keys)
		replacements = append(replacements, token+"\n", outline.String()+"\n")
	}
	if replacements == nil {
		return slim.markable
	}
	return newMarkable(strings.NewReplacer(replacements...).Replace(slim.source), nil)
}

func writeOutline(out *strings.Builder, value any, token string, keys []string) {
	switch value := value.(type) {
	case map[string]any:
		out.WriteString("{")
		for _, key := range slices.Sorted(maps.Keys(value)) {
			out.WriteString(strconv.QuoteToASCII(key) + ": ")
			if inner := token + "/" + url.PathEscape(key); slices.Contains(keys, key) {
				writeOutline(out, value[key], inner, keys)
			} else {
				out.WriteString(strconv.Quote(inner))
			}
			out.WriteString(", ")
		}
		out.WriteString("}")
	case []any:
		out.WriteString("[")
		for i, item := range value {
			writeOutline(out, item, token+"/"+strconv.Itoa(i), keys)
			out.WriteString(", ")
		}
		out.WriteString("]")
	default:
		out.WriteString(strconv.Quote(token))
	}
}

// heldValue returns what a token stands for.
func heldValue(token string, owners map[string]*input) (any, bool) {
	segments := strings.Split(token, "/")
	stem := token[:strings.LastIndexByte(segments[0], '-')+1]
	if owners[stem] == nil {
		return nil, false
	}
	segments[0] = segments[0][len(stem):]
	value := manifest.NewValue(owners[stem].heldSchemas())
	for _, segment := range segments {
		if index, ok := virtualNumber("", segment); ok && index < len(value.Items()) {
			value = value.Items()[index]
		} else if key, err := url.PathUnescape(segment); err == nil {
			value = value.Get(key)
		}
	}
	return value.Data(), value.Exists()
}

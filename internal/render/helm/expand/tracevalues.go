package expand

import (
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// valueTracer traces the lines that toYaml gives to the values file. It knows a mapping or a list
// of the values by its address, however the template came by it.
type valueTracer struct {
	run    *run
	tracer *tracer
	// known keeps each value alive, so that no other takes its address.
	known map[uintptr]manifest.Value
}

func newValueTracer(r *run, t *tracer, values map[string]any) valueTracer {
	v := valueTracer{run: r, tracer: t, known: map[uintptr]manifest.Value{}}
	eachValue(manifest.NewValue(values), func(value manifest.Value) {
		if address := addressOf(value.Data()); address != 0 {
			// Subcharts share parts of the global values with their parent, who wrote them.
			if other, seen := v.known[address]; !seen || len(value.Path()) < len(other.Path()) {
				v.known[address] = value
			}
		}
	})
	return v
}

func addressOf(data any) uintptr {
	value := reflect.ValueOf(data)
	if kind := value.Kind(); (kind == reflect.Map || kind == reflect.Slice) && value.Len() > 0 {
		return value.Pointer()
	}
	return 0
}

func (v valueTracer) toYAML(data any) string {
	encoded, err := kubeyaml.Marshal(data)
	if err != nil {
		return ""
	}
	text := strings.TrimSuffix(string(encoded), "\n")
	var document yaml.Node
	if value, ok := v.known[addressOf(data)]; ok && yaml.Unmarshal(encoded, &document) == nil {
		lines := make([]tracedLine, strings.Count(text, "\n")+1)
		v.place(lines, document.Content[0], value)
		table := &printedTable{}
		if path := value.Path(); len(path) > 0 {
			table.name = path[len(path)-1].Key
		}
		for i, piece := range strings.Split(text, "\n") {
			if lines[i].text, lines[i].table = []byte(piece), table; strings.Trim(piece, blanks) != "" {
				v.tracer.offer(lines[i])
			}
		}
	}
	return text
}

// place gives each line the deepest key or item that starts on it.
func (v valueTracer) place(lines []tracedLine, node *yaml.Node, value manifest.Value) {
	mark := func(start, content *yaml.Node, child manifest.Value) {
		if start.Line <= len(lines) {
			line := &lines[start.Line-1]
			line.origin, line.placed = v.run.locateValue(child.Path(), child.Data())
			line.origin.At.EndColumn = 0
		}
		v.place(lines, content, child)
	}
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode:
			mark(child, child, value.At(manifest.Path{}.Index(i)))
		case i%2 == 0:
			mark(child, node.Content[i+1], value.Get(child.Value))
		}
	}
}

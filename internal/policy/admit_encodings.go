package policy

import (
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"go.yaml.in/yaml/v3"
)

// admitsQuery counts a key once for each of its values.
func admitsQuery(m *meter, operands []*ast.Term) bool {
	const mostEscaped = 3
	var keys float64
	if query, ok := operands[0].Value.(ast.Object); ok {
		query.Foreach(func(key, values *ast.Term) { keys += lengthOf(key) * widthOf(values) })
	}
	return m.reserve(keys * mostEscaped)
}

func admitsIndentedJSON(m *meter, operands []*ast.Term) bool {
	data, options := m.measure(everyLevel, operands[0]), m.measure(1, operands[1])
	lines := 2 * data.bytes / valueBytes
	return m.reserve(lines * float64(data.depth+1) * (1 + options.hashed))
}

// admitsIndentedYAML allows for a text that is all line breaks, each followed by its indentation.
func admitsIndentedYAML(m *meter, operands []*ast.Term) bool {
	data := m.measure(everyLevel, operands[0])
	return m.reserve(data.bytes * float64(data.depth))
}

func admitsAliases(m *meter, operands []*ast.Term) bool {
	text := textOf(operands[0])
	var document yaml.Node
	if !strings.Contains(text, "&") || !strings.Contains(text, "*") || yaml.Unmarshal([]byte(text), &document) != nil {
		return true
	}
	expanded := expandedBytes(&document, map[*yaml.Node]float64{})
	return m.reserve(expanded*deep.growth) && m.spend(expanded/valueBytes)
}

// expandedBytes measures an anchor once. One that holds its own alias is for the decoder to refuse.
func expandedBytes(node *yaml.Node, anchors map[*yaml.Node]float64) float64 {
	if node.Alias != nil {
		return anchors[node.Alias]
	}
	bytes := valueBytes + float64(len(node.Value))
	for _, child := range node.Content {
		bytes += expandedBytes(child, anchors)
	}
	if node.Anchor != "" {
		anchors[node] = bytes
	}
	return bytes
}

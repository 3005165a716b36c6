package kustomize

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

// toJSON gives what the library's MarshalJSON does. That prints YAML and parses it again, which
// takes an eighth of a build and changes only unusual nodes.
func toJSON(node *kyaml.RNode) ([]byte, error) {
	if data, ok := ordinaryData(node.YNode(), false); ok {
		return json.Marshal(data)
	}
	return node.MarshalJSON()
}

func ordinaryData(node *kyaml.Node, inFlow bool) (data any, ok bool) {
	if node == nil || node.Anchor != "" || node.Style&kyaml.TaggedStyle != 0 {
		return nil, false
	}
	inFlow = inFlow || node.Style&kyaml.FlowStyle != 0
	switch tag := node.ShortTag(); {
	case node.Kind == kyaml.MappingNode && tag == kyaml.NodeTagMap && len(node.Content)%2 == 0:
		fields := make(map[string]any, len(node.Content)/2)
		for pair := range slices.Chunk(node.Content, 2) {
			key, _ := ordinaryData(pair[0], inFlow)
			name, _ := key.(string)
			if fields[name], ok = ordinaryData(pair[1], inFlow); !ok || name == "" || strings.Contains(name, "\n") {
				return nil, false
			}
		}
		return fields, 2*len(fields) == len(node.Content)
	case node.Kind == kyaml.SequenceNode && tag == kyaml.NodeTagSeq:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			if items[i], ok = ordinaryData(item, inFlow); !ok {
				return nil, false
			}
		}
		return items, true
	case node.Kind != kyaml.ScalarNode:
	case tag == kyaml.NodeTagString:
		return node.Value, survivesPrinting(node)
	case node.Style != 0:
	case tag == kyaml.NodeTagInt:
		number, err := strconv.ParseInt(node.Value, 10, 64)
		return number, err == nil && strconv.FormatInt(number, 10) == node.Value
	case tag == kyaml.NodeTagBool:
		return node.Value == "true", node.Value == "true" || node.Value == "false"
	case tag == kyaml.NodeTagNull:
		return nil, node.Value == "null" || node.Value == "" && !inFlow
	}
	return nil, false
}

// survivesPrinting is false for the strings that the printer is known, or apt, to get wrong.
func survivesPrinting(node *kyaml.Node) bool {
	text := node.Value
	if text == "<<" || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\u0085\u2028\u2029\ufeff") {
		return false
	}
	if !strings.Contains(text, "\n") && node.Style&(kyaml.LiteralStyle|kyaml.FoldedStyle) == 0 || node.Style&kyaml.DoubleQuotedStyle != 0 {
		return true
	}
	isFolded := node.Style&(kyaml.FoldedStyle|kyaml.SingleQuotedStyle) != 0 && strings.Contains(strings.TrimSuffix(text, "\n"), "\n")
	return !isFolded && text != "" && !strings.ContainsAny(text[:1], " \t\n") && !strings.HasSuffix(text, "\n\n")
}

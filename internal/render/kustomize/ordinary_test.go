package kustomize

import (
	"math/rand/v2"
	"testing"

	"go.yaml.in/yaml/v3"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

func TestOrdinaryNodesGiveTheLibrarysJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	pieces := []string{"a", "a", "b c", "1", "0", "-", ".", "true", "no", "null", "~", "\n", "\n", " ", "\t", ": ", "#", "<<", "é", "\x01", "'", "\"", "2001-01-01", "e3", "---", "{", "*"}
	styles := []yaml.Style{0, 0, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle, yaml.FoldedStyle}
	var generate func(depth int) *yaml.Node
	generate = func(depth int) *yaml.Node {
		node := &yaml.Node{Kind: yaml.ScalarNode, Style: styles[random.IntN(len(styles))]}
		if depth == 0 {
			node.Tag = []string{"", "!!str", "!!str", "!!str", "!!str", "!!int", "!!bool", "!!null"}[random.IntN(8)]
			for range random.IntN(4) {
				node.Value += pieces[random.IntN(len(pieces))]
			}
			return node
		}
		node.Kind, node.Style = yaml.SequenceNode, []yaml.Style{0, 0, yaml.FlowStyle}[random.IntN(3)]
		if depth == 3 || random.IntN(2) == 0 {
			node.Kind = yaml.MappingNode
		}
		for range 1 + random.IntN(2) {
			if node.Kind == yaml.MappingNode {
				node.Content = append(node.Content, generate(0))
			}
			node.Content = append(node.Content, generate(random.IntN(depth)))
		}
		return node
	}
	ordinary := 0
	for range 60_000 {
		node := kyaml.NewRNode(generate(3))
		if _, ok := ordinaryData(node.YNode(), false); !ok {
			continue
		}
		ordinary++
		got, _ := toJSON(node)
		if want, err := node.MarshalJSON(); err != nil || string(got) != string(want) {
			t.Fatalf("got %s, want %s, %v, of:\n%s", got, want, err, node.MustString())
		}
	}
	if ordinary < 3000 {
		t.Errorf("only %d were ordinary", ordinary)
	}
}

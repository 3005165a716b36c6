package manifest

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/json"
	kubeyaml "sigs.k8s.io/yaml"
)

// libraryContent is the definition of what kubectl makes of a YAML document.
func libraryContent(text string) (content any, err error) {
	defer recoverAs(&err)
	encoded, err := kubeyaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &content)
	return content, err
}

// libraryWeight returns how many bytes of text kubectl's library finds in a document, without
// writing out its aliases.
func libraryWeight(text string) (_ int, err error) {
	defer recoverAs(&err)
	var content any
	err = yamlv2.Unmarshal([]byte(text), &content)
	return weight(content), err
}

func weight(content any) (bytes int) {
	switch content := content.(type) {
	case string:
		return len(content)
	case []any:
		for _, item := range content {
			bytes += weight(item)
		}
	case map[any]any:
		for key, value := range content {
			bytes += weight(key) + weight(value)
		}
	}
	return bytes
}

// parseUnusual parses the first document in text with the library that kustomize uses.
func parseUnusual(text string) (_ tree, err error) {
	defer recoverAs(&err)
	var document yaml.Node
	if err := yaml.NewDecoder(strings.NewReader(text)).Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	c := converter{text: text, line: 1, column: 1, anchors: map[*yaml.Node]int32{}}
	c.offset = len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	c.convert(document.Content[0])
	return c.tree, nil
}

func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the YAML library fails on it: %v", cause)
	}
}

// converter copies the library's nodes into a tree.
type converter struct {
	text    string
	tree    tree
	anchors map[*yaml.Node]int32
	// line and column are where offset is, as the library counts. Nodes come in the text's order.
	offset, line, column int
}

func (c *converter) convert(from *yaml.Node) {
	if from.Anchor != "" {
		c.anchors[from] = int32(len(c.tree))
	}
	start := c.seek(from.Line, from.Column)
	switch from.Kind {
	case yaml.MappingNode:
		c.collection(mappingNode, from, start, len(from.Content)/2)
	case yaml.SequenceNode:
		c.collection(sequenceNode, from, start, len(from.Content))
	case yaml.AliasNode:
		c.tree.add(node{kind: aliasNode, start: int32(start), end: int32(start + 1 + len(from.Value)), link: c.anchors[from.Alias]})
	default:
		c.tree.add(c.scalar(from, start))
	}
}

func (c *converter) collection(kind nodeKind, from *yaml.Node, start, entries int) {
	collection := c.tree.open(kind, start, start+1)
	for _, child := range from.Content {
		c.convert(child)
	}
	c.tree.close(collection, entries)
	if kind == mappingNode && from.Style&yaml.FlowStyle == 0 && entries > 0 {
		c.tree[collection].start, c.tree[collection].end = c.tree[collection+1].start, c.tree[collection+1].end
	}
}

func (c *converter) scalar(from *yaml.Node, start int) node {
	kind := stringNode
	if from.Style == 0 || from.Style&yaml.TaggedStyle != 0 && isTypeTag(from.Tag) {
		kind = plainNode
	}
	if from.Value == "" && from.Style&^yaml.TaggedStyle == 0 {
		return scalar(kind, "", start, start)
	}
	start = c.skipProperties(start)
	end := min(start+len(from.Value), len(c.text))
	if from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		end = start + 1
	} else if from.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && start < len(c.text) {
		end = endOfQuoted(c.text, start)
	}
	return scalar(kind, from.Value, start, end)
}

func isTypeTag(tag string) bool {
	return tag == "!!int" || tag == "!!float" || tag == "!!bool" || tag == "!!null" || tag == "!!merge"
}

// skipProperties moves from a scalar's anchor and tag to its text.
func (c *converter) skipProperties(offset int) int {
	for offset < len(c.text) && (c.text[offset] == '&' || c.text[offset] == '!') {
		length := strings.IndexAny(c.text[offset:], " \t\n")
		if length < 0 {
			break
		}
		offset = len(c.text) - len(strings.TrimLeft(c.text[offset+length:], " \t\n"))
	}
	return offset
}

func (c *converter) seek(line, column int) int {
	for c.offset < len(c.text) && (c.line < line || c.line == line && c.column < column) {
		char, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		c.column++
		if char == '\n' || isOddBreak(char) && !strings.HasPrefix(c.text[c.offset-size:], "\r\n") {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.offset
}

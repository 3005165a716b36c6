package kustomize

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Each resource and each patch is given one more top-level field, which names its step. These
// marks ride through every transformer, so a built object tells where it came from and which
// patches reached it. They are put into the text, since writing YAML anew may change a value.
const (
	markPrefix       = "x-slipway-"
	annotationDomain = "internal.config.kubernetes.io/"
	byteOrderMark    = "\uFEFF"
)

// mark says that the document of a step with this identity went into an object.
type mark struct {
	Step     int
	Identity string
}

// markable is a text, and the points in it where marks go.
type markable struct {
	source string
	points []markPoint
}

type markPoint struct {
	offset   int
	identity string
	// separator parts the mark from the key that follows.
	separator string
}

type document struct {
	text         string
	offset, line int
}

func normalized(data []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(data), byteOrderMark), "\r\n", "\n")
}

// splitDocuments splits where kustomize does: at each line but the first that starts with three dashes.
func splitDocuments(text string) []document {
	var documents []document
	for offset, line := 0, 1; ; {
		rest := text[offset:]
		end := strings.Index(rest, "\n---") + 1
		length := strings.IndexByte(rest[end:], '\n') + 1
		if end == 0 || length == 0 {
			return append(documents, document{rest, offset, line})
		}
		documents = append(documents, document{rest[:end], offset, line})
		offset, line = offset+end+length, line+strings.Count(rest[:end], "\n")+1
	}
}

// newMarkable finds the objects in a text. It shows each to inspect, which may be nil.
func newMarkable(text string, inspect func(identity string, object *yaml.Node)) *markable {
	m := &markable{source: text}
	for _, document := range splitDocuments(text) {
		var top yaml.Node
		if yaml.Unmarshal([]byte(document.text), &top) != nil || len(top.Content) == 0 {
			continue
		}
		lines := yamlLines(document.text)
		line, offset := 1, document.offset
		for _, object := range objectsIn(top.Content[0]) {
			first, identity := object.Content[0], identityOfNode(object)
			for ; line < first.Line && line < len(lines); line++ {
				offset += len(lines[line-1])
			}
			if point, ok := pointIn(object, lines[line-1]); ok {
				m.points = append(m.points, markPoint{offset + point.offset, identity, point.separator})
			}
			if inspect != nil {
				inspect(identity, object)
			}
		}
	}
	return m
}

// yamlLines splits after each line break that the parser counts.
func yamlLines(text string) []string {
	var lines []string
	start := 0
	for offset, character := range text {
		switch character {
		case '\n', '\r', '\u0085', '\u2028', '\u2029':
			if end := offset + utf8.RuneLen(character); !strings.HasPrefix(text[offset:], "\r\n") {
				lines, start = append(lines, text[start:end]), end
			}
		}
	}
	return append(lines, text[start:])
}

func objectsIn(node *yaml.Node) []*yaml.Node {
	if node.Kind != yaml.MappingNode || len(node.Content) == 0 {
		return nil
	}
	items := fieldOf(node, "items")
	if items.Kind == 0 || !strings.HasSuffix(fieldOf(node, "kind").Value, "List") {
		return []*yaml.Node{node}
	}
	var objects []*yaml.Node
	for _, item := range items.Content {
		objects = append(objects, objectsIn(item)...)
	}
	return objects
}

// pointIn finds the first key of an object in its line. An object that is written in some rare way goes unmarked.
func pointIn(object *yaml.Node, line string) (markPoint, bool) {
	key, column := object.Content[0], 0
	for offset := range line {
		if column++; column < key.Column {
			continue
		}
		if key.Value == "" || !strings.HasPrefix(strings.TrimLeft(line[offset:], `"'`), key.Value) {
			break
		}
		if object.Style&yaml.FlowStyle != 0 {
			return markPoint{offset: offset, separator: ", "}, !strings.HasSuffix(strings.TrimSpace(line[:offset]), "?")
		}
		plain := object.Line == key.Line && strings.Trim(line[:offset], " -") == ""
		return markPoint{offset: offset, separator: "\n" + strings.Repeat(" ", offset)}, plain
	}
	return markPoint{}, false
}

func (m *markable) text(id int) string {
	var text strings.Builder
	done := 0
	for _, point := range m.points {
		text.WriteString(m.source[done:point.offset])
		fmt.Fprintf(&text, `"%s": %s%s`, virtualName(markPrefix, id), strconv.QuoteToASCII(point.identity), point.separator)
		done = point.offset
	}
	return text.String() + m.source[done:]
}

// fieldOf returns an empty node for a field that is not there.
func fieldOf(node *yaml.Node, fields ...string) *yaml.Node {
	for _, field := range fields {
		parent := node
		node = &yaml.Node{}
		for i := 0; parent.Kind == yaml.MappingNode && i+1 < len(parent.Content); i += 2 {
			if parent.Content[i].Value == field {
				node = parent.Content[i+1]
				break
			}
		}
		if node.Alias != nil {
			node = node.Alias
		}
	}
	return node
}

func identityOfNode(object *yaml.Node) string {
	return identity(func(fields ...string) string { return fieldOf(object, fields...).Value })
}

func identityOf(object manifest.Value) string {
	return identity(func(fields ...string) string {
		if value := object.Get(fields...); value.Exists() {
			return fmt.Sprint(value.Data())
		}
		return ""
	})
}

func identity(text func(fields ...string) string) string {
	return strings.Join([]string{text("apiVersion"), text("kind"), text("metadata", "namespace"), text("metadata", "name")}, "|")
}

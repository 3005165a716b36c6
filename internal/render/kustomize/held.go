package kustomize

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// CRD schemas are most of the bytes of a large build, and kustomize copies them many times over
// without changing them. So each is held back, and a token goes through the library in its place.
// The token is a string: whatever reaches into it fails, and the root is then built the plain way.
const (
	schemaKey   = "openAPIV3Schema"
	tokenPrefix = "slipway-held-"
)

// slimText is a resource file with tokens for its schemas.
type slimText struct {
	*markable
	schemas []any
}

func (in *input) tokenStem() string { return fmt.Sprintf("%s%x-", tokenPrefix, in.digest[:12]) }

// holdSchemas takes out the schemas that the library would give back as they are.
func holdSchemas(in *input) *slimText {
	if !bytes.Contains(in.data, []byte(schemaKey+":")) || len(in.manifests().Problems) > 0 {
		return &slimText{markable: in.whole()}
	}
	text := normalized(in.data)
	blocks := findSchemaBlocks(text)
	for range 2 {
		slim := &slimText{schemas: make([]any, len(blocks))}
		slim.markable = newMarkable(withTokens(text, blocks, in.tokenStem()), func(identity string, object *yaml.Node) {
			slim.adopt(object, in.objects()[identity].value, in.tokenStem())
		})
		var kept []block
		for i, schema := range slim.schemas {
			if schema != nil {
				kept = append(kept, blocks[i])
			}
		}
		if len(kept) == len(blocks) {
			return slim
		}
		blocks = kept
	}
	return &slimText{markable: in.whole()}
}

// adopt notes the schema behind each token that stands where a CRD has one.
func (s *slimText) adopt(object *yaml.Node, content manifest.Value, stem string) {
	if content.Get("kind").Text() != "CustomResourceDefinition" {
		return
	}
	adopt := func(holder *yaml.Node, value manifest.Value) {
		index, ok := virtualNumber(stem, fieldOf(holder, schemaKey).Value)
		if schema := value.Get(schemaKey).Map(); ok && index < len(s.schemas) && schema != nil && isInert(schema) {
			s.schemas[index] = schema
		}
	}
	adopt(fieldOf(object, "spec", "validation"), content.Get("spec", "validation"))
	versions := fieldOf(object, "spec", "versions").Content
	for i, version := range content.Get("spec", "versions").Items() {
		if i < len(versions) {
			adopt(fieldOf(versions[i], "schema"), version.Get("schema"))
		}
	}
}

// block is the text from the colon after a schema's key to the end of the schema.
type block struct{ start, end int }

func findSchemaBlocks(text string) []block {
	var blocks []block
	var open block
	indent, offset := -1, 0
	for line := range strings.Lines(text + "\n.") {
		content := strings.TrimLeft(line, " ")
		depth := len(line) - len(content)
		content = strings.TrimRight(content, " \n")
		switch {
		case content == "" || content[0] == '#':
		case indent >= 0 && depth > indent:
			if open.end = min(offset+len(line), len(text)); changesOnRewrite(content) {
				open.start = -1
			}
		default:
			if indent >= 0 && open.start >= 0 && open.end > open.start {
				blocks = append(blocks, open)
			}
			if indent = -1; content == schemaKey+":" {
				indent, open = depth, block{start: offset + depth + len(content)}
			}
		}
		offset += len(line)
	}
	return blocks
}

// changesOnRewrite reports whether a line may hold an anchor, which the rest of the file may need,
// or start a folded string, which can gain blank lines each time that kustomize writes it.
func changesOnRewrite(line string) bool {
	if strings.HasPrefix(line, "- &") || line[0] == '&' && !strings.HasPrefix(line, "&&") || strings.Contains(line, ": &") {
		return true
	}
	header := strings.TrimRight(line, "+-0123456789")
	return strings.HasSuffix(header, ": >") || header == "- >"
}

func withTokens(text string, blocks []block, stem string) string {
	var slim strings.Builder
	done := 0
	for i, block := range blocks {
		slim.WriteString(text[done:block.start] + " " + stem + strconv.Itoa(i) + "\n")
		done = block.end
	}
	return slim.String() + text[done:]
}

// isInert reports whether a patch elsewhere in the object leaves a value alone. A merge drops
// nulls and obeys directives, and a JSON patch rounds large numbers.
func isInert(value any) bool {
	switch value := value.(type) {
	case nil:
		return false
	case int64:
		return value < 1<<53 && value > -1<<53
	case float64:
		return math.Abs(value) < 1<<53 && value != math.Trunc(value)
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !isInert(item) })
	case map[string]any:
		for key, item := range value {
			if key == "$patch" || !isInert(item) {
				return false
			}
		}
	}
	return true
}

// loadSchemas spares a run that builds nothing from parsing the file.
func loadSchemas(in *input, store *cache.Cache) []any {
	if store == nil {
		return in.slim().schemas
	}
	key := cache.NewKey("CRD schemas", in.digest[:])
	if data, ok := store.Get(key); ok {
		if value, ok := cache.Decode(data); ok {
			schemas, _ := value.([]any)
			return schemas
		}
	}
	store.Put(key, cache.Encode(in.slim().schemas))
	return in.slim().schemas
}

// releaseAll reports whether any of the steps held a schema back.
func releaseAll(steps []*step) (released bool) {
	for _, s := range steps {
		if s.resource != nil && !s.resource.whole {
			s.resource.whole = true
			released = released || bytes.Contains(s.resource.input.data, []byte(schemaKey))
		}
	}
	return released
}

// restoreSchemas puts what was held back in the place of each token. Objects of many roots then share it.
func restoreSchemas(value any, owners map[string]*input) (held any, isToken bool) {
	switch value := value.(type) {
	case string:
		if strings.HasPrefix(value, tokenPrefix) {
			return heldValue(value, owners)
		}
	case []any:
		for i, item := range value {
			if held, isToken := restoreSchemas(item, owners); isToken {
				value[i] = held
			}
		}
	case map[string]any:
		for key, item := range value {
			if held, isToken := restoreSchemas(item, owners); isToken {
				value[key] = held
			}
		}
	}
	return nil, false
}

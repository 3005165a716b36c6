package kustomize

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// pointer stands in the cache for a Secret's value. It says where in the inputs to find it again.
type pointer struct {
	// Lines are each an input, an offset and a length.
	Lines [][3]int
	// Encoded is true when the value is the base64 of those lines.
	Encoded bool
}

// convertSecret returns an object with each string of a Secret's payload converted. It fails if
// one cannot be, or if the payload holds what no pointer can stand for.
func convertSecret(content map[string]any, convert func(string) (string, bool)) (map[string]any, bool) {
	object := manifest.Object{Content: content}
	if !isSecret(object.Kind()) {
		return content, true
	}
	converted := maps.Clone(content)
	ok := object.Annotation("kubectl.kubernetes.io/last-applied-configuration") == ""
	for key, value := range content {
		// Every other field counts, since a misspelt one holds secrets too.
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "type"}, key) {
			converted[key] = convertTexts(value, convert, &ok)
		}
	}
	return converted, ok
}

func convertTexts(value any, convert func(string) (string, bool), ok *bool) any {
	switch value := value.(type) {
	case string:
		text, converted := convert(value)
		*ok = *ok && converted
		return text
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = convertTexts(item, convert, ok)
		}
		return list
	case map[string]any:
		mapping := make(map[string]any, len(value))
		for key, item := range value {
			mapping[key] = convertTexts(item, convert, ok)
		}
		return mapping
	case int64, float64:
		*ok = false
	}
	return value
}

func (p *plan) pointTo(value string) (string, bool) {
	candidates := []string{value}
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
		candidates = append(candidates, string(decoded))
	}
	for i, text := range candidates {
		for _, lines := range [][]string{{text}, strings.Split(text, "\n")} {
			written := jsonText(pointer{Lines: p.findAll(lines), Encoded: i > 0})
			if found, ok := p.pointedAt(written); ok && found == value {
				return written, true
			}
		}
	}
	return "", false
}

func (p *plan) findAll(lines []string) [][3]int {
	var spans [][3]int
	for _, line := range lines {
		span := [3]int{-1}
		for index, in := range p.inputs {
			if offset := bytes.Index(in.data, []byte(line)); offset >= 0 {
				span = [3]int{index, offset, len(line)}
				break
			}
		}
		if span[0] < 0 {
			return nil
		}
		spans = append(spans, span)
	}
	return spans
}

func (p *plan) pointedAt(written string) (string, bool) {
	var to pointer
	if json.Unmarshal([]byte(written), &to) != nil {
		return "", false
	}
	var lines [][]byte
	for _, span := range to.Lines {
		index, start, end := span[0], span[1], span[1]+span[2]
		if index < 0 || index >= len(p.inputs) || start < 0 || end < start || end > len(p.inputs[index].data) {
			return "", false
		}
		lines = append(lines, p.inputs[index].data[start:end])
	}
	value := bytes.Join(lines, []byte("\n"))
	if to.Encoded {
		return wrappedBase64(value), true
	}
	return string(value), true
}

// wrappedBase64 encodes as a secretGenerator does, which breaks a long value into lines.
func wrappedBase64(value []byte) string {
	const width = 70
	encoded := base64.StdEncoding.EncodeToString(value)
	if len(encoded) < width {
		return encoded
	}
	var wrapped []byte
	for line := range slices.Chunk([]byte(encoded), width) {
		wrapped = append(append(wrapped, line...), '\n')
	}
	return string(wrapped)
}

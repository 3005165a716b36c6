package kustomize

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/secret"
)

// pointer stands in the cache for a secret value. It says where in the inputs to find it again.
type pointer struct {
	// Lines are each an input, an offset and a length.
	Lines [][3]int
	// Encoded is true when the value is the base64 of those lines.
	Encoded bool
}

const (
	// fence stands on both sides of a pointer in a string.
	fence = "\x00"
	// shortestInside is the length from which a value is also looked for inside other strings.
	shortestInside = 4
)

// withPointers returns an object with a pointer in the place of each secret value, and whether it
// had any. It fails if there is a value that no pointer can stand for.
func (p *plan) withPointers(content map[string]any) (converted map[string]any, hasPointers, ok bool) {
	values := secret.Values(&manifest.Object{Content: content})
	if len(values) == 0 {
		return content, false, true
	}
	// The longest first, since one value may hold another.
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	values = slices.Compact(values)
	var pairs []string
	pointers := map[string]string{}
	for _, value := range values {
		written, found := p.pointTo(value)
		if !found {
			return nil, true, false
		}
		pointers[value] = fence + written + fence
		if len(value) >= shortestInside {
			pairs = append(pairs, value, pointers[value])
		}
	}
	inside := strings.NewReplacer(pairs...)
	ok = true
	converted = convertMapping(content, func(data any) any {
		text, isText := data.(string)
		if !isText {
			_, isBool := data.(bool)
			ok = ok && (isBool || pointers[fmt.Sprint(data)] == "")
			return data
		}
		ok = ok && !strings.Contains(text, fence)
		return cmp.Or(pointers[text], inside.Replace(text))
	})
	return converted, true, ok
}

// withoutPointers undoes withPointers.
func (p *plan) withoutPointers(content map[string]any) (restored map[string]any, ok bool) {
	ok = true
	restored = convertMapping(content, func(data any) any {
		text, _ := data.(string)
		if !strings.Contains(text, fence) {
			return data
		}
		pieces := strings.Split(text, fence)
		for i := 1; i < len(pieces) && ok; i += 2 {
			pieces[i], ok = p.pointedAt(pieces[i])
		}
		return strings.Join(pieces, "")
	})
	return restored, ok
}

// convertMapping returns a copy with each key and scalar converted. A string must stay one.
func convertMapping(mapping map[string]any, convert func(scalar any) any) map[string]any {
	converted := make(map[string]any, len(mapping))
	for key, item := range mapping {
		converted[convert(key).(string)] = convertData(item, convert)
	}
	return converted
}

func convertData(data any, convert func(scalar any) any) any {
	switch data := data.(type) {
	case map[string]any:
		return convertMapping(data, convert)
	case []any:
		list := make([]any, len(data))
		for i, item := range data {
			list[i] = convertData(item, convert)
		}
		return list
	}
	return convert(data)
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

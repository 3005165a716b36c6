package cache

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

const (
	tagNull byte = iota
	tagFalse
	tagTrue
	tagInt
	tagFloat
	tagString
	tagList
	tagMap
)

// Encode writes JSON data, as manifest.Object holds it, in a form that Decode reads several times
// faster than JSON. Equal data gives equal bytes.
func Encode(value any) []byte { return appendValue(nil, value) }

func appendValue(out []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(out, tagNull)
	case bool:
		if value {
			return append(out, tagTrue)
		}
		return append(out, tagFalse)
	case int64:
		return binary.AppendUvarint(append(out, tagInt), uint64(value))
	case float64:
		return binary.AppendUvarint(append(out, tagFloat), math.Float64bits(value))
	case string:
		return appendString(append(out, tagString), value)
	case []any:
		out = binary.AppendUvarint(append(out, tagList), uint64(len(value)))
		for _, item := range value {
			out = appendValue(out, item)
		}
		return out
	case map[string]any:
		out = binary.AppendUvarint(append(out, tagMap), uint64(len(value)))
		// Most mappings are small, and their keys then stay on the stack.
		keys := make([]string, 0, 16)
		for key := range value {
			keys = append(keys, key)
		}
		slices.Sort(keys)
		for _, key := range keys {
			out = appendValue(appendString(out, key), value[key])
		}
		return out
	}
	panic(fmt.Sprintf("cache: %T is not JSON data", value))
}

func appendString(out []byte, text string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(text))), text...)
}

// Decode reads what Encode wrote, and reports whether it was that.
func Decode(data []byte) (any, bool) {
	d := decoder{rest: string(data)}
	value := d.value(0)
	return value, !d.failed && d.rest == ""
}

// The decoded strings are all cut from one, which saves an allocation for each.
type decoder struct {
	rest   string
	failed bool
}

func (d *decoder) value(depth int) any {
	const maxDepth = 10000
	tag := d.number()
	if d.failed = d.failed || depth > maxDepth || tag > uint64(tagMap); d.failed {
		return nil
	}
	switch byte(tag) {
	case tagFalse, tagTrue:
		return byte(tag) == tagTrue
	case tagInt:
		return int64(d.number())
	case tagFloat:
		return math.Float64frombits(d.number())
	case tagString:
		return d.text()
	case tagList:
		list := make([]any, d.length())
		for i := 0; i < len(list) && !d.failed; i++ {
			list[i] = d.value(depth + 1)
		}
		return list
	case tagMap:
		size := d.length()
		mapping := make(map[string]any, size)
		for ; size > 0 && !d.failed; size-- {
			key := d.text()
			mapping[key] = d.value(depth + 1)
		}
		return mapping
	}
	return nil
}

func (d *decoder) number() uint64 {
	number, size := binary.Uvarint([]byte(d.rest[:min(len(d.rest), binary.MaxVarintLen64)]))
	if size <= 0 {
		d.failed = true
		return 0
	}
	d.rest = d.rest[size:]
	return number
}

func (d *decoder) length() int {
	length := d.number()
	if length > uint64(len(d.rest)) {
		d.failed = true
		return 0
	}
	return int(length)
}

func (d *decoder) text() string {
	length := d.length()
	text := d.rest[:length]
	d.rest = d.rest[length:]
	return text
}

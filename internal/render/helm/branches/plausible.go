package branches

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/render/helm/flow"
)

// Marker stands in every key and name that is made up.
const Marker = "example"

type shape int

const (
	none shape = iota
	flag
	number
	text
	sequence
	mapping
)

func shapeOf(data any) shape {
	switch data.(type) {
	case nil:
		return none
	case bool:
		return flag
	case string:
		return text
	case []any:
		return sequence
	case map[string]any:
		return mapping
	}
	return number
}

func hasSuffix(name string, suffixes ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// fill returns a plausible value for one that is empty.
func (c Chart) fill(key *flow.Key, path []string) Setting {
	setting := Setting{Path: path, IsOptional: key.IsTested}
	listed := cmp.Or(shapeOf(c.at(path)), c.Examples.shapeAt(path))
	if listed == flag || listed == none && key.IsOpen() && !key.IsWhole {
		setting.Value, setting.IsSwitch = "true", true
		return setting
	}
	// Two values may land in one mapping or list, where equal names would clash.
	tag := Marker + "-" + slug(path)
	var choices []any
	if known := sampleFor(key, tag); known != nil && (key.IsDumped || key.Each != nil && key.Each.IsDumped || key.IsOpen() && listed >= sequence) {
		choices = append(choices, known)
	}
	if example := c.Examples.of(path); example != nil {
		choices = append(choices, example)
	}
	choices = append(choices, byUse(key, listed, tag, false))
	agrees := slices.IndexFunc(choices[:len(choices)-1], func(choice any) bool { return shapeOf(choice) == listed })
	if agrees > 0 {
		choices = choices[agrees:]
	}
	if agrees < 0 && (key.IsDumped || listed >= sequence || key.Each != nil) {
		// A default of {} often stands for a list, and the other way round.
		choices = append(choices, byUse(key, mapping, tag, false), byUse(key, sequence, tag, false))
	} else if agrees >= 0 && listed >= sequence && key.IsOpen() {
		choices = choices[:1]
	}
	if !key.IsDumped && key.IsOpen() && listed != text {
		choices = append(choices, tag)
	}
	if key.Each != nil && key.Each.IsDumped || key.IsDumped && len(choices) > 1 {
		choices = append(choices, []any{tag})
	}
	if key.IsIndented && !key.IsDumped && listed < sequence {
		// A text that is indented is YAML itself.
		choices = slices.Insert(choices, len(choices)-1, any(tag+": a"), any("- name: "+tag))
	}
	setting.Value = encode(choices[0])
	for _, other := range choices[1:] {
		if value := encode(other); value != setting.Value && !slices.Contains(setting.Others, value) {
			setting.Others = append(setting.Others, value)
		}
	}
	return setting
}

// slug returns a short name that differs from path to path.
func slug(path []string) string {
	sum := 0
	for _, char := range strings.Join(path, ".") {
		sum = (sum*31 + int(char)) % (26 * 26)
	}
	return string([]rune{'a' + rune(sum/26), 'a' + rune(sum%26)})
}

// byUse makes a value of what the templates do with it. Each list and mapping has two entries, since
// some faults show only from the second on. In an item, all that is optional is given too.
func byUse(key *flow.Key, listed shape, tag string, isInItem bool) any {
	switch {
	case key.Each != nil:
		first, second := byUse(key.Each, none, tag+"1", true), byUse(key.Each, none, tag+"2", true)
		if listed == mapping || listed != sequence && key.IsRangedByKey && key.Each.IsOpen() {
			return map[string]any{tag + "1": first, tag + "2": second}
		}
		return []any{first, second}
	case len(namesBelow(key)) > 0:
		fields, names := map[string]any{}, namesBelow(key)
		for _, name := range names {
			if child := key.Below[name]; !child.IsTested || isInItem && (!child.IsDumped || sampleFor(child, tag) != nil) {
				fields[name] = byUse(child, none, tag, isInItem)
			}
		}
		if len(fields) == 0 {
			fields[names[0]] = byUse(key.Below[names[0]], none, tag, isInItem)
		}
		return fields
	case listed == none && key.IsDumped && sampleFor(key, tag) != nil:
		return sampleFor(key, tag)
	case listed == sequence && key.IsDumped:
		return []any{map[string]any{"name": tag + "1"}, map[string]any{"name": tag + "2"}}
	case listed == sequence:
		return []any{tag + "1", tag + "2"}
	case listed == mapping || listed == none && key.IsDumped:
		return pairs(tag)
	case listed == none && !key.IsWhole && key.IsOpen():
		return true
	}
	return scalarFor(key, listed, tag)
}

// builtIns are what Helm gives. A template that looks for them in a value has lost its context.
var builtIns = []string{"Values", "Release", "Chart", "Capabilities", "Template", "Files"}

func isBuiltIn(name string) bool { return slices.Contains(builtIns, name) }

func namesBelow(key *flow.Key) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(key.Below)), isBuiltIn)
}

func pairs(tag string) map[string]any { return map[string]any{tag + "1": "a", tag + "2": "b"} }

func scalarFor(key *flow.Key, listed shape, tag string) any {
	name := cmp.Or(key.Field, key.Name)
	switch {
	case hasSuffix(name, "port"):
		return 30080
	case listed == number || key.IsNumber || hasSuffix(name, "seconds", "replicas", "count", "limit", "available", "shards", "weight"):
		return 2
	case hasSuffix(name, "interval", "timeout", "duration", "period", "retention"):
		return "30s"
	case hasSuffix(name, "path", "dir", "prefix"):
		return "/" + tag
	case hasSuffix(name, "url"):
		return fmt.Sprintf("https://%s.example.com", tag)
	case hasSuffix(name, "ip"):
		return "192.0.2.1"
	case hasSuffix(name, "size", "storage", "memory"):
		return "1Gi"
	}
	return tag
}

package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const validation = "kubebuilder:validation:"

// marker returns the values of a kubebuilder marker, which may be written with "=" or ":=".
func (t tags) marker(name string) []string { return slices.Concat(t[name], t[name+":"]) }

func (t tags) marks(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		values := t.marker(name)
		return len(values) > 0 && values[0] != "false"
	})
}

// text returns the last value of a marker, without its quotes.
func (t tags) text(name string) string {
	values := t.marker(name)
	if len(values) == 0 {
		return ""
	}
	return unquote(values[len(values)-1])
}

var resourceArgument = regexp.MustCompile(`(?:^|,)\s*(path|scope):?="?(\w+)`)

// resource returns one argument of a kind's resource markers.
func (t tags) resource(argument string) string {
	for name, values := range t {
		first, isResource := strings.CutPrefix(name, "kubebuilder:resource:")
		for _, value := range values {
			for _, match := range resourceArgument.FindAllStringSubmatch(first+"="+value, -1) {
				if isResource && match[1] == argument {
					return match[2]
				}
			}
		}
	}
	return ""
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return text
}

// marked returns a copy of a schema with the markers of a type or a field.
func marked(base *crdSchema, markers tags) *crdSchema {
	s := *base
	if markers.marks(validation + "Schemaless") {
		s = *anyValue()
	}
	if markers.marks("kubebuilder:pruning:PreserveUnknownFields", validation+"XPreserveUnknownFields", validation+"EmbeddedResource", validation+"XEmbeddedResource") {
		s.IsOpen = true
		if s.Items != nil {
			s.IsOpen, s.Items = false, marked(s.Items, tags{validation + "XPreserveUnknownFields": {""}})
		}
	}
	s.Nullable = s.Nullable || markers.marks("nullable")
	s.constrain(markers, validation)
	if s.Items != nil {
		items := *s.Items
		items.constrain(markers, validation+"items:")
		s.Items = &items
		if listType := markers.text("listType"); listType != "" {
			s.ListType, s.ListKeys = "", nil
			if keys := markers.marker("listMapKey"); listType == "set" || listType == "map" && len(keys) > 0 {
				s.ListType, s.ListKeys = listType, keys
			}
		}
	}
	for _, written := range slices.Concat(markers.marker("default"), markers.marker("kubebuilder:default")) {
		s.Default = s.parse(written)
	}
	return &s
}

func (s *crdSchema) constrain(markers tags, prefix string) {
	if name := markers.text(prefix + "Type"); name != "" && name != s.Type {
		*s = crdSchema{Type: name, IsOpen: name == "object", Nullable: s.Nullable}
		if name == "array" {
			s.Items = anyValue()
		}
	}
	if markers.marks(prefix + "XIntOrString") {
		*s = crdSchema{IntOrString: true}
	}
	for name, bound := range s.bounds() {
		if limit, err := strconv.ParseFloat(markers.text(prefix+name), 64); err == nil {
			*bound = &limit
		}
	}
	if s.Type != "string" && s.Type != "integer" && !s.IntOrString {
		return
	}
	if pattern := markers.text(prefix + "Pattern"); pattern != "" {
		// The server, too, reads a pattern as Go does.
		if _, err := regexp.Compile(pattern); err == nil {
			s.Pattern = pattern
		}
	}
	if format := markers.text(prefix + "Format"); format != "" {
		s.Format = format
	}
	for _, written := range markers.marker(prefix + "Enum") {
		s.Enum = nil
		for _, value := range splitOutside(strings.Trim(written, "{} "), ";,") {
			s.Enum = append(s.Enum, s.parse(value))
		}
	}
}

// parse reads a marker's value as one of the schema's type. It returns nil for what it cannot read.
func (s *crdSchema) parse(written string) any {
	written = strings.TrimSpace(written)
	inside := splitOutside(strings.TrimSuffix(strings.TrimPrefix(written, "{"), "}"), ";,")
	switch {
	case s == nil || strings.HasPrefix(written, "ref("):
	case s.Type == "string":
		return unquote(written)
	case s.Type == "boolean":
		return unquote(written) == "true"
	case s.Type == "array":
		items := []any{}
		for _, item := range inside {
			if value := s.Items.parse(item); value != nil && written != "[]" {
				items = append(items, value)
			}
		}
		return items
	case s.Type == "object":
		fields := map[string]any{}
		for _, entry := range inside {
			key, text, _ := strings.Cut(entry, ":")
			field := s.Properties[unquote(key)]
			if field == nil {
				field = s.Values
			}
			if value := field.parse(text); value != nil {
				fields[unquote(key)] = value
			}
		}
		return fields
	default:
		if number, err := strconv.ParseFloat(written, 64); err == nil {
			return number
		} else if s.IntOrString {
			return unquote(written)
		}
	}
	return nil
}

// splitOutside cuts text at the separators that stand outside quotes and braces.
func splitOutside(text, separators string) []string {
	var parts []string
	depth, start, quote := 0, 0, rune(0)
	for i, r := range text + separators[:1] {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		case r == '"' || r == '`':
			quote = r
		case r == '{':
			depth++
		case r == '}':
			depth--
		case depth == 0 && strings.ContainsRune(separators, r):
			if part := strings.TrimSpace(text[start:i]); part != "" {
				parts = append(parts, part)
			}
			start = i + 1
		}
	}
	return parts
}

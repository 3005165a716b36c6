package main

import (
	"cmp"
	"maps"
	"slices"
)

// crdSchema holds the facts of a CRD's schema. It has no descriptions and no CEL.
type crdSchema struct {
	Ref         string                `json:"$ref,omitempty"`
	Type        string                `json:"type,omitempty"`
	Format      string                `json:"format,omitempty"`
	Properties  map[string]*crdSchema `json:"properties,omitempty"`
	Required    []string              `json:"required,omitempty"`
	Items       *crdSchema            `json:"items,omitempty"`
	Values      *crdSchema            `json:"additionalProperties,omitempty"`
	Enum        []any                 `json:"enum,omitempty"`
	Pattern     string                `json:"pattern,omitempty"`
	Default     any                   `json:"default,omitempty"`
	Nullable    bool                  `json:"nullable,omitempty"`
	IsOpen      bool                  `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
	IntOrString bool                  `json:"x-kubernetes-int-or-string,omitempty"`
	ListType    string                `json:"x-kubernetes-list-type,omitempty"`
	ListKeys    []string              `json:"x-kubernetes-list-map-keys,omitempty"`

	Minimum       *float64 `json:"minimum,omitempty"`
	MinLength     *float64 `json:"minLength,omitempty"`
	MinItems      *float64 `json:"minItems,omitempty"`
	MinProperties *float64 `json:"minProperties,omitempty"`
	Maximum       *float64 `json:"maximum,omitempty"`
	MaxLength     *float64 `json:"maxLength,omitempty"`
	MaxItems      *float64 `json:"maxItems,omitempty"`
	MaxProperties *float64 `json:"maxProperties,omitempty"`

	// isUnread is true where a type's source could not be had, so that another release speaks for it.
	isUnread bool
}

func anyValue() *crdSchema { return &crdSchema{IsOpen: true} }

// bounds returns the limits by the names of their markers.
func (s *crdSchema) bounds() map[string]**float64 {
	return map[string]**float64{
		"Minimum": &s.Minimum, "MinLength": &s.MinLength, "MinItems": &s.MinItems, "MinProperties": &s.MinProperties,
		"Maximum": &s.Maximum, "MaxLength": &s.MaxLength, "MaxItems": &s.MaxItems, "MaxProperties": &s.MaxProperties,
	}
}

// union returns a schema that accepts whatever either release does. The defaults are the newer one's.
func union(older, newer *crdSchema) *crdSchema {
	switch {
	case older == nil || newer != nil && older.isUnread:
		return newer
	case newer == nil || newer.isUnread:
		return older
	case older.Type != newer.Type || older.IntOrString != newer.IntOrString || (older.Values == nil) != (newer.Values == nil):
		return anyValue()
	}
	both := &crdSchema{
		Type: newer.Type, IntOrString: newer.IntOrString, Default: newer.Default,
		Format: ifEqual(older.Format, newer.Format), Pattern: ifEqual(older.Pattern, newer.Pattern),
		Items: union(older.Items, newer.Items), Values: union(older.Values, newer.Values),
		Nullable: older.Nullable || newer.Nullable, IsOpen: older.IsOpen || newer.IsOpen,
		Required: slices.DeleteFunc(slices.Clone(newer.Required), func(name string) bool { return !slices.Contains(older.Required, name) }),
	}
	if older.Pattern != "" && newer.Pattern != "" && both.Pattern == "" {
		both.Pattern = "(" + older.Pattern + ")|(" + newer.Pattern + ")"
	}
	if len(older.Enum) > 0 && len(newer.Enum) > 0 {
		both.Enum = withValues(newer.Enum, older.Enum)
	}
	if older.ListType == newer.ListType && slices.Equal(older.ListKeys, newer.ListKeys) {
		both.ListType, both.ListKeys = newer.ListType, newer.ListKeys
	}
	was, is := older.bounds(), newer.bounds()
	for name, bound := range both.bounds() {
		if a, b := *was[name], *is[name]; a != nil && b != nil {
			if *bound = new(max(*a, *b)); name[:3] == "Min" {
				*bound = new(min(*a, *b))
			}
		}
	}
	both.Properties = unionOfFields(older, newer)
	return both
}

func unionOfFields(older, newer *crdSchema) map[string]*crdSchema {
	fields := map[string]*crdSchema{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(older.Properties)), slices.Collect(maps.Keys(newer.Properties))) {
		was, is := older.Properties[name], newer.Properties[name]
		switch {
		case fields[name] != nil:
		case was == nil && older.IsOpen, is == nil && newer.IsOpen:
			fields[name] = anyValue()
		case was == nil || is == nil:
			// A default would put a field that is gone into every object.
			only := *cmp.Or(is, was)
			if fields[name] = &only; is == nil {
				only.Default = nil
			}
		default:
			fields[name] = union(was, is)
		}
	}
	return fields
}

func withValues(values, more []any) []any {
	values = slices.Clone(values)
	for _, value := range more {
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func ifEqual(a, b string) string {
	if a != b {
		return ""
	}
	return a
}

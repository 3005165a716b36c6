package render

import (
	"regexp"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/manifest"
)

var (
	variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[A-Za-z_][^}]*\}`) })
	blank    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\{|\$\$|\$[A-Z_]{3}|\{\{|__[A-Z][A-Z0-9_]*__|<[A-Za-z][^<>]*>|(REPLACE|CHANGE)_?ME|YOUR_[A-Z]`)
	})
)

// WithPlaceholdersUnknown returns the object with each field that holds a ${VARIABLE} left unjudged.
func WithPlaceholdersUnknown(object *manifest.Object) *manifest.Object {
	return withUnknown(object, func(text string) bool { return strings.Contains(text, "${") && variable().MatchString(text) })
}

// WithBlanksUnknown returns the object with each field left unjudged that holds a blank for a
// person or a script to fill in, in any of the usual spellings.
func WithBlanksUnknown(object *manifest.Object) *manifest.Object {
	return withUnknown(object, func(text string) bool { return strings.ContainsAny(text, "${_<E") && blank().MatchString(text) })
}

func withUnknown(object *manifest.Object, isUnknown func(string) bool) *manifest.Object {
	if object.Kind() == "CustomResourceDefinition" {
		return object
	}
	return Rewrite(object, func(_ manifest.Path, text string, _ bool) (any, Change) {
		// Text of several lines is a script or a settings file, which no server looks into.
		if !strings.Contains(text, "\n") && isUnknown(text) {
			return nil, Unknown
		}
		return nil, Kept
	})
}

package render

import (
	"regexp"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/manifest"
)

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[A-Za-z_][^}]*\}`) })

// WithPlaceholdersUnknown returns the object with each field that holds a ${VARIABLE} left unjudged.
func WithPlaceholdersUnknown(object *manifest.Object) *manifest.Object {
	return WithUnknown(object, func(_ manifest.Path, text string) bool {
		return strings.Contains(text, "${") && variable().MatchString(text)
	})
}

// WithUnknown returns the object with each field of one line left unjudged that isUnknown picks.
func WithUnknown(object *manifest.Object, isUnknown func(manifest.Path, string) bool) *manifest.Object {
	// A schema's prose and patterns often look like blanks, and it is most of a repository's bytes.
	skipped := ""
	if object.Kind() == "CustomResourceDefinition" {
		skipped = "openAPIV3Schema"
	}
	return rewriteAround(object, skipped, func(at manifest.Path, text string, _ bool) (any, Change) {
		// Text of several lines is a script or a settings file, which no server looks into.
		if !strings.Contains(text, "\n") && isUnknown(at, text) {
			return nil, Unknown
		}
		return nil, Kept
	})
}

package discover

import (
	"regexp"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
)

var (
	bareVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[A-Z][A-Z0-9_]`) })
	blank        = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\$\{|\$\$|\$[A-Z_]{3}|\{\{|\{[A-Z][A-Z0-9_]+\}|PLACEHOLDER|__[A-Z][A-Z0-9_]*__|<[A-Za-z][^<>]*>|(REPLACE|CHANGE)_?ME|YOUR_[A-Z]|^\.\.\.`)
	})
	// Such a word is a fine name for a variable or a key, but never for an object.
	shouted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z]{2}_[A-Z]{2}|^[A-Z]{4,}$`) })
)

// withBlanksUnknown returns the object with each field left unjudged that holds a blank for a
// person or a script to fill in, in any of the usual spellings.
func withBlanksUnknown(object *manifest.Object) *manifest.Object {
	excused := render.WithUnknown(object, func(at manifest.Path, text string) bool {
		isIdentity := len(at) == 2 && at[0].Key == "metadata"
		return isIdentity && shouted().MatchString(text) ||
			(strings.ContainsAny(text, "${_<E") || strings.HasPrefix(text, ".")) && blank().MatchString(text)
	})
	// YAML reads [YOUR_KEY] as a list.
	for i := len(object.Unknown); i < len(excused.Unknown); i++ {
		at := excused.Unknown[i]
		if last := len(at) - 1; last > 0 && at[last].IsIndex && len(object.Root().At(at[:last]).Items()) == 1 && object.Root().At(at).Text() != "" {
			excused.Unknown[i] = at[:last]
		}
	}
	return excused
}

// scriptHints are what a repository's scripts replace in its manifests.
type scriptHints struct {
	// Words are in capitals.
	Words map[string]bool
	// Variables is true when they replace any $NAME.
	Variables bool
	// Created are the objects that their commands create.
	Created []identity
}

// Excuse returns the object with each field that holds one of them left unjudged.
func (m scriptHints) Excuse(object *manifest.Object) *manifest.Object {
	partsWords := func(c rune) bool { return (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '_' }
	return render.WithUnknown(object, func(_ manifest.Path, text string) bool {
		for word := range strings.FieldsFuncSeq(text, partsWords) {
			if m.Words[strings.Trim(word, "_")] {
				return true
			}
		}
		return m.Variables && strings.Contains(text, "$") && bareVariable().MatchString(text)
	})
}

package discover

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

var (
	templateAction = regexp.MustCompile(`(?s)\{\{(?:"[^"\n]*"|.)*?\}\}|\{%.*?%\}|<%.*?%>|%\{ .*?\}`)
	blankedLine    = regexp.MustCompile(`(?m)^[ \t\x01]*\x01[ \t\r]*$`)
	// No YAML value may begin with @NAME@ or go on after {NAME}, no entry of a mapping is a bare
	// $NAME, and ##NAME## leaves a name empty.
	valueBlank = regexp.MustCompile(`: (@+[A-Z][A-Z0-9_]+@|\{[A-Z][A-Z0-9_]+\}\S)|(?m:^ *\$\{?[A-Z][A-Z0-9_]+\}?\r?$)`)
	hashBlank  = regexp.MustCompile(`name: ##[A-Z][A-Z0-9_]+##`)
)

// isTemplate reports whether a file has to be filled in before it is a manifest.
func isTemplate(name string, data []byte, file *manifest.File) bool {
	if slices.ContainsFunc(file.Objects, hasTemplatedName) || bytes.Contains(data, []byte(": ##")) && hashBlank.Match(data) {
		return true
	}
	broken := firstRefusal(file)
	if broken == nil || broken.Rule == ruleid.LimitExceeded {
		return false
	}
	if !templateAction.Match(data) {
		return valueBlank.Match(data)
	}
	// A fault that outlives the actions is the file's own, as in an alerting rule that is badly indented.
	left := firstRefusal(manifest.Read(name, withoutActions(data), manifest.Kubectl))
	return left == nil || left.Rule != broken.Rule || left.At.Line != broken.At.Line
}

func firstRefusal(file *manifest.File) *manifest.Problem {
	if i := slices.IndexFunc(file.Problems, func(problem manifest.Problem) bool { return problem.Refused }); i >= 0 {
		return &file.Problems[i]
	}
	return nil
}

// withoutActions puts a word in the place of each action, and empties the lines that hold nothing else.
func withoutActions(data []byte) []byte {
	marked := templateAction.ReplaceAllFunc(data, func(action []byte) []byte {
		return append([]byte{1}, bytes.Repeat([]byte("\n"), bytes.Count(action, []byte("\n")))...)
	})
	return bytes.ReplaceAll(blankedLine.ReplaceAll(marked, nil), []byte{1}, []byte("x"))
}

// hasTemplatedName tells a template whose actions are all quoted from an alerting rule or a
// dashboard, where braces are data.
func hasTemplatedName(object *manifest.Object) bool {
	return strings.Contains(object.Name(), "{{") || strings.Contains(object.Namespace(), "{{")
}

package report

import (
	"bytes"
	"regexp"
)

const (
	// openingPattern matches the start of json, sarif, junit, gitlab and markdown.
	openingPattern = `^(?:\{"version":\d+,\s*"findings":\[|\{"\$schema":.{0,200}"driver":\{"name":"slipway"|<\?xml[^>]*>\s*<testsuites name="slipway"|` +
		`\[\s*(?:\]\s*$|\{"description":)|## slipway(?: diff)?\n)`
	// summaryPattern matches the line that sums up text and github, as any release words it.
	summaryPattern = `^(?:No bundle to check\.|(?:[\w, ]+ in \d+ objects?|Checked \d+ of \d+ objects? in full) \(\d+ files?, \d+ bundles?\))`
)

// Recognize reports whether a text is one that Write gave, in any format.
func Recognize(text []byte) bool {
	if regexp.MustCompile(openingPattern).Match(text) {
		return true
	}
	summary := regexp.MustCompile(summaryPattern)
	for line := range bytes.Lines(text) {
		if summary.Match(line) {
			return true
		}
	}
	return false
}

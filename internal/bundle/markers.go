package bundle

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/bundle/walk"
	"github.com/slipway-lint/slipway/internal/parallel"
)

// sedMarker matches an expression of sed that replaces one word in capitals, with any brackets around it.
var sedMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:\bsed\b|\$\(SED\)|^\s*-e\s).*?[\s"']s["']?[/|@#,~!][\\$({<%_\[]*([A-Z][A-Z0-9_]{2,}[A-Z0-9])[\\)}>%_\]]*[/|@#,~!]`)
})

// markersIn returns the words that the sed commands in a text replace.
func markersIn(text []byte) (markers []string) {
	for line := range bytes.Lines(text) {
		if !bytes.Contains(line, []byte("sed")) && !bytes.Contains(line, []byte("SED")) && !bytes.Contains(line, []byte("-e")) {
			continue
		}
		// One command may hold several expressions.
		for match := sedMarker().FindSubmatchIndex(line); match != nil && len(markers) < mostMarkers; match = sedMarker().FindSubmatchIndex(line) {
			markers = append(markers, string(line[match[2]:match[3]]))
			line = append([]byte("sed "), line[match[1]:]...)
		}
	}
	return markers
}

// mostMarkers bounds those of one file.
const mostMarkers = 100

// markers returns the words that the scripts and instructions of a place's repository replace with sed.
func (l *loader) markers(ctx context.Context, p *place) map[string]bool {
	type markersOf string
	return remember(&l.signs, markersOf(l.searchTop(p)), func() map[string]bool {
		markers := map[string]bool{}
		holders := slices.DeleteFunc(slices.Clone(l.searched(ctx, p)), func(entry walk.Entry) bool {
			return !isScript(entry.Name) && !strings.EqualFold(path.Ext(entry.Name), ".md")
		})
		for _, found := range parallel.Map(ctx, holders, func(entry walk.Entry) []string { return markersIn(l.readHolder(entry)) }) {
			for _, marker := range found {
				markers[marker] = true
			}
		}
		return markers
	})
}

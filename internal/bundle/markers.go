package bundle

import (
	"bytes"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// sedMarker matches an expression of sed that replaces one word in capitals, with any brackets around it.
var sedMarker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:\bsed\b|\$\(SED\)|^\s*-e\s).*?[\s"']s["']?[/|@#,~!][\\$({<%_\[]*([A-Z][A-Z0-9_]{2,}[A-Z0-9])[\\)}>%_\]]*[/|@#,~!]`)
})

// markersIn returns what the sed and envsubst commands in a text replace.
func markersIn(text []byte) render.Markers {
	markers := render.Markers{Words: map[string]bool{}, Variables: bytes.Contains(bytes.ToLower(text), []byte("envsubst"))}
	for line := range bytes.Lines(text) {
		if !bytes.Contains(line, []byte("sed")) && !bytes.Contains(line, []byte("SED")) && !bytes.Contains(line, []byte("-e")) {
			continue
		}
		// One command may hold several expressions.
		for range mostExpressions {
			match := sedMarker().FindSubmatchIndex(line)
			if match == nil {
				break
			}
			markers.Words[string(line[match[2]:match[3]])] = true
			line = append([]byte("sed "), line[match[1]:]...)
		}
	}
	return markers
}

// mostExpressions bounds the work on one line.
const mostExpressions = 20

// markers returns what the scripts and instructions of a place's repository fill in.
func (l *loader) markers(ctx context.Context, p *place) render.Markers {
	return l.filledIn.Get(l.searchTop(p), func() render.Markers {
		holders := slices.DeleteFunc(slices.Clone(l.searched(ctx, p)), func(entry walk.Entry) bool {
			return !isScript(entry.Name) && !strings.EqualFold(path.Ext(entry.Name), ".md")
		})
		all := render.Markers{Words: map[string]bool{}}
		for _, found := range parallel.Map(ctx, holders, func(entry walk.Entry) render.Markers { return markersIn(l.readHolder(entry)) }) {
			maps.Copy(all.Words, found.Words)
			all.Variables = all.Variables || found.Variables
		}
		return all
	})
}

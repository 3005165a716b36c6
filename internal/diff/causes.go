package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/source"
)

// causes finds the edit behind a changed field. The line that writes the field is often not that:
// a template takes it from a values file, or a patch is gone.
type causes struct {
	before, now *source.Files
	byFile      parallel.Memo[string, []edit]
	byBundle    parallel.Memo[*bundle.Bundle, []edit]
}

// edit is a line that the change writes, or the place where it takes one out.
type edit struct {
	Place
	// value is what the line has after its key.
	value     string
	isRemoval bool
}

// mostEdited bounds the size of a file whose lines are compared.
const mostEdited = 1 << 20

func (c *causes) editsIn(name string) []edit {
	return c.byFile.Get(name, func() (edits []edit) {
		old, _ := c.before.Read(name)
		now, err := c.now.Read(name)
		if err != nil || len(old)+len(now) > mostEdited || string(old) == string(now) {
			return nil
		}
		line, offset := 1, 0
		for _, e := range udiff.Lines(string(old), string(now)) {
			line, offset = line+strings.Count(string(old[offset:e.Start]), "\n"), e.End
			for text := range strings.Lines(string(old[e.Start:e.End])) {
				edits = append(edits, edit{Place{name, min(line, max(1, strings.Count(string(now), "\n")))}, valueIn(text), true})
			}
			for text := range strings.Lines(e.New) {
				edits, line = append(edits, edit{Place{name, line}, valueIn(text), false}), line+1
			}
		}
		return edits
	})
}

func valueIn(line string) string {
	line, _, _ = strings.Cut(line, " #")
	for _, separator := range []string{": ", "="} {
		if _, value, found := strings.Cut(line, separator); found {
			line = value
			break
		}
	}
	return strings.Trim(line, " \t\r\n-\"'")
}

// of returns the place that writes a field if the change edits it, and else the likeliest edit among the bundle's files.
func (c *causes) of(b *bundle.Bundle, written manifest.Place, old, now any) Place {
	own := Place{written.Key.File, written.Key.Line}
	if slices.ContainsFunc(c.editsIn(own.File), func(e edit) bool { return e.Place == own && !e.isRemoval }) {
		return own
	}
	edits := c.byBundle.Get(b, func() (edits []edit) {
		for _, name := range b.Inputs {
			edits = append(edits, c.editsIn(name)...)
		}
		return edits
	})
	oldText, newText := fmt.Sprint(old), fmt.Sprint(now)
	isNear := func(e edit) bool { return e.File == own.File && e.Line >= own.Line }
	isInNew := func(e edit) bool {
		return !e.isRemoval && e.value != "" && strings.Contains(newText, e.value) && !strings.Contains(oldText, e.value)
	}
	isInOld := func(e edit) bool {
		return e.isRemoval && e.value != "" && strings.Contains(oldText, e.value) && !strings.Contains(newText, e.value)
	}
	for _, fits := range []func(edit) bool{
		func(e edit) bool { return isNear(e) && (isInNew(e) || isInOld(e)) },
		func(e edit) bool { return !e.isRemoval && e.value == newText },
		isInNew, isInOld,
		func(e edit) bool { return e.Place == edits[len(edits)-1].Place && e.Place == edits[0].Place },
	} {
		if at := slices.IndexFunc(edits, fits); at >= 0 {
			return edits[at].Place
		}
	}
	return own
}

package fix

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/workdir"
)

const contextLines = 3

// Diff returns the changes to files as a patch for git apply, with names from root. withheld says
// which changes it leaves out, and why.
func Diff(files []File, root, here workdir.Dir) (patch string, withheld []Remark) {
	var all strings.Builder
	for _, f := range files {
		at := source.Position{File: here.Rel(f.Path), Line: 1}
		text, encoding := source.Decode(f.Before)
		if encoding == source.UTF16LE || encoding == source.UTF16BE {
			withheld = append(withheld, Remark{At: at, Text: "a patch cannot hold UTF-16"})
			continue
		}
		d := &differ{lines: slices.Collect(strings.Lines(string(f.Before))), secret: edit.NewFile(text).SecretLines()}
		maps.Copy(d.secret, secret.Lines(text))
		shown, hidden := d.sift(d.changes(f, len(f.Before)-len(text)))
		for _, c := range hidden {
			at.Line = c.from + 1
			withheld = append(withheld, Remark{At: at, Text: "it is at or beside what may be a Secret's values"})
		}
		if len(shown) > 0 {
			a, b := label("a/"+root.Rel(f.Path)), label("b/"+root.Rel(f.Path))
			fmt.Fprintf(&all, "diff --git %s %s\n--- %s\n+++ %s\n", a, b, a, b)
			d.write(&all, shown)
		}
	}
	return all.String(), withheld
}

// label quotes a name as git does.
func label(name string) string {
	var quoted strings.Builder
	for _, char := range []byte(name) {
		if char < ' ' || char > '~' || char == '"' || char == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, char)
		} else {
			quoted.WriteByte(char)
		}
	}
	if quoted.String() == name && !strings.Contains(name, " ") {
		return name
	}
	return `"` + quoted.String() + `"`
}

// lineChange replaces the lines from index from up to to.
type lineChange struct {
	from, to int
	added    []string
}

// differ writes hunks whose context stops short of secret lines.
type differ struct {
	lines []string
	// secret goes by line number.
	secret map[int]bool
}

// changes compares only the stretches that were edited: on a long file, the library settles for a long diff.
func (d *differ) changes(f File, bom int) []lineChange {
	var changes []lineChange
	marks := lineMarks(d.lines, f.rounds, bom)
	marks = append(marks, mark{len(d.lines), len(f.After)})
	for i, from := range marks[:len(marks)-1] {
		lines := d.lines[from.line:marks[i+1].line]
		before, after := strings.Join(lines, ""), string(f.After[from.offset:marks[i+1].offset])
		if before == after {
			continue
		}
		lineAt := func(offset int) int { return from.line + len(slices.Collect(strings.Lines(before[:offset]))) }
		for _, e := range udiff.Lines(before, after) {
			c := lineChange{lineAt(e.Start), lineAt(e.End), slices.Collect(strings.Lines(e.New))}
			if last := len(changes) - 1; last >= 0 && changes[last].to == c.from {
				changes[last].to, changes[last].added = c.to, append(changes[last].added, c.added...)
			} else {
				changes = append(changes, c)
			}
		}
	}
	return changes
}

// mark is the offset in the edited file at which a line of the original starts.
type mark struct{ line, offset int }

// lineMarks follows the start of each line through the edits, whose offsets leave out a byte order
// mark. It drops those whose preceding line break is edited.
func lineMarks(lines []string, rounds [][]edit.Splice, bom int) []mark {
	marks := make([]mark, len(lines))
	for i := 1; i < len(lines); i++ {
		marks[i] = mark{i, marks[i-1].offset + len(lines[i-1])}
	}
	for _, splices := range rounds {
		kept, shift, end := marks[:0], 0, -1
		for _, m := range marks {
			for ; len(splices) > 0 && splices[0].Start+bom < m.offset; splices = splices[1:] {
				shift, end = shift+len(splices[0].Text)-(splices[0].End-splices[0].Start), splices[0].End+bom
			}
			if end < m.offset {
				kept = append(kept, mark{m.line, m.offset + shift})
			}
		}
		marks = kept
	}
	return marks
}

// sift hides a change if its own lines are secret, or the next one is, which git apply cannot do without.
func (d *differ) sift(changes []lineChange) (shown, hidden []lineChange) {
	for _, c := range changes {
		if d.anySecret(c.from, c.to+1) {
			hidden = append(hidden, c)
		} else {
			shown = append(shown, c)
		}
	}
	return shown, hidden
}

func (d *differ) anySecret(from, to int) bool {
	for i := from; i < to; i++ {
		if d.secret[i+1] {
			return true
		}
	}
	return false
}

func (d *differ) write(out *strings.Builder, changes []lineChange) {
	for shift := 0; len(changes) > 0; {
		n := 1
		for n < len(changes) && changes[n].from-changes[n-1].to <= 2*contextLines && !d.anySecret(changes[n-1].to, changes[n].from) {
			n++
		}
		shift += d.writeHunk(out, changes[:n], shift)
		changes = changes[n:]
	}
}

// writeHunk returns by how many lines the hunk makes the file grow.
func (d *differ) writeHunk(out *strings.Builder, changes []lineChange, shift int) (growth int) {
	first, last := changes[0].from, changes[len(changes)-1].to
	from, to := first, last
	for from > max(0, first-contextLines) && !d.secret[from] {
		from--
	}
	for to < min(len(d.lines), last+contextLines) && !d.secret[to+1] {
		to++
	}
	for _, c := range changes {
		growth += len(c.added) - (c.to - c.from)
	}
	fmt.Fprintf(out, "@@ -%d,%d +%d,%d @@\n", from+1, to-from, from+1+shift, to-from+growth)
	for _, c := range changes {
		writeLines(out, " ", d.lines[from:c.from])
		writeLines(out, "-", d.lines[c.from:c.to])
		writeLines(out, "+", c.added)
		from = c.to
	}
	writeLines(out, " ", d.lines[from:to])
	return growth
}

func writeLines(out *strings.Builder, sign string, lines []string) {
	for _, line := range lines {
		out.WriteString(sign + line)
		if !strings.HasSuffix(line, "\n") {
			out.WriteString("\n\\ No newline at end of file\n")
		}
	}
}

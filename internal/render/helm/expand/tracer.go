package expand

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"text/template/parse"
	"unicode/utf8"
)

const blanks = " \t\r"

// site is a text or an action of a template.
type site struct {
	in   *sourceTemplate
	node parse.Node
}

func (s site) isForeign() bool { return s.in.home.packed || s.in.home.vendored }

type tracedLine struct {
	text   []byte
	origin Line
	placed bool
	// foreign marks a line of a chart that the user does not edit.
	foreign bool
	scalars []Scalar
	// table is the one that toYaml gave the line of, or nil.
	table *printedTable
}

// printedTable is one call of toYaml on a part of the values.
type printedTable struct{ name string }

// frame is the output of one template or helper that is running.
type frame struct {
	lines []tracedLine
	// offered are the lines that helpers and toYaml gave since the last action that printed.
	offered []tracedLine
}

// tracer keeps a copy of all that templates print, with the source of each line.
type tracer struct {
	sites    []site
	frames   []*frame
	finished map[string][]tracedLine
	scalars  *scalarTracer
}

func (t *tracer) current() *frame { return t.frames[len(t.frames)-1] }

func (t *tracer) open() string {
	t.frames = append(t.frames, &frame{lines: make([]tracedLine, 1)})
	return ""
}

func (t *tracer) close(name string) string {
	lines := t.current().lines
	if t.frames = t.frames[:len(t.frames)-1]; len(t.frames) == 0 {
		t.finished[name] = lines
		return ""
	}
	for _, line := range lines {
		if line.placed {
			t.offer(line)
		}
	}
	return ""
}

func (t *tracer) offer(line tracedLine) { t.current().offered = append(t.current().offered, line) }

func (t *tracer) text(id int) string {
	at := t.sites[id]
	text := string(at.node.(*parse.TextNode).Text)
	t.current().write(text, func(offset int, rest string) tracedLine {
		origin := Line{At: at.in.position(int(at.node.Position()) + offset), IsForeign: at.isForeign()}
		if !at.in.home.packed {
			origin.Verbatim = utf8.RuneCountInString(rest)
		}
		return tracedLine{origin: origin, foreign: at.isForeign()}
	})
	return text
}

// print traces each line of an action's output to the offered line that reads the same, as
// indenting is most often all that lies between the two. The other lines go to the action.
func (t *tracer) print(id int, value reflect.Value) string {
	at, current, text := t.sites[id], t.current(), printed(value)
	offers, first := offers{lines: current.offered}, len(current.lines)-1
	action := at.in.position(max(strings.LastIndex(at.in.text[:at.node.Position()], "{{"), 0))
	current.write(strings.ReplaceAll(text, noValue, ""), func(_ int, rest string) tracedLine {
		if line, ok := offers.take(rest); ok && (!line.foreign || at.isForeign()) {
			// A helper's table is indented once more by its caller, which is at fault only for all of it.
			if line.table != nil && (line.origin.Action.File == "" || line.origin.IsForeign || current.offered[0].table == line.table) {
				line.origin.Action, line.origin.IsForeign = action, at.isForeign()
			}
			return line
		}
		return tracedLine{origin: Line{At: action, IsForeign: at.isForeign()}, foreign: at.isForeign()}
	})
	for i, piece := range strings.Split(text, "\n") {
		if line := &current.lines[first+i]; line.table == nil && strings.Trim(piece, blanks) != "" {
			line.scalars = append(line.scalars, t.scalars.printedBy(at.node, piece)...)
		}
	}
	current.offered = nil
	return text
}

// write adds text. A line belongs to whatever prints its first character that is not blank.
func (f *frame) write(text string, place func(offset int, rest string) tracedLine) {
	offset := 0
	for piece := range strings.SplitSeq(text, "\n") {
		if offset > 0 {
			f.lines = append(f.lines, tracedLine{})
		}
		line := &f.lines[len(f.lines)-1]
		line.text = append(line.text, piece...)
		if rest := strings.TrimLeft(piece, blanks); rest != "" && !line.placed {
			from := place(offset+len(piece)-len(rest), rest)
			line.origin, line.foreign, line.placed = from.origin, from.foreign, true
			line.scalars, line.table = slices.Clip(from.scalars), from.table
		}
		offset += len(piece) + 1
	}
}

type offers struct {
	lines []tracedLine
	next  int
	// only maps a text to the one line that has it, or to -1 if several do.
	only map[string]int
}

// take returns the next line if it reads as text, or else the only one that does.
func (o *offers) take(text string) (tracedLine, bool) {
	text = strings.Trim(text, blanks)
	if o.next >= len(o.lines) || o.textAt(o.next) != text {
		i, ok := o.index()[text]
		if !ok || i < 0 {
			return tracedLine{}, false
		}
		o.next = i
	}
	o.next++
	return o.lines[o.next-1], o.lines[o.next-1].placed
}

func (o *offers) textAt(i int) string { return strings.Trim(string(o.lines[i].text), blanks) }

func (o *offers) index() map[string]int {
	if o.only == nil && len(o.lines) > 0 {
		o.only = make(map[string]int, len(o.lines))
		for i := range o.lines {
			text := o.textAt(i)
			if _, seen := o.only[text]; seen {
				o.only[text] = -1
			} else {
				o.only[text] = i
			}
		}
	}
	return o.only
}

const noValue = "<no value>"

// printed returns what text/template prints for the value of an action.
func printed(value reflect.Value) string {
	for value.Kind() == reflect.Pointer && !value.IsNil() {
		value = value.Elem()
	}
	if !value.IsValid() {
		return noValue
	}
	if value.CanAddr() {
		if stringer, ok := value.Addr().Interface().(fmt.Stringer); ok {
			return stringer.String()
		}
	}
	return fmt.Sprint(value.Interface())
}

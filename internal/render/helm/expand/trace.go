package expand

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/flow"
	"github.com/slipway-lint/slipway/internal/source"
)

// Line says where one line of a template's output was written. It is zero for a blank line.
type Line struct {
	// At is the source of the line's first character that is not blank.
	At source.Position
	// Indent counts the blanks before that character, and Verbatim the characters from there on
	// that stand in the source as they do in the output.
	Indent, Verbatim int
	// Inline is set in place of At for a line that comes from Input.Values.
	Inline manifest.Path
	// Set is, for one that comes from a --set, its key.
	Set string
	// Action is set for a line of a table of values, and is what printed it. IsMisplaced is true if that was at the wrong depth.
	Action      source.Position
	IsMisplaced bool
	// IsForeign is true when the user does not edit the template.
	IsForeign bool
	// Scalars are the values in any other line.
	Scalars []Scalar
}

// IsZero reports whether the line has no source.
func (l Line) IsZero() bool { return l.At.File == "" && l.Inline == nil && l.Set == "" }

// TraceInput repeats a rendering.
type TraceInput struct {
	Input   Input
	Omitted map[string]Omission
}

// Trace renders a chart again, with every text and action of its templates reporting what it
// prints, and returns the lines of each Manifest by its name. No marker enters the output, so
// templates take the same branches as before.
func Trace(input TraceInput) map[string][]Line {
	r := newRun(input.Input)
	maps.Copy(r.output.Omitted, input.Omitted)
	if !r.prepare() {
		return nil
	}
	top, err := r.renderValues()
	if err != nil {
		return nil
	}
	return r.trace(top, r.analyze(r.embeddedTexts(), true))
}

func (r *run) trace(top common.Values, analysis *flow.Analysis) map[string][]Line {
	tracer := &tracer{finished: map[string][]tracedLine{}, scalars: newScalarTracer(r, valuesIn(top), analysis)}
	functions := SteadyFunctions()
	maps.Copy(functions, template.FuncMap{
		"slipwayOpen": tracer.open, "slipwayClose": tracer.close, "slipwayText": tracer.text, "slipwayPrint": tracer.print,
		"toYaml": newValueTracer(r, tracer, valuesIn(top)).toYAML,
	})
	rendered, err := r.execute(top, functions, tracer.instrument)
	if err != nil {
		return nil
	}
	traces := map[string][]Line{}
	for name, lines := range tracer.finished {
		if len(lines) == strings.Count(rendered[name], "\n")+1 {
			traces[name] = origins(lines)
		}
	}
	return traces
}

func origins(lines []tracedLine) []Line {
	found := make([]Line, len(lines))
	for i, line := range lines {
		found[i] = line.origin
		found[i].Indent = len(line.text) - len(strings.TrimLeft(string(line.text), blanks))
		found[i].Scalars = line.scalars
	}
	markMisplaced(lines, found)
	return found
}

// instrument writes a template anew from its trees, with calls to the tracer.
func (t *tracer) instrument(from *sourceTemplate) string {
	var out strings.Builder
	trees := from.trees()
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		// An empty definition must stay empty, or it would replace an earlier one.
		var body strings.Builder
		if root := trees[name].Root; parse.IsEmptyTree(root) {
			body.WriteString(root.String())
		} else {
			body.WriteString("{{slipwayOpen}}")
			t.writeList(&body, from, root)
			fmt.Fprintf(&body, "{{slipwayClose %q}}", name)
		}
		if name == from.name {
			out.WriteString(body.String())
		} else {
			fmt.Fprintf(&out, "{{define %q}}%s{{end}}", name, &body)
		}
	}
	return out.String()
}

func (t *tracer) writeList(out *strings.Builder, from *sourceTemplate, list *parse.ListNode) {
	for _, node := range list.Nodes {
		id := len(t.sites)
		t.sites = append(t.sites, site{from, node})
		switch typed := node.(type) {
		case *parse.TextNode:
			fmt.Fprintf(out, "{{slipwayText %d}}", id)
		case *parse.ActionNode:
			if len(typed.Pipe.Decl) > 0 {
				out.WriteString(node.String())
			} else {
				fmt.Fprintf(out, "{{%s | slipwayPrint %d}}", typed.Pipe, id)
			}
		case *parse.TemplateNode:
			argument := "nil"
			if typed.Pipe != nil {
				argument = "(" + typed.Pipe.String() + ")"
			}
			fmt.Fprintf(out, "{{include %q %s | slipwayPrint %d}}", typed.Name, argument, id)
		default:
			t.writeBranch(out, from, node)
		}
	}
}

func (t *tracer) writeBranch(out *strings.Builder, from *sourceTemplate, node parse.Node) {
	keyword, branch := branchOf(node)
	if branch == nil {
		out.WriteString(node.String())
		return
	}
	fmt.Fprintf(out, "{{%s %s}}", keyword, branch.Pipe)
	t.writeList(out, from, branch.List)
	if branch.ElseList != nil {
		out.WriteString("{{else}}")
		t.writeList(out, from, branch.ElseList)
	}
	out.WriteString("{{end}}")
}

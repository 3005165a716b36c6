package helm

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// templateOrigin finds a field in a template's output, and then that line in the source.
type templateOrigin struct {
	object   *manifest.Object
	inOutput manifest.Origin
	lines    *sourceMap
}

// Locate takes an index into a block of text for one of its lines.
func (o templateOrigin) Locate(path manifest.Path) manifest.Place {
	place := o.inOutput.Locate(path)
	if last := len(path) - 1; last > 0 && path[last].IsIndex && o.object.Root().At(path[:last]).Text() != "" && o.lines.opensBlock(place.Key.Line) {
		place.Key = source.Position{Line: place.Key.Line + 1 + path[last].Index}
		place.Value, place.Exact = place.Key, true
	}
	field := o.object.Root().At(path)
	return manifest.Place{Key: o.lines.place(place.Key), Value: o.lines.place(place.Value), Exact: place.Exact, Printed: o.lines.printed(place.Key, field)}
}

// sourceMap leads from the output of one template to the source.
type sourceMap struct {
	expand.Manifest
	traces func() map[string][]expand.Line
	given  *givenValues
}

func (m *sourceMap) opensBlock(number int) bool {
	for line := range bytes.Lines(m.Text) {
		if number--; number == 0 {
			return bytes.HasSuffix(bytes.TrimRight(line, "+- \r\n"), []byte("|"))
		}
	}
	return false
}

// lineAt passes over blank lines, which have no source, since a parser may stop on one.
func (m *sourceMap) lineAt(inOutput source.Position) (line expand.Line) {
	if m.traces != nil {
		lines := m.traces()[m.Name]
		for i := min(inOutput.Line, len(lines)) - 1; i >= 0 && line.IsZero(); i-- {
			line = lines[i]
		}
	}
	return line
}

func (m *sourceMap) place(inOutput source.Position) source.Position {
	line := m.lineAt(inOutput)
	if line.At.File != "" {
		return placeInLine(line, inOutput)
	}
	if at, isKnown := m.given.request.locateGiven(m.given.files, line); isKnown {
		return at
	}
	if line.Action.File != "" {
		return line.Action
	}
	return m.Home
}

// placeProblem returns the finding for a fault in the output. What toYaml gives always parses, so the action that indents it is at fault.
func (m *sourceMap) placeProblem(problem manifest.Problem) finding.Finding {
	line, other := m.lineAt(problem.At), m.lineAt(problem.Other)
	if problem.At = m.place(problem.At); problem.Other.File != "" {
		problem.Other = m.place(problem.Other)
	}
	found := finding.FromProblem(problem)
	isPrintedTwice := problem.At == problem.Other && slices.Equal(line.Inline, other.Inline)
	if line.Action.File != "" && !line.IsForeign && (line.IsMisplaced || isPrintedTwice || problem.Rule == ruleid.YAMLSyntax) {
		found = found.Remembered()
		if isPrintedTwice && len(found.Related) > 0 {
			found.Related[0].At = other.Action
		}
		found.At, found.Related = line.Action, append(found.Related, finding.Related{At: found.At, Message: "the value is given here"})
	}
	return found
}

// printed returns the value behind a field, or nil.
func (m *sourceMap) printed(inOutput source.Position, field manifest.Value) *manifest.Printed {
	line := m.lineAt(inOutput)
	printed := &manifest.Printed{Action: line.Action}
	if line.Action.File != "" {
		if printed.Value = m.place(inOutput); line.IsMisplaced && !line.IsForeign {
			printed.Form = manifest.MisplacedTable
		}
	} else {
		var scalar expand.Scalar
		var isKnown bool
		scalar, printed.Form = scalarIn(field, line.Scalars)
		if printed.Value, isKnown = m.given.request.locateGiven(m.given.files, scalar.Value); !isKnown || scalar.Value.IsForeign {
			return nil
		}
		printed.IsDefault = printed.Value.File == path.Join(m.given.request.Chart, "values.yaml")
		if printed.Action = m.place(inOutput); line.IsForeign {
			printed.Form = manifest.Scalar
		}
	}
	if m.Packed {
		printed.Action = source.Position{}
	}
	return printed
}

// longPart is the length from which a value, and not the text around it, makes a field what it is.
const longPart = 24

// scalarIn picks the value that a field is made of, or the one in it that is the likeliest to be at fault.
func scalarIn(field manifest.Value, scalars []expand.Scalar) (expand.Scalar, manifest.PrintedForm) {
	whole := fmt.Sprint(field.Data())
	scalars = slices.DeleteFunc(slices.Clone(scalars), func(s expand.Scalar) bool { return !strings.Contains(whole, s.Text) })
	if len(scalars) == 0 || !field.Exists() || field.Map() != nil || field.Items() != nil {
		return expand.Scalar{}, manifest.Fragment
	}
	for _, scalar := range scalars {
		_, err := strconv.ParseFloat(whole, 64)
		switch {
		case scalar.Text != whole:
		case err == nil || field.Text() == "" || !scalar.IsText:
			return scalar, manifest.Retyped
		default:
			return scalar, manifest.Scalar
		}
	}
	isOdd := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-./", r) }
	if at := slices.IndexFunc(scalars, func(s expand.Scalar) bool { return strings.ContainsFunc(s.Text, isOdd) }); at >= 0 {
		return scalars[at], manifest.Scalar
	}
	longest := slices.MaxFunc(scalars, func(a, b expand.Scalar) int { return len(a.Text) - len(b.Text) })
	if rest := len(whole) - len(longest.Text); rest > 1 && 2*rest < len(longest.Text) && len(longest.Text) > longPart {
		return longest, manifest.Scalar
	}
	return longest, manifest.Fragment
}

// placeInLine keeps columns as far as the output repeats the source, and stops at the first action.
func placeInLine(line expand.Line, inOutput source.Position) source.Position {
	at := line.At
	start, end := max(inOutput.Column-1-line.Indent, 0), inOutput.EndColumn-1-line.Indent
	if start < end && end <= line.Verbatim {
		at.EndColumn = at.Column + end
	}
	at.Column += min(start, line.Verbatim)
	return at
}

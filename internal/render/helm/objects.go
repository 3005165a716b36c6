package helm

import (
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
)

// add reads the objects of one manifest.
func (r *Result) add(rendered expand.Manifest, lines *sourceMap) {
	dialect := manifest.Helm
	if rendered.IsCRD {
		// Helm hands these files to kubectl's reader as they are, and they have no trace.
		dialect, lines.traces = manifest.Kubectl, nil
	}
	isWritten := rendered.IsCRD && !rendered.Packed
	file := manifest.Read(rendered.Home.File, rendered.Text, dialect)
	secrets := secret.OfText(rendered.Text)
	for _, problem := range file.Problems {
		if !isWritten {
			problem = lines.placeProblem(problem)
		}
		// What does not parse gives no Secret in which its values could be found later.
		problem.Message, problem.Remedy = secrets.Text(problem.Message), secrets.Text(problem.Remedy)
		r.addProblem(problem, rendered.Doubtful)
	}
	for _, object := range file.Objects {
		if !isWritten {
			object.Origin = templateOrigin{inOutput: object.Origin, lines: lines}
		}
		if rendered.Doubtful {
			object.Unknown = append(object.Unknown, emptyFields(object.Root())...)
		}
		if object.Provisional = rendered.Provisional; rendered.IsCRD || !r.dropsForHook(object) {
			r.Objects = append(r.Objects, object)
		}
	}
	if rendered.IsCRD {
		r.CRDs = append(r.CRDs, file.Objects...)
	}
}

func (r *Result) addProblem(problem manifest.Problem, doubtful bool) {
	found := finding.FromProblem(problem)
	if doubtful && problem.Rule == ruleid.YAMLSyntax {
		found = expand.Skipped(problem.At, "this template gives no valid YAML with the values that are in the input, so it was not checked",
			"Give the values and dependencies that it is installed with.")
	}
	r.Findings = append(r.Findings, found)
	r.Incomplete = r.Incomplete || problem.Refused
}

// emptyFields returns the places where a value that is outside the input would have been printed.
func emptyFields(value manifest.Value) []manifest.Path {
	if data := value.Data(); data == nil || data == "" {
		return []manifest.Path{value.Path()}
	}
	var found []manifest.Path
	for _, key := range value.Keys() {
		found = append(found, emptyFields(value.Get(key))...)
	}
	for _, item := range value.Items() {
		found = append(found, emptyFields(item)...)
	}
	return found
}

// templateOrigin finds a field in a template's output, and then that line in the source.
type templateOrigin struct {
	inOutput manifest.Origin
	lines    *sourceMap
}

func (o templateOrigin) Locate(path manifest.Path) manifest.Place {
	place := o.inOutput.Locate(path)
	return manifest.Place{Key: o.lines.place(place.Key), Value: o.lines.place(place.Value), Exact: place.Exact}
}

// sourceMap leads from the output of one template to the source.
type sourceMap struct {
	name        string
	home        source.Position
	traces      func() map[string][]expand.Line
	declaration *manifest.Object
	valuesField manifest.Path
}

func (m *sourceMap) placeProblem(problem manifest.Problem) manifest.Problem {
	problem.At = m.place(problem.At)
	if problem.Other.File != "" {
		problem.Other = m.place(problem.Other)
	}
	return problem
}

func (m *sourceMap) place(inOutput source.Position) source.Position {
	if m.traces == nil {
		return m.home
	}
	lines := m.traces()[m.name]
	// A parser may stop on a blank line, which has no source.
	for i := min(inOutput.Line, len(lines)) - 1; i >= 0; i-- {
		switch line := lines[i]; {
		case line.Inline != nil && m.declaration != nil:
			return m.declaration.Locate(append(m.valuesField.Child(), line.Inline...)).Key
		case line.At.File != "":
			return placeInLine(line, inOutput)
		}
	}
	return m.home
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

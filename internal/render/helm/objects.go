package helm

import (
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/secret"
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
		// What does not parse gives no Secret in which its values could be found later.
		problem.Message, problem.Remedy = secrets.Text(problem.Message), secrets.Text(problem.Remedy)
		found := finding.FromProblem(problem)
		if !isWritten {
			found = lines.placeProblem(problem)
		}
		r.addProblem(found, problem, rendered.Doubtful)
	}
	for _, object := range file.Objects {
		if !isWritten {
			object.Origin = templateOrigin{object: object, inOutput: object.Origin, lines: lines}
		}
		if rendered.Doubtful {
			object.Unknown = append(object.Unknown, emptyFields(object.Root())...)
		}
		object.MayDifferInUpgrade = rendered.AsksIfInstall
		if object.Provisional = rendered.Provisional; rendered.IsCRD || !r.dropsForHook(object) {
			r.Objects = append(r.Objects, object)
		}
	}
	if rendered.IsCRD {
		r.CRDs = append(r.CRDs, file.Objects...)
	}
}

func (r *Result) addProblem(found finding.Finding, problem manifest.Problem, doubtful bool) {
	if doubtful && problem.Rule == ruleid.YAMLSyntax {
		found = expand.Skipped(found.At, "this template gives no valid YAML with the values that are in the input, so it was not checked",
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

package discover

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// excuseRecipe deals with a kustomization or a chart that some other step has to complete.
func (l *loader) excuseRecipe(u *root) {
	isNamed := l.names.Contains(u.name, u.input.name) || l.isNamedRoot(u.name)
	switch {
	case u.recipe.isChart:
		if len(u.Objects)+len(u.Findings) == 0 && (u.values == nil || !u.values.isFound) {
			u.Findings = []finding.Finding{emptyChart(u, isNamed)}
		}
	case isNamed:
	case u.input.isProject && slices.ContainsFunc(u.Objects, hasTemplatedName):
		u.Result = u.Emptied(finding.Finding{
			Rule: ruleid.RenderSkipped, Effect: finding.Unchecked, At: u.start(),
			Message: "the kustomization is not checked: it builds a template, with {{ }} in the names of its objects",
			Remedy:  "Run slipway on what is made of it, or name this folder to have it judged as it is.",
		})
	case u.Incomplete:
		l.excuseGeneratedFiles(u)
	}
}

func emptyChart(u *root, isNamed bool) finding.Finding {
	empty := finding.Finding{
		Rule: ruleid.RenderSkipped, Effect: finding.Unchecked, At: u.start(),
		Message: "the chart renders no objects with these values, so nothing in it is checked",
		Remedy:  "Give it the values that it is installed with, by --values or --set.",
	}
	if isNamed {
		empty.Effect = finding.Obstructed
	}
	return empty
}

// excuseGeneratedFiles takes a missing file for one that is made before the build, if git ignores
// it or the kustomization is a sample.
func (l *loader) excuseGeneratedFiles(u *root) {
	u.Findings = slices.Clone(u.Findings)
	for i, f := range u.Findings {
		name, ok := l.missingFile(u, f)
		if !ok {
			continue
		}
		hint := "git ignores it, so it"
		if !walk.Ignores(name, l.walkOptions(u.input)) {
			if hint = "among examples and tests, it"; !l.isSample(u.input, u.name) {
				continue
			}
		}
		u.Findings[i] = finding.Finding{
			Rule: ruleid.RenderSkipped, Effect: finding.Obstructed, At: f.At,
			Message: fmt.Sprintf("%q does not exist; %s is taken to be made before the build, and what depends on it is not checked", path.Base(name), hint),
			Remedy:  "Make the file before slipway runs, or correct the path.",
		}
	}
}

// missingFile returns the input for want of which a build failed.
func (l *loader) missingFile(u *root, f finding.Finding) (string, bool) {
	if f.Rule == ruleid.RenderFailed {
		for _, name := range u.Inputs {
			// A missing component is known by the kustomization that it would hold.
			if slices.Contains(kustomizationFiles, path.Base(name)) {
				name = path.Dir(name)
			}
			if strings.HasSuffix(f.Message, path.Base(name)+`" does not exist`) && !l.files.Exists(name) {
				return l.names.Of(name), true
			}
		}
	}
	return "", false
}

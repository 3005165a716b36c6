package explore

import (
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/helm/branches"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

var (
	// ofForm are the rules that a template breaks whatever the values hold.
	ofForm = []ruleid.ID{ruleid.YAMLSyntax, ruleid.DuplicateKey, ruleid.UnknownField, ruleid.RenderFailed}
	// ofContent are those that a value may break as well. They count only where none is made up.
	ofContent = []ruleid.ID{
		ruleid.NotAnObject, ruleid.ObjectDropped, ruleid.WrongType, ruleid.MissingField, ruleid.InvalidValue,
		ruleid.PodCannotStart, ruleid.PortMismatch, ruleid.WebhookBackend, ruleid.SelectorUnmatched,
	}
)

// fault is what a finding keeps, wherever it is placed.
type fault struct{ rule, subject, message string }

func faultOf(f finding.Finding) fault {
	subject := f.At.File
	if f.Object != nil {
		// Another container or port shifts the indexes.
		field := slices.Clone(f.Field)
		for i := range field {
			field[i].Index = 0
		}
		subject = f.Object.Kind() + " " + f.Object.Name() + " " + field.String()
	}
	return fault{f.Rule.Name, subject, f.Message}
}

func mayBeTemplates(f finding.Finding, settings branches.Settings) bool {
	switch {
	case f.Severity() == finding.Note:
		return false
	case f.Rule == ruleid.UnknownField:
		// Whoever asks for a field of a later release has a later cluster.
		return !strings.Contains(f.Message, " before Kubernetes ")
	case f.Rule == ruleid.SelectorUnmatched || f.Rule == ruleid.WebhookBackend:
		// Whoever turns a part off has it elsewhere.
		return settings.AreSwitches() && !slices.ContainsFunc(settings, func(s branches.Setting) bool { return s.Value == "false" })
	}
	return slices.Contains(ofForm, f.Rule) || slices.Contains(ofContent, f.Rule) && settings.AreSwitches()
}

func isMadeUp(key string, settings branches.Settings) bool {
	return slices.ContainsFunc(settings, func(s branches.Setting) bool {
		return strings.Contains(s.Value, `"`+key+`":`) || strings.Contains(s.Value, key+": ")
	}) || strings.HasPrefix(key, branches.Marker)
}

// isCharts reports whether a finding that is traced to its line lies in the chart's own templates or defaults, and in nothing that was made up.
func (e *explorer) isCharts(f finding.Finding, settings branches.Settings) bool {
	chart := e.bundle.Release.Request.Chart
	if !strings.HasPrefix(f.At.File, path.Join(chart, "templates")+"/") && f.At.File != path.Join(chart, "values.yaml") {
		return false
	}
	isOfTried := slices.ContainsFunc(f.Related, func(other finding.Related) bool { return other.At == helm.Tried })
	switch f.Rule {
	case ruleid.UnknownField:
		// A key that a range prints has no trace but its name.
		return isOfTried || settings.AreSwitches() || len(f.Field) > 0 && !isMadeUp(f.Field[len(f.Field)-1].Key, settings)
	case ruleid.DuplicateKey:
		return !isOfTried || strings.Contains(f.Message, branches.Marker+"-")
	}
	return true
}

package expand

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

const (
	// beginAction tells a pass which template is running. It prints nothing and moves no line.
	beginAction = "{{slipwayBegin .}}"
	// Helm stops at the first template that fails, so each costs a pass. These bound their number.
	maxPasses       = 64
	passBudgetBytes = 8 << 20

	valuesRemedy = "Give the values that it is installed with, by --values or --set, or in the settings file."
)

// pass is what was seen while the templates ran once.
type pass struct {
	running  string
	begun    map[string]bool
	lookedUp map[string]bool
	// refused is true when the chart itself stopped the pass, by required or fail, with refusal.
	refused bool
	refusal string
}

func (p *pass) functions() template.FuncMap {
	functions := SteadyFunctions()
	refuse := func(message string) (string, error) {
		p.refused, p.refusal = true, message
		return "", errors.New("refused")
	}
	functions["fail"] = refuse
	functions["required"] = func(message string, value any) (any, error) {
		if text, isText := value.(string); value == nil || isText && text == "" {
			return refuse(message)
		}
		return value, nil
	}
	functions["lookup"] = func(_, _, _, _ string) (map[string]any, error) {
		p.lookedUp[p.running] = true
		return map[string]any{}, nil
	}
	functions["slipwayBegin"] = p.begin
	return functions
}

// begin also runs when one file includes another, and is then given the name of the outer one.
func (p *pass) begin(dot any) string {
	context, _ := dot.(common.Values)
	about, _ := context["Template"].(common.Values)
	if name, ok := about["Name"].(string); ok && !p.begun[name] {
		p.running, p.begun[name] = name, true
	}
	return ""
}

func announced(t *sourceTemplate) string {
	if isPartial(t.name) {
		return t.text
	}
	return beginAction + t.text
}

// renderAroundFailures leaves out the templates that fail, until the rest render.
func (r *run) renderAroundFailures() map[string]string {
	size := 1
	for _, t := range r.templates {
		size += len(t.text)
	}
	for range min(maxPasses, 2+passBudgetBytes/size) {
		top, err := r.renderValues()
		if err != nil {
			r.report(Failed(r.rootTop(), oneLine(err.Error()), "Give each subchart a mapping of values."))
			return nil
		}
		p := &pass{begun: map[string]bool{}, lookedUp: map[string]bool{}}
		rendered, err := r.execute(top, p.functions(), announced)
		if r.input.NoCluster {
			clear(p.lookedUp)
		}
		if err == nil {
			for name := range p.lookedUp {
				r.unsure[name] = true
			}
			return rendered
		}
		stop := r.readFailure(err.Error(), r.templates[p.running])
		if stop.in == nil {
			r.report(Failed(r.rootTop(), redact(stop.reason, "", valuesIn(top)), "Run `helm template --debug` to see where."))
			return nil
		}
		r.recoverFrom(stop, p, valuesIn(top))
	}
	r.report(Skipped(r.rootTop(), "so many templates fail that the others were not checked", "Mend what is reported, and run again."))
	return nil
}

// recoverFrom reports a failure as what it is, and omits the templates that it spoils.
func (r *run) recoverFrom(stop failure, p *pass, values map[string]any) {
	if p.refused {
		stop.reason = p.refusal
	}
	at, reason := stop.position(), redact(stop.reason, stop.in.text, values)
	if stop.in.home.packed {
		reason += " (in " + stop.in.name + ")"
	}
	// A template that only takes the checksum of a failing one can still be checked.
	if !isPartial(stop.in.name) && r.output.Omitted[stop.in.name] == 0 {
		r.omit(stop.in.name)
	} else {
		r.omit(p.running)
	}
	switch {
	case stop.isParse:
		r.output.Omitted[stop.in.name] = omitWhole
		r.report(Failed(at, oneLine(stop.reason), "Mend the template's syntax."))
	case strings.HasSuffix(stop.reason, errTooLong.Error()):
		r.report(LimitExceeded(at, errTooLong.Error()))
	case stop.undefined != "" && r.lacksHelpers():
		r.omit(r.templatesUsing(stop.undefined)...)
	case p.lookedUp[p.running]:
		r.report(Skipped(at, "this template looks up objects in the cluster and stops without them, so it was not checked: "+reason,
			"Nothing needs to change if those objects exist."))
	case p.refused:
		r.recoverFromRefusal(stop, reason, values)
	case r.unsure[p.running] || r.input.ValuesUnknown:
		if !r.output.Incomplete {
			r.report(Skipped(at, "this template needs values that are not in the input, so it was not checked: "+reason, valuesRemedy))
		}
	default:
		failed := Failed(at, reason, "Mend the template, or give the value that it reads.")
		if running := r.templates[p.running]; running != nil && running.top().File != at.File {
			failed.Related = []finding.Related{{At: running.top(), Message: "while this template was rendered"}}
		}
		r.report(failed)
	}
}

// lacksHelpers is true when a finding already says why some helpers are not defined.
func (r *run) lacksHelpers() bool {
	for _, omission := range r.output.Omitted {
		if omission == omitWhole {
			return true
		}
	}
	return len(r.missing) > 0
}

func (r *run) recoverFromRefusal(stop failure, reason string, values map[string]any) {
	subjects, at := stop.subjects(), stop.position()
	names := func(field string) bool {
		return slices.ContainsFunc(subjects, func(chain []string) bool { return slices.Contains(chain, field) })
	}
	unset := unsetValues(subjects, valuesPrefix(stop.in.chart), values)
	switch {
	case names("APIVersions"):
		r.report(Skipped(at, "this template stops unless the cluster serves another API, so it was not checked: "+reason,
			"Nothing needs to change if the cluster serves it."))
	case names("KubeVersion") && len(unset) == 0, !r.awaitsValues() && !r.missingMayGive(unset):
		r.report(Failed(at, reason, "Do as the chart's message says."))
		r.omitReaders(unset)
	default:
		r.skipForValues(at, unset, reason)
	}
}

// missingMayGive reports whether a dependency that is not on disk may have a default for a value.
func (r *run) missingMayGive(paths []manifest.Path) bool {
	for _, dependency := range r.missing {
		if len(dependency.ImportValues) > 0 || slices.ContainsFunc(paths, func(path manifest.Path) bool {
			return slices.Contains(path, manifest.Segment{Key: dependency.Name})
		}) {
			return true
		}
	}
	return false
}

// unsetValues returns the chains that name an empty value. One that does not start at .Values
// cannot be looked up, and is taken as it stands.
func unsetValues(chains [][]string, prefix manifest.Path, values map[string]any) []manifest.Path {
	var unset []manifest.Path
	for _, chain := range chains {
		start := slices.Index(chain, "Values")
		path := prefix.Child(chain[start+1:]...)
		builtIn := slices.ContainsFunc([]string{"Capabilities", "Release", "Chart", "Files"}, func(name string) bool {
			return slices.Contains(chain, name)
		})
		isNew := !slices.ContainsFunc(unset, path.HasPrefix)
		if !builtIn && isNew && len(path) > 0 && (start < 0 || isEmpty(manifest.NewValue(values).At(path).Data())) {
			unset = append(unset, path)
		}
	}
	return unset
}

func (r *run) skipForValues(at source.Position, unset []manifest.Path, reason string) {
	message := fmt.Sprintf("the chart needs %s from whoever installs it, so the templates that use it were not checked", describeValues(unset))
	if len(unset) != 1 {
		message = strings.Replace(message, "use it", "use them", 1)
	}
	if reason != "" {
		message += ": " + reason
	}
	r.report(Skipped(at, message, valuesRemedy))
	r.omitReaders(unset)
}

// omitReaders drops the templates that may read a value which the install must have. Without it
// they would give objects that nobody applies.
func (r *run) omitReaders(unset []manifest.Path) {
	r.doubtAll()
	if len(unset) == 0 || slices.ContainsFunc(unset, func(path manifest.Path) bool { return len(path) == 0 }) {
		r.omit(r.allTemplates()...)
		return
	}
	for _, path := range unset {
		r.omit(r.templatesUsing(path[len(path)-1].Key)...)
	}
}

func describeValues(paths []manifest.Path) string {
	var names []string
	for _, path := range paths {
		if len(path) > 0 {
			names = append(names, path.String())
		}
	}
	switch len(names) {
	case 0:
		return "values"
	case 1:
		return "the value " + names[0]
	}
	return "the values " + oneLine(strings.Join(names, ", "))
}

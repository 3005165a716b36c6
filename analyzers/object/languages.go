package object

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/embedded"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// languages checks the strings that operators parse. Many bundles repeat one, so each is parsed once.
type languages struct {
	faults map[sentence]*embedded.Fault
	// runsVictoriaMetrics is true when that may read the PrometheusRules, in a wider dialect.
	runsVictoriaMetrics func() bool
}

type sentence struct {
	language ecosystem.Language
	text     string
}

func newLanguages(pass *analyzers.Pass) languages {
	return languages{map[sentence]*embedded.Fault{}, sync.OnceValue(func() bool {
		return slices.ContainsFunc(pass.Rehearsal.Runs, func(run *rehearsal.Run) bool {
			return slices.ContainsFunc(run.Steps, func(step *rehearsal.Step) bool { return strings.Contains(step.Item.Group+step.Item.Name, "victoria") })
		})
	})}
}

func (l languages) check(step *rehearsal.Step) (all []*finding.Finding) {
	for _, written := range step.Item.Traits().Texts {
		for _, place := range step.Item.Top().Within(written.Scope) {
			inputs := place.Keys(written.Inputs)
			for _, field := range place.All(written.At...) {
				if place.IsUncertain || step.Object.IsUnknown(field.Path()) {
					continue
				}
				if found := l.checkText(step, written.Language, field, inputs); found.Message != "" {
					found.Rule = ruleid.InvalidValue
					all = append(all, new(phrase.At(step.Item, field, found)))
				}
			}
		}
	}
	return all
}

func (l languages) checkText(step *rehearsal.Step, language ecosystem.Language, field manifest.Value, inputs []string) finding.Finding {
	text, path := field.Text(), field.Path()
	last := len(path) - 1
	for last > 0 && (path[last].IsIndex || path[last].InMap) {
		last--
	}
	name := path[max(0, last):].String()
	if len(text) > embedded.MaxLength {
		return finding.Finding{
			Effect: finding.Unchecked, Remedy: "Split it, to have it checked.",
			Message: fmt.Sprintf("%s is longer than the limit of %d KiB, so it is not parsed as %s", name, embedded.MaxLength>>10, embedded.Title(language)),
		}
	}
	fault, known := l.faults[sentence{language, text}]
	if !known {
		fault = embedded.Check(language, text)
		l.faults[sentence{language, text}] = fault
	}
	if fault == nil {
		return missingInput(step, name, text, inputs)
	}
	found := finding.Finding{
		Effect: finding.NeverRuns, Cure: finding.CureEdit, Inside: &finding.Inside{Text: text, Offset: fault.Offset}, Remedy: remedyFor(fault),
		Message: fmt.Sprintf("%s is not valid as %s: %.200s; the server accepts this %s, but it can never work", name, embedded.Title(language), fault.Problem, step.Item.Kind),
	}
	switch isPrometheus := language == ecosystem.PromQL || language == ecosystem.PromQLSelector || language == ecosystem.AlertTemplate; {
	case fault.MayBeAccepted && isPrometheus && l.runsVictoriaMetrics():
		return finding.Finding{}
	case hasPlaceholder(language, text):
		found.Effect, found.Cure = finding.Unchecked, ""
		found.Message = fmt.Sprintf("%s is not valid as %s until its variables are filled in: %.200s", name, embedded.Title(language), fault.Problem)
	case fault.MayBeAccepted:
		found.Doubts = found.Doubts.With(finding.Inferred, "another release or dialect may accept it")
	}
	return found
}

// hasPlaceholder reports whether a text parses once a number or a duration stands for each ${VARIABLE}, $(VARIABLE) or foreign action.
func hasPlaceholder(language ecosystem.Language, text string) bool {
	return slices.ContainsFunc([]string{"1", "1m", "a"}, func(value string) bool {
		filled := variable().ReplaceAllString(text, value)
		if language == ecosystem.PromQL || language == ecosystem.PromQLSelector || language == ecosystem.CEL {
			filled = action().ReplaceAllString(filled, value)
		}
		return filled != text && embedded.Check(language, filled) == nil
	})
}

var (
	variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[A-Za-z_][^{}]*\}|\$\([A-Z_]+\)`) })
	action   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[^{}]*\}\}`) })
)

func remedyFor(fault *embedded.Fault) string {
	if strings.Contains(fault.Problem, "bad character U+002D") {
		return `A field's name cannot hold "-". Read such a key with index, as in {{ index . "user-name" }}.`
	}
	return "Correct the text. The server takes any string, so the fault shows only in a webhook's answer, a status or a log."
}

// missingInput finds a key that a template reads and is not given.
func missingInput(step *rehearsal.Step, name, text string, inputs []string) finding.Finding {
	if inputs == nil {
		return finding.Finding{}
	}
	for _, read := range embedded.Reads(text) {
		if !slices.Contains(inputs, read.Key) {
			return finding.Finding{
				Effect: finding.NeverRuns, Cure: finding.CureEdit, Inside: &finding.Inside{Text: text, Offset: read.Offset},
				Doubts:  finding.Doubts{{Kind: finding.Inferred, Reason: `an old release of the controller writes "<no value>" instead`}},
				Message: fmt.Sprintf("%s reads the key %q, which this %s does not give it, so the template fails", name, read.Key, step.Item.Kind),
				Remedy:  phrase.Sentence(suggest.DidYouMean(read.Key, inputs)) + "The keys are " + phrase.List(inputs) + ".",
			}
		}
	}
	return finding.Finding{}
}

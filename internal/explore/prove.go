package explore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/helm/branches"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
)

// spot is what the findings on one fault of a template share.
type spot struct {
	rule ruleid.ID
	at   source.Position
}

func spotOf(f finding.Finding) spot { return spot{f.Rule, f.At} }

func textOf(f finding.Finding) string { return f.Object.Root().At(f.Field).Text() }

func (o outcome) shows(f finding.Finding) bool {
	return slices.ContainsFunc(o.findings, func(other finding.Finding) bool { return spotOf(other) == spotOf(f) })
}

// prove returns the findings that no better choice of values would spare, each with the fewest settings.
func (e *explorer) prove(outcomes []outcome) (proven []finding.Finding) {
	reported := map[spot]bool{}
	for _, o := range outcomes {
		o.findings = slices.DeleteFunc(o.findings, func(f finding.Finding) bool { return reported[spotOf(f)] || !e.isCharts(f, o.settings) })
		if len(o.findings) == 0 || e.worksInOtherShape(o) {
			continue
		}
		if o.findings = e.despiteCompanions(o); len(o.findings) == 0 {
			continue
		}
		o.settings = e.fewest(o)
		for _, f := range e.confirmed(o) {
			if !reported[spotOf(f)] {
				reported[spotOf(f)], proven = true, append(proven, worded(f, o.settings))
			}
		}
	}
	return proven
}

// worksInOtherShape reports whether the templates expect, say, a list where they were given a mapping.
func (e *explorer) worksInOtherShape(o outcome) bool {
	var others []branches.Settings
	for i, setting := range o.settings {
		for _, value := range setting.Others {
			other := slices.Clone(o.settings)
			other[i].Value, others = value, append(others, other)
		}
	}
	return slices.ContainsFunc(e.try(others, true), func(other outcome) bool {
		return !other.isStopped && !slices.ContainsFunc(other.findings, func(f finding.Finding) bool { return e.isCharts(f, other.settings) })
	})
}

// despiteCompanions drops the findings that only say that the user has more to fill in.
func (e *explorer) despiteCompanions(o outcome) []finding.Finding {
	if len(o.companions) == 0 {
		return o.findings
	}
	needed := slices.DeleteFunc(slices.Clone(o.companions), func(s branches.Setting) bool { return s.IsOptional })
	sets := []branches.Settings{slices.Concat(o.settings, needed), slices.Concat(o.settings, o.companions)}
	for _, set := range sets {
		// They are to be judged as the settings were.
		for i := len(o.settings); i < len(set); i++ {
			set[i].IsSwitch = true
		}
	}
	filled := e.try(sets, true)
	return slices.DeleteFunc(o.findings, func(f finding.Finding) bool {
		stays := func(with outcome) bool {
			return slices.ContainsFunc(with.findings, func(other finding.Finding) bool {
				// An image may lack another part now.
				return spotOf(other) == spotOf(f) && (f.Rule != ruleid.PodCannotStart || textOf(other) == textOf(f))
			})
		}
		switch {
		case len(filled) < len(sets):
			return true
		case f.Rule == ruleid.YAMLSyntax:
			return !filled[0].isStopped && !slices.ContainsFunc(filled[0].findings, func(other finding.Finding) bool { return other.Rule == f.Rule })
		case f.Rule == ruleid.DuplicateKey || f.Rule == ruleid.UnknownField || !o.settings.AreSwitches():
			return false
		case f.Rule == ruleid.PortMismatch || f.Rule == ruleid.WebhookBackend || f.Rule == ruleid.PodCannotStart:
			return !stays(filled[0])
		}
		return !stays(filled[0]) || !stays(filled[1])
	})
}

// fewest drops one setting after another, for as long as all the findings stay.
func (e *explorer) fewest(o outcome) branches.Settings {
	for len(o.settings) > 1 {
		var smaller []branches.Settings
		for i := range o.settings {
			smaller = append(smaller, slices.Delete(slices.Clone(o.settings), i, i+1))
		}
		tried := e.try(smaller, true)
		at := slices.IndexFunc(tried, func(less outcome) bool {
			return !slices.ContainsFunc(o.findings, func(f finding.Finding) bool { return !less.shows(f) })
		})
		if at < 0 {
			break
		}
		o.settings = tried[at].settings
	}
	return o.settings
}

// confirmed renders the whole chart. Its schema or another template may refuse the settings, which is then no fault.
func (e *explorer) confirmed(o outcome) []finding.Finding {
	result := e.trials.Render(e.ctx, o.settings)
	e.noteStop(result.Failure)
	if slices.ContainsFunc(result.Findings, func(f finding.Finding) bool {
		return f.Rule == ruleid.RenderFailed && !o.shows(f) &&
			!slices.ContainsFunc(e.trials.Base.Findings, func(standing finding.Finding) bool { return standing.At == f.At })
	}) {
		return nil
	}
	whole := outcome{findings: e.newFindings(e.bundleOf(result.Result, result.CRDs, nil), o.settings)}
	var secrets []string
	for _, object := range result.Objects {
		if secret.Is(object) {
			secrets = append(secrets, secret.Values(object)...)
		}
	}
	// No bundle holds these Secrets, so nothing would mask them later.
	return secret.OfValues(secrets, "").Findings(slices.DeleteFunc(o.findings, func(f finding.Finding) bool { return !whole.shows(f) }))
}

func worded(f finding.Finding, settings branches.Settings) finding.Finding {
	var names []string
	for _, s := range settings {
		if s.IsSwitch || slices.Contains([]string{"null", `""`, "[]", "0"}, s.Value) {
			names = append(names, s.Name()+"="+cmp.Or(strings.Trim(s.Value, `"`), s.Value))
		} else {
			names = append(names, s.Name()+" set")
		}
	}
	f.Message = fmt.Sprintf("with %s: %s", strings.Join(names, " and "), f.Message)
	f.Remedy = strings.TrimSpace(f.Remedy + "\nThese values show it: " + settings.String())
	f.Doubts = f.Doubts.With(finding.UnusedValues, "nobody is known to give these values")
	f.Related = slices.DeleteFunc(slices.Clone(f.Related), func(other finding.Related) bool { return other.At == helm.Tried })
	f.Subject, f.Formerly, f.Repair = "", nil, nil
	return f
}

package bundle

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

const defaultNamespace = "default"

// renderUnits renders the units, and returns those that are manifests.
func (l *loader) renderUnits(ctx context.Context, units []*unit) ([]*unit, error) {
	jobs := make([]job, len(units))
	for i, u := range units {
		jobs[i] = job{at: u.start, result: &u.Result, run: func() { l.renderUnit(ctx, u) }}
		if u.recipe != nil {
			l.progress.total++
		}
	}
	l.runJobs(ctx, jobs)
	var kept []*unit
	for _, u := range units {
		switch {
		case u.err != nil && u.name == u.place.name && !errors.Is(u.err, source.ErrTooLarge):
			return nil, source.NewError(u.name, u.err)
		case u.recipe == nil && len(u.Inputs) == 0 && u.Incomplete:
			l.noteRole(u.name, roleSkipped, "it comes after the limit on objects")
		case u.skipped.Role != "":
			l.noteRole(u.name, u.skipped.Role, u.skipped.Reason)
		default:
			l.excuseUnit(ctx, u)
			kept = append(kept, u)
		}
	}
	return kept, ctx.Err()
}

// start returns the first line of the unit's file.
func (u *unit) start() source.Position {
	file := u.name
	if u.recipe != nil {
		file = u.recipe.file
	}
	return source.Position{File: file, Line: 1, Column: 1}
}

func (l *loader) renderUnit(ctx context.Context, u *unit) {
	if u.recipe == nil {
		l.readLoose(u)
		return
	}
	defer l.progress.add(1, 0)
	settings := l.SettingsFor(u.name)
	if u.recipe.isChart {
		u.Result, u.release = l.renderChart(ctx, helm.Request{
			Chart: u.name, ReleaseName: settings.ReleaseName, Namespace: cmp.Or(settings.Namespace, defaultNamespace),
			Version: settings.Version, Helm3: settings.Applier == Helm3,
			ValueFiles: settings.ValueFiles, SetValues: settings.SetValues,
		})
	} else {
		u.Result = l.build(ctx, kustomize.Request{
			Dir: u.name, Version: settings.Version, MayBeEmpty: settings.Applier == Flux,
			Restricted: func() bool { return l.isRestricted(ctx, u.place, settings) },
		})
	}
	u.Inputs = append(u.Inputs, u.recipe.file)
}

func (l *loader) isRestricted(ctx context.Context, p *place, settings Settings) bool {
	if settings.LoadRestrictor != "" {
		return settings.LoadRestrictor == RootOnly
	}
	return settings.Applier != Flux && !l.shows(ctx, p, liftedLoadRestriction) && !l.shows(ctx, p, usesFlux)
}

func (l *loader) build(ctx context.Context, request kustomize.Request) render.Result {
	result := l.builder.Build(ctx, request)
	result.Decrypt()
	return result
}

func (l *loader) renderChart(ctx context.Context, request helm.Request) (render.Result, *Release) {
	result := l.charts.Render(ctx, request)
	return result.Result, &Release{Name: result.ReleaseName, Named: request.ReleaseName != "", CRDs: result.CRDs}
}

// readLoose reads one file as kubectl would, unless it turns out to be no manifest.
func (l *loader) readLoose(u *unit) {
	isNamed := u.name == u.place.name
	meant := u.place.pointsAt(u.name) && u.beside == nil
	var data []byte
	if u.err == nil {
		data, u.err = l.files.Read(u.name)
	}
	if u.err != nil {
		unreadable := finding.FromProblem(manifest.Unreadable(u.name, u.err))
		if !meant && unreadable.Rule != ruleid.LimitExceeded {
			unreadable.Doubts, unreadable.Cure = unreadable.Doubts.With(finding.GuessedRole, "it may be no manifest at all"), ""
		}
		u.Result = render.Result{Findings: []finding.Finding{unreadable}, Inputs: []string{u.name}, Incomplete: true}
		return
	}
	if !isNamed && !mayHoldObjects(data) {
		u.skipped = File{Role: roleOther, Reason: "nothing in it has an apiVersion and a kind"}
		return
	}
	file := manifest.Read(u.name, data, manifest.Kubectl)
	if !isNamed && (!meant || !isBinaryYAML(u.name, data)) {
		if u.skipped.Role, u.skipped.Reason = disguise(u.name, data, file, meant); u.skipped.Role != "" {
			return
		}
	}
	u.Objects, u.Inputs, u.hasPlaceholders = file.Objects, []string{u.name}, bytes.Contains(data, []byte("${"))
	for _, problem := range file.Problems {
		u.Findings = append(u.Findings, finding.FromProblem(problem))
	}
	u.Decrypt()
}

// isBinaryYAML reports whether a file named as YAML is no text, which must not go unsaid.
func isBinaryYAML(name string, data []byte) bool {
	if path.Ext(name) == ".json" || bytes.IndexByte(data, 0) < 0 {
		return false
	}
	text, _ := source.Decode(data)
	return source.IsBinary(text)
}

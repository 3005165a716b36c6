package discover

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
	"github.com/slipway-lint/slipway/internal/render/renderer"
	"github.com/slipway-lint/slipway/internal/source"
)

const defaultNamespace = "default"

// renderRoots renders the roots, and returns those that are manifests.
func (l *loader) renderRoots(ctx context.Context, roots []*root) ([]*root, error) {
	jobs := make([]job, len(roots))
	for i, u := range roots {
		jobs[i] = job{at: u.start, result: &u.Result, run: func() { l.renderRoot(ctx, u) }}
		if u.recipe != nil {
			l.progress.total++
		}
	}
	l.runJobs(ctx, jobs)
	var kept []*root
	for _, u := range roots {
		switch {
		case u.err != nil && u.name == u.input.name && !errors.Is(u.err, source.ErrTooLarge):
			return nil, source.NewError(u.name, u.err)
		case u.recipe == nil && len(u.Inputs)+len(u.Findings) == 0 && u.Incomplete:
			l.noteRole(u.name, roleSkipped, "it comes after the limit on objects")
		case u.skipped.Role != "":
			if l.noteRole(u.name, u.skipped.Role, u.skipped.Reason); u.skipped.Role == rolePart {
				l.patches = append(l.patches, u)
			}
		default:
			l.excuseRoot(ctx, u)
			kept = append(kept, u)
		}
	}
	return kept, ctx.Err()
}

// start returns the first line of the root's file.
func (u *root) start() source.Position {
	file := u.name
	if u.recipe != nil {
		file = u.recipe.file
	}
	return source.Position{File: file, Line: 1, Column: 1}
}

func (l *loader) renderRoot(ctx context.Context, u *root) {
	if u.recipe == nil {
		l.readLoose(u)
		return
	}
	defer l.progress.add(1, 0)
	settings := l.SettingsAt(bundle.Place{Path: u.name, Cluster: u.cluster})
	if u.recipe.isChart {
		set := cmp.Or(u.values, &ValueSet{})
		u.Result, u.release = l.renderer.Chart(ctx, helm.Request{
			Chart: u.name, ReleaseName: settings.ReleaseName, Namespace: cmp.Or(settings.Namespace, defaultNamespace),
			Version: settings.Version, Helm3: settings.Applier == bundle.Helm3, NoCluster: settings.Applier == bundle.ArgoCD,
			ValueFiles: slices.Concat(settings.ValueFiles, set.Files), SetValues: settings.SetValues, MayLackValues: set.isFound,
		})
	} else {
		u.Result = l.renderer.Kustomization(ctx, kustomize.Request{
			Dir: u.name, Version: settings.Version, MayBeEmpty: settings.Applier == bundle.Flux,
			Restricted: func() bool { return l.isRestricted(ctx, u.input, settings) },
		})
	}
}

func (l *loader) isRestricted(ctx context.Context, p *inputPath, settings Settings) bool {
	if settings.LoadRestrictor != "" {
		return settings.LoadRestrictor == bundle.RootOnly
	}
	return settings.Applier != bundle.Flux && !l.shows(ctx, p, liftedLoadRestriction) && !l.shows(ctx, p, usesFlux)
}

// readLoose reads one file as kubectl would, unless it turns out to be no manifest.
func (l *loader) readLoose(u *root) {
	isNamed := u.name == u.input.name
	meant := u.input.pointsAt(u.name) && u.beside == nil
	file, rendered := l.renderer.File(u.name)
	switch {
	case u.err != nil:
		u.Result = renderer.Unreadable(u.name, u.err)
	case file.Err != nil:
		u.Result, u.err = rendered(), file.Err
	case !isNamed && !mayHoldObjects(file.Data):
		u.skipped = bundle.File{Role: roleOther, Reason: "nothing in it has an apiVersion and a kind"}
	case !isNamed && (!meant || !isBinaryYAML(u.name, file.Data)):
		u.skipped.Role, u.skipped.Reason = disguise(u.name, file.Data, file.Parsed(), meant)
	}
	if u.err == nil && u.skipped.Role == "" {
		u.Result, u.hasPlaceholders = rendered(), bytes.Contains(file.Data, []byte("${"))
	} else if u.err != nil && !meant && !errors.Is(u.err, source.ErrTooLarge) {
		unreadable := &u.Findings[0]
		unreadable.Doubts, unreadable.Cure = unreadable.Doubts.With(finding.GuessedRole, "it may be no manifest at all"), ""
	}
}

// isBinaryYAML reports whether a file named as YAML is no text, which must not go unsaid.
func isBinaryYAML(name string, data []byte) bool {
	if path.Ext(name) == ".json" || bytes.IndexByte(data, 0) < 0 {
		return false
	}
	text, _ := source.Decode(data)
	return source.IsBinary(text)
}

package bundle

import (
	"bytes"
	"context"
	"os"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle/render"
	"github.com/slipway-lint/slipway/internal/bundle/walk"
	"github.com/slipway-lint/slipway/internal/parallel"
)

// excuseUnit leaves unjudged what is plainly to be filled in before the unit is applied.
func (l *loader) excuseUnit(ctx context.Context, u *unit) {
	if u.recipe != nil {
		l.excuseRecipe(u)
	}
	switch {
	case u.release != nil:
	case u.place.isProject && len(l.asidesOver(u.place, u.name)) > 0:
		u.Edit(render.WithBlanksUnknown)
	case u.hasPlaceholders:
		l.excusePlaceholders(ctx, u.place, &u.Result, !u.place.pointsAt(u.name) || l.SettingsFor(u.name).Applier == Flux)
	}
}

// excusePlaceholders leaves each ${VARIABLE} unjudged where something out of sight may fill it in:
// where that is expected, and in a repository that uses Flux's substitution.
func (l *loader) excusePlaceholders(ctx context.Context, p *place, result *render.Result, expected bool) {
	excused := *result
	excused.Edit(render.WithPlaceholdersUnknown)
	if !slices.Equal(excused.Objects, result.Objects) && (expected || l.fluxSubstitutes(ctx, p)) {
		*result = excused
	}
}

func (l *loader) fluxSubstitutes(ctx context.Context, p *place) bool {
	top := p.top()
	if p.repository == "" && l.names.Contains(".", top) {
		top = "."
	}
	substitutes, known := l.substitutes[top]
	if !known && !l.snapshot {
		// A repository that cannot be listed shows no sign of it.
		entries, _ := walk.Folder(ctx, top, l.walkOptions(p))
		substitutes = slices.Contains(parallel.Map(ctx, entries, l.holdsPostBuild), true)
		l.substitutes[top] = substitutes
	}
	return substitutes
}

// largestSync is far above any file of Flux Kustomizations. It spares the reading of the CRDs and
// release manifests that make up most of a repository's bytes.
const largestSync = 256 << 10

func (l *loader) holdsPostBuild(entry walk.Entry) bool {
	if entry.Skipped != "" || !walk.IsManifestName(entry.Name) {
		return false
	}
	if info, err := os.Stat(entry.Name); err != nil || info.Size() > largestSync {
		return false
	}
	data, _ := l.files.Read(entry.Name)
	return bytes.Contains(data, []byte("postBuild:")) && bytes.Contains(data, []byte("apiVersion: kustomize.toolkit.fluxcd.io/"))
}

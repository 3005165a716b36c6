package bundle

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/render"
)

// excuseUnit leaves unjudged what is plainly to be filled in before the unit is applied.
func (l *loader) excuseUnit(ctx context.Context, u *unit) {
	if u.recipe != nil {
		l.excuseRecipe(u)
	}
	if u.release == nil && !l.snapshot && !u.place.pointsAt(u.name) {
		if markers := l.markers(ctx, u.place); len(markers.Words) > 0 || markers.Variables {
			u.Edit(markers.Excuse)
		}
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
	if !slices.Equal(excused.Objects, result.Objects) && (expected || l.shows(ctx, p, fluxSubstitution)) {
		*result = excused
	}
}

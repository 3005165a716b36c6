package discover

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/render"
)

// excuseRoot leaves unjudged what is plainly to be filled in before the root is applied.
func (l *loader) excuseRoot(ctx context.Context, u *root) {
	if u.recipe != nil {
		l.excuseRecipe(u)
	}
	if u.release == nil && !l.describesCluster && !u.input.pointsAt(u.name) {
		if hints := l.scriptHints(ctx, u.input); len(hints.Words) > 0 || hints.Variables {
			u.Edit(hints.Excuse)
		}
	}
	switch {
	case u.release != nil:
	case u.input.isProject && len(l.sampleFoldersOver(u.input, u.name)) > 0:
		u.Edit(withBlanksUnknown)
	case u.hasPlaceholders:
		l.excusePlaceholders(ctx, u.input, &u.Result, !u.input.pointsAt(u.name) || l.SettingsFor(u.name).Applier == bundle.Flux)
	}
}

// excusePlaceholders leaves each ${VARIABLE} unjudged where something outside the input may fill it in:
// where that is expected, and in a repository that uses Flux's substitution.
func (l *loader) excusePlaceholders(ctx context.Context, p *inputPath, result *render.Result, expected bool) {
	excused := *result
	excused.Edit(render.WithPlaceholdersUnknown)
	if !slices.Equal(excused.Objects, result.Objects) && (expected || l.shows(ctx, p, fluxSubstitution)) {
		*result = excused
	}
}

package discover

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// reportBypassed looks at a kustomization that nothing builds, while deployed ones take files straight from its
// folder. A manifest that only it lists looks deployed, and is not.
func (d *deployment) reportBypassed(ctx context.Context, u *root) {
	lister := d.listers[u.name]
	if u.recipe == nil || u.recipe.isChart || d.isBlind || d.entries[u] || u.input.name != u.input.top() || !d.deploys(lister, u) {
		return
	}
	isDeployed := func(name string) bool { return slices.Contains(d.byLastPart[path.Base(name)], name) }
	// One that shares no file with the deployed ones has a purpose of its own.
	if !slices.ContainsFunc(u.recipe.parts, isDeployed) || appliedByHand.MatchString(d.below(u.input.name, u.name)) || d.isMentioned(ctx, u, d.byLastPart) {
		return
	}
	for _, name := range u.recipe.resources {
		if path.Dir(name) == u.name && d.files.IsRegular(name) && !isDeployed(name) {
			u.Findings = append(slices.Clip(u.Findings), finding.Finding{
				Rule: ruleid.NotDeployed, Effect: finding.DoesNothing, At: source.Position{File: name, Line: 1, Column: 1},
				Message: fmt.Sprintf("only %s lists %q, and nothing applies that kustomization", u.recipe.file, path.Base(name)),
				Remedy:  "List it in a kustomization that is deployed.",
				Related: []finding.Related{{At: source.Position{File: lister.file, Line: 1, Column: 1}, Message: "this takes other files straight from that folder"}},
			})
		}
	}
}

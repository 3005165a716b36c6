package fix

import (
	"context"
	"errors"
	"fmt"

	"github.com/slipway-lint/slipway/internal/session"
)

// neighbours are the bundles of the repository outside the PATHs. An edit to a base reaches them too.
type neighbours struct {
	linter *session.Session
	// from is the tree that before belongs to.
	from, before *tree
}

// harmsToNeighbours complains of the errors that the fixes would give any bundle of the repository.
func (m *mender) harmsToNeighbours(ctx context.Context, from *tree, passed settled) ([]complaint, error) {
	n := m.neighbours
	if n == nil {
		return nil, nil
	}
	check := func(edited map[string]File) (*tree, error) {
		result, err := m.checkEdited(ctx, n.linter, edited)
		if _, isEmpty := errors.AsType[*session.NoManifestError](err); err != nil && !isEmpty {
			return nil, fmt.Errorf("nothing was fixed, as the rest of the repository cannot be checked: %w", err)
		}
		if err != nil {
			return nil, nil
		}
		return m.newTree(result, edited), nil
	}
	var err error
	if n.from != from {
		if n.before, err = check(from.edited); err != nil {
			return nil, err
		}
		n.from = from
	}
	after, err := check(passed.tree.edited)
	if after == nil || n.before == nil {
		return nil, err
	}
	// What a fix mends under the PATHs' own flags need not show here, so none is counted on.
	r := newReview(n.before, nil)
	complaints := r.harms(after)
	for i := range complaints {
		complaints[i].suspects = passed.fixes
	}
	return complaints, nil
}

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/git"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// changes returns the files whose bundles are to be reported on, or nil for all.
func (f *inputFlags) changes(ctx context.Context, request session.Request) (*session.Changes, error) {
	flag, since := "--changed-since", f.changedSince
	if f.staged {
		// pre-commit sets this when it checks a range of commits, as before a push.
		flag, since = "--staged", os.Getenv("PRE_COMMIT_FROM_REF")
	} else if since == "" {
		return nil, nil
	}
	var changed []string
	asked := map[workdir.Dir]bool{}
	for _, place := range placesOf(request.Paths, request.Overlay) {
		path := workdir.Real(request.Settings.Here.Abs(place))
		root, ok := workdir.Repository(path)
		if !ok {
			return nil, fmt.Errorf("%s needs a git repository, and %s is in none", flag, path)
		}
		if asked[root] {
			continue
		}
		paths, err := changedIn(ctx, git.Repository{Root: root}, since)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		if changesSign(ctx, root, since, paths) {
			return session.AllChanged(), nil
		}
		asked[root], changed = true, append(changed, paths...)
	}
	// Nothing is staged under "pre-commit run --all-files", which must not pass unchecked.
	if since == "" && len(changed) == 0 {
		return session.AllChanged(), nil
	}
	return session.NewChanges(changed), nil
}

// changesSign reports whether a line was changed that says how every bundle is built or judged.
func changesSign(ctx context.Context, root workdir.Dir, since string, changed []string) bool {
	mayHoldSign := func(path string) bool { return bundle.MayHoldSign(filepath.ToSlash(path)) }
	if !slices.ContainsFunc(changed, mayHoldSign) {
		return false
	}
	// A partial clone lacks the old texts, and shows no such change.
	switched, _ := changedIn(ctx, git.Repository{Root: root, Lines: bundle.SwitchPattern}, since)
	return slices.ContainsFunc(switched, mayHoldSign)
}

func changedIn(ctx context.Context, repository git.Repository, since string) ([]string, error) {
	if since == "" {
		return repository.Staged(ctx)
	}
	return repository.ChangedSince(ctx, since)
}

package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/slipway-lint/slipway/internal/git"
	"github.com/slipway-lint/slipway/internal/source"
)

// snapshots returns the files to judge, and those that they are a change to. The latter is nil to report on all.
func (f *inputFlags) snapshots(ctx context.Context, disk *source.Snapshot, locations []string) (judged, base *source.Snapshot, err error) {
	flag, since := "--changed-since", f.changedSince
	if f.staged {
		// pre-commit sets this when it checks a range of commits, as before a push.
		flag, since = "--staged", os.Getenv("PRE_COMMIT_FROM_REF")
	} else if since == "" {
		return disk, nil, nil
	}
	var repositories []git.Repository
	for _, location := range locations {
		path := disk.Files().Real(location)
		root, ok := disk.Files().Repository(path)
		if !ok {
			return nil, nil, fmt.Errorf("%s needs a git repository, and %s is in none", flag, path)
		}
		if repository := (git.Repository{Root: root}); !slices.Contains(repositories, repository) {
			repositories = append(repositories, repository)
		}
	}
	if since != "" {
		judged = disk
		base, err = snapshotOf(disk, repositories, func(r git.Repository) (source.Revision, error) { return r.MergeBase(ctx, since) })
	} else {
		judged, base, err = f.stagedSnapshots(ctx, disk, repositories)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", flag, err)
	}
	return judged, base, nil
}

func (f *inputFlags) stagedSnapshots(ctx context.Context, disk *source.Snapshot, repositories []git.Repository) (judged, base *source.Snapshot, err error) {
	staged := 0
	base, err = snapshotOf(disk, repositories, func(r git.Repository) (source.Revision, error) {
		revision, err := r.BeforeStaged(ctx)
		staged += len(revision.Differs)
		return revision, err
	})
	switch {
	case err != nil || staged == 0:
		// Nothing is staged under "pre-commit run --all-files", which must not pass unchecked.
		return disk, nil, err
	case f.editsWorkTree:
		return disk, base, nil
	}
	if base, err = snapshotOf(disk, repositories, func(r git.Repository) (source.Revision, error) { return r.Head(ctx) }); err != nil {
		return nil, nil, err
	}
	judged, err = snapshotOf(disk, repositories, func(r git.Repository) (source.Revision, error) { return r.Index(ctx) })
	return judged, base, err
}

func snapshotOf(disk *source.Snapshot, repositories []git.Repository, revisionOf func(git.Repository) (source.Revision, error)) (*source.Snapshot, error) {
	revisions := make([]source.Revision, len(repositories))
	for i, repository := range repositories {
		var err error
		if revisions[i], err = revisionOf(repository); err != nil {
			return nil, err
		}
	}
	return disk.At(revisions...), nil
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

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
	repositories, err := repositoriesOf(disk, locations, flag)
	if err != nil {
		return nil, nil, err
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

func repositoriesOf(disk *source.Snapshot, locations []string, asker string) (repositories []git.Repository, err error) {
	for _, location := range locations {
		path := disk.Files().Real(location)
		root, ok := disk.Files().Repository(path)
		if !ok {
			return nil, fmt.Errorf("%s needs a git repository, and %s is in none", asker, path)
		}
		if repository := (git.Repository{Root: root}); !slices.Contains(repositories, repository) {
			repositories = append(repositories, repository)
		}
	}
	return repositories, nil
}

// addBase adds the flag that makes each apply an upgrade. byDefault is the revision that stands in without it.
func (f *inputFlags) addBase(command *cobra.Command, byDefault string) {
	command.Flags().StringVar(&f.base, "base", byDefault, "each cluster holds what the git revision `REV` deploys to it, so the apply is an upgrade")
}

// deployedSnapshot returns the files that the clusters hold, or nil for a first install.
func (f *inputFlags) deployedSnapshot(command *cobra.Command, disk *source.Snapshot, locations []string) (*source.Snapshot, error) {
	ctx, asker := command.Context(), "--base"
	if !command.Flags().Changed("base") {
		asker = command.Name()
	} else if f.base == "" {
		return nil, errors.New("--base: the revision is empty")
	}
	if f.base == "" {
		return nil, nil
	}
	repositories, err := repositoriesOf(disk, locations, asker)
	if err != nil {
		return nil, err
	}
	deployed, err := snapshotOf(disk, repositories, func(r git.Repository) (source.Revision, error) {
		if f.changedSince != "" {
			return r.MergeBase(ctx, f.base)
		}
		if f.base != "HEAD" && command.Flags().Lookup("changed-since") != nil && r.IsAhead(ctx, f.base) {
			say(command, "%s has commits that HEAD lacks, and what they add counts as deleted here; add --changed-since %[1]s to start from the merge base", f.base)
		}
		return r.Commit(ctx, f.base)
	})
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	return deployed, nil
}

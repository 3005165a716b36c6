package git

import (
	"context"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/source"
)

// MergeBase returns the commit at which HEAD left a revision, as it differs from the work tree.
func (r Repository) MergeBase(ctx context.Context, revision string) (source.Revision, error) {
	commit, err := r.mergeBase(ctx, revision)
	if err != nil {
		return source.Revision{}, err
	}
	return r.tree(ctx, commit)
}

// Commit returns a revision as it differs from the work tree.
func (r Repository) Commit(ctx context.Context, revision string) (source.Revision, error) {
	commit, err := r.find(ctx, revision)
	if err != nil {
		return source.Revision{}, err
	}
	return r.tree(ctx, commit)
}

// Head returns the last commit as it differs from the work tree.
func (r Repository) Head(ctx context.Context) (source.Revision, error) {
	return r.tree(ctx, r.resolve(ctx, "HEAD"))
}

// tree takes no commit, as before the first, for one that holds no file.
func (r Repository) tree(ctx context.Context, commit string) (source.Revision, error) {
	if commit == "" {
		empty, err := r.run(ctx, "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return source.Revision{}, err
		}
		commit = strings.TrimSpace(empty)
	}
	revision, err := r.withoutUntracked(ctx, commit)
	revision.Commit = commit
	return revision, err
}

// Index returns what is staged as it differs from the work tree.
func (r Repository) Index(ctx context.Context) (source.Revision, error) {
	return r.withoutUntracked(ctx)
}

// BeforeStaged returns the work tree with each staged file as HEAD has it. Nothing differs if nothing is staged.
func (r Repository) BeforeStaged(ctx context.Context) (source.Revision, error) {
	return r.oldSide(ctx, "--cached")
}

func (r Repository) withoutUntracked(ctx context.Context, against ...string) (source.Revision, error) {
	revision, err := r.oldSide(ctx, against...)
	if err != nil {
		return revision, err
	}
	untracked, err := r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, name := range untracked {
		// A file that was taken out of the index alone is listed both ways.
		if path := r.Root.Abs(name); revision.Differs[path].Kind == source.Absent {
			revision.Differs[path] = source.Version{}
		}
	}
	return revision, err
}

// The modes of git's entries, beside those of files.
const (
	noEntry   = "000000"
	link      = "120000"
	submodule = "160000"
)

// oldSide returns the files of a diff as they were before it.
func (r Repository) oldSide(ctx context.Context, against ...string) (source.Revision, error) {
	args := []string{"diff", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	fields, err := r.list(ctx, slices.Concat(args, against, []string{"--"})...)
	revision := source.Revision{Root: r.Root, Differs: map[string]source.Version{}, Submodules: r.submodules(ctx)}
	blobs := &blobs{repository: r, ctx: ctx}
	for entry := range slices.Chunk(fields, 2) {
		// :OLDMODE NEWMODE OLDID NEWID STATUS, and then the path.
		words, path := strings.Fields(strings.TrimPrefix(entry[0], ":")), r.Root.Abs(entry[len(entry)-1])
		if len(words) != 5 || words[4] == "U" {
			continue
		}
		version := source.Version{Kind: source.Regular, Load: func() ([]byte, error) { return blobs.read(words[2]) }}
		switch words[0] {
		case noEntry, submodule:
			// The old files of a submodule are not at hand. They count as new, so that all who read them are checked.
			version = source.Version{}
			if words[0] == submodule && len(against) == 0 {
				continue
			}
		case link:
			version.Kind = source.Link
		}
		revision.Differs[path] = version
	}
	return revision, err
}

func (r Repository) submodules(ctx context.Context) []string {
	// Without the file, or without a match, there are none.
	entries, _ := r.list(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `\.path$`)
	paths := make([]string, len(entries))
	for i, entry := range entries {
		_, name, _ := strings.Cut(entry, "\n")
		paths[i] = r.Root.Abs(name)
	}
	return paths
}

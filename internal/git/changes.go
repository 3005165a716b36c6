// Package git asks git which files have changed.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/workdir"
)

// Repository is a git work tree.
type Repository struct {
	Root workdir.Dir
	// Lines, if set, is an extended regular expression. Where there is a commit to compare with, only
	// the files in which a line that matches it was added or removed count then.
	Lines string
}

// ChangedSince returns the absolute paths at which the work tree differs from the point where HEAD
// left a revision. Untracked files count, and a rename counts under both names.
func (r Repository) ChangedSince(ctx context.Context, revision string) ([]string, error) {
	base, err := r.baseOf(ctx, revision)
	if err != nil {
		return nil, err
	}
	if r.Lines != "" && base != "" {
		return r.diff(ctx, base)
	}
	untracked, err := r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var tracked []string
	if base == "" {
		tracked, err = r.list(ctx, "ls-files", "-z", "--cached")
	} else {
		tracked, err = r.diff(ctx, base)
	}
	return slices.Concat(tracked, untracked), err
}

// Staged returns the absolute paths that the next commit adds, changes, renames or deletes.
func (r Repository) Staged(ctx context.Context) ([]string, error) { return r.diff(ctx, "--cached") }

// baseOf returns the object to compare with, or nothing in a repository with no commit yet.
func (r Repository) baseOf(ctx context.Context, revision string) (string, error) {
	base := r.resolve(ctx, revision)
	if base == "" && r.resolve(ctx, "HEAD") != "" {
		return "", fmt.Errorf("git knows no revision %q; if this is a shallow clone, fetch it first", revision)
	}
	// A shallow clone may lack the common ancestor; the revision itself then gives more files, never fewer.
	if ancestor, err := r.run(ctx, "merge-base", base, "HEAD"); err == nil {
		return strings.TrimSpace(ancestor), nil
	}
	return base, nil
}

func (r Repository) resolve(ctx context.Context, revision string) string {
	if strings.HasPrefix(revision, "-") {
		return ""
	}
	id, _ := r.run(ctx, "rev-parse", "--verify", "--quiet", revision+"^{object}")
	return strings.TrimSpace(id)
}

func (r Repository) diff(ctx context.Context, against string) ([]string, error) {
	args := []string{"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	if r.Lines != "" {
		args = append(args, "-G"+r.Lines)
	}
	return r.list(ctx, append(args, against, "--")...)
}

func (r Repository) list(ctx context.Context, args ...string) ([]string, error) {
	output, err := r.run(ctx, args...)
	var paths []string
	for name := range strings.FieldsFuncSeq(output, func(c rune) bool { return c == 0 }) {
		paths = append(paths, r.Root.Abs(name))
	}
	return paths, err
}

// run keeps git from fetching, prompting, refreshing the index or starting a file monitor.
func (r Repository) run(ctx context.Context, args ...string) (string, error) {
	guards := []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "protocol.allow=never"}
	command := exec.CommandContext(ctx, "git", slices.Concat(guards, args)...)
	command.Dir = string(r.Root)
	command.Env = append(command.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
	var complaint bytes.Buffer
	command.Stderr = &complaint
	output, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("git is needed to tell what has changed, and is not on the PATH")
	}
	if err != nil {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n")
		return "", fmt.Errorf("git %s failed: %s", args[0], cmp.Or(firstLine, err.Error()))
	}
	return string(output), nil
}

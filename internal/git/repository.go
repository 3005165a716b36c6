// Package git asks git how a commit or the index differs from the work tree. It changes neither.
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
type Repository struct{ Root workdir.Dir }

// mergeBase returns the point where HEAD left a revision, or nothing in a repository with no commit yet.
func (r Repository) mergeBase(ctx context.Context, revision string) (string, error) {
	base, err := r.find(ctx, revision)
	if err != nil {
		return "", err
	}
	// A shallow clone may lack the common ancestor; the revision itself then gives more files, never fewer.
	if ancestor, err := r.run(ctx, "merge-base", base, "HEAD"); err == nil {
		return strings.TrimSpace(ancestor), nil
	}
	return base, nil
}

// find returns the ID of a revision, or nothing in a repository with no commit yet.
func (r Repository) find(ctx context.Context, revision string) (string, error) {
	id := r.resolve(ctx, revision)
	if id == "" && r.resolve(ctx, "HEAD") != "" {
		return "", fmt.Errorf("git knows no revision %q; if this is a shallow clone, fetch it first, as with \"git fetch --unshallow\" or fetch-depth: 0", revision)
	}
	return id, nil
}

// IsAhead reports whether a revision has commits that HEAD lacks, as far as the clone shows.
func (r Repository) IsAhead(ctx context.Context, revision string) bool {
	commit := r.resolve(ctx, revision+"^{commit}")
	ancestor, err := r.mergeBase(ctx, commit)
	return err == nil && ancestor != commit
}

func (r Repository) resolve(ctx context.Context, revision string) string {
	if strings.HasPrefix(revision, "-") {
		return ""
	}
	id, _ := r.run(ctx, "rev-parse", "--verify", "--quiet", revision+"^{object}")
	return strings.TrimSpace(id)
}

func (r Repository) list(ctx context.Context, args ...string) ([]string, error) {
	output, err := r.run(ctx, args...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}

// command keeps git from fetching, prompting, refreshing the index or starting a file monitor.
func (r Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	guards := []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "protocol.allow=never"}
	command := exec.CommandContext(ctx, "git", slices.Concat(guards, args)...)
	command.Dir = string(r.Root)
	command.Env = append(command.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
	return command
}

func (r Repository) run(ctx context.Context, args ...string) (string, error) {
	command := r.command(ctx, args...)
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

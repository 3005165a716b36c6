//go:build bench && conformance && unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestFleet times the hook in a large repository. FLEET names a checkout of redhat-appstudio/infra-deployments,
// and RELEASED, which may be unset, an earlier slipway to compare a cold run with.
func TestFleet(t *testing.T) {
	checkout := os.Getenv("FLEET")
	if checkout == "" {
		t.Skip("FLEET is not set")
	}
	b, dir := newBench(t), filepath.Join(t.TempDir(), "fleet")
	git := func(args ...string) {
		if output, err := exec.CommandContext(t.Context(), "git", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	git("clone", "--quiet", "--shared", checkout, dir)
	git("-C", dir, "remote", "set-url", "origin", "https://github.com/redhat-appstudio/infra-deployments.git")
	b.rounds = min(b.rounds, 3)
	b.lint(dir, ".")()
	leaf, edits := filepath.Join(dir, "components/build-service/production/stone-prod-p01/kustomization.yaml"), 0
	text, err := os.ReadFile(leaf)
	must(t, err)
	cold := b.lint(dir, "--no-cache", ".")
	b.compare("--staged, cached, one leaf overlay changed, against a cold run", 1, func() cost {
		edits++
		must(t, os.WriteFile(leaf, fmt.Appendf(nil, "%s\nlabels:\n- pairs: {edit: \"%d\"}\n", strings.TrimSpace(string(text)), edits), 0o600))
		git("-C", dir, "add", "--update")
		return b.lint(dir, "--staged", ".")()
	}, cold)
	if released := b; os.Getenv("RELEASED") != "" {
		released.slipway = os.Getenv("RELEASED")
		b.compare("a cold run, against the earlier release", 1, cold, released.lint(dir, "--no-cache", "."))
	}
}

//go:build integration

package integration

import (
	"fmt"
	"os"
	"testing"
)

func newHookedShop(t *testing.T, hook string) folder {
	shop := newShop(t)
	revision := folder{t: t, path: project}.run("git", "rev-parse", "HEAD")
	shop.write(".pre-commit-config.yaml", fmt.Sprintf("repos:\n- repo: file://%s\n  rev: %q\n  hooks:\n  - id: %s\n", project, revision, hook))
	shop.run("pre-commit", "install")
	return shop
}

func TestHookBuiltFromSource(t *testing.T) {
	shop := newHookedShop(t, "slipway")
	shop.commit().expect(t, 1, "deploy/prod/patch.yaml:5:1: error")
	shop.write("deploy/prod/patch.yaml", goodSetting)
	shop.commit().expect(t, 0, "no findings", "2 bundles")
}

func TestHookWithAnInstalledBinary(t *testing.T) {
	shop := newHookedShop(t, "slipway-system")
	shop.env = []string{"PATH=" + install(t) + string(os.PathListSeparator) + os.Getenv("PATH")}
	shop.commit().expect(t, 1, "deploy/prod/patch.yaml:5:1: error")
	shop.run("git", "commit", "--no-verify", "--message=Break prod")

	t.Log("a change to no manifest, or to another overlay, leaves prod alone")
	shop.write("notes.txt", "text\n")
	shop.commit().expect(t, 0, "No bundle to check")
	shop.write("deploy/dev/kustomization.yaml", "namePrefix: test-\nresources:\n- ../base\n")
	shop.commit().expect(t, 0, "1 bundle")
	shop.try("pre-commit", "run", "--all-files").expect(t, 1, "deploy/prod/patch.yaml:5:1: error")

	t.Log("a change to the base reaches prod, and a mend counts only once it is staged")
	shop.write("deploy/base/web.yaml", configMap+"data:\n  colour: blue\n")
	shop.commit().expect(t, 1, "deploy/prod/patch.yaml:5:1: error")
	shop.write("deploy/prod/patch.yaml", goodSetting)
	shop.try("git", "commit", "--message=Change").expect(t, 1, "deploy/prod/patch.yaml:5:1: error")
	shop.commit().expect(t, 0, "2 bundles")

	t.Log("a warning is shown though the hook passes")
	shop.write("deploy/dev/kustomization.yaml", "namespace: nowhere\nresources:\n- ../base\n")
	shop.commit().expect(t, 0, "namespace-missing")

	t.Log("a deletion is a change")
	shop.run("git", "rm", "--quiet", "deploy/prod/patch.yaml")
	shop.commit().expect(t, 1, "render-failed")
}

func TestHookJudgesACommitAsAnUpgrade(t *testing.T) {
	shop := newHookedShop(t, "slipway-system\n    args: [--base, HEAD]")
	shop.env = []string{"PATH=" + install(t) + string(os.PathListSeparator) + os.Getenv("PATH")}
	shop.write("deploy/prod/patch.yaml", frozen)
	shop.commit().expect(t, 0)
	shop.write("deploy/prod/patch.yaml", goodSetting+"data: {mode: slow}\n")
	shop.commit().expect(t, 1, "immutable-field")
}

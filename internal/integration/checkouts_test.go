//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"testing"
)

// newCheckout returns a small tree with the project's Makefile, whose findings are all excluded by path.
func newCheckout(t *testing.T, sharedCache string) folder {
	const exits = "// Command tool only exits.\npackage main\n\nimport \"os\"\n\nfunc main() { os.Exit(0) }\n"
	checkout := folder{t: t, path: filepath.Join(t.TempDir(), "checkout"), env: []string{"GOLANGCI_LINT_CACHE=" + sharedCache}}
	for _, name := range []string{"Makefile", ".golangci.yml"} {
		checkout.write(name, read(t, filepath.Join(project, name)))
	}
	checkout.write("go.mod", "module example.com/tool\n\ngo 1.26\n")
	checkout.write("cmd/tool/main.go", exits)
	checkout.write("schemas/generate/go.mod", "module example.com/generate\n\ngo 1.26\n")
	checkout.write("schemas/generate/main.go", exits)
	return checkout
}

func TestLintPassesInASecondCheckoutAndAfterAMove(t *testing.T) {
	sharedCache := t.TempDir()
	newCheckout(t, sharedCache).run("make", "lint")
	second := newCheckout(t, sharedCache)
	second.run("make", "lint")

	moved := second
	moved.path += "-moved"
	if err := os.Rename(second.path, moved.path); err != nil {
		t.Fatal(err)
	}
	moved.run("make", "lint")
}

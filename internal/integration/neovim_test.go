//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestNeovim sets up a headless Neovim with the very lines that the manual gives.
func TestNeovim(t *testing.T) {
	shop, bin, home := newShop(t), t.TempDir(), folder{t: t, path: t.TempDir()}
	// This is the work tree itself, whose packages are compiled already.
	folder{t: t, path: filepath.Join("..", "..")}.run("go", "build", "-o", bin, "./cmd/slipway")
	_, setup, _ := strings.Cut(read(t, filepath.Join(project, "docs", "editors.md")), "```lua\n")
	setup, _, _ = strings.Cut(setup, "```")
	home.write("init.lua", setup)
	shop.env = []string{"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")}
	for _, name := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		shop.env = append(shop.env, "XDG_"+name+"_HOME="+home.path)
	}
	script := filepath.Join(project, "internal", "integration", "testdata", "neovim.lua")
	shop.try("nvim", "--headless", "-n", "-u", filepath.Join(home.path, "init.lua"), "-l", script).expect(t, 0, "every step held")
}

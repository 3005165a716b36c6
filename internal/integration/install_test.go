//go:build integration

package integration

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// install builds slipway as a user with a clone does, and returns the folder of the binary.
func install(t *testing.T) string {
	bin := t.TempDir()
	// Go keys what it compiles by folder, so the clone is always made in the same one.
	clone := folder{t: t, path: project + "-clone", env: []string{"GOBIN=" + bin}}
	if _, err := os.Stat(clone.path); err != nil {
		folder{t: t}.run("git", "clone", "--quiet", "file://"+project, clone.path)
	}
	clone.run("go", "install", "./cmd/slipway")
	return bin
}

func expectToLintOffline(t *testing.T, binary string) {
	t.Helper()
	command := []string{"unshare", "--map-root-user", "--net", binary, "lint", "."}
	if exec.Command(command[0], command[1], command[2], "true").Run() != nil {
		t.Log("no network namespace is to be had here, so this runs with the network on")
		command = command[3:]
	}
	shop := newShop(t)
	shop.try(command[0], command[1:]...).expect(t, 1, "deploy/prod/patch.yaml:5:1: error", "unknown-field")
	shop.write("deploy/prod/patch.yaml", goodSetting)
	shop.try(command[0], command[1:]...).expect(t, 0, "no findings")
}

func TestBinaryInstalledFromAGitURL(t *testing.T) {
	expectToLintOffline(t, filepath.Join(install(t), "slipway"))
}

func TestBinaryFromAnArchive(t *testing.T) {
	folder{t: t, path: project}.run("make", "dist", "VERSION=v9.8.7", "TRIMPATH=", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	name := "slipway_9.8.7_" + runtime.GOOS + "_" + runtime.GOARCH
	archive := filepath.Join(project, "dist", name+".tar.gz")
	want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(read(t, archive))), name)
	if got := read(t, filepath.Join(project, "dist", "checksums.txt")); got != want {
		t.Errorf("got the checksums %q, want %q", got, want)
	}

	unpacked := folder{t: t, path: t.TempDir()}
	unpacked.try("tar", "-xvzf", archive).expect(t, 0, name+"/LICENSE", name+"/docs/installing.md")
	binary := filepath.Join(unpacked.path, name, "slipway")
	unpacked.try(binary, "version").expect(t, 0, "v9.8.7")
	expectToLintOffline(t, binary)
	if runtime.GOOS == "linux" {
		expectStaticAndStripped(t, binary)
	}
}

func expectStaticAndStripped(t *testing.T, binary string) {
	t.Helper()
	file, err := elf.Open(binary)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, section := range []string{".interp", ".symtab"} {
		if file.Section(section) != nil {
			t.Errorf("the binary has a %s section", section)
		}
	}
}

//go:build unix

package source

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// oddTree makes a repository of odd files beside a folder that is no part of it, and enters it.
func oddTree(t *testing.T) *Files {
	t.Helper()
	top := t.TempDir()
	t.Chdir(top)
	err := errors.Join(
		os.MkdirAll("repo/sub", 0o700), os.MkdirAll("repo-other/sub", 0o700),
		os.WriteFile("repo/a.yaml", []byte("a"), 0o600), os.WriteFile("repo-other/a.yaml", []byte("private"), 0o600),
		os.WriteFile("repo/huge.yaml", nil, 0o600), os.Truncate("repo/huge.yaml", MaxFileSize+1),
		os.WriteFile("repo/locked.yaml", nil, 0), syscall.Mkfifo("repo/pipe.yaml", 0o600),
		os.Symlink("../a.yaml", "repo/sub/inside.yaml"), os.Symlink("../repo-other/a.yaml", "repo/outside.yaml"),
		os.Symlink("../repo-other/sub", "repo/away"), os.Symlink("loop.yaml", "repo/loop.yaml"),
		os.Symlink("gone.yaml", "repo/dangling.yaml"), os.Symlink("repo", "alias"),
	)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("alias")
	return Disk().Files().Within(filepath.Join(top, "repo"))
}

func TestRead(t *testing.T) {
	files := oddTree(t)
	causes := map[string]error{
		"a.yaml": nil, "sub/inside.yaml": nil, "../repo/a.yaml": nil,
		"huge.yaml": ErrTooLarge, "pipe.yaml": ErrPipe, "sub": ErrFolder, "loop.yaml": ErrLinkLoop,
		"dangling.yaml": fs.ErrNotExist, "no/such/file.yaml": fs.ErrNotExist,
		"outside.yaml": ErrOutside, "../repo-other/a.yaml": ErrOutside, "away/../a.yaml": ErrOutside, "away/gone.yaml": ErrOutside,
	}
	if os.Getuid() != 0 {
		causes["locked.yaml"] = fs.ErrPermission
	}
	for name, want := range causes {
		data, err := files.Read(name)
		if !errors.Is(err, want) || (err == nil) != (string(data) == "a") {
			t.Errorf("%s: got %q, %v; want %v", name, data, err, want)
		}
		if err != nil && strings.Count(err.Error(), name) != 1 {
			t.Errorf("%q does not name the file once", err)
		}
		if _, quoted := files.Line(name, 1); quoted != (want == nil) {
			t.Errorf("%s: quoted: %v", name, quoted)
		}
	}
}

func TestSkimKeepsToItsLimit(t *testing.T) {
	files := oddTree(t)
	for limit, want := range []string{"", "a"} {
		if data, err := files.Skim("a.yaml", int64(limit)); string(data) != want || (err == nil) != (want != "") {
			t.Errorf("within %d bytes: got %q, %v", limit, data, err)
		}
	}
}

func TestADeviceIsNotRead(t *testing.T) {
	if _, err := Disk().Files().Read(os.DevNull); !errors.Is(err, ErrDevice) {
		t.Errorf("got %v", err)
	}
}

func TestAllows(t *testing.T) {
	files := oddTree(t)
	for name, want := range map[string]bool{
		".": true, "sub/": true, "sub/..": true, "new/file": true, "..": false, "away": false, "away/": false, "outside.yaml": false, "/": false,
	} {
		if got := files.Allows(name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

type endless struct{}

func (endless) Read(into []byte) (int, error) { return len(into), nil }

func TestStreams(t *testing.T) {
	disk, streams := oddTree(t), map[string][]byte{}
	for name, stream := range map[string]io.Reader{"pipe.yaml": strings.NewReader("piped"), Stdin: endless{}} {
		data, err := ReadStream(stream)
		if err != nil {
			t.Fatal(err)
		}
		streams[name] = data
	}
	files := disk.WithStreams(streams).Files()
	if data, err := files.Read("pipe.yaml"); string(data) != "piped" {
		t.Errorf("got %q, %v", data, err)
	}
	if _, err := files.Read(Stdin); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

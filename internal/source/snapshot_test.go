package source

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func text(data string) Version {
	return Version{Kind: Regular, Load: func() ([]byte, error) { return []byte(data), nil }}
}

// revisionOf writes files to a new working directory, and returns a revision that differs from them.
func revisionOf(t *testing.T, onDisk []string, differs map[string]Version) *Snapshot {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range onDisk {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte("disk"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	disk := Disk()
	revision := Revision{Root: disk.Here(), Differs: map[string]Version{}}
	for name, version := range differs {
		revision.Differs[disk.Here().Abs(name)] = version
	}
	return disk.At(revision)
}

func contentsOf(t *testing.T, s *Snapshot) string {
	t.Helper()
	var all []string
	err := s.Files().Walk(".", func(name string, _ Kind) error {
		data, _ := s.Files().Read(name)
		all = append(all, name+"="+string(data))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(all, " ")
}

func TestARevisionIsTheDiskWithItsDifferences(t *testing.T) {
	link := text("old/a")
	link.Kind = Link
	revision := revisionOf(t, []string{"same", "edited", "new/deep/a", "was-folder", "was-file/a"}, map[string]Version{
		"edited": text("git"), "new/deep/a": {}, "old/a": text("git"), "link": link,
		"was-folder": {}, "was-folder/a": text("git"), "was-file": text("git"), "was-file/a": {},
	})
	if got, want := contentsOf(t, revision), "edited=git link=git old= old/a=git same=disk was-file=git was-folder= was-folder/a=git"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := revision.Untracked("new", "same", "nowhere"); !slices.Equal(got, []string{"new"}) {
		t.Errorf("untracked: %q", got)
	}
	changed := revision.FromDisk("new", "edited").WithUnsaved(map[string][]byte{"link": []byte("typed")})
	if got := contentsOf(t, changed); !strings.HasPrefix(got, "edited=disk link=typed new= new/deep= new/deep/a=disk old= old/a=typed") {
		t.Errorf("got %s", got)
	}
}

func TestAResultIsRememberedByWhatWasRead(t *testing.T) {
	before := revisionOf(t, []string{"read", "listed/a", "other"}, nil)
	for name, redone := range map[string]bool{"read": true, "sought": true, "listed/b": true, "listed/a": false, "other": false} {
		var memo Memo[int, int]
		runs := 0
		for _, s := range []*Snapshot{before, before.WithUnsaved(map[string][]byte{name: []byte("typed")}), before} {
			memo.Get(s.Files(), 0, func(files *Files) int {
				_, _ = files.Read("read")
				_, _ = files.List("listed")
				files.Exists("sought")
				runs++
				return runs
			}, nil)
		}
		if (runs == 2) != redone || runs > 2 {
			t.Errorf("a change to %s gives %d runs", name, runs)
		}
	}
}

//go:build unix

package atomicfile

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// enter makes a folder with the file a the working directory.
func enter(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a", []byte("the old text"), 0o600))
}

func wantText(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func wantOwner(t *testing.T, user, group int, mode os.FileMode) {
	t.Helper()
	info, err := os.Stat("a")
	must(t, err)
	if stat := info.Sys().(*syscall.Stat_t); int(stat.Uid) != user || int(stat.Gid) != group || info.Mode() != mode {
		t.Errorf("it is %d:%d %v, want %d:%d %v", stat.Uid, stat.Gid, info.Mode(), user, group, mode)
	}
	if left, err := os.ReadDir("."); err != nil || len(left) != 1 {
		t.Errorf("the folder holds %v, %v", left, err)
	}
}

func TestOwnerGroupAndModeAreKept(t *testing.T) {
	enter(t)
	user, group := 1234, 4321
	if os.Chown("a", user, group) != nil {
		groups, _ := os.Getgroups()
		other := slices.IndexFunc(groups, func(id int) bool { return id != os.Getegid() })
		if other < 0 || os.Chown("a", -1, groups[other]) != nil {
			t.Skip("this user can give a file to nobody else")
		}
		user, group = os.Geteuid(), groups[other]
	}
	for text, write := range map[string]func(string, []byte) error{"written": Write, "edited": Edit} {
		must(t, write("a", []byte(text)))
		wantText(t, "a", text)
		wantOwner(t, user, group, 0o600)
	}
}

func TestEditKeepsAnOwnerThatTheUserCannotSet(t *testing.T) {
	enter(t)
	must(t, errors.Join(os.Chmod(".", 0o777), os.Chmod("a", 0o666)))
	if syscall.Seteuid(1234) != nil {
		t.Skip("only root can act as another user")
	}
	err := Edit("a", []byte("new"))
	must(t, errors.Join(syscall.Seteuid(0), err))
	wantText(t, "a", "new")
	wantOwner(t, 0, os.Getegid(), 0o666)
}

func TestOnlyEditWritesThroughHardLinks(t *testing.T) {
	enter(t)
	must(t, os.Link("a", "b"))
	for _, text := range []string{"a text that is longer", "short"} {
		must(t, Edit("a", []byte(text)))
		wantText(t, "b", text)
	}
	must(t, Write("a", []byte("apart")))
	wantText(t, "b", "short")
}

func TestEditInPlaceThatFailsIsUndone(t *testing.T) {
	const room = 1 << 20
	enter(t)
	must(t, os.Link("a", "b"))
	var before syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: before.Max}))
	err := Edit("a", make([]byte, 2*room))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before))
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("Edit gives %v", err)
	}
	wantText(t, "b", "the old text")
}

func TestAFolderThatCannotBeFilledStaysAsItWas(t *testing.T) {
	dir := t.TempDir()
	if WriteFolder(dir, []File{{"b/c", nil, 0o644}, {"a", nil, 0o644}, {"a/d", nil, 0o644}}) == nil {
		t.Fatal("a file was written below a file")
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("left %v, %v", entries, err)
	}
}

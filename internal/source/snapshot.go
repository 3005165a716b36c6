package source

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// Snapshot is one state of the input's files: the disk, or a git revision or index, and either with
// unsaved text on top. It does not change, and is safe for concurrent use.
//
// A revision is the disk with those files replaced in which the two differ. So what git ignores is
// read from disk in every snapshot.
type Snapshot struct {
	here      workdir.Dir
	disk      *disk
	revisions []Revision
	// unsaved has the text of files by their real paths, and streams by their names.
	unsaved, streams map[string]content

	// replaced holds the paths that are not as on disk, and added the names that this adds to each folder.
	replaced map[string]Version
	added    map[string][]string

	places parallel.Memo[string, place]
	filled parallel.Memo[string, bool]
	texts  parallel.Memo[string, *Text]
	loaded parallel.Memo[string, content]
}

// Revision is how a commit or the index of one repository differs from its work tree.
type Revision struct {
	Root workdir.Dir
	// Commit is empty for a revision that is none.
	Commit string
	// Differs holds absolute paths.
	Differs map[string]Version
	// Submodules are the only folders of a repository that may be empty.
	Submodules []string
}

// Version is a file, a link or nothing, in the place of what is on disk.
type Version struct {
	Kind Kind
	// Load returns the bytes of a file, or the target of a link.
	Load func() ([]byte, error)
}

// Disk returns the files as they are now. Names start at the working directory.
func Disk() *Snapshot {
	// Without a working directory, no relative name is found.
	here, _ := workdir.Current()
	return &Snapshot{here: here, disk: &disk{}}
}

// derive returns a snapshot of the same disk, changed by edit.
func (s *Snapshot) derive(edit func(*Snapshot)) *Snapshot {
	next := &Snapshot{here: s.here, disk: s.disk, revisions: s.revisions, unsaved: s.unsaved, streams: s.streams}
	edit(next)
	next.replaced, next.added = map[string]Version{}, map[string][]string{}
	for _, revision := range next.revisions {
		maps.Copy(next.replaced, revision.Differs)
	}
	for path := range next.unsaved {
		next.replaced[path] = Version{Kind: Regular}
	}
	for path, version := range next.replaced {
		for dir := filepath.Dir(path); version.Kind != Absent && dir != path; path, dir = dir, filepath.Dir(dir) {
			if next.added[dir] = append(next.added[dir], filepath.Base(path)); len(next.added[dir]) > 1 {
				break
			}
		}
	}
	return next
}

// Afresh returns the snapshot with the disk as it is now.
func (s *Snapshot) Afresh() *Snapshot { return s.derive(func(next *Snapshot) { next.disk = &disk{} }) }

// At returns the snapshot of the revisions, each of another repository.
func (s *Snapshot) At(revisions ...Revision) *Snapshot {
	return s.derive(func(next *Snapshot) { next.revisions = revisions })
}

// WithUnsaved returns the snapshot with other text in the named files, which need not exist.
func (s *Snapshot) WithUnsaved(texts map[string][]byte) *Snapshot {
	return s.derive(func(next *Snapshot) {
		next.unsaved = make(map[string]content, len(s.unsaved)+len(texts))
		maps.Copy(next.unsaved, s.unsaved)
		for name, data := range texts {
			next.unsaved[s.locate(name).real] = newContent(data, nil)
		}
	})
}

// WithStreams returns the snapshot with the text of standard input and of pipes, which lie in no folder.
func (s *Snapshot) WithStreams(texts map[string][]byte) *Snapshot {
	return s.derive(func(next *Snapshot) {
		next.streams = make(map[string]content, len(texts))
		for name, data := range texts {
			next.streams[name] = newContent(data, nil)
		}
	})
}

// FromDisk returns the snapshot with the named files and folders as they are on disk, whatever its revision holds.
func (s *Snapshot) FromDisk(names ...string) *Snapshot {
	if len(s.revisions) == 0 || len(names) == 0 {
		return s
	}
	onDisk, paths := s.At(), []string(nil)
	for _, name := range names {
		paths = append(paths, s.here.Abs(name), onDisk.locate(name).real)
	}
	return s.derive(func(next *Snapshot) {
		next.revisions = slices.Clone(s.revisions)
		for i, revision := range next.revisions {
			next.revisions[i].Differs = maps.Clone(revision.Differs)
			maps.DeleteFunc(next.revisions[i].Differs, func(path string, _ Version) bool { return s.here.AnyHolds(paths, path) })
		}
	})
}

// Untracked returns those of the names that are on disk, and not in the snapshot's revision.
func (s *Snapshot) Untracked(names ...string) []string {
	onDisk := s.At()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return s.locate(name).kind != Absent || onDisk.locate(name).kind == Absent
	})
}

// Replaced returns the paths at which the snapshot is not as the disk.
func (s *Snapshot) Replaced() []string { return slices.Sorted(maps.Keys(s.replaced)) }

// IsSameRevision reports whether two snapshots are of the same commits.
func (s *Snapshot) IsSameRevision(other *Snapshot) bool {
	return slices.EqualFunc(s.revisions, other.revisions, func(a, b Revision) bool { return a.Commit != "" && a.Commit == b.Commit && a.Root == b.Root })
}

// IsRevision reports whether the snapshot is of a commit or the index.
func (s *Snapshot) IsRevision() bool { return len(s.revisions) > 0 }

// Here returns the working directory.
func (s *Snapshot) Here() workdir.Dir { return s.here }

// IsStream reports whether a name is that of standard input or a pipe.
func (s *Snapshot) IsStream(name string) bool {
	_, ok := s.streams[name]
	return ok
}

// node says what is at a path whose folder is no link.
func (s *Snapshot) node(path string) node {
	version, isReplaced := s.replaced[path]
	switch {
	case len(s.added[path]) > 0:
		return node{kind: Folder}
	case isReplaced && version.Kind == Absent:
		return absent
	case isReplaced:
		return node{kind: version.Kind}
	}
	found := s.disk.node(path)
	if found.kind == Folder && len(s.revisions) > 0 && !s.keeps(path) {
		return absent
	}
	return found
}

// keeps reports whether git has a folder that is on disk: it has none that holds no file.
func (s *Snapshot) keeps(dir string) bool {
	return s.filled.Get(dir, func() bool {
		if !slices.ContainsFunc(s.revisions, func(r Revision) bool { return r.Root.Holds(filepath.Dir(dir)) && !slices.Contains(r.Submodules, dir) }) {
			return true
		}
		listed := s.disk.list(dir)
		return listed.err != nil || workdir.Dir(dir).Holds(string(s.here)) ||
			slices.ContainsFunc(listed.entries, func(entry Entry) bool { return s.node(filepath.Join(dir, entry.Name)).kind != Absent })
	})
}

func (s *Snapshot) list(dir string) listing {
	if len(s.revisions)+len(s.replaced) == 0 {
		return s.disk.list(dir)
	}
	names, listed := slices.Clone(s.added[dir]), listing{}
	if s.disk.node(dir).kind == Folder {
		onDisk := s.disk.list(dir)
		listed.err = onDisk.err
		for _, entry := range onDisk.entries {
			names = append(names, entry.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if kind := s.node(filepath.Join(dir, name)).kind; kind != Absent {
			listed.entries = append(listed.entries, Entry{name, kind})
		}
	}
	return listed
}

func (s *Snapshot) read(path string) content {
	if text, ok := s.unsaved[path]; ok {
		return text
	}
	if version, ok := s.replaced[path]; ok {
		return s.loaded.Get(path, func() content { return newContent(version.Load()) })
	}
	return s.disk.read(path)
}

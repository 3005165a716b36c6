package source

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"syscall"

	"github.com/slipway-lint/slipway/internal/workdir"
)

// Files reads a snapshot, within boundaries, and may record what it is asked. It is safe for concurrent use.
type Files struct {
	*Snapshot
	// boundaries are the real paths of the folders and files that may be read. Empty means any.
	boundaries []string
	record     *Record
}

// Files returns a reader of the whole snapshot.
func (s *Snapshot) Files() *Files { return &Files{Snapshot: s} }

// Within returns a reader of only the named folders and files.
func (f *Files) Within(names ...string) *Files {
	within := &Files{Snapshot: f.Snapshot, record: f.record}
	for _, name := range names {
		within.boundaries = append(within.boundaries, f.Real(name))
	}
	return within
}

// Boundaries returns the real paths that the reader is confined to.
func (f *Files) Boundaries() []string { return slices.Clip(f.boundaries) }

// Allows reports whether a file or folder lies within the boundaries once links are resolved.
// It need not exist.
func (f *Files) Allows(name string) bool { return f.IsStream(name) || f.confines(f.look(name)) }

func (f *Files) confines(at place) bool {
	return len(f.boundaries) == 0 || slices.ContainsFunc(f.boundaries, func(boundary string) bool { return workdir.Dir(boundary).Holds(at.real) })
}

func (f *Files) look(name string) place {
	f.note(looked, name)
	return f.locate(name)
}

// Real returns the absolute path that a name leads to. What does not exist keeps its name within its real folder.
func (f *Files) Real(name string) string { return f.look(name).real }

// Kind says what a name leads to. The error says why that is nothing.
func (f *Files) Kind(name string) (Kind, error) {
	at := f.look(name)
	if at.kind == Absent {
		return Absent, NewError(name, at.err)
	}
	return at.kind, nil
}

// Exists reports whether a name leads to anything.
func (f *Files) Exists(name string) bool { return f.look(name).kind != Absent }

// Has reports whether anything, even a broken link, has the name.
func (f *Files) Has(name string) bool {
	at := f.look(name)
	return at.kind != Absent || at.isLink
}

// IsFolder reports whether a name leads to a folder.
func (f *Files) IsFolder(name string) bool { return f.look(name).kind == Folder }

// IsRegular reports whether a name leads to a regular file.
func (f *Files) IsRegular(name string) bool { return f.look(name).kind == Regular }

// List returns what is in a folder, sorted by name, which the caller must not change. Its error is an *Error.
func (f *Files) List(dir string) ([]Entry, error) {
	f.note(listed, dir)
	found := f.listingAt(f.locate(dir))
	if found.err != nil {
		return nil, NewError(dir, found.err)
	}
	return found.entries, nil
}

func (s *Snapshot) listingAt(at place) listing {
	if at.kind != Folder {
		return listing{err: cmp.Or(at.err, error(syscall.ENOTDIR))}
	}
	return s.list(at.real)
}

// Read returns the bytes of a file, which the caller must not change. It opens only regular files,
// so it does not block. Its error is an *Error.
func (f *Files) Read(name string) ([]byte, error) {
	found := content{err: ErrOutside}
	if f.IsStream(name) || f.confines(f.locate(name)) {
		f.note(read, name)
		found = f.contentOf(name)
	} else {
		f.note(refused, name)
	}
	if found.err != nil {
		return nil, NewError(name, found.err)
	}
	return found.data, nil
}

func (s *Snapshot) contentOf(name string) content {
	if text, ok := s.streams[name]; ok {
		return text
	}
	at := s.locate(name)
	if err := at.unreadable(); err != nil {
		return content{err: err}
	}
	return s.read(at.real)
}

func (at place) unreadable() error {
	switch at.kind {
	case Folder:
		return ErrFolder
	case Pipe:
		return ErrPipe
	case Device:
		return ErrDevice
	default:
		return at.err
	}
}

// Open is for a file that may be past the size limit, or is not worth keeping in memory. It also
// returns its size. Its error is an *Error.
func (f *Files) Open(name string) (io.ReadCloser, int64, error) {
	at := f.locate(name)
	if _, isReplaced := f.replaced[at.real]; isReplaced || at.kind != Regular || !f.confines(at) {
		data, err := f.Read(name)
		return io.NopCloser(bytes.NewReader(data)), int64(len(data)), err
	}
	f.note(opened, name)
	file, size, err := f.disk.open(at.real)
	if err != nil {
		return nil, 0, NewError(name, err)
	}
	return file, size, nil
}

// Skim returns a file of at most limit bytes, and does not keep it in memory.
func (f *Files) Skim(name string, limit int64) ([]byte, error) {
	file, size, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, NewError(name, fmt.Errorf("it is past the limit of %d bytes", limit))
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, NewError(name, err)
	}
	return data, nil
}

// Line returns line n of a file as Position counts it: decoded, and without its line break. It
// reports false if there is no such line, or if the file may not be read or is not text.
func (f *Files) Line(name string, n int) (string, bool) { return f.Text(name).Line(n) }

// Text returns that of a file, which is empty where Line finds none.
func (f *Files) Text(name string) *Text {
	if !f.IsStream(name) && !f.confines(f.locate(name)) {
		return NewText(name, "")
	}
	return f.texts.Get(name, func() *Text {
		decoded, _ := Decode(f.contentOf(name).data)
		if IsBinary(decoded) {
			decoded = ""
		}
		return NewText(name, decoded)
	})
}

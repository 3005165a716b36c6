package source

import (
	"bytes"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/slipway-lint/slipway/internal/parallel"
)

// Kind is what a name stands for.
type Kind uint8

// A socket counts as a device.
const (
	Absent Kind = iota
	Regular
	Folder
	Link
	Pipe
	Device
)

func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsDir():
		return Folder
	case mode&fs.ModeSymlink != 0:
		return Link
	case mode&fs.ModeNamedPipe != 0:
		return Pipe
	case mode&(fs.ModeDevice|fs.ModeSocket) != 0:
		return Device
	}
	return Regular
}

// Entry is one name in a folder. A link is not followed.
type Entry struct {
	Name string
	Kind Kind
}

func findEntry(entries []Entry, name string) (int, bool) {
	return slices.BinarySearchFunc(entries, name, func(entry Entry, name string) int { return strings.Compare(entry.Name, name) })
}

// node is what is at one path. err says why nothing is.
type node struct {
	kind Kind
	err  error
}

var absent = node{err: syscall.ENOENT}

type listing struct {
	entries []Entry
	err     error
}

type content struct {
	data   []byte
	digest uint64
	err    error
}

func newContent(data []byte, err error) content {
	if err == nil && len(data) > MaxFileSize {
		err = ErrTooLarge
	}
	if err != nil {
		return content{err: err}
	}
	return content{data: data, digest: maphash.Bytes(seed, data)}
}

// disk asks the system each question once, so that a snapshot stays as it was first seen. Its paths
// are absolute, and their folders are no links.
type disk struct {
	nodes    parallel.Memo[string, node]
	listings parallel.Memo[string, listing]
	contents parallel.Memo[string, content]
	stamps   parallel.Memo[string, stamp]
}

func (d *disk) node(path string) node {
	dir := filepath.Dir(path)
	// A name that is not listed may still be there, where the system ignores case.
	if listed, ok := d.listings.Peek(dir); ok {
		if i, found := findEntry(listed.entries, filepath.Base(path)); found {
			return node{kind: listed.entries[i].Kind}
		}
	}
	return d.nodes.Get(path, func() node {
		if dir != path && d.node(dir).kind != Folder {
			return absent
		}
		info, err := os.Lstat(path)
		if err != nil {
			return node{err: err}
		}
		return node{kind: kindOf(info.Mode())}
	})
}

func (d *disk) list(dir string) listing {
	return d.listings.Get(dir, func() listing {
		children, err := os.ReadDir(dir)
		entries := make([]Entry, len(children))
		for i, child := range children {
			entries[i] = Entry{child.Name(), kindOf(child.Type())}
		}
		return listing{entries, err}
	})
}

func (d *disk) read(path string) content {
	return d.contents.Get(path, func() content { return newContent(d.readFile(path)) })
}

func (d *disk) open(path string) (*os.File, int64, error) {
	info, err := d.noteUse(path)
	if err != nil {
		return nil, 0, err
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

func (d *disk) readFile(path string) ([]byte, error) {
	file, size, err := d.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > MaxFileSize {
		return nil, ErrTooLarge
	}
	return readAtMost(file, int(size))
}

// ReadStream reads standard input or a pipe for Snapshot.WithStreams. It stops just past the size
// limit, which Read then reports.
func ReadStream(stream io.Reader) ([]byte, error) { return readAtMost(stream, 0) }

func readAtMost(stream io.Reader, expected int) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(stream, MaxFileSize+1))
	return buffer.Bytes(), err
}

package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
)

// Config says what a run may read. It is plain data, so that a worker process can be given it.
type Config struct {
	// Boundaries are the absolute folders and files that may be read, links resolved. Empty means any.
	Boundaries []string
	// Overlay replaces files by name: standard input, and edits that are tried before they are written.
	Overlay map[string][]byte
}

// Files reads input within the limits of a run. It is safe for concurrent use.
type Files struct {
	config Config
	// overlay is config.Overlay by absolute name, as kustomize and Helm ask for files.
	overlay    map[string][]byte
	workingDir string
	boundaries []string
	// folders maps a folder's name to its real path.
	folders sync.Map
	// texts maps the name of a file that was quoted to its *Text.
	texts sync.Map
}

// NewFiles returns a reader bound by config.
func NewFiles(config Config) *Files {
	// Without a working directory, relative names fall outside every boundary.
	workingDir, _ := os.Getwd()
	f := &Files{config: config, workingDir: workingDir, overlay: map[string][]byte{}}
	for name, data := range config.Overlay {
		f.overlay[filepath.Clean(f.absolute(name))] = data
	}
	for _, boundary := range config.Boundaries {
		f.boundaries = append(f.boundaries, f.resolve(boundary))
	}
	return f
}

// Config returns what the reader was made with.
func (f *Files) Config() Config { return f.config }

// Read returns the bytes of a file, which the caller must not change. It opens only regular files,
// so it does not block. Its error is an *Error.
func (f *Files) Read(name string) ([]byte, error) {
	data, err := f.read(name)
	if err == nil && len(data) > MaxFileSize {
		err = ErrTooLarge
	}
	if err != nil {
		return nil, NewError(name, err)
	}
	return data, nil
}

func (f *Files) read(name string) ([]byte, error) {
	if data, ok := f.overlaid(name); ok {
		return data, nil
	}
	info, err := f.stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, ErrFolder
	case info.Mode()&fs.ModeNamedPipe != 0:
		return nil, ErrPipe
	case info.Mode()&(fs.ModeDevice|fs.ModeSocket) != 0:
		return nil, ErrDevice
	case info.Size() > MaxFileSize:
		return nil, ErrTooLarge
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := readAtMost(file, int(info.Size()))
	return data, errors.Join(err, file.Close())
}

func (f *Files) overlaid(name string) ([]byte, bool) {
	if len(f.overlay) == 0 {
		return nil, false
	}
	data, ok := f.overlay[filepath.Clean(f.absolute(name))]
	return data, ok
}

// stat describes what name leads to, if that lies within the boundaries.
func (f *Files) stat(name string) (fs.FileInfo, error) {
	info, err := os.Lstat(name)
	isLink := err == nil && info.Mode()&fs.ModeSymlink != 0
	if !f.confines(name, isLink) {
		return nil, ErrOutside
	}
	if isLink {
		info, err = os.Stat(name)
	}
	if errors.Is(err, syscall.ELOOP) {
		return nil, ErrLinkLoop
	}
	return info, err
}

// ReadStream reads standard input or a pipe for Config.Overlay. It stops just past the size limit,
// which Read then reports.
func ReadStream(stream io.Reader) ([]byte, error) { return readAtMost(stream, 0) }

func readAtMost(stream io.Reader, expected int) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(stream, MaxFileSize+1))
	return buffer.Bytes(), err
}

// Line returns line n of a file as Position counts it: decoded, and without its line break. It
// reports false if there is no such line, or if the file may not be read or is not text.
func (f *Files) Line(name string, n int) (string, bool) {
	text, ok := f.texts.Load(name)
	if !ok {
		data, err := f.Read(name)
		if err != nil {
			return "", false
		}
		decoded, _ := Decode(data)
		if IsBinary(decoded) {
			decoded = ""
		}
		text, _ = f.texts.LoadOrStore(name, NewText(name, decoded))
	}
	return text.(*Text).Line(n)
}

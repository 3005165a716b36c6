package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// pipeWait is how long a named pipe may stay without a writer.
const pipeWait = 3 * time.Second

// pathReader turns the paths on a command line into names, and reads those that can be read only
// once. After a failure it does nothing more, and err holds the cause.
type pathReader struct {
	here    workdir.Dir
	stdin   io.Reader
	streams map[string][]byte
	err     error
}

// inputs names the PATHs.
func (r *pathReader) inputs(typed []string) []string {
	if len(typed) == 0 {
		return []string{"."}
	}
	var names []string
	for _, path := range typed {
		if name := r.name("", path, true); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// ofFlag names the paths that were given to a flag.
func (r *pathReader) ofFlag(flag string, typed []string, takesStreams bool) settings.List[settings.Path] {
	var names settings.List[settings.Path]
	for _, path := range typed {
		name := path
		if flag != "cluster" || path != settings.EmptyCluster {
			if name = r.name("--"+flag+": ", path, takesStreams); name == settings.EmptyCluster {
				name = "./" + name
			}
		}
		names = append(names, settings.Path(name))
	}
	return names
}

func (r *pathReader) name(errorPrefix, typed string, takesStreams bool) string {
	if r.err != nil {
		return ""
	}
	name, err := r.resolve(typed, takesStreams)
	if err != nil {
		r.err = fmt.Errorf("%s%w", errorPrefix, err)
	}
	return name
}

func (r *pathReader) resolve(typed string, takesStreams bool) (string, error) {
	if typed == "" {
		return "", errors.New("a path is empty")
	}
	if takesStreams && (typed == "-" || typed == "/dev/stdin") {
		return source.Stdin, r.read(source.Stdin, r.stdin)
	}
	info, err := os.Stat(typed)
	switch {
	case err != nil:
		return "", source.NewError(typed, err)
	case info.IsDir() || info.Mode().IsRegular():
		return r.here.Name(typed), nil
	case info.Mode()&fs.ModeNamedPipe == 0:
		return "", source.NewError(typed, source.ErrDevice)
	case !takesStreams:
		return "", source.NewError(typed, source.ErrPipe)
	}
	pipe, err := openPipe(typed)
	if err != nil {
		return "", err
	}
	defer func() { _ = pipe.Close() }()
	name := filepath.ToSlash(filepath.Clean(typed))
	return name, r.read(name, pipe)
}

func (r *pathReader) read(name string, stream io.Reader) error {
	if _, twice := r.streams[name]; twice {
		return fmt.Errorf("%s is named twice, and can be read only once", name)
	}
	data, err := source.ReadStream(stream)
	if err != nil {
		return source.NewError(name, err)
	}
	r.streams[name] = data
	return nil
}

// openPipe gives up on a pipe that nothing opens for writing, where a plain open would hang.
func openPipe(name string) (*os.File, error) {
	var pipe *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		pipe, err = os.Open(name)
		opened <- err
	}()
	select {
	case err := <-opened:
		if err != nil {
			return nil, source.NewError(name, err)
		}
		return pipe, nil
	case <-time.After(pipeWait):
		return nil, fmt.Errorf("%s is a named pipe, and nothing opened it for writing within %s", name, pipeWait)
	}
}

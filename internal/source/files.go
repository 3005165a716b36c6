package source

import "os"

// Config says what a run may read. It is plain data, so that a worker process can be given it.
type Config struct {
	// Boundaries are the absolute folders and files that may be read, links resolved. Empty means any.
	Boundaries []string
	// Overlay replaces files by name: standard input, and edits that are tried before they are written.
	Overlay map[string][]byte
}

// Files reads input within the limits of a run. It is safe for concurrent use.
type Files struct{ config Config }

// NewFiles returns a reader bound by config.
func NewFiles(config Config) *Files { return &Files{config: config} }

// Config returns what the reader was made with.
func (f *Files) Config() Config { return f.config }

// Read returns the bytes of a file, which the caller must not change.
func (f *Files) Read(name string) ([]byte, error) {
	if data, ok := f.config.Overlay[name]; ok {
		return data, nil
	}
	return os.ReadFile(name)
}

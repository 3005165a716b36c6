package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFolder puts files into a new or empty folder, and leaves none behind if any cannot be written.
func WriteFolder(dir string, files map[string][]byte, isPrivate bool) (err error) {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	mode := fs.FileMode(0o644)
	if isPrivate {
		mode = 0o600
	}
	err = os.MkdirAll(dir, 0o755)
	for name, text := range files {
		if name = filepath.Join(dir, name); err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, text, mode))
		}
	}
	for name := range files {
		if name = filepath.Join(dir, name); err != nil {
			_, _ = os.Remove(name), os.Remove(filepath.Dir(name))
		}
	}
	return err
}

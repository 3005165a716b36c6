package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File is one file of a folder. Its Name may have folders in it, parted by slashes.
type File struct {
	Name string
	Text []byte
	Mode fs.FileMode
}

// WriteFolder puts files into a new or empty folder, and leaves none behind if any cannot be written.
func WriteFolder(dir string, files []File) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for i, file := range files {
		name := filepath.Join(dir, file.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, file.Text, file.Mode)); err != nil {
			for _, written := range files[:i+1] {
				top, _, _ := strings.Cut(written.Name, "/")
				_ = os.RemoveAll(filepath.Join(dir, top))
			}
			return err
		}
	}
	return os.MkdirAll(dir, 0o755)
}

// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Write replaces the file called name, and keeps its mode. A link is replaced, not followed.
func Write(name string, data []byte) error {
	draft := filepath.Join(filepath.Dir(name), fmt.Sprintf(".slipway-%x.tmp", rand.Uint64()))
	if err := Create(draft, data); err != nil {
		return err
	}
	var err error
	if old, statErr := os.Lstat(name); statErr == nil && old.Mode().IsRegular() {
		err = os.Chmod(draft, old.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(draft, name)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return Cause(err)
}

// Create writes a file that must not exist yet, and leaves none behind if that fails.
func Create(name string, data []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Cause(err)
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = os.Remove(name)
	}
	return Cause(err)
}

// Cause strips the operation and the file's name from an error, for callers that word their own.
func Cause(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err
	}
	if onLink, ok := errors.AsType[*os.LinkError](err); ok {
		return onLink.Err
	}
	return err
}

// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// errOwner means that a new file cannot be given the owner and group of the one that it would replace.
var errOwner = errors.New("its owner cannot be kept")

// Write replaces the file called name. It keeps its mode, and its owner and group where the user
// may set them. A link is replaced, not followed.
func Write(name string, data []byte) error { return replace(name, data, false) }

// Edit is Write for a file that exists and must stay the file that it is. One that has hard links,
// or an owner that a new file cannot be given, is overwritten in place, and put back if that fails.
func Edit(name string, data []byte) error {
	old, err := os.Lstat(name)
	if err != nil {
		return Cause(err)
	}
	if _, isShared := Shared(name, old); !isShared {
		if err := replace(name, data, true); !errors.Is(err, errOwner) {
			return err
		}
	}
	return overwrite(name, data)
}

func replace(name string, data []byte, needsOwner bool) error {
	draft := filepath.Join(filepath.Dir(name), fmt.Sprintf(".slipway-%x.tmp", rand.Uint64()))
	err := create(draft, data, func(file *os.File) error {
		old, err := os.Lstat(name)
		if err != nil || !old.Mode().IsRegular() {
			return nil
		}
		if copyOwner(file, old) != nil && needsOwner {
			return errOwner
		}
		return file.Chmod(old.Mode().Perm())
	})
	if err != nil {
		return err
	}
	if err = os.Rename(draft, name); err != nil {
		_ = os.Remove(draft)
	}
	return Cause(err)
}

// overwrite does not empty the file first, so that a full disk still has room for the old text.
func overwrite(name string, data []byte) error {
	old, err := os.ReadFile(name)
	if err != nil {
		return Cause(err)
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return Cause(err)
	}
	fill := func(text []byte) error {
		if _, err := file.WriteAt(text, 0); err != nil {
			return Cause(err)
		}
		return Cause(cmp.Or(file.Truncate(int64(len(text))), file.Sync()))
	}
	if err = fill(data); err != nil && fill(old) != nil {
		err = fmt.Errorf("%w, and it may be left half written", err)
	}
	return cmp.Or(err, Cause(file.Close()))
}

// Create writes a file that must not exist yet, and leaves none behind if that fails.
func Create(name string, data []byte) error {
	return create(name, data, func(*os.File) error { return nil })
}

// create lets prepare settle who may read the file before it holds anything.
func create(name string, data []byte, prepare func(*os.File) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Cause(err)
	}
	if err = prepare(file); err == nil {
		_, err = file.Write(data)
	}
	if err == nil {
		err = file.Sync()
	}
	if err = cmp.Or(err, file.Close()); err != nil {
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

package main

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
)

// isReplaced is false for a device, a pipe or a descriptor, which can only be appended to.
func isReplaced(name string) bool {
	info, err := os.Stat(name)
	return err != nil || info.Mode().IsRegular() && !isDescriptor(name)
}

// isDescriptor reports whether a name is that of an open file, or leads to one by links.
func isDescriptor(name string) bool {
	const maxLinks = 40
	for range maxLinks {
		absolute, _ := filepath.Abs(name)
		dir, _ := filepath.EvalSymlinks(filepath.Dir(absolute))
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") && filepath.Base(dir) == "fd" {
			return true
		}
		target, err := os.Readlink(name)
		if err != nil {
			break
		}
		if name = target; !filepath.IsAbs(target) {
			name = filepath.Join(dir, target)
		}
	}
	return false
}

// streamOf returns standard output or standard error, if that is what a name leads to.
func streamOf(command *cobra.Command, name string) io.Writer {
	info, err := os.Stat(name)
	for _, stream := range []io.Writer{command.OutOrStdout(), command.ErrOrStderr()} {
		if file, ok := stream.(*os.File); ok && err == nil && isOpenOn(file, info) {
			return stream
		}
	}
	return nil
}

func isOpenOn(file *os.File, info fs.FileInfo) bool {
	opened, err := file.Stat()
	return err == nil && os.SameFile(opened, info)
}

// sameFile reports whether two names lead to one file, or will once it is written.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	baseA, baseB := filepath.Base(a), filepath.Base(b)
	foldsCase := runtime.GOOS == "darwin" || runtime.GOOS == "windows"
	isAlike := baseA == baseB || foldsCase && strings.EqualFold(baseA, baseB)
	return isAlike && filepath.Dir(a) != a && sameFile(filepath.Dir(a), filepath.Dir(b))
}

//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// Inode is equal for the hard links of one file.
type Inode struct{ device, number uint64 }

// Shared returns a file's inode, and whether it is a regular file with more than one name.
func Shared(_ string, info fs.FileInfo) (Inode, bool) {
	stat := info.Sys().(*syscall.Stat_t)
	//nolint:unconvert // The type of Dev differs from system to system.
	return Inode{uint64(stat.Dev), stat.Ino}, info.Mode().IsRegular() && stat.Nlink > 1
}

func copyOwner(file *os.File, from fs.FileInfo) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// Some file systems refuse even a change that changes nothing.
	has, wants := info.Sys().(*syscall.Stat_t), from.Sys().(*syscall.Stat_t)
	if has.Uid == wants.Uid && has.Gid == wants.Gid {
		return nil
	}
	return file.Chown(int(wants.Uid), int(wants.Gid))
}

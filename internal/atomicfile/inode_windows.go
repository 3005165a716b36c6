package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// Inode is equal for the hard links of one file.
type Inode struct{ volume, high, low uint32 }

// Shared returns a file's inode, and whether it is a regular file with more than one name.
func Shared(name string, info fs.FileInfo) (Inode, bool) {
	if !info.Mode().IsRegular() {
		return Inode{}, false
	}
	file, err := os.Open(name)
	if err != nil {
		return Inode{}, false
	}
	defer file.Close()
	var about syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &about)
	return Inode{about.VolumeSerialNumber, about.FileIndexHigh, about.FileIndexLow}, err == nil && about.NumberOfLinks > 1
}

// copyOwner leaves a new file with the access rules of its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }

package source

import (
	"io/fs"
	"os"
	"slices"
)

// stamp is what tells, without reading it, that a file has changed.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(info fs.FileInfo, err error) stamp {
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// noteUse must come before the file or the link is read.
func (d *disk) noteUse(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	d.stamps.Get(path, func() stamp { return stampOf(info, err) })
	return info, err
}

// IsOutdated reports whether the disk would now answer otherwise than it did, to this snapshot or
// any derived from it.
func (s *Snapshot) IsOutdated() bool {
	now := &disk{}
	for path, before := range s.disk.stamps.All() {
		if stampOf(os.Lstat(path)) != before {
			return true
		}
	}
	for dir, before := range s.disk.listings.All() {
		if !slices.Equal(now.list(dir).entries, before.entries) {
			return true
		}
	}
	for path, before := range s.disk.nodes.All() {
		if now.node(path).kind != before.kind {
			return true
		}
	}
	return false
}

package source

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// mostLinks is how many links one name may lead through, as on Linux.
const mostLinks = 40

// place is where a name leads.
type place struct {
	// real is its absolute path with links resolved, as far as it exists.
	real   string
	isLink bool
	node
}

// locate does not clean the name: the system takes link/.. for the parent of the link's target.
func (s *Snapshot) locate(name string) place {
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = string(s.here) + string(filepath.Separator) + path
	}
	return s.locatePath(path)
}

func (s *Snapshot) locatePath(path string) place {
	return s.places.Get(path, func() place { return s.step(path, s.locatePath, new(mostLinks)) })
}

// step finds the last part of a path within the folder that above finds.
func (s *Snapshot) step(path string, above func(string) place, linksLeft *int) place {
	dir, base := filepath.Split(path)
	if trimmed := strings.TrimRight(dir, string(filepath.Separator)); len(trimmed) > len(filepath.VolumeName(dir)) {
		dir = trimmed
	}
	if dir == path || dir == "" {
		return place{real: path, node: node{kind: Folder}}
	}
	parent := above(dir)
	at := place{real: filepath.Join(parent.real, base), node: node{err: cmp.Or(parent.err, error(syscall.ENOTDIR))}}
	if parent.kind != Folder {
		return at
	}
	if at.node = s.node(at.real); at.kind != Link {
		return at
	}
	target := s.follow(at.real, linksLeft)
	if target.isLink = true; target.kind == Absent {
		// A link that leads nowhere stays where it is.
		target.real = at.real
	}
	return target
}

// follow remembers nothing on its way, since a loop would wait for itself.
func (s *Snapshot) follow(link string, linksLeft *int) place {
	if *linksLeft--; *linksLeft < 0 {
		return place{node: node{err: ErrLinkLoop}}
	}
	target, err := s.target(link)
	if err != nil {
		return place{node: node{err: err}}
	}
	if !filepath.IsAbs(target) {
		target = filepath.Dir(link) + string(filepath.Separator) + target
	}
	var resolve func(string) place
	resolve = func(path string) place { return s.step(path, resolve, linksLeft) }
	return resolve(target)
}

func (s *Snapshot) target(link string) (string, error) {
	if _, isReplaced := s.replaced[link]; isReplaced {
		text := s.read(link)
		return filepath.FromSlash(string(text.data)), text.err
	}
	if _, err := s.disk.noteUse(link); err != nil {
		return "", err
	}
	return os.Readlink(link)
}

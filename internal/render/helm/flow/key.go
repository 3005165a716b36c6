package flow

import (
	"slices"
)

// maxKeyDepth ends the descent of a helper that calls itself.
const maxKeyDepth = 16

// Key is a place in the values that some template may read.
type Key struct {
	Parent *Key
	// Name is empty for the top, and for a parent's Each.
	Name  string
	Below map[string]*Key
	// Each stands for every item or entry, where a template ranges over them or computes the key.
	Each *Key
	// IsWhole is true when it is printed or handed on, so that all below it may be read.
	IsWhole bool
	Use

	id, depth int
}

// Use is what the templates show of the value that they expect.
type Use struct {
	IsTested, IsDumped, IsIndented, IsNumber, IsRangedByKey bool
	// Field is the YAML key under which it is first printed.
	Field string
	// Readers are the files that may come to it, and Printers those that take it whole.
	Readers, Printers map[string]bool
}

// IsOpen reports whether nothing is known of what is read below the key.
func (k *Key) IsOpen() bool { return len(k.Below) == 0 && k.Each == nil }

// Path returns the names that lead to the key. isFixed is false if an Each is on the way.
func (k *Key) Path() (names []string, isFixed bool) {
	isFixed = true
	for ; k.Parent != nil; k = k.Parent {
		names, isFixed = append(names, k.Name), isFixed && k.Parent.Each != k
	}
	slices.Reverse(names)
	return names, isFixed
}

// Step returns what stands for a name below any of the keys.
func Step(keys []*Key, name string) (below []*Key) {
	for _, key := range keys {
		if child := key.Below[name]; child != nil {
			below = append(below, child)
		}
		if key.Each != nil {
			below = append(below, key.Each)
		}
	}
	return below
}

func (a *Analysis) newKey(parent *Key, name string) *Key {
	a.ids++
	return &Key{Parent: parent, Name: name, id: a.ids, depth: parent.depth + 1}
}

// Read notes that the value at some names below a key is read, and returns its key.
func (a *Analysis) Read(key *Key, names ...string) *Key {
	for _, name := range names {
		if key.depth >= maxKeyDepth {
			a.takeWhole(key)
			break
		}
		if key.Below == nil {
			key.Below = map[string]*Key{}
		}
		if key.Below[name] == nil {
			key.Below[name] = a.newKey(key, name)
		}
		key = key.Below[name]
		a.noteFile(&key.Readers)
	}
	return key
}

func (a *Analysis) readEach(key *Key) *Key {
	if key.depth >= maxKeyDepth {
		a.takeWhole(key)
		return key
	}
	if key.Each == nil {
		key.Each = a.newKey(key, "")
	}
	a.noteFile(&key.Each.Readers)
	return key.Each
}

func (a *Analysis) takeWhole(key *Key) {
	key.IsWhole = true
	a.noteFile(&key.Printers)
}

func (a *Analysis) noteFile(files *map[string]bool) {
	if !a.InDetail || a.file == "" {
		return
	}
	if *files == nil {
		*files = map[string]bool{}
	}
	(*files)[a.file] = true
}

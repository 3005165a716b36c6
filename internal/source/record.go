package source

import (
	"hash/maphash"
	"os"
	"slices"
	"sync"
)

var seed = maphash.MakeSeed()

// verb is what a reader asked about a name.
type verb uint8

const (
	looked verb = iota
	listed
	read
	opened
	// refused is a read of what lies outside the boundaries.
	refused
)

type question struct {
	verb verb
	name string
}

// answer is a digest of all that a reader can learn by a question, absence included.
func (s *Snapshot) answer(q question) uint64 {
	type facts struct {
		real, failure string
		kind          Kind
		isLink        bool
		detail        uint64
	}
	at := s.locate(q.name)
	found, err := facts{real: at.real, kind: at.kind, isLink: at.isLink}, at.err
	_, isReplaced := s.replaced[at.real]
	switch {
	case q.verb == listed:
		listing := s.listingAt(at)
		for _, entry := range listing.entries {
			found.detail += maphash.Comparable(seed, entry)
		}
		err = listing.err
	case q.verb == read || q.verb == opened && isReplaced:
		text := s.contentOf(q.name)
		found.detail, err = text.digest, text.err
	case q.verb == opened:
		if info, err := os.Lstat(at.real); err == nil {
			found.detail = maphash.Comparable(seed, [2]int64{info.Size(), info.ModTime().UnixNano()})
		}
	}
	if err != nil {
		found.failure = NewError("", err).Cause.Error()
	}
	return maphash.Comparable(seed, found)
}

// Record is what a reader read, listed and sought in vain, with the answers that it got. Whatever
// was made of those answers holds in every snapshot that gives the same.
type Record struct {
	mutex   sync.Mutex
	answers map[question]uint64
	// adopted are the records of earlier work whose results the reader used.
	adopted map[*Record]bool
}

// Recording returns a reader that notes all that it is asked in a record of its own.
func (f *Files) Recording() (*Files, *Record) {
	record := &Record{}
	return &Files{Snapshot: f.Snapshot, boundaries: f.boundaries, record: record}, record
}

func (f *Files) note(verb verb, name string) {
	r, q := f.record, question{verb, name}
	if r == nil {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, known := r.answers[q]; !known {
		if r.answers == nil {
			r.answers = map[question]uint64{}
		}
		r.answers[q] = f.answer(q)
	}
}

// Adopt notes that the reader uses what was made of another record's answers.
func (f *Files) Adopt(other *Record) {
	if r := f.record; r != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.adopted == nil {
			r.adopted = map[*Record]bool{}
		}
		r.adopted[other] = true
	}
}

// HoldsIn reports whether a snapshot gives each answer again.
func (r *Record) HoldsIn(s *Snapshot) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for q, answer := range r.answers {
		if s.answer(q) != answer {
			return false
		}
	}
	for other := range r.adopted {
		if !other.HoldsIn(s) {
			return false
		}
	}
	return true
}

// Files returns the names of the files that the reader itself read or sought in vain, sorted.
func (r *Record) Files(s *Snapshot) []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var names []string
	for q := range r.answers {
		if (q.verb == read || q.verb == refused) && s.locate(q.name).kind != Folder {
			names = append(names, q.name)
		}
	}
	slices.Sort(names)
	return names
}

package source

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/slipway-lint/slipway/internal/parallel"
)

// Memo remembers results by what was read to make them. Its zero value is ready, and safe for concurrent use.
type Memo[K comparable, V any] struct {
	slots parallel.Recent[scoped[K], *slot[V]]
}

// scoped adds to a key what its reader was allowed to read.
type scoped[K comparable] struct {
	key        K
	boundaries string
}

// slot keeps two results, so that a change and its base do not push each other out.
type slot[V any] struct {
	mutex   sync.Mutex
	results [2]*remembered[V]
}

type remembered[V any] struct {
	value  V
	record *Record
	// heldIn is the last snapshot that the record is known to hold in.
	heldIn weak.Pointer[Snapshot]
}

// Get returns the result of work, which must depend on nothing but the key and the files that it
// is given. fits, which may be nil, can reject a result: it is then not used again.
func (m *Memo[K, V]) Get(files *Files, key K, work func(*Files) V, fits func(V) bool) (V, *Record) {
	return m.GetWithin(nil, files, key, work, fits)
}

// Allowance is how many outdated results may be made again. Nil allows any number.
type Allowance struct{ left atomic.Int32 }

// Allow returns an allowance.
func Allow(count int32) *Allowance {
	a := &Allowance{}
	a.left.Store(count)
	return a
}

// GetWithin is Get, but gives an outdated result as it is once the allowance is used up. Its record then does not hold.
func (m *Memo[K, V]) GetWithin(allowance *Allowance, files *Files, key K, work func(*Files) V, fits func(V) bool) (V, *Record) {
	s := m.slots.GetOrPut(scoped[K]{key, strings.Join(files.boundaries, "\x00")}, &slot[V]{})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at := slices.IndexFunc(s.results[:], func(r *remembered[V]) bool {
		return r != nil && (r.heldIn.Value() == files.Snapshot || r.record.HoldsIn(files.Snapshot)) && (fits == nil || fits(r.value))
	})
	if last := s.results[0]; at < 0 && allowance != nil && last != nil && (fits == nil || fits(last.value)) && allowance.left.Add(-1) < 0 {
		files.Adopt(last.record)
		return last.value, last.record
	}
	if at < 0 {
		recording, record := files.Recording()
		at, s.results[1] = 1, &remembered[V]{value: work(recording), record: record}
	}
	s.results[0], s.results[at] = s.results[at], s.results[0]
	found := s.results[0]
	found.heldIn = weak.Make(files.Snapshot)
	files.Adopt(found.record)
	return found.value, found.record
}

// Age forgets the results that were not asked for since the last call.
func (m *Memo[K, V]) Age() { m.slots.Age() }

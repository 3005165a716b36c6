package parallel

import (
	"sync"
	"sync/atomic"
)

// Memo works out the value of each key once. Its zero value is ready, and safe for concurrent use.
type Memo[K comparable, V any] struct{ cells sync.Map }

type cell[V any] struct {
	once  sync.Once
	done  atomic.Bool
	value V
}

// Get returns the value of a key, from compute if this is the first call to ask for it.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	stored, ok := m.cells.Load(key)
	if !ok {
		stored, _ = m.cells.LoadOrStore(key, new(cell[V]))
	}
	c := stored.(*cell[V])
	c.once.Do(func() {
		c.value = compute()
		c.done.Store(true)
	})
	if !c.done.Load() {
		// It panicked for the first caller, and must for this one.
		return compute()
	}
	return c.value
}

// Peek returns the value of a key if it has been worked out.
func (m *Memo[K, V]) Peek(key K) (value V, ok bool) {
	if stored, ok := m.cells.Load(key); ok && stored.(*cell[V]).done.Load() {
		return stored.(*cell[V]).value, true
	}
	return value, false
}

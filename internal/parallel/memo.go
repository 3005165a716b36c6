package parallel

import (
	"iter"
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
	return stored.(*cell[V]).get(compute)
}

func (c *cell[V]) get(compute func() V) V {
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

// Clear forgets every value.
func (m *Memo[K, V]) Clear() { m.cells.Clear() }

// All yields the values that have been worked out, in no order.
func (m *Memo[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		m.cells.Range(func(key, stored any) bool {
			c := stored.(*cell[V])
			return !c.done.Load() || yield(key.(K), c.value)
		})
	}
}

// RecentMemo is a Memo that forgets what is no longer used.
type RecentMemo[K comparable, V any] struct{ cells Recent[K, *cell[V]] }

// Get returns the value of a key, from compute if it is not remembered.
func (m *RecentMemo[K, V]) Get(key K, compute func() V) V {
	c, ok := m.cells.Get(key)
	if !ok {
		c = m.cells.GetOrPut(key, new(cell[V]))
	}
	return c.get(compute)
}

// Age forgets what was not used since the last call.
func (m *RecentMemo[K, V]) Age() { m.cells.Age() }

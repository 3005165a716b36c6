package parallel

import "sync"

// Memo works out the value of each key once. Its zero value is ready, and safe for concurrent use.
type Memo[K comparable, V any] struct{ values sync.Map }

// Get returns the value of a key, from compute if this is the first call to ask for it.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() V)()
}

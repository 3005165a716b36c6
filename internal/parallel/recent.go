package parallel

import "sync"

// Recent is a map that forgets what is no longer used. Its zero value is ready, and safe for concurrent use.
type Recent[K comparable, V any] struct {
	mutex       sync.Mutex
	now, before map[K]V
}

// Get returns the value of a key, and counts it as used.
func (r *Recent[K, V]) Get(key K) (V, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.get(key)
}

// Put sets the value of a key.
func (r *Recent[K, V]) Put(key K, value V) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.put(key, value)
}

// GetOrPut returns the value of a key, which is the one given if it had none.
func (r *Recent[K, V]) GetOrPut(key K, value V) V {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if known, ok := r.get(key); ok {
		return known
	}
	r.put(key, value)
	return value
}

// Age forgets what was not used since the last call.
func (r *Recent[K, V]) Age() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.now, r.before = nil, r.now
}

func (r *Recent[K, V]) get(key K) (V, bool) {
	value, ok := r.now[key]
	if !ok {
		if value, ok = r.before[key]; ok {
			r.put(key, value)
		}
	}
	return value, ok
}

func (r *Recent[K, V]) put(key K, value V) {
	if r.now == nil {
		r.now = map[K]V{}
	}
	r.now[key] = value
}

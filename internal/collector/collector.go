// Package collector tunes the garbage collector when it is imported. It depends on almost nothing,
// so that happens before the Kubernetes libraries are initialised, whose allocations would
// otherwise cost a quarter of a small run.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// A run is short and keeps most of what it allocates, so the collector waits until memory is dear.
const (
	gcPercent   = 400
	memoryLimit = 1200 << 20
	// firstPercent puts the first collection at 80 MB, which a small run never reaches.
	firstPercent = 2000
)

var laterPercent atomic.Int64

func init() { //nolint:gochecknoinits // main would be too late.
	if os.Getenv("GOGC") == "" {
		laterPercent.Store(gcPercent)
		debug.SetGCPercent(firstPercent)
		runtime.AddCleanup(new(*int), func(percent *atomic.Int64) { debug.SetGCPercent(int(percent.Load())) }, &laterPercent)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
}

// RunLong is for a process that stays, and so should hold little more than it needs.
func RunLong() {
	if os.Getenv("GOGC") == "" {
		laterPercent.Store(gcPercent / 2)
		debug.SetGCPercent(gcPercent / 2)
	}
}

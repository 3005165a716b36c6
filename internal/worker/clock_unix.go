//go:build unix

package worker

import (
	"syscall"
	"time"
)

// ProcessorTime returns how long this process has computed, on all its threads.
func ProcessorTime() time.Duration {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

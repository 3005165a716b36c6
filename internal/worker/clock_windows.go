package worker

import (
	"syscall"
	"time"
)

// ProcessorTime returns how long this process has computed, on all its threads.
func ProcessorTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, err := syscall.GetCurrentProcess()
	if err != nil || syscall.GetProcessTimes(self, &created, &exited, &kernel, &user) != nil {
		return 0
	}
	return duration(kernel) + duration(user)
}

func duration(ticks syscall.Filetime) time.Duration {
	return time.Duration(int64(ticks.HighDateTime)<<32|int64(ticks.LowDateTime)) * 100 * time.Nanosecond
}

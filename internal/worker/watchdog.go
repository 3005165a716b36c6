package worker

import (
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// supervise runs a job, and gives up on it at a limit. The parent then ends the process.
func supervise(job request) response {
	debug.SetMemoryLimit(int64(job.Limits.Memory / 8 * 5))
	started, usedBefore := time.Now(), ProcessorTime()
	done := make(chan response, 1)
	go func() { done <- perform(job) }()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case answer := <-done:
			return answer
		case <-ticker.C:
		}
		if memoryInUse() > job.Limits.Memory {
			return response{Limit: memoryLimit(job.Limits.Memory)}
		}
		// The clock overcounts on a loaded machine, and processor time when the collector runs beside the job.
		if min(time.Since(started), ProcessorTime()-usedBefore) > job.Limits.Time {
			return response{Limit: timeLimit(job.Limits.Time)}
		}
	}
}

func memoryInUse() uint64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

func timeLimit(allowed time.Duration) *LimitError {
	return &LimitError{Limit: "time", Value: fmt.Sprintf("%g s", allowed.Round(100*time.Millisecond).Seconds())}
}

func memoryLimit(allowed uint64) *LimitError {
	return &LimitError{Limit: "memory", Value: fmt.Sprintf("%d MiB", allowed>>20)}
}

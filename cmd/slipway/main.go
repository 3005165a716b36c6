// Slipway tells, offline, whether Kubernetes manifests will apply, and which line to edit if not.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/slipway-lint/slipway/internal/worker"
)

const (
	// A run is short and keeps most of what it allocates, so the collector waits until memory is dear.
	gcPercent   = 400
	memoryLimit = 1200 << 20
	// interruptGrace lets a run that heeds its context clean up. One stuck in a library is not awaited.
	interruptGrace = 250 * time.Millisecond
)

// writing is held while files are written, so that an interrupt leaves none half done.
var writing sync.Mutex

func main() {
	worker.ServeIfAsked()
	tuneCollector()
	// Without this a closed pipe kills the process, where it should be a write error.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	go func() {
		<-ctx.Done()
		stop()
		time.Sleep(interruptGrace)
		writing.Lock()
		os.Exit(statusInterrupted)
	}()
	os.Exit(run(ctx, os.Args[1:], streams{in: os.Stdin, out: os.Stdout, err: os.Stderr}))
}

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memoryLimit)
	}
}

// uninterrupted runs write to its end, unless the run was interrupted before it began.
func uninterrupted(ctx context.Context, write func() error) error {
	writing.Lock()
	defer writing.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return write()
}

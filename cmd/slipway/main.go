// Slipway tells, offline, whether Kubernetes manifests will apply, and which line to edit if not.
package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	_ "github.com/slipway-lint/slipway/internal/collector"
	"github.com/slipway-lint/slipway/internal/worker"
)

// interruptGrace lets a run that heeds its context clean up. One stuck in a library is not awaited.
const interruptGrace = 250 * time.Millisecond

// writing is held while files are written, so that an interrupt leaves none half done.
var writing sync.Mutex

func main() {
	worker.ServeIfAsked()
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

// uninterrupted runs write to its end, unless the run was interrupted before it began.
func uninterrupted(ctx context.Context, write func() error) error {
	writing.Lock()
	defer writing.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return write()
}

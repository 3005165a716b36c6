package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/slipway-lint/slipway/internal/session"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// isTerminal reports whether w is a terminal that takes escape sequences, as the old Windows console does not.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return false
	}
	return runtime.GOOS != "windows" || os.Getenv("WT_SESSION")+os.Getenv("TERM")+os.Getenv("TERM_PROGRAM") != ""
}

func wantsColor(choice string, w io.Writer) bool {
	return choice == "always" || choice == "auto" && os.Getenv("NO_COLOR") == "" && isTerminal(w)
}

// withProgress does work, and shows on a terminal what the linter is busy with if that takes long.
func withProgress[T any](command *cobra.Command, linter *session.Session, work func(context.Context) (T, error)) (T, error) {
	if isTerminal(command.ErrOrStderr()) {
		var stop func()
		linter.Progress, stop = showProgress(command.Context(), command.ErrOrStderr())
		defer stop()
	}
	return work(command.Context())
}

// showProgress keeps one line up to date once the run has lasted. The line is gone when stop returns or ctx ends.
func showProgress(ctx context.Context, w io.Writer) (update func(string), stop func()) {
	var activity atomic.Pointer[string]
	activity.Store(new("starting"))
	ctx, cancel := context.WithCancel(ctx)
	erased := make(chan struct{})
	go func() {
		defer close(erased)
		start, erase := time.Now(), ""
		for wait := progressDelay; ; wait, erase = progressInterval, eraseLine {
			select {
			case <-ctx.Done():
				_, _ = io.WriteString(w, erase)
				return
			case <-time.After(wait):
				_, _ = fmt.Fprintf(w, "%sslipway: %s (%.0f s)", eraseLine, *activity.Load(), time.Since(start).Seconds())
			}
		}
	}()
	return func(text string) { activity.Store(&text) }, func() {
		cancel()
		<-erased
	}
}

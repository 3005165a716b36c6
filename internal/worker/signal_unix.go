//go:build unix

package worker

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// outsideSignal names the signal that ended a process, if one did. None comes of the job itself,
// since Go's runtime turns a fault of its own into an exit status.
func outsideSignal(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return unix.SignalName(status.Signal())
	}
	return ""
}

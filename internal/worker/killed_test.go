//go:build unix

package worker

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// doom says by which signal the first workers at a job die. Each leaves a file in the folder.
type doom struct {
	Folder string
	Deaths int
	Signal syscall.Signal
}

var die = Define("die", func(d doom) int {
	dead, _ := filepath.Glob(filepath.Join(d.Folder, "*"))
	if len(dead) < d.Deaths {
		_, _ = os.CreateTemp(d.Folder, "")
		_ = syscall.Kill(os.Getpid(), d.Signal)
		time.Sleep(time.Minute)
	}
	return len(dead)
})

func TestKilledWorkerIsTriedAgain(t *testing.T) {
	if deaths, err := die.Run(t.Context(), doom{t.TempDir(), maxTries - 1, syscall.SIGKILL}); err != nil || deaths != maxTries-1 {
		t.Errorf("after %d deaths: %v", deaths, err)
	}
}

func TestWorkersThatKeepBeingKilledAreNoCrash(t *testing.T) {
	for signal, want := range map[syscall.Signal]string{
		syscall.SIGKILL: "3 worker processes in a row were killed from outside, by SIGKILL; most likely the machine or the container is short of memory",
		syscall.SIGTERM: "by SIGTERM; most likely another process",
	} {
		_, err := die.Run(t.Context(), doom{t.TempDir(), maxTries, signal})
		if _, ok := errors.AsType[*KilledError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/slipway-lint/slipway/internal/workdir"
)

// start runs slipway as a process of its own, and returns what waits for its outcome.
func start(t *testing.T, out *os.File, commandLine string) (*os.Process, func() outcome) {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	var errs strings.Builder
	command := exec.CommandContext(t.Context(), self, strings.Fields(commandLine)...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), asCommand+"=1"), out, &errs
	must(t, command.Start())
	return command.Process, func() outcome {
		_ = command.Wait()
		return outcome{status: command.ProcessState.ExitCode(), err: errs.String()}
	}
}

func TestClosedPipeGetsAMessageAndCostsNoFile(t *testing.T) {
	enter(t, "-- app.yaml --\n"+faulty("a"))
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	_, wait := start(t, writer, "lint --output json=report.json")
	must(t, writer.Close())
	if wait().want(t, statusFailed, "closed the pipe"); !strings.Contains(readFile(t, "report.json"), "unknown-field") {
		t.Error("the file was not written")
	}
}

func TestFullDiskGetsAMessage(t *testing.T) {
	if !workdir.Exists("/dev/full") {
		t.Skip("this system has no /dev/full")
	}
	enter(t, "-- app.yaml --\n"+faulty("a"))
	slipway(t, "lint --output json=/dev/full").want(t, statusFailed, "the disk is full", "app.yaml:5")
}

func TestInterruptStopsARunThatIsBlocked(t *testing.T) {
	enter(t, "-- report.json --\nold\n")
	must(t, syscall.Mkfifo("pipe", 0o600))
	process, wait := start(t, os.Stdout, "lint pipe --output json=report.json")
	// The open returns once slipway reads, and so has set up its signals.
	pipe, err := os.OpenFile("pipe", os.O_WRONLY, 0)
	must(t, err)
	must(t, process.Signal(os.Interrupt))
	wait().want(t, statusInterrupted)
	if must(t, pipe.Close()); readFile(t, "report.json") != "old\n" {
		t.Error("the report was touched")
	}
}

func TestNamedPipesAndDevices(t *testing.T) {
	enter(t, "")
	must(t, syscall.Mkfifo("pipe", 0o600))
	written := make(chan error)
	go func() { written <- os.WriteFile("pipe", []byte(faulty("a")), 0) }()
	lintJSON(t, "pipe").want(t, "error unknown-field pipe:5")
	must(t, <-written)
	slipway(t, "lint pipe").want(t, statusFailed, "nothing opened it for writing")
	slipway(t, "lint "+os.DevNull).want(t, statusFailed, "device")
}

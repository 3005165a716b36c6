//go:build conformance

package controlplane

import (
	"os"
	"os/exec"
	"testing"
)

// Provide installs the control plane's programs, so that a later Start needs no network.
func Provide() error {
	_, err := findBinaries()
	return err
}

// FreePort returns a port of loopback on which nothing listens.
func FreePort(t testing.TB) string { return freePorts(t, 1)[0] }

// Run starts another program as the cluster's administrator, and stops it when the test ends. The
// test fails if the program has ended by then, since what it left undone would pass for its answer.
func (c *Cluster) Run(t testing.TB, name string, command *exec.Cmd) {
	t.Helper()
	log, err := os.Create(c.path(name + ".log"))
	must(t, err)
	command.Env, command.Dir = append(c.environment(), command.Env...), c.state
	command.Stdout, command.Stderr = log, log
	must(t, command.Start())
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	t.Cleanup(func() {
		defer func() { _ = log.Close() }()
		select {
		case err := <-exited:
			said, _ := os.ReadFile(log.Name())
			t.Errorf("%s ended early: %v\n%s", name, err, said[max(0, len(said)-4000):])
		default:
			_ = command.Process.Kill()
			<-exited
		}
	})
}

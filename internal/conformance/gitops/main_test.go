//go:build conformance && linux

// Package gitops sends generated repositories to the real Argo CD, Helm and Flux's real
// kustomize-controller, and saves their answers. TestRecordedSyncs in cmd/slipway holds slipway
// against those.
package gitops

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/slipway-lint/slipway/internal/conformance/controlplane"
)

// isolated marks the copy of the test binary that runs in a network namespace of its own.
const isolated = "CONFORMANCE_ISOLATED"

func TestMain(m *testing.M) {
	if os.Getenv(isolated) != "" {
		exitOn(raiseLoopback())
		os.Exit(m.Run())
	}
	if !slices.ContainsFunc(strings.Fields(allControllers), isChosen) {
		return
	}
	exitOn(errors.Join(controlplane.Provide(), providePrograms()))
	if isChosen("flux") {
		exitOn(buildKustomizeController())
	}
	exitOn(runIsolated())
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runIsolated runs the tests where there is only loopback. Argo CD's controller cannot be told to
// listen on one address, and both controllers would fetch whatever a repository names.
func runIsolated() error {
	command := exec.Command("/proc/self/exe", os.Args[1:]...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), isolated+"=1"), os.Stdout, os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{
		// The processes' own namespace ends the servers with the tests, however those end.
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		Pdeathsig:   syscall.SIGKILL,
	}
	if err := command.Run(); err != nil {
		return fmt.Errorf("the tests, in user and network namespaces of their own: %w", err)
	}
	return nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

const allControllers = "argocd flux helm helm3"

func isChosen(controller string) bool {
	return slices.Contains(strings.Fields(cmp.Or(os.Getenv("CONFORMANCE_CONTROLLERS"), allControllers)), controller)
}

func setting(t *testing.T, name string, fallback int) int {
	t.Helper()
	number, err := strconv.Atoi(cmp.Or(os.Getenv(name), strconv.Itoa(fallback)))
	if err != nil || number < 0 {
		t.Fatalf("%s must be a whole number, not %q", name, os.Getenv(name))
	}
	return number
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// killWorkers ends the workers that this process has started, and counts them.
func killWorkers(t *testing.T) (killed int) {
	processes, err := filepath.Glob("/proc/[0-9]*")
	must(t, err)
	for _, process := range processes {
		status, _ := os.ReadFile(process + "/status")
		command, _ := os.ReadFile(process + "/cmdline")
		if strings.Contains(string(status), "\nPPid:\t"+strconv.Itoa(os.Getpid())+"\n") && strings.Contains(string(command), "--serve-as-worker") {
			id, err := strconv.Atoi(filepath.Base(process))
			must(t, err)
			if syscall.Kill(id, syscall.SIGKILL) == nil {
				killed++
			}
		}
	}
	return killed
}

func TestTheServerOutlivesItsWorkers(t *testing.T) {
	e := edit(t, editedShop, "--no-cache")
	retype(e, "prod/scale.yaml", "5", "five")
	e.Want("error wrong-type prod/scale.yaml:6")
	if killWorkers(t) == 0 {
		t.Fatal("no worker was waiting")
	}
	retype(e, "prod/scale.yaml", "five", "-1")
	e.Want("error invalid-value prod/scale.yaml:6")
}

//go:build bench && conformance && unix

package bench

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// cost is what one piece of work took. memory is the peak of its largest process, in bytes.
type cost struct {
	wall, cpu time.Duration
	memory    int64
}

func (c cost) plus(other cost) cost {
	return cost{c.wall + other.wall, c.cpu + other.cpu, max(c.memory, other.memory)}
}

func (c cost) String() string {
	return fmt.Sprintf("%v wall, %v CPU, %d MiB", c.wall.Round(time.Millisecond), c.cpu.Round(time.Millisecond), c.memory>>20)
}

// measure runs a program, which may find faults but must not fail.
func (b bench) measure(dir, program string, args ...string) cost {
	command := exec.CommandContext(b.Context(), program, args...)
	var complaints bytes.Buffer
	command.Dir, command.Stderr = dir, &complaints
	start := time.Now()
	err := command.Run()
	wall, state := time.Since(start), command.ProcessState
	if state == nil || state.ExitCode() != 0 && (state.ExitCode() != 1 || program == "kustomize") {
		b.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	spent := cost{wall: wall, cpu: state.UserTime() + state.SystemTime()}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		if spent.memory = usage.Maxrss; runtime.GOOS != "darwin" {
			spent.memory <<= 10
		}
	}
	return spent
}

// compare runs two pieces of work in turns, and prints the run of each with the median wall time.
func (b bench) compare(work string, moreRounds int, ours, theirs func() cost) {
	var own, peer []cost
	for range b.rounds * moreRounds {
		own, peer = append(own, ours()), append(peer, theirs())
	}
	a, z := median(own), median(peer)
	fmt.Printf("| %s | %s | %s | %.2f |\n", work, a, z, a.wall.Seconds()/z.wall.Seconds())
}

func median(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2]
}

// Package worker runs code that may panic, exit, loop, print or eat memory in other processes.
// A worker is this executable run again; it does one job at a time and is kept for the next.
package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"time"
)

// Limits bound one run of a job.
type Limits struct {
	// Time counts only while the worker computes, so a loaded machine causes no refusal.
	Time time.Duration
	// Memory is in bytes.
	Memory uint64
}

// DefaultLimits returns the limits that a job has unless it is given others.
func DefaultLimits() Limits { return Limits{Time: 8 * time.Second, Memory: 1 << 30} }

// LimitError says that a job was stopped at a limit.
type LimitError struct {
	// Limit is "time" or "memory", and Value its amount in words.
	Limit, Value string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("it passed the %s limit of %s", e.Limit, e.Value)
}

// CrashError says that a job panicked or ended its process.
type CrashError struct{ Reason string }

func (e *CrashError) Error() string { return "it crashed: " + e.Reason }

// KilledError says that something outside killed each worker that was given a job. It is no fault
// of the input, so it must not become a finding.
type KilledError struct {
	// Signal is the last one, as in SIGKILL.
	Signal string
	Tries  int
}

func (e *KilledError) Error() string {
	cause := "another process or a limit of the system ends them"
	if e.Signal == "SIGKILL" {
		cause = "the machine or the container is short of memory"
	}
	return fmt.Sprintf("%d worker processes in a row were killed from outside, by %s; most likely %s", e.Tries, e.Signal, cause)
}

// Job is a function that runs in a worker. In and Out travel by encoding/gob, which drops the
// difference between empty and nil and cannot carry JSON data: send that as bytes.
type Job[In, Out any] struct {
	name   string
	limits Limits
}

var handlers = map[string]func(input []byte) ([]byte, error){}

// Define names a job. Call it in a package-level declaration, so that the worker knows it too.
func Define[In, Out any](name string, work func(In) Out) Job[In, Out] {
	handlers[name] = func(input []byte) ([]byte, error) {
		in, err := decode[In](input)
		if err != nil {
			return nil, err
		}
		return encode(work(in))
	}
	return Job[In, Out]{name: name, limits: DefaultLimits()}
}

// Within returns the same job under other limits.
func (j Job[In, Out]) Within(limits Limits) Job[In, Out] {
	j.limits = limits
	return j
}

// Run does the job in a worker, in the caller's working directory, and waits for one to be free.
// If the worker is killed from outside, another one tries again.
// The error is a *LimitError, a *CrashError, a *KilledError, the context's, or a failure to start a worker.
func (j Job[In, Out]) Run(ctx context.Context, in In) (Out, error) {
	var none Out
	input, err := encode(in)
	if err != nil {
		return none, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return none, err
	}
	output, err := sharedPool().run(ctx, request{Job: j.name, Dir: dir, Limits: j.limits, Input: input})
	if err != nil {
		return none, err
	}
	return decode[Out](output)
}

type request struct {
	Job, Dir string
	Limits   Limits
	Input    []byte
}

// After a response that holds an error, the worker is not used again.
type response struct {
	Output []byte
	Limit  *LimitError
	Crash  *CrashError
}

func encode[T any](value T) ([]byte, error) {
	var buffer bytes.Buffer
	err := gob.NewEncoder(&buffer).Encode(&value)
	return buffer.Bytes(), err
}

func decode[T any](data []byte) (T, error) {
	var value T
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}

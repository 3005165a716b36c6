package worker

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"runtime/debug"
	"sync/atomic"
)

const serveArgument = "--serve-as-worker"

var canServe atomic.Bool

// ServeIfAsked must be the first call of main, and of TestMain in a package whose tests run jobs.
// In a worker it serves jobs and never returns.
func ServeIfAsked() {
	if len(os.Args) != 2 || os.Args[1] != serveArgument {
		canServe.Store(true)
		return
	}
	input, output := os.Stdin, os.Stdout
	isolate()
	requests, responses := make(chan request), gob.NewEncoder(output)
	go receive(input, requests)
	for job := range requests {
		if responses.Encode(supervise(job)) != nil {
			os.Exit(1)
		}
	}
}

// receive reads on while a job runs: the pipe closes when the parent dies, and the worker follows.
func receive(input io.Reader, requests chan<- request) {
	decoder := gob.NewDecoder(input)
	for {
		var job request
		if decoder.Decode(&job) != nil {
			os.Exit(0)
		}
		requests <- job
	}
}

func isolate() {
	os.Stdin, os.Stdout = nil, os.Stderr
	log.SetOutput(io.Discard)
	http.DefaultTransport = offline{}
	// Renderers make much short-lived garbage. The soft memory limit keeps this within bounds.
	debug.SetGCPercent(400)
	debug.SetMaxStack(256 << 20)
}

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("slipway does not use the network")
}

func perform(job request) (answer response) {
	defer func() {
		if cause := recover(); cause != nil {
			answer = response{Crash: &CrashError{Reason: fmt.Sprint(cause)}}
		}
	}()
	err := os.Chdir(job.Dir)
	if err == nil {
		answer.Output, err = handlers[job.Job](job.Input)
	}
	if err != nil {
		answer.Crash = &CrashError{Reason: err.Error()}
	}
	return answer
}

package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxWorkers = 8
	// maxTries is how many workers may be killed at one job.
	maxTries = 3
	// killedPause gives what took the memory time to end, and a run that is being ended time to notice.
	killedPause = 100 * time.Millisecond
)

var leastWait = 5 * time.Minute

// maxWait ends a job that blocks, and so never uses up its time.
func maxWait(job request) time.Duration { return leastWait + 10*job.Limits.Time }

type pool struct {
	slots chan struct{}
	mutex sync.Mutex
	idle  []*process
	// keepers counts the calls of KeepIdle that are in force.
	keepers atomic.Int32
}

var sharedPool = sync.OnceValue(func() *pool {
	return &pool{slots: make(chan struct{}, min(runtime.GOMAXPROCS(0), maxWorkers))}
})

// StopIdle ends the workers that have no job, to free their memory. A later job starts another.
func StopIdle() {
	if p := sharedPool(); p.keepers.Load() == 0 {
		p.stopIdle()
	}
}

// KeepIdle suspends StopIdle until release is called, for a process that will soon have more jobs.
func KeepIdle() (release func()) {
	sharedPool().keepers.Add(1)
	return func() {
		sharedPool().keepers.Add(-1)
		StopIdle()
	}
}

func (p *pool) stopIdle() {
	p.mutex.Lock()
	idle := p.idle
	p.idle = nil
	p.mutex.Unlock()
	for _, worker := range idle {
		worker.stop()
	}
}

func (p *pool) run(ctx context.Context, job request) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for tries := 1; ; tries++ {
		output, err := p.try(ctx, job)
		killed, ok := errors.AsType[*KilledError](err)
		if !ok {
			return output, err
		}
		if killed.Tries = tries; tries == maxTries {
			return nil, killed
		}
		p.stopIdle()
		select {
		case <-time.After(time.Duration(tries) * killedPause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (p *pool) try(ctx context.Context, job request) ([]byte, error) {
	worker, err := p.hire(job)
	if err != nil {
		return nil, fmt.Errorf("cannot start a worker process: %w", err)
	}
	output, err := worker.await(ctx, job)
	if err != nil {
		return nil, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, worker)
	return output, nil
}

// hire hands a job to a worker. An idle one may have been ended by the system, which is no fault of the job's.
func (p *pool) hire(job request) (*process, error) {
	for worker := p.takeIdle(); worker != nil; worker = p.takeIdle() {
		if worker.requests.Encode(job) == nil {
			return worker, nil
		}
		worker.stop()
	}
	worker, err := start()
	if err != nil {
		return nil, err
	}
	// This fails only if the worker has ended already, and await tells how.
	_ = worker.requests.Encode(job)
	return worker, nil
}

func (p *pool) takeIdle() *process {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	worker := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return worker
}

type process struct {
	command   *exec.Cmd
	requests  *gob.Encoder
	responses *gob.Decoder
	lastWords lastWords
}

func start() (*process, error) {
	if !canServe.Load() {
		// The program would run from the top again, and start workers of its own.
		return nil, errors.New("main or TestMain must call worker.ServeIfAsked first")
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	worker := &process{command: exec.Command(executable, serveArgument)}
	// There is no PATH, so no program can be found. The second thread is for the watchdog.
	worker.command.Env = []string{"GOMAXPROCS=2", "GOTRACEBACK=none"}
	worker.command.Stderr = &worker.lastWords
	input, err := worker.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := worker.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	worker.requests, worker.responses = gob.NewEncoder(input), gob.NewDecoder(output)
	return worker, worker.command.Start()
}

// await returns the output of the job that the worker was given. The process is gone if it returns an error.
func (w *process) await(ctx context.Context, job request) ([]byte, error) {
	bounded, cancel := context.WithTimeout(ctx, maxWait(job))
	defer cancel()
	spare := context.AfterFunc(bounded, w.kill)
	var answer response
	err := w.responses.Decode(&answer)
	if spare() && err == nil && answer.Limit == nil && answer.Crash == nil {
		return answer.Output, nil
	}
	ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if ended {
		// The worker is ending. To kill it now could hide how.
		defer context.AfterFunc(bounded, w.kill)()
		_ = w.command.Wait()
	} else {
		w.stop()
	}
	switch signal := outsideSignal(w.command.ProcessState); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case answer.Limit != nil:
		return nil, answer.Limit
	case answer.Crash != nil:
		return nil, answer.Crash
	case bounded.Err() != nil:
		return nil, timeLimit(maxWait(job))
	case w.lastWords.outOfMemory:
		return nil, memoryLimit(job.Limits.Memory)
	case !ended:
		return nil, &CrashError{Reason: "its answer cannot be read: " + err.Error()}
	case signal != "":
		return nil, &KilledError{Signal: signal}
	}
	return nil, &CrashError{Reason: "the process ended with " + w.command.ProcessState.String()}
}

// The errors of kill and stop say only that the process has ended, which is their aim.
func (w *process) kill() { _ = w.command.Process.Kill() }

func (w *process) stop() {
	w.kill()
	_ = w.command.Wait()
}

// lastWords discards a worker's standard error, but notes the runtime's report of exhausted memory.
type lastWords struct {
	tail        []byte
	outOfMemory bool
}

func (l *lastWords) Write(text []byte) (int, error) {
	const overlap = 32
	seen := slices.Concat(l.tail, text)
	for _, sign := range []string{"error: stack overflow", "out of memory", "cannot allocate memory"} {
		l.outOfMemory = l.outOfMemory || bytes.Contains(seen, []byte(sign))
	}
	l.tail = bytes.Clone(seen[max(0, len(seen)-overlap):])
	return len(text), nil
}

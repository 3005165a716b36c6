// Package gotemplate fills in the Go templates of ApplicationSets and ResourceSets, where some of the
// data may be unknown. Templates may loop or eat memory, so they run in a worker.
package gotemplate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/slipway-lint/slipway/internal/worker"
)

// MaxOutput is how many bytes the templates of one object may give in all.
const MaxOutput = 32 << 20

// Dialect names the controller whose delimiters and functions a template has.
type Dialect int

// The dialects.
const (
	ApplicationSet Dialect = iota
	ResourceSet
)

// Request is templates that share their data.
type Request struct {
	Dialect   Dialect
	Templates []string
	// IsStrict makes a missing key an error, and ZeroesMissing the zero value of its map.
	IsStrict, ZeroesMissing bool
	// StringMaps are the dotted names of the maps in the data that the controller holds as maps of strings.
	StringMaps []string
}

// Output is what became of one template.
type Output struct {
	// Text has a placeholder for each action that rests on something unknown.
	Text string
	// IsUndecided is true when the very shape of the text rests on something unknown.
	IsUndecided bool
	// Problem says why the controller fails on it.
	Problem string
}

// Engine runs the templates of one object, which share its limits.
type Engine struct {
	limits worker.Limits
	spent  time.Duration
	output int
}

// NewEngine returns an engine whose templates may together use what one job may.
func NewEngine(limits worker.Limits) *Engine { return &Engine{limits: limits} }

var fillJob = worker.Define("go-template", fill)

type input struct {
	Request
	Data []byte
	Room int
}

type answer struct {
	Outputs []Output
	Spent   time.Duration
}

// Fill returns an output for each template. Its errors are those of a worker's job.
func (e *Engine) Fill(ctx context.Context, request Request, data map[string]any) ([]Output, error) {
	encoded, err := json.Marshal(data)
	if err != nil {
		return nil, &worker.CrashError{Reason: "its parameters are not JSON data"}
	}
	outOfTime := &worker.LimitError{Limit: "time", Value: fmt.Sprintf("%g s", e.limits.Time.Seconds())}
	if e.spent >= e.limits.Time {
		return nil, outOfTime
	}
	left := worker.Limits{Time: e.limits.Time - e.spent, Memory: e.limits.Memory}
	got, err := fillJob.Within(left).Run(ctx, input{request, encoded, MaxOutput - e.output})
	if limit, ok := errors.AsType[*worker.LimitError](err); ok && limit.Limit == outOfTime.Limit {
		err = outOfTime
	}
	e.spent += got.Spent
	for _, output := range got.Outputs {
		if err == nil {
			err = e.Count(len(output.Text))
		}
	}
	return got.Outputs, err
}

// Count charges bytes of output, and fails once they pass the limit.
func (e *Engine) Count(bytes int) error {
	if e.output += bytes; e.output > MaxOutput {
		return &worker.LimitError{Limit: "template output", Value: fmt.Sprintf("%d MiB", MaxOutput>>20)}
	}
	return nil
}

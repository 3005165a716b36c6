// Package helmfile works out the releases that a helmfile deploys to each of its environments. It
// runs nothing: what a program, a variable or a secret store would give is unknown.
package helmfile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/worker"
)

// DefaultEnvironment is the one that helmfile takes unless it is given another.
const DefaultEnvironment = "default"

// The limits of one helmfile, with all that it includes.
const (
	maxEnvironments = 200
	maxStates       = 2000
	maxReleases     = 5000
	maxNesting      = 20
	maxOutputBytes  = 32 << 20
	maxReadBytes    = 64 << 20
	maxQuestions    = 50_000
	// maxRounds bounds how often one file leads to the name of another.
	maxRounds = 64
)

var evaluateJob = worker.Define("helmfile-evaluate", evaluate)

// Result is a helmfile that was worked out.
type Result struct {
	Environments []*Environment
	// Parts are the files that it takes for helmfiles and for values.
	Parts []string
	// Charts are the local charts that it names, whether or not it deploys them.
	Charts []string
	// Failure is set when the machine, and not the input, kept it from being worked out.
	Failure error
}

// Environment is what a helmfile deploys to one environment.
type Environment struct {
	Name     string
	Releases []*Release
	// Findings are about no one release.
	Findings []finding.Finding
	// Incomplete is true when it may have other releases too.
	Incomplete bool
}

// input is all that the worker knows.
type input struct {
	Entry, Environment string
	Answers            map[question]answer
}

type output struct {
	Environment
	// Declared are the names of the environments.
	Declared      []string
	Parts, Charts []string
	// Asked are the questions that had no answer. If there are any, the rest is void.
	Asked []question
}

// Load works out a helmfile, or a folder of them. What is wrong with it is a finding.
func Load(ctx context.Context, files *source.Files, entry string) Result {
	var result Result
	reader := &reader{files: files, entry: entry, answers: map[question]answer{}}
	run := func(name string) output {
		out, err := reader.evaluate(ctx, name)
		if err != nil {
			out = output{Environment: Environment{Name: name, Incomplete: true}}
			if found, isInputsFault := stopped(entry, err); isInputsFault {
				out.Findings = append(out.Findings, found)
			} else {
				result.Failure = err
			}
		}
		result.Parts, result.Charts = append(result.Parts, out.Parts...), append(result.Charts, out.Charts...)
		return out
	}
	first := run(DefaultEnvironment)
	if len(first.Declared) == 0 {
		first.Declared = []string{DefaultEnvironment}
	}
	for i, name := range first.Declared {
		out := first
		switch {
		case i == maxEnvironments:
			out.Environment = Environment{Name: name, Incomplete: true, Findings: []finding.Finding{limitExceeded(topOf(entry), pastLimit(maxEnvironments, "environments"))}}
		case name != DefaultEnvironment:
			out = run(name)
		}
		for _, release := range out.Releases {
			release.declare()
		}
		result.Environments = append(result.Environments, &out.Environment)
		// Each further environment would take as long to reach the same limit.
		if result.Failure != nil || slices.ContainsFunc(out.Findings, func(found finding.Finding) bool { return found.Rule == ruleid.LimitExceeded }) {
			break
		}
	}
	result.Parts, result.Charts = sortedSet(result.Parts), sortedSet(result.Charts)
	return result
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// limitError says which limit the input passed.
type limitError string

func (e limitError) Error() string { return string(e) }

func pastLimit(amount int, unit string) error {
	return limitError(fmt.Sprintf("it passed the limit of %d %s", amount, unit))
}

func stopped(entry string, err error) (found finding.Finding, isInputsFault bool) {
	_, isOwnLimit := errors.AsType[limitError](err)
	_, isWorkersLimit := errors.AsType[*worker.LimitError](err)
	_, crashed := errors.AsType[*worker.CrashError](err)
	return limitExceeded(topOf(entry), err), isOwnLimit || isWorkersLimit || crashed
}

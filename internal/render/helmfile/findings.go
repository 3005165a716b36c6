package helmfile

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

func topOf(file string) source.Position { return source.Position{File: file, Line: 1, Column: 1} }

func limitExceeded(at source.Position, reason error) finding.Finding {
	return finding.Finding{
		Rule: ruleid.LimitExceeded, Effect: finding.Aborted, Cure: finding.CureEdit, At: at,
		Message: "the helmfile was not checked in full: " + reason.Error(), Remedy: "Look for a loop or a recursion that runs away.",
	}
}

// Skipped returns the note for a part of a helmfile that cannot be worked out offline.
func Skipped(at source.Position, reason string) finding.Finding {
	return finding.Finding{
		Rule: ruleid.RenderSkipped, Effect: finding.Unchecked, At: at, Subject: reason,
		Message: reason + ", so what rests on it is unknown",
		Remedy:  "To check that part too, pipe the output of `helmfile template` to slipway.",
	}
}

func failed(at source.Position, reason, remedy string) finding.Finding {
	return finding.Finding{
		Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit, At: at,
		Message: "helmfile stops here: " + reason, Remedy: remedy,
	}
}

var guessDoubts = finding.Doubts{{Kind: finding.UnknownValue, Reason: "the helmfile hangs on values that are not in the input"}}

// report gathers what is found while one part is worked out.
type report struct {
	findings []finding.Finding
	// isGuess is true when the outcome may differ in more than the texts that are marked as unknown.
	isGuess bool
	// lacksValue is true when a template read a key that is not there.
	lacksValue bool
}

func (r *report) add(found finding.Finding) {
	if !slices.ContainsFunc(r.findings, func(other finding.Finding) bool { return other.At == found.At && other.Message == found.Message }) {
		r.findings = append(r.findings, found)
	}
}

// note says why a text is unknown, and returns what stands for it.
func (r *report) note(at source.Position, reason string) string {
	r.add(Skipped(at, reason))
	return unknown
}

// skip notes a part that is left out whole.
func (r *report) skip(at source.Position, reason string) {
	r.note(at, reason)
	r.isGuess = true
}

// fail reports what stops helmfile, unless an earlier guess was wrong.
func (r *report) fail(found finding.Finding) {
	if r.isGuess {
		found.Doubts = found.Doubts.And(guessDoubts)
	}
	r.add(found)
	r.isGuess = true
}

func (r *report) absorb(other *report) {
	for _, found := range other.findings {
		r.add(found)
	}
	r.isGuess = r.isGuess || other.isGuess
}

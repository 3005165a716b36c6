package manifest

import (
	"errors"

	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// Problem is a fault in a file's text.
type Problem struct {
	// Rule is the input rule that reports it.
	Rule ruleid.ID
	// Refused is true when the reader fails on it, and false when it goes on without a word.
	Refused bool
	Message string
	Remedy  string
	At      source.Position
	// Other is the second place that the message speaks of, such as a key's first use.
	Other        source.Position
	OtherMessage string
}

// Unreadable returns the problem for a file or folder that source.Files could not read.
func Unreadable(name string, err error) Problem {
	problem := Problem{
		Rule: ruleid.UnreadableFile, Refused: true, At: source.Position{File: name, Line: 1, Column: 1},
		Message: source.NewError(name, err).Error() + "; nothing in it is checked",
		Remedy:  "Make it a regular file that you may read, or exclude it.",
	}
	switch {
	case errors.Is(err, source.ErrTooLarge):
		problem.Rule, problem.Remedy = ruleid.LimitExceeded, "Split the file, or exclude it."
	case errors.Is(err, source.ErrOutside):
		// The applier may well read it: it is slipway that will not.
		problem.Refused, problem.Remedy = false, "Move it into the repository, or name its real path on the command line."
	}
	return problem
}

package expand

import (
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

const maxQuoted = 300

// Failed returns the finding for a chart that Helm would refuse.
func Failed(at source.Position, reason, remedy string) finding.Finding {
	return finding.Finding{
		Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit, At: at,
		Message: "the chart does not render: " + reason, Remedy: remedy,
	}
}

// Skipped returns the finding for what cannot be rendered offline.
func Skipped(at source.Position, message, remedy string) finding.Finding {
	return finding.Finding{Rule: ruleid.RenderSkipped, Effect: finding.Unchecked, At: at, Message: message, Remedy: remedy}
}

// LimitExceeded returns the finding for a chart that was stopped at a limit.
func LimitExceeded(at source.Position, reason string) finding.Finding {
	return finding.Finding{
		Rule: ruleid.LimitExceeded, Effect: finding.Aborted, Cure: finding.CureEdit, At: at,
		Message: "the chart was not checked: " + reason,
		Remedy:  "Look for a loop or a recursion that runs away, or for large files that .helmignore should list.",
	}
}

// oneLine fits a library's or a chart author's text into a message.
func oneLine(text string) string {
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > maxQuoted {
		return string(letters[:maxQuoted]) + "..."
	}
	return string(letters)
}

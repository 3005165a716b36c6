package lifecycle

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func oversizeFinding(run *rehearsal.Run) finding.Finding {
	release := run.Bundle.Release
	found := finding.Finding{
		Rule: ruleid.ReleaseTooLarge, Effect: finding.Refused, Doubts: run.RecordDoubts(), Cure: finding.CureEdit, At: release.Oversize.Chart,
		Message: fmt.Sprintf("the record of release %s comes to about %d KiB, and the Secret that Helm keeps it in holds %d KiB, so Helm installs nothing",
			release.Name, release.Oversize.Bytes>>10, corev1.MaxSecretSize>>10),
		Remedy: "List the files that the chart does not need in .helmignore, move large files into a subchart, or split the release.",
	}
	if largest := release.Oversize.Largest; largest != found.At {
		found.Related = []finding.Related{{At: largest, Message: "this file adds the most"}}
	}
	return found
}

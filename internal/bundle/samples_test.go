package bundle

import (
	"testing"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func TestTemper(t *testing.T) {
	for _, test := range []struct {
		isSample bool
		found    finding.Finding
		want     finding.Severity
	}{
		{false, finding.Finding{Rule: ruleid.PortMismatch, Severity: finding.Warning}, finding.Warning},
		{true, finding.Finding{Rule: ruleid.PortMismatch, Severity: finding.Warning}, finding.Note},
		{true, finding.Finding{Rule: ruleid.UnknownField, Severity: finding.Error}, finding.Error},
		{true, finding.Finding{Rule: ruleid.UnknownKind, Severity: finding.Error}, finding.Error},
		{true, finding.Finding{Rule: ruleid.UnknownKind, Severity: finding.Error, Subject: "example.com"}, finding.Warning},
	} {
		(&Bundle{IsSample: test.isSample}).Temper(&test.found)
		if test.found.Severity != test.want {
			t.Errorf("got %+v", test)
		}
	}
}

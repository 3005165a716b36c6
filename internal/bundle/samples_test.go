package bundle

import (
	"testing"

	"github.com/slipway-lint/slipway/internal/finding"
)

func TestTemper(t *testing.T) {
	for _, test := range []struct {
		isSample bool
		found    finding.Finding
		want     finding.Severity
	}{
		{false, finding.Finding{Rule: "port-mismatch", Severity: finding.Warning}, finding.Warning},
		{true, finding.Finding{Rule: "port-mismatch", Severity: finding.Warning}, finding.Note},
		{true, finding.Finding{Rule: "unknown-field", Severity: finding.Error}, finding.Error},
		{true, finding.Finding{Rule: "unknown-kind", Severity: finding.Error}, finding.Error},
		{true, finding.Finding{Rule: "unknown-kind", Severity: finding.Error, Subject: "example.com"}, finding.Warning},
	} {
		(&Bundle{IsSample: test.isSample}).Temper(&test.found)
		if test.found.Severity != test.want {
			t.Errorf("got %+v", test)
		}
	}
}

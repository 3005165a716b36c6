package object

import (
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/finding"
)

func TestFindingsAreBoundedWithErrorsFirst(t *testing.T) {
	notes := slices.Repeat([]*finding.Finding{{Effect: finding.Advice}}, maxFindings+1)
	kept := bounded(append(notes, &finding.Finding{Effect: finding.Refused}))
	last := kept[len(kept)-1]
	if len(kept) != maxFindings+1 || kept[0].Severity() != finding.Error || !strings.Contains(last.Message, " 2 more") {
		t.Errorf("kept %d findings, from %+v to %+v", len(kept), kept[0], last)
	}
}

func TestAFloodedFileHidesNoOther(t *testing.T) {
	all := make([]*finding.Finding, maxFindings+2)
	for i := range all {
		all[i] = &finding.Finding{Effect: finding.Refused}
	}
	other := all[len(all)-1]
	other.At.File = "other.yaml"
	if !slices.Contains(bounded(all), other) {
		t.Error("the other file's finding was dropped")
	}
}

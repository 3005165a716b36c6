package declared

import (
	"slices"
	"testing"
)

func TestATableLacksWhatNoRowSpeaksOf(t *testing.T) {
	table := Table{Fields: []Field{
		{Path: "spec.source.path", Treatment: Modelled}, {Path: "spec.install", Treatment: Modelled},
		{Path: "spec.patches.*", Treatment: Modelled}, {Path: "spec.retry", Treatment: NoBearing},
	}}
	paths := []string{"spec.source", "spec.source.path", "spec.source.new", "spec.install.new", "spec.patches.target", "spec.retry.limit", "spec.retryAll"}
	if got, want := table.Lacks(paths), []string{"spec.source.new", "spec.install.new", "spec.retryAll"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

package discover

import (
	"fmt"
	"strings"
	"testing"
)

func TestLimitsAreThoseOfTheManual(t *testing.T) {
	if got := defaultLimits(); got.objects != 200_000 || got.declared != 5000 || got.nesting != 20 {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyThreeLargeInputsAreRefusedAlone(t *testing.T) {
	for large, want := range map[int]bool{3: true, 4: false} {
		files := []string{"z.yaml", configMap("last")}
		for i := range large {
			files = append(files, fmt.Sprintf("%d.yaml", i), configMap(fmt.Sprint("a", i))+"---\n"+configMap(fmt.Sprint("b", i)))
		}
		within := defaultLimits()
		within.objects = 1
		tree, err := (&loader{Request: treeOf(t, files...), limits: within}).load(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got := (sample{}).describe(tree); strings.Contains(got, "ConfigMap last") != want {
			t.Errorf("after %d large files:\n%s", large, got)
		}
	}
}

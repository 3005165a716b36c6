package argocd

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/render/declared"
)

// realNames reads a list taken from Argo CD 3.6: the property paths of a CRD, or the constants of its source.
func realNames(t *testing.T, list string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + list + ".txt")
	if err != nil || len(data) == 0 {
		t.Fatalf("%s has no names: %v", list, err)
	}
	return strings.Fields(string(data))
}

func below(paths []string, prefixes ...string) (rests []string) {
	for _, path := range paths {
		for _, prefix := range prefixes {
			if rest, ok := strings.CutPrefix(path, prefix); ok {
				rests = append(rests, rest)
			}
		}
	}
	return rests
}

func TestTheTablesLackNothingThatArgoCDHas(t *testing.T) {
	set := realNames(t, "applicationset")
	application := realNames(t, "application")
	for _, path := range below(set, "spec.template.spec.") {
		application = append(application, "spec."+path)
	}
	for _, test := range []struct {
		table declared.Table
		names []string
	}{
		{applicationFields, application},
		{sourceFields, below(application, "spec.source.", "spec.sources.", "spec.sourceHydrator.drySource.")},
		{setFields, set},
		{projectFields, realNames(t, "appproject")},
		{annotationFields, realNames(t, "annotations")},
		{optionFields(), realNames(t, "syncoptions")},
	} {
		if lacking := test.table.Lacks(test.names); len(lacking) > 0 {
			t.Errorf("%s lacks %q", test.table.Title, lacking)
		}
		for _, field := range test.table.Fields {
			row := strings.TrimSuffix(field.Path, ".*")
			isOthers := strings.Contains(row, "/") && !strings.HasPrefix(row, "argocd.")
			if !isOthers && !slices.Contains(test.names, row) && len(below(test.names, row+".")) == 0 {
				t.Errorf("%s has a row for %s, which does not exist", test.table.Title, row)
			}
		}
	}
}

package flux

import (
	_ "embed"
	"strings"
	"testing"
)

//go:embed testdata/kustomization_fields.txt
var kustomizationFields string

func TestTheTablesSpeakOfEveryFieldOfAKustomizationAndItsSources(t *testing.T) {
	paths := map[string][]string{}
	for line := range strings.Lines(kustomizationFields) {
		kind, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		paths["Flux "+kind] = append(paths["Flux "+kind], path)
	}
	for _, table := range KustomizationTables() {
		if lacking := table.Lacks(paths[table.Title]); len(lacking) > 0 || len(paths[table.Title]) == 0 {
			t.Errorf("%s has %d fields, and no row for %q", table.Title, len(paths[table.Title]), lacking)
		}
		delete(paths, table.Title)
	}
	for title := range paths {
		t.Errorf("%s has no table", title)
	}
}

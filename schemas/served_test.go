package schemas_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/schemas"
)

// Each row of served.tsv has an API version, a kind, its scope, and the servers that serve it by default.
func TestServedKindsAreThoseOfTheRecordedTable(t *testing.T) {
	table, err := os.ReadFile("../fixtures/verdicts/served.tsv")
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	servers := map[string]schemas.Version{}
	for line := range strings.Lines(string(table)) {
		cells := strings.Fields(line)
		rows = append(rows, cells)
		for _, server := range cells[3:] {
			if servers[server], err = schemas.ParseVersion(server); err != nil {
				t.Fatal(err)
			}
		}
	}
	if len(servers) < 14 {
		t.Fatalf("the table has %d servers", len(servers))
	}
	for server, version := range servers {
		for _, cells := range rows {
			kind, _ := schemas.For(version).Kind(schema.FromAPIVersionAndKind(cells[0], cells[1]))
			if kind.Served != slices.Contains(cells[3:], server) || kind.Served && kind.Namespaced != (cells[2] == "namespaced") {
				t.Errorf("%s has %+v, where the table says %v", server, kind, cells)
			}
		}
	}
}

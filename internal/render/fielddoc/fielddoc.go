// Package fielddoc prints what becomes of each field of the controllers' objects.
package fielddoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/flux"
)

const preface = `# The fields of Flux and Argo CD

<!-- Generated from the tables in internal/render: go test ./cmd/slipway -run TestGeneratedFiles -update -->

Each field of a controller's objects has a row here, and a test fails on a field of the real types that has none. A row for a field also speaks for all below it, unless those have rows of their own.

| treatment | meaning |
| --- | --- |
| modelled | slipway does what the controller does. |
| no bearing | It changes nothing that slipway judges. |
| unknown | What it touches cannot be known offline, so a finding that rests on that is a warning at most. |
`

func tables() []declared.Table {
	return slices.Concat(
		flux.KustomizationTables(),
		flux.ReleaseTables(),
		[]declared.Table{flux.HelmAnnotations()},
		argocd.Tables(),
	)
}

// Reference returns all the tables, in Markdown.
func Reference() string {
	var page strings.Builder
	page.WriteString(preface)
	for _, table := range tables() {
		fmt.Fprintf(&page, "\n## %s\n\n| field | treatment | how, or why |\n| --- | --- | --- |\n", table.Title)
		for _, field := range table.Fields {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", strings.TrimSuffix(field.Path, ".*"), field.Treatment, strings.ReplaceAll(field.Note, "|", `\|`))
		}
	}
	return page.String()
}

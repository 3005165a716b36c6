package ruledoc

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/report/escape"
)

const preface = `# Rules

<!-- Generated from the rules' source: go test ./cmd/slipway -run TestGeneratedFiles -update -->

` + "`slipway rules` lists these, and `slipway explain RULE` shows one. A test lints every example below.\n" + `
The severity is that of a rule's usual finding; many rules say more or less with what is known of the cluster.
A rule in a pack is off until it or its pack is turned on. [Settings](settings.md) has the levels and the exceptions.

| severity | meaning |
| --- | --- |
| error | On this target the apply is refused, or what it creates can never run. |
| warning | It fails unless the cluster holds something that the input does not show, or it is a race, or it fails at the next reinstall, restart or upgrade. |
| note | Advice, and what could not be checked. |

| rule | family | severity | pack | reports |
| --- | --- | --- | --- | --- |
`

// Reference returns the rule reference, in Markdown.
func Reference(families []*analyzers.Analyzer) string {
	var index, pages strings.Builder
	for _, family := range families {
		fmt.Fprintf(&pages, "\n## The %s rules\n", family.Name)
		for _, rule := range family.Rules {
			fmt.Fprintf(&index, "| [%s](#%[1]s) | %s | %s | %s | %s |\n", rule.Name, family.FamilyOf(rule), rule.Severity, rule.Pack, prose(rule.Summary))
			fmt.Fprintf(&pages, "\n### %s\n\n%s (%s, %s)\n\n%s\n\n%s\n", rule.Name, prose(rule.Summary), rule.Severity, standing(rule), prose(rule.Why), prose(rule.Remedy))
			fmt.Fprintf(&pages, "\nThis fails `%s`:\n\n%s\nThis passes:\n\n%s", Command(rule), fenced(rule.Example.Failing), fenced(rule.Example.Mended))
		}
	}
	return preface + index.String() + pages.String()
}

// prose keeps plain text from being taken for markup, but leaves a span in backquotes as code.
func prose(text string) string {
	markup := strings.NewReplacer("<", `\<`, "*", `\*`, "|", `\|`, "\n", "\n\n")
	spans := strings.Split(strings.ReplaceAll(strings.TrimSpace(text), "\n\n", "\n"), "`")
	for i := 0; i < len(spans); i += 2 {
		spans[i] = markup.Replace(spans[i])
	}
	return strings.Join(spans, "`")
}

func fenced(example string) string {
	var blocks []string
	files := Files(example)
	for _, file := range files {
		title := ""
		if len(files) > 1 || file.Name != "app.yaml" {
			title = "# " + file.Name + "\n"
		}
		blocks = append(blocks, title+cmp.Or(escape.Lines(strings.TrimRight(string(file.Data), "\n"), escape.Terminal), "# (no content)")+"\n")
	}
	return "```yaml\n" + strings.Join(blocks, "\n") + "```\n"
}

package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
)

const (
	// maxMarkdownSize is the most that GitHub takes as the summary of a step; it drops a larger one whole.
	maxMarkdownSize = 1 << 20
	// markdownReserve is kept for the headings and for saying what was cut.
	markdownReserve = 1 << 10
	// maxMarkdownLine keeps one finding from crowding out the others.
	maxMarkdownLine = 2000
)

var markdownHeadings = map[finding.Severity]string{finding.Error: "Errors", finding.Warning: "Warnings", finding.Note: "Notes"}

// writeMarkdown prints a job summary. Room goes first to a line for each finding, most severe
// first, then to the cycles, then to the details of the rest.
func writeMarkdown(w *bufio.Writer, report *Report, _ Options) error {
	head := "## " + toolName + "\n"
	for _, line := range report.summaryLines() {
		head += "\n" + markdownText(line) + "\n"
	}
	page := markdownPage{room: maxMarkdownSize - markdownReserve - len(head), findings: mostSevereFirst(report.Findings)}
	page.addHeadlines()
	page.addDetails(report, func(f *finding.Finding) bool { return len(f.Cycle) > 0 })
	page.addDetails(report, func(f *finding.Finding) bool { return len(f.Cycle) == 0 })

	fmt.Fprint(w, head)
	switch {
	case len(page.items) < len(page.findings):
		fmt.Fprintf(w, "\n**Cut to fit 1 MiB: %d of %d findings are shown, the most severe first.**\n", len(page.items), len(page.findings))
	case page.lacksDetails:
		fmt.Fprint(w, "\n**Cut to fit 1 MiB: all findings are shown, some without their details.**\n")
	}
	for i, item := range page.items {
		if severity := page.findings[i].Severity(); i == 0 || severity != page.findings[i-1].Severity() {
			fmt.Fprintf(w, "\n### %s\n\n", markdownHeadings[severity])
		}
		fmt.Fprint(w, item)
	}
	return nil
}

type markdownPage struct {
	findings []*finding.Finding
	// items are the text of the first findings.
	items        []string
	room         int
	lacksDetails bool
}

func (p *markdownPage) addHeadlines() {
	for _, f := range p.findings {
		item := fmt.Sprintf("- **%s** %s \\[%s\\]\n", markdownText(place(f.At)), markdownText(f.Message), markdownText(f.Rule.Name))
		if len(item) > p.room {
			return
		}
		p.items, p.room = append(p.items, item), p.room-len(item)
	}
}

func (p *markdownPage) addDetails(report *Report, wanted func(*finding.Finding) bool) {
	for i, f := range p.findings[:len(p.items)] {
		if !wanted(f) {
			continue
		}
		if details := markdownDetails(report, f); len(details) <= p.room {
			p.items[i], p.room = p.items[i]+details, p.room-len(details)
		} else {
			p.lacksDetails = true
		}
	}
}

func markdownDetails(report *Report, f *finding.Finding) string {
	var text strings.Builder
	for _, d := range report.details(f) {
		lines := make([]string, len(d.lines))
		for i, line := range d.lines {
			lines[i] = markdownText(line)
		}
		fmt.Fprintf(&text, "  - *%s:* %s\n", d.label, strings.Join(lines, "<br>"))
	}
	if len(f.Cycle) > 0 {
		fmt.Fprintf(&text, "\n  ```mermaid\n  flowchart TD\n%s  ```\n\n", mermaidLinks(f.Cycle))
	}
	return text.String()
}

func mermaidLinks(cycle []finding.Link) string {
	var text strings.Builder
	var nodes []string
	node := func(name string) string {
		if i := slices.Index(nodes, name); i >= 0 {
			return fmt.Sprintf("n%d", i)
		}
		nodes = append(nodes, name)
		return fmt.Sprintf("n%d[%s]", len(nodes)-1, escape.Mermaid(name))
	}
	for i, link := range cycle {
		fmt.Fprintf(&text, "    %s -->|%s| %s\n", node(link.From), escape.Mermaid(fmt.Sprintf("(%d) %s", i+1, link.Relation)), node(link.To))
	}
	return text.String()
}

func markdownText(text string) string { return escape.Markdown(shorten(text, maxMarkdownLine)) }

// Package ruledoc sets out the documentation that each rule carries: as a list, a page, or the reference.
package ruledoc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"golang.org/x/tools/txtar"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/exceptions"
	"github.com/slipway-lint/slipway/internal/report/escape"
)

const (
	listVersion = 1
	lineWidth   = 100
)

// Entry is one rule in the list.
type Entry struct {
	Name   string `json:"name"`
	Family string `json:"family"`
	Pack   string `json:"pack,omitempty"`
	// Severity is the rule's own, and Level the one in force, or "off".
	Severity string `json:"severity"`
	Level    string `json:"level"`
	Summary  string `json:"summary"`
}

// List returns an entry for each rule.
func List(families []*analyzers.Analyzer, levelOf func(*analyzers.Rule) string) []Entry {
	var entries []Entry
	for _, family := range families {
		for _, rule := range family.Rules {
			entries = append(entries, Entry{rule.Name, family.FamilyOf(rule), rule.Pack, string(rule.Severity), levelOf(rule), rule.Summary})
		}
	}
	return entries
}

// WriteList writes the entries as a table.
func WriteList(w io.Writer, entries []Entry) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	rows := "RULE\tLEVEL\tPACK OR FAMILY\tREPORTS\n"
	for _, e := range entries {
		rows += fmt.Sprintf("%s\t%s\t%s\t%s\n", escape.Terminal(e.Name), e.Level, escape.Terminal(cmp.Or(e.Pack, e.Family)), escape.Terminal(e.Summary))
	}
	if _, err := io.WriteString(table, rows); err != nil {
		return err
	}
	return table.Flush()
}

// WriteListJSON writes the entries as JSON.
func WriteListJSON(w io.Writer, entries []Entry) error {
	text, err := json.MarshalIndent(struct {
		Version int     `json:"version"`
		Rules   []Entry `json:"rules"`
	}{listVersion, entries}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", escape.JSON(string(text)))
	}
	return err
}

// Explain writes all that is known of one rule.
func Explain(w io.Writer, rule *analyzers.Rule) error {
	page := fmt.Sprintf("%s (%s, %s)\n\n%s\n", rule.Name, rule.Severity, standing(rule), wrap(rule.Summary, lineWidth))
	for _, section := range []struct{ title, body string }{
		{"Why", wrap(rule.Why, lineWidth-2)},
		{"This fails " + Command(rule), rule.Example.Failing},
		{"This passes", rule.Example.Mended},
		{"What to do", wrap(rule.Remedy, lineWidth-2)},
		{"To accept a finding, put this on or above its line", fmt.Sprintf("# %s %s -- REASON", exceptions.Marker, rule.Name)},
	} {
		if section.body != "" {
			page += "\n" + section.title + ":\n\n" + indent(section.body)
		}
	}
	for line := range strings.Lines(page) {
		if _, err := fmt.Fprintln(w, escape.Terminal(strings.TrimSuffix(line, "\n"))); err != nil {
			return err
		}
	}
	return nil
}

func standing(rule *analyzers.Rule) string {
	if rule.Pack == "" {
		return "on by default"
	}
	return "off by default, in the pack " + rule.Pack
}

// Command returns the command line that a rule's examples are linted with.
func Command(rule *analyzers.Rule) string {
	command := "slipway lint"
	if rule.Pack != "" && !strings.Contains(rule.Example.Args, "--enable") {
		command += " --enable " + rule.Name
	}
	return strings.TrimSpace(command + " " + rule.Example.Args)
}

// Files returns the files of an example.
func Files(example string) []txtar.File {
	example = strings.TrimLeft(example, "\n")
	if files := txtar.Parse([]byte(example)).Files; len(files) > 0 {
		return files
	}
	return []txtar.File{{Name: "app.yaml", Data: []byte(example)}}
}

func indent(text string) string {
	var indented strings.Builder
	for line := range strings.Lines(strings.Trim(text, "\n")) {
		indented.WriteString(strings.TrimRight("  "+line, " \n") + "\n")
	}
	return indented.String()
}

// wrap breaks long lines between words. An indented line is a command, and stays whole.
func wrap(text string, width int) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > width && line[0] != ' ' {
			cut := strings.LastIndexByte(line[:width+1], ' ')
			if cut < 0 {
				break
			}
			lines, line = append(lines, line[:cut]), strings.TrimLeft(line[cut:], " ")
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

package diff

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/slipway-lint/slipway/internal/report/escape"
)

// Formats returns the name of each format.
func Formats() []string { return []string{"text", "json", "markdown"} }

// Write prints a diff in one format. Only text takes colour.
func (d *Diff) Write(w io.Writer, format string, hasColor bool) error {
	var text string
	switch format {
	case "text":
		text = d.text(hasColor)
	case "markdown":
		text = d.markdown()
	case "json":
		encoded, err := json.MarshalIndent(d, "", "  ")
		if err != nil {
			return err
		}
		text = escape.JSON(string(encoded)) + "\n"
	default:
		return fmt.Errorf("unknown format %q", format)
	}
	_, err := io.WriteString(w, text)
	return err
}

var (
	actionSigns = map[Action]byte{Create: '+', Update: '~', Replace: '!', Delete: '-', Orphan: '?'}
	signColors  = map[byte]string{'+': "32", '~': "33", '!': "35", '-': "31", '?': "36", '=': "1"}
)

func (d *Diff) text(hasColor bool) string {
	var out strings.Builder
	write := func(indent string, sign byte, text string) {
		if text = escape.Terminal(text); hasColor && signColors[sign] != "" {
			text = "\x1b[" + signColors[sign] + "m" + text + "\x1b[0m"
		}
		out.WriteString(indent + text + "\n")
	}
	for _, s := range d.sections() {
		write("", '=', s.title())
		for _, e := range s.entries {
			write("  ", actionSigns[e.Action], string(actionSigns[e.Action])+" "+e.headline())
			for _, l := range e.details() {
				write("    ", l.sign, string(l.sign)+" "+l.text)
			}
		}
		out.WriteString("\n")
	}
	for _, text := range d.summary() {
		write("", ' ', text)
	}
	return out.String()
}

const (
	// maxMarkdownSize fits a comment on GitHub, which takes 65,536 characters, and so a job summary too.
	maxMarkdownSize = 65_000
	longestHeadline = 1000
)

// markdown gives room first to a line for each edit, deletions first, and then to the fields.
func (d *Diff) markdown() string {
	shown := func(text string) string {
		return escape.Markdown(strings.ToValidUTF8(text[:min(len(text), longestHeadline)], ""))
	}
	head := "## slipway diff\n"
	for _, text := range d.summary() {
		head += "\n" + shown(text) + "\n"
	}
	sections, titles, items := d.sections(), map[*section]string{}, map[*entry]string{}
	room, isCut := maxMarkdownSize-len(head), false
	fits := func(text string) bool {
		if len(text) > room {
			isCut = true
			return false
		}
		room -= len(text)
		return true
	}
	for _, action := range actions {
		for _, s := range sections {
			for _, e := range s.entries {
				if e.Action != action {
					continue
				}
				title, item := "\n### "+shown(s.title())+"\n\n", fmt.Sprintf("- **%s**%s\n", action, shown(strings.TrimPrefix(e.headline(), string(action))))
				if titles[s] != "" && fits(item) || titles[s] == "" && fits(title+item) {
					titles[s], items[e] = title, item
				}
			}
		}
	}
	var body strings.Builder
	for _, s := range sections {
		body.WriteString(titles[s])
		for _, e := range s.entries {
			if body.WriteString(items[e]); items[e] == "" {
				continue
			}
			if details := fenced(e.details()); fits(details) {
				body.WriteString(details)
			}
		}
	}
	if isCut {
		head += "\n**Cut to fit GitHub's limit. `slipway diff` prints all of it.**\n"
	}
	return head + body.String()
}

// fenced returns a block that no line can close, as each starts with its sign and the fence is longer than any in them.
func fenced(lines []line) string {
	if len(lines) == 0 {
		return ""
	}
	var text strings.Builder
	for _, l := range lines {
		text.WriteString("  " + escape.Terminal(string(l.sign)+" "+l.text) + "\n")
	}
	fence := "```"
	for strings.Contains(text.String(), fence) {
		fence += fence
	}
	return fmt.Sprintf("  %sdiff\n%s  %[1]s\n", fence, text.String())
}

package report

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/report/quote"
)

// style is the parameter of an ANSI sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	yellow style = "1;33"
	blue   style = "1;34"
	cyan   style = "1;36"
)

var severityStyles = map[finding.Severity]style{finding.Error: red, finding.Warning: yellow, finding.Note: cyan}

type textWriter struct {
	*bufio.Writer
	color bool
}

func writeText(out *bufio.Writer, report *Report, options Options) error {
	w, quoter := textWriter{out, options.Color}, quote.New(report.Sources, report.Secrets)
	for i := range report.Findings {
		f := &report.Findings[i]
		w.writeHeadline(f)
		number := fmt.Sprintf("%4s", strconv.Itoa(f.At.Line))
		if excerpt, ok := quoter.Excerpt(f); ok {
			w.writeExcerpt(number, excerpt, severityStyles[f.Severity()])
		}
		w.writeDetails(strings.Repeat(" ", len(number)), report.details(f))
		fmt.Fprintln(w)
	}
	for i, line := range report.summaryLines() {
		if line = escape.Terminal(line); i == 0 {
			line = w.paint(bold, line)
		}
		fmt.Fprintln(w, line)
	}
	return nil
}

func (w textWriter) writeHeadline(f *finding.Finding) {
	if f.At.File != "" {
		fmt.Fprint(w, w.paint(bold, escape.Terminal(placeWithColumn(f.At)+":")), " ")
	}
	fmt.Fprintln(w, w.paint(severityStyles[f.Severity()], string(f.Severity())+":"),
		escape.Terminal(f.Message), w.paint(faint, "["+escape.Terminal(f.Rule.Name)+"]"))
}

func (w textWriter) writeExcerpt(number string, excerpt quote.Excerpt, marker style) {
	// The line is escaped whole, as a log command may straddle the marker.
	line := escape.Terminal(excerpt.Before + excerpt.Marked + excerpt.After)
	fmt.Fprintln(w, w.paint(blue, number+" |"), line)
	if excerpt.Marked == "" {
		return
	}
	start := cells(escape.Terminal(excerpt.Before))
	end := cells(escape.Terminal(excerpt.Before + excerpt.Marked))
	fmt.Fprintln(w, strings.Repeat(" ", len(number)), w.paint(blue, "|"),
		strings.Repeat(" ", start)+w.paint(marker, strings.Repeat("^", max(1, end-start))))
}

func (w textWriter) writeDetails(gutter string, details []detail) {
	for _, d := range details {
		fmt.Fprintln(w, gutter, w.paint(blue, "="), w.paint(bold, d.label+":"), escape.Terminal(d.lines[0]))
		for _, line := range d.lines[1:] {
			fmt.Fprintln(w, gutter, strings.Repeat(" ", len("= :")+len(d.label)), escape.Terminal(line))
		}
	}
}

func (w textWriter) paint(s style, text string) string {
	if !w.color {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// cells returns how many columns of a terminal text takes.
func cells(text string) int {
	total := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			total += 2
		case r <= unicode.MaxASCII || !unicode.In(r, unicode.Mn, unicode.Me):
			total++
		}
	}
	return total
}

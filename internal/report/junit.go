package report

import (
	"bufio"
	"encoding/xml"
	"fmt"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitOutcome `xml:"failure"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// writeJUnit prints a suite for each file and a case for each finding. The summary is a case that
// passes, as some servers take a report with no case for a broken one.
func writeJUnit(w *bufio.Writer, report *Report, _ Options) error {
	summary := junitCase{Name: "summary", Class: toolName, Output: joinEscaped(report.summaryLines())}
	all := junitSuites{Name: toolName, junitCounts: junitCounts{Tests: len(report.Findings) + 1}}
	all.Suites = []*junitSuite{{Name: toolName, junitCounts: junitCounts{Tests: 1}, Cases: []junitCase{summary}}}
	suites, paths, seen := map[string]*junitSuite{}, newRepositoryPaths(report), map[string]int{}
	for i := range report.Findings {
		f := &report.Findings[i]
		test := newJUnitCase(report, f, escape.Terminal(paths.of(f.At.File)))
		// Servers keep one case of each name.
		if seen[test.Name]++; seen[test.Name] > 1 {
			test.Name += fmt.Sprintf(" (%d)", seen[test.Name])
		}
		suite := suites[test.File]
		if suite == nil {
			suite = &junitSuite{Name: test.File}
			suites[test.File], all.Suites = suite, append(all.Suites, suite)
		}
		suite.Cases = append(suite.Cases, test)
		suite.Tests++
		if test.Failure == nil {
			suite.Skipped++
		} else {
			suite.Failures++
			all.Failures++
		}
	}
	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	err := encoder.Encode(all)
	fmt.Fprintln(w)
	return err
}

func newJUnitCase(report *Report, f *finding.Finding, file string) junitCase {
	test := junitCase{Name: escape.Terminal(f.Rule.Name + " at " + placeWithColumn(f.At)), Class: file, File: file, Line: f.At.Line}
	outcome := &junitOutcome{Message: string(f.Severity()) + ": " + escape.Terminal(f.Message), Text: joinEscaped(report.explanation(f))}
	if f.Severity() == finding.Error || f.Severity() == finding.Warning && report.WarningsFail {
		outcome.Type, test.Failure = escape.Terminal(f.Rule.Name), outcome
	} else {
		test.Skipped = outcome
	}
	return test
}

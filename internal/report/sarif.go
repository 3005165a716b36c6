package report

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/report/quote"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// GitHub's limits. It rejects a file that is over one of those on results or size.
const (
	maxSARIFResults = 25_000
	// shownSARIFResults is how many of those it keeps.
	shownSARIFResults = 5_000
	// maxSARIFGzipSize leaves room, below 10 MB, for the rules and for the upload's base64.
	maxSARIFGzipSize    = 7_000_000
	maxSARIFRelated     = 99
	maxSARIFDescription = 1024
	maxSARIFRuleName    = 255
)

// sarifBuilder makes the parts of one log.
type sarifBuilder struct {
	report    *Report
	paths     repositoryPaths
	quoter    *quote.Quoter
	rules     []sarifRule
	ruleIndex map[string]int
}

func writeSARIF(w *bufio.Writer, report *Report, _ Options) error {
	b := sarifBuilder{
		report: report, paths: newRepositoryPaths(report), quoter: quote.New(report.Sources, report.Secrets),
		rules: []sarifRule{}, ruleIndex: map[string]int{},
	}
	for _, rule := range report.Rules {
		b.addRule(rule)
	}
	results, err := b.resultsThatFit()
	if err != nil {
		return err
	}
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: results, Properties: newJSONSummary(report)}
	run.Tool.Driver = sarifDriver{Name: toolName, Version: report.ToolVersion, Rules: b.rules}
	run.Invocations = []sarifInvocation{{ExecutionSuccessful: true, Notifications: sarifNotices(len(results), len(report.Findings))}}
	log, err := encodeJSON(sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
	fmt.Fprintln(w, log)
	return err
}

// resultsThatFit encodes the findings, most severe first, until a limit is reached.
func (b *sarifBuilder) resultsThatFit() ([]json.RawMessage, error) {
	results := []json.RawMessage{}
	var size byteCounter
	// The quickest level packs worst, so the uploader's file is no larger.
	packer, err := gzip.NewWriterLevel(&size, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	for _, f := range mostSevereFirst(b.report.Findings) {
		result, err := encodeJSON(b.result(f))
		if err != nil {
			return nil, err
		}
		if _, err := packer.Write([]byte(result)); err != nil {
			return nil, err
		}
		if size > maxSARIFGzipSize || len(results) == maxSARIFResults {
			break
		}
		results = append(results, json.RawMessage(result))
	}
	return results, nil
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

func sarifNotices(written, found int) []sarifNotification {
	var notices []sarifNotification
	if written < found {
		text := fmt.Sprintf("Cut to fit GitHub's limits: this log holds %d of %d findings, the most severe first. The JSON format holds them all.", written, found)
		notices = append(notices, sarifNotification{"warning", sarifMessage{Text: text}})
	}
	if written > shownSARIFResults {
		text := fmt.Sprintf("GitHub shows only %d of these %d results.", shownSARIFResults, written)
		notices = append(notices, sarifNotification{"note", sarifMessage{Text: text}})
	}
	return notices
}

// addRule returns the index of a rule, which it describes if that has not been done.
func (b *sarifBuilder) addRule(rule *analyzers.Rule) int {
	if index, ok := b.ruleIndex[rule.Name]; ok {
		return index
	}
	// GitHub rejects an empty description, and a user's policy may have none.
	summary := cmp.Or(rule.Summary, "Findings of the rule "+rule.Name+".")
	help := splitLines(summary + "\n" + rule.Why + "\n" + rule.Remedy)
	described := sarifRule{
		ID: rule.Name, Name: shorten(rule.Name, maxSARIFRuleName),
		ShortDescription: sarifMessage{Text: shorten(escape.Visible(summary), maxSARIFDescription)},
		FullDescription:  sarifMessage{Text: shorten(escape.Visible(strings.Join(splitLines(summary+"\n"+rule.Why), " ")), maxSARIFDescription)},
		Help:             sarifMessage{Text: joinEscaped(help), Markdown: escape.Lines(strings.Join(help, "\n\n"), escape.Markdown)},
	}
	described.Default.Level = string(cmp.Or(rule.Severity, finding.Warning))
	b.ruleIndex[rule.Name] = len(b.rules)
	b.rules = append(b.rules, described)
	return len(b.rules) - 1
}

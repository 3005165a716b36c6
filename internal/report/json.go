package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
)

const jsonVersion = 1

type jsonFinding struct {
	Rule     string           `json:"rule"`
	Severity finding.Severity `json:"severity"`
	Message  string           `json:"message"`
	Remedy   string           `json:"remedy,omitempty"`
	Cure     finding.Cure     `json:"cure,omitempty"`
	File     string           `json:"file"`
	Line     int              `json:"line"`
	Column   int              `json:"column"`
	Field    string           `json:"field"`
	Object   *jsonObject      `json:"object,omitempty"`
	Bundles  []string         `json:"bundles"`
	Related  []jsonRelated    `json:"related"`
	Cycle    []jsonLink       `json:"cycle,omitempty"`
	Doubts   []jsonDoubt      `json:"doubts,omitempty"`
}

type jsonDoubt struct {
	Kind   finding.DoubtKind `json:"kind"`
	Reason string            `json:"reason"`
	Settle string            `json:"settle,omitempty"`
}

type jsonObject struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace"`
	Name       string `json:"name"`
}

type jsonRelated struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

type jsonLink struct {
	From     string `json:"from"`
	Relation string `json:"relation"`
	To       string `json:"to"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

type jsonSummary struct {
	Files            int           `json:"files"`
	Bundles          int           `json:"bundles"`
	Objects          int           `json:"objects"`
	InFull           int           `json:"checkedInFull"`
	Unchecked        int           `json:"unchecked"`
	UncheckedKinds   []string      `json:"uncheckedKinds"`
	Incomplete       int           `json:"incomplete"`
	Stopped          []jsonRelated `json:"stopped"`
	Unaffected       int           `json:"unaffected"`
	Errors           int           `json:"errors"`
	Warnings         int           `json:"warnings"`
	Notes            int           `json:"notes"`
	Excepted         int           `json:"excepted"`
	Baselined        int           `json:"baselined"`
	Versions         []string      `json:"kubeVersions"`
	VersionDefaulted bool          `json:"kubeVersionDefaulted"`
	ClusterKnown     bool          `json:"clusterKnown"`
	Clusters         []jsonCluster `json:"clusters"`
}

type jsonCluster struct {
	Name       string `json:"name"`
	Version    string `json:"kubeVersion"`
	Bundles    int    `json:"bundles"`
	Objects    int    `json:"objects"`
	InFull     int    `json:"checkedInFull"`
	Unchecked  int    `json:"unchecked"`
	Incomplete int    `json:"incomplete"`
}

// writeJSON puts each finding on a line of its own, so that the whole is never held in memory.
func writeJSON(w *bufio.Writer, report *Report, _ Options) error {
	fmt.Fprintf(w, "{\"version\":%d,\n\"findings\":", jsonVersion)
	if err := writeJSONList(w, report.Findings, newJSONFinding); err != nil {
		return err
	}
	fmt.Fprint(w, ",\n\"roots\":")
	if err := writeJSONList(w, report.maskedRoots(), func(root *Root) *Root { return root }); err != nil {
		return err
	}
	fmt.Fprint(w, ",\n\"summary\":")
	summary, err := encodeJSON(newJSONSummary(report))
	fmt.Fprint(w, summary, "}\n")
	return err
}

func newJSONFinding(f *finding.Finding) jsonFinding {
	out := jsonFinding{
		Rule: f.Rule.Name, Severity: f.Severity(), Message: f.Message, Remedy: f.Remedy, Cure: f.Cure,
		File: f.At.File, Line: f.At.Line, Column: f.At.Column, Field: f.Field.String(),
		Bundles: orEmpty(f.Bundles), Related: newJSONRelated(f.Related),
	}
	if o := f.Object; o != nil {
		out.Object = &jsonObject{o.APIVersion(), o.Kind(), cmp.Or(f.Namespace, o.Namespace()), o.Name()}
	}
	for _, doubt := range f.Guesses() {
		out.Doubts = append(out.Doubts, jsonDoubt{doubt.Kind, doubt.Reason, doubt.Kind.Settlement()})
	}
	for _, link := range f.Cycle {
		out.Cycle = append(out.Cycle, jsonLink{link.From, link.Relation, link.To, link.At.File, link.At.Line})
	}
	return out
}

func newJSONRelated(places []finding.Related) []jsonRelated {
	out := make([]jsonRelated, len(places))
	for i, related := range places {
		out[i] = jsonRelated{related.At.File, related.At.Line, related.Message}
	}
	return out
}

func newJSONSummary(report *Report) jsonSummary {
	s, counts := report.Summary, countBySeverity(report.Findings)
	clusters := make([]jsonCluster, len(s.Clusters))
	for i, c := range s.Clusters {
		clusters[i] = jsonCluster{c.Name, c.Version, c.Bundles, c.Objects, c.InFull(), c.Unchecked, c.Incomplete}
	}
	return jsonSummary{
		Stopped: newJSONRelated(s.Stopped), Clusters: clusters, InFull: s.InFull(),
		Files: s.Files, Bundles: s.Bundles, Objects: s.Objects,
		Unchecked: s.Unchecked, UncheckedKinds: orEmpty(s.UncheckedKinds), Incomplete: s.Incomplete, Unaffected: s.Unaffected,
		Errors: counts[finding.Error], Warnings: counts[finding.Warning], Notes: counts[finding.Note],
		Excepted: s.Excepted, Baselined: s.Baselined,
		Versions: orEmpty(s.Versions), VersionDefaulted: s.VersionDefaulted, ClusterKnown: s.ClusterKnown,
	}
}

func writeJSONList[From, To any](w io.Writer, items []From, convert func(*From) To) error {
	fmt.Fprint(w, "[")
	separator := "\n"
	for i := range items {
		item, err := encodeJSON(convert(&items[i]))
		if err != nil {
			return err
		}
		fmt.Fprint(w, separator, item)
		separator = ",\n"
	}
	fmt.Fprint(w, "]")
	return nil
}

func encodeJSON[T any](value T) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return escape.JSON(strings.TrimSuffix(text.String(), "\n")), err
}

// orEmpty keeps null out of the output, so that a script can loop without a test.
func orEmpty(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}

package report

import (
	"encoding/json"
	"io"
)

type jsonFinding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Remedy   string `json:"remedy"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

func writeJSON(w io.Writer, report *Report) error {
	findings := []jsonFinding{}
	for _, f := range report.Findings {
		findings = append(findings, jsonFinding{f.Rule, string(f.Severity), f.Message, f.Remedy, f.At.File, f.At.Line})
	}
	return json.NewEncoder(w).Encode(struct {
		Version  int           `json:"version"`
		Findings []jsonFinding `json:"findings"`
	}{1, findings})
}

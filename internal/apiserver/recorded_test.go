package apiserver

import (
	"bufio"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

const verdictFolder = "../../fixtures/verdicts"

// record is a real server's answer to one object.
type record struct {
	ID       string         `json:"id"`
	Slip     string         `json:"slip"`
	Object   map[string]any `json:"object"`
	Accepted bool           `json:"accepted"`
	// Barren is true where the object was accepted and its pod or claim was not.
	Barren  bool   `json:"barren"`
	Lenient bool   `json:"lenient"`
	Message string `json:"message"`
	Server  string `json:"server"`
}

func readRecords(t testing.TB, path string) []record {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	var records []record
	lines := bufio.NewScanner(text)
	for lines.Scan() {
		var next record
		if err := json.Unmarshal(lines.Bytes(), &next); err != nil {
			t.Fatal(err)
		}
		records = append(records, next)
	}
	if lines.Err() != nil || len(records) == 0 {
		t.Fatalf("%s gave %d records: %v", path, len(records), lines.Err())
	}
	return records
}

func requestsOf(t testing.TB, records []record) []Request {
	t.Helper()
	extra, err := LoadSchemas(source.Disk().Files(), []string{filepath.Join(verdictFolder, "crds.json")})
	if err != nil {
		t.Fatal(err)
	}
	requests := make([]Request, len(records))
	for i, r := range records {
		requests[i] = Request{Object: &manifest.Object{Content: r.Object}, Lenient: r.Lenient}
		for _, definition := range extra.Definitions() {
			if definition.Get("spec", "names", "kind").Text() == requests[i].Object.Kind() {
				requests[i].Definition = definition
			}
		}
	}
	return requests
}

func TestRecordedVerdicts(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(verdictFolder, "[eo]*s-1.*.jsonl.gz"))
	if len(paths) == 0 {
		t.Fatal("no recorded verdicts")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			records := readRecords(t, path)
			version, err := schemas.ParseVersion(records[0].Server)
			if err != nil {
				t.Fatal(err)
			}
			server := New(version, nil)
			for i, request := range requestsOf(t, records) {
				verdict := server.Judge(request)
				hasError := slices.ContainsFunc(verdict.Findings, func(f finding.Finding) bool { return f.Severity() == finding.Error })
				if r := records[i]; verdict.Refused == r.Accepted || hasError != (!r.Accepted || r.Barren) {
					t.Errorf("%s (%s): accepted is %v, refused is %v\nserver: %s\nslipway: %v", r.ID, r.Slip, r.Accepted, verdict.Refused, r.Message, messages(verdict))
				}
			}
		})
	}
}

func messages(verdict *Verdict) []string {
	var texts []string
	for _, found := range verdict.Findings {
		texts = append(texts, string(found.Severity())+" "+found.Rule.Name+" "+found.Field.String()+": "+found.Message)
	}
	return texts
}

func BenchmarkJudge(b *testing.B) {
	records := readRecords(b, filepath.Join(verdictFolder, "objects-1.34.jsonl.gz"))
	records = slices.DeleteFunc(records, func(r record) bool { return r.Slip != "none" })
	server, requests := New(34, nil), requestsOf(b, records)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		server.Judge(requests[i%len(requests)])
	}
}

func TestLinkedReleaseIsThatOfTheModule(t *testing.T) {
	module, err := os.ReadFile("../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if want := "k8s.io/kubernetes v" + schemas.Version(linkedRelease).String() + "."; !strings.Contains(string(module), want) {
		t.Errorf("go.mod does not require %sx: see docs/agreement.md", want)
	}
}

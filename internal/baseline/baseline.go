// Package baseline records the findings that a repository has now, so that only new ones fail it.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/workdir"
)

const (
	// FileName is the name under which a baseline is found unasked.
	FileName      = ".slipway-baseline.json"
	formatVersion = 1
)

type stored struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

type entry struct {
	fingerprint
	Severity finding.Severity `json:"severity"`
	// Count is the most that any one bundle has.
	Count int `json:"count"`
}

// Baseline is a set of known findings.
type Baseline struct {
	// Name is the file that it is kept in, which its entries name their files from.
	Name      string
	here, dir workdir.Dir
	entries   map[fingerprint]entry
	// hasMasked is true if an entry had a secret value taken out.
	hasMasked bool
}

// New returns an empty baseline, to be kept in the file called name.
func New(here workdir.Dir, name string) *Baseline {
	return &Baseline{Name: name, here: here, dir: workdir.Dir(filepath.Dir(here.Abs(name))), entries: map[fingerprint]entry{}}
}

// Load reads the baseline in the file called name.
func Load(files *source.Files, name string) (*Baseline, error) {
	b := New(files.Here(), name)
	data, err := files.Within(string(files.Boundary(string(b.dir)))).Read(name)
	if err != nil {
		return nil, err
	}
	var file stored
	text, _ := source.Decode(data)
	err = json.Unmarshal([]byte(text), &file)
	if file.Version > formatVersion {
		return nil, fmt.Errorf("%s is a baseline of version %d; this slipway reads version %d", name, file.Version, formatVersion)
	}
	if err != nil || file.Version != formatVersion || file.Findings == nil {
		return nil, fmt.Errorf("%s is not a baseline, or is damaged; restore it, or delete it and run slipway baseline", name)
	}
	for _, e := range file.Findings {
		b.add(e)
	}
	return b, nil
}

func (b *Baseline) add(e entry) {
	key := e.key()
	if known, ok := b.entries[key]; ok {
		e.File, e.Count = min(e.File, known.File), max(e.Count, known.Count)
		if known.Severity.Rank() > e.Severity.Rank() {
			e.Severity = known.Severity
		}
	}
	b.entries[key] = e
	b.hasMasked = b.hasMasked || strings.Contains(e.Object+e.Field+e.Subject, secret.Hidden)
}

// Record replaces what is known of the files under the paths with the findings, each of one bundle.
func (b *Baseline) Record(paths []string, findings []finding.Finding, secrets *secret.Mask) {
	maps.DeleteFunc(b.entries, func(_ fingerprint, e entry) bool {
		return b.here.AnyHolds(paths, b.dir.Abs(e.File)) || e.File == source.Stdin && slices.Contains(paths, e.File)
	})
	counts := tally{}
	for _, f := range findings {
		mark := b.fingerprintOf(f).masked(secrets)
		b.add(entry{mark, f.Severity(), counts.add(mark, f)})
	}
}

// Split parts findings, each of one bundle, into the new and the known. One that has become more
// severe is new. A nil baseline knows none.
func (b *Baseline) Split(findings []finding.Finding, secrets *secret.Mask) (fresh, known []finding.Finding) {
	if b == nil {
		return findings, nil
	}
	counts := tally{}
	isKnown := func(f finding.Finding) bool {
		mark := b.fingerprintOf(f)
		// An entry may have been recorded with a secret value in it, or without.
		if _, isRecorded := b.entries[mark.key()]; !isRecorded && b.hasMasked {
			mark = mark.masked(secrets)
		}
		e := b.entries[mark.key()]
		return f.Severity().Rank() <= e.Severity.Rank() && counts.add(mark, f) <= e.Count
	}
	for _, f := range findings {
		if isKnown(f) || slices.ContainsFunc(f.Earlier(), isKnown) {
			known = append(known, f)
		} else {
			fresh = append(fresh, f)
		}
	}
	return fresh, known
}

type inBundle struct {
	fingerprint
	bundle string
}

// tally counts alike findings in each bundle. Those of one subject count as one.
type tally map[inBundle]int

func (t tally) add(mark fingerprint, f finding.Finding) int {
	if mark.Subject != "" {
		return 1
	}
	key := inBundle{mark, f.Bundles[0]}
	t[key]++
	return t[key]
}

// Encode writes the file's text: an entry to a line, sorted, so that it merges and reviews well.
func (b *Baseline) Encode(w io.Writer) error {
	entries := slices.SortedFunc(maps.Values(b.entries), func(x, y entry) int {
		return cmp.Or(strings.Compare(x.File, y.File), strings.Compare(x.Rule, y.Rule), strings.Compare(x.Object, y.Object),
			strings.Compare(x.Field, y.Field), strings.Compare(x.Subject, y.Subject))
	})
	var text bytes.Buffer
	fmt.Fprintf(&text, "{\n  \"version\": %d,\n  \"findings\": [", formatVersion)
	for i, e := range entries {
		line, err := json.Marshal(e)
		if err != nil {
			return err
		}
		if i > 0 {
			text.WriteByte(',')
		}
		fmt.Fprintf(&text, "\n    %s", line)
	}
	text.WriteString("\n  ]\n}\n")
	_, err := text.WriteTo(w)
	return err
}

package secret

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/source"
)

const (
	// shortestValue is the length from which a value is looked for, and shortestWord a word of one.
	// Less would be found by chance.
	shortestValue, shortestWord = 4, 6
	// longestValue is how much of a line is kept. No message quotes more, but for its words.
	longestValue = 1024
)

// Input is what a run has read.
type Input struct {
	Files   *source.Files
	Bundles []Bundle
	// Set are the chart values of the command line and the settings, each as key=value.
	Set []string
}

// Bundle is some objects, and the names of the files that they were made of.
type Bundle struct {
	Inputs  []string
	Objects []*manifest.Object
}

// mark is a text that must not be printed, unless the input shows it to be no secret.
type mark struct {
	text string
	// isPart is true if it is only known as a piece of a value.
	isPart bool
	// isWritten is true if a file has it in a secret place, and false if only rendering put it in one.
	isWritten bool
}

// marks are the secret texts of an input, and the texts that are not.
type marks struct {
	byText map[string]*mark
	// byStart has each under its first bytes, in lower case.
	byStart map[string][]*mark
	// inPublic and inChartValues are in lower case.
	inPublic, inChartValues [][]byte
	// hidesProse is true where even a word of a sentence may be a value.
	hidesProse bool
}

func newMarks() *marks { return &marks{byText: map[string]*mark{}, byStart: map[string][]*mark{}} }

// isCommon reports whether slipway may say a word of its own accord, wherever else it is written.
func isCommon(text string) bool {
	return slices.Contains([]string{"true", "false", "null", "default", "kube-system", "hidden"}, strings.ToLower(text))
}

// add marks each form of a value, and each line and word of those.
func (m *marks) add(v value, isWritten bool) {
	for _, form := range Forms(v.text) {
		form = strings.TrimSpace(form)
		for line := range strings.Lines(form) {
			line = strings.TrimSpace(line)
			whole := mark{line[:min(len(line), longestValue)], v.isPart || len(line) < len(form), isWritten}
			m.put(whole)
			quoted := strconv.Quote(whole.text)
			m.put(mark{quoted[1 : len(quoted)-1], whole.isPart, isWritten})
			for line != "" {
				length := span(line, isWordByte)
				if length >= shortestWord {
					m.put(mark{line[:min(length, longestValue)], true, isWritten})
				}
				line = line[min(length+1, len(line)):]
			}
		}
	}
}

func (m *marks) put(added mark) {
	if len(added.text) < shortestValue || isCommon(added.text) {
		return
	}
	if known := m.byText[added.text]; known != nil {
		known.isPart, known.isWritten = known.isPart && added.isPart, known.isWritten || added.isWritten
		return
	}
	start := string(lower([]byte(added.text[:shortestValue])))
	m.byText[added.text], m.byStart[start] = &added, append(m.byStart[start], &added)
}

// lower changes ASCII letters in place, so that offsets hold.
func lower(text []byte) []byte {
	for i, char := range text {
		if 'A' <= char && char <= 'Z' {
			text[i] = char | 0x20
		}
	}
	return text
}

func (m *marks) addScan(s *scan) {
	for _, v := range s.values {
		m.add(v, true)
	}
	m.inPublic, m.inChartValues = append(m.inPublic, lower(s.inPublic)), append(m.inChartValues, lower(s.inChartValues))
}

// isPublic reports whether a text, found for a mark, is also written where no secret is. To hide
// such a text would garble messages, and tell that it is the value.
func (m *marks) isPublic(text string, of *mark) bool {
	wanted := lower([]byte(text))
	has := func(corpus []byte) bool {
		for from := 0; ; from++ {
			at := bytes.Index(corpus[from:], wanted)
			if at < 0 {
				return false
			}
			from += at
			if end := from + len(wanted); (from == 0 || !isWordByte(corpus[from-1])) && (end == len(corpus) || !isWordByte(corpus[end])) {
				return true
			}
		}
	}
	// A chart's value that reaches a Secret is always written among its values.
	return slices.ContainsFunc(m.inPublic, has) || (of.isPart || of.isWritten) && slices.ContainsFunc(m.inChartValues, has)
}

func (in Input) marks() *marks {
	m, scans := newMarks(), in.scanFiles()
	names := &scan{}
	var objects []*manifest.Object
	seen := map[*manifest.Object]bool{}
	for _, b := range in.Bundles {
		copies := slices.ContainsFunc(b.Inputs, func(name string) bool { return scans[name].copies })
		for _, object := range b.Objects {
			if seen[object] {
				continue
			}
			seen[object], objects = true, append(objects, object)
			// A prefix or a release makes names that no file spells.
			for _, name := range []string{object.Name(), object.Namespace()} {
				if !copies && isKey(name) && name == strings.ToLower(name) {
					names.show(name, public)
				}
			}
		}
	}
	for _, s := range scans {
		m.addScan(s)
	}
	for _, assignment := range in.Set {
		names.readValue(&node{value: assignment}, chartValues)
	}
	m.addScan(names)
	added := map[value]bool{}
	for _, values := range parallel.Map(context.Background(), objects, valuesOf) {
		for _, v := range values {
			if !added[v] {
				added[v] = true
				m.add(v, false)
			}
		}
	}
	return m
}

func (in Input) scanFiles() map[string]*scan {
	scans := map[string]*scan{}
	var names []string
	for _, b := range in.Bundles {
		names = append(names, b.Inputs...)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	found := parallel.Map(context.Background(), names, func(name string) *scan {
		s := &scan{}
		if text, ok := in.read(name); ok {
			s.readFile(text, zoneOfFile(name))
			s.show(name, public)
		}
		return s
	})
	for i, name := range names {
		scans[name] = found[i]
	}
	for i, name := range names {
		for _, reference := range found[i].generatorInputs {
			if input := path.Join(path.Dir(name), reference); scans[input] != nil {
				scans[input] = in.scanGeneratorInput(input)
			}
		}
	}
	return scans
}

// scanGeneratorInput takes every file for an env file. The rendered Secret has the whole of any other.
func (in Input) scanGeneratorInput(name string) *scan {
	s := &scan{}
	text, exists := in.read(name)
	if exists {
		s.show(name, public)
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
			s.readAssignment(line, 0)
		}
	}
	return s
}

func (in Input) read(name string) (string, bool) {
	data, err := in.Files.Read(name)
	text, _ := source.Decode(data)
	if source.IsBinary(text) {
		text = ""
	}
	return text, err == nil
}

// zoneOfFile returns the zone of the documents in a file that have no apiVersion.
func zoneOfFile(name string) zone {
	base := strings.ToLower(path.Base(name))
	if strings.HasPrefix(base, "kustomization") || strings.Contains("/"+name, "/templates/") {
		return public
	}
	return chartValues
}

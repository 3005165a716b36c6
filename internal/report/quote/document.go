package quote

import (
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/source"
)

// shape is what a document's text shows it to be.
type shape int

const (
	// unknown may be anything: Helm values, an env file, the content of a Secret.
	unknown shape = iota
	object
	kustomization
	jsonPatch
)

// document is what the text between two separators tells about itself.
type document struct {
	file          string
	first, last   int
	shape         shape
	mayHoldSecret bool
	// harmlessLines are those of a kustomization that cannot hold a secret, whatever the rest does.
	harmlessLines map[int]bool
}

var harmlessSections = []string{
	"apiversion", "kind", "resources", "bases", "components", "crds", "namespace", "nameprefix", "namesuffix",
	"images", "replicas", "labels", "commonlabels", "configmapgenerator",
}

func (d *document) holds(at source.Position) bool {
	return d.file == at.File && d.first <= at.Line && at.Line <= d.last
}

func readDocument(files *source.Files, at source.Position) document {
	first, lines := linesAround(files, at)
	text := strings.Join(lines, "\n")
	d := document{
		file: at.File, first: first, last: first + len(lines) - 1,
		shape: shapeOf(at.File, text), mayHoldSecret: mayHoldSecret(text),
	}
	if d.shape == kustomization {
		d.harmlessLines = findHarmlessLines(first, lines)
	}
	return d
}

// linesAround returns the lines of the document at a place, in lower case, and the number of the first.
func linesAround(files *source.Files, at source.Position) (first int, lines []string) {
	// A template's variables carry values from one document into the next.
	isTemplate := strings.Contains("/"+at.File, "/templates/")
	startsDocument := func(text string) bool {
		return !isTemplate && (text == "---" || strings.HasPrefix(text, "--- "))
	}
	file := files.Text(at.File)
	for first = at.Line; first > 1; first-- {
		if text, _ := file.Line(first); startsDocument(text) {
			break
		}
	}
	for {
		text, ok := file.Line(first + len(lines))
		if !ok || len(lines) > 0 && startsDocument(text) {
			return first, lines
		}
		lines = append(lines, strings.ToLower(text))
	}
}

func shapeOf(file, text string) shape {
	name := strings.ToLower(path.Base(file))
	isJSON := strings.HasPrefix(strings.TrimLeft(text, "- \t\n["), "{")
	startsLine := func(key string) bool { return strings.HasPrefix(text, key) || strings.Contains(text, "\n"+key) }
	atTop := func(key string) bool { return startsLine(key) || isJSON && hasKey(text, key) }
	switch {
	case strings.Contains(name, "values"):
		return unknown
	case strings.TrimSuffix(strings.TrimSuffix(name, ".yaml"), ".yml") == "kustomization":
		return kustomization
	case atTop("apiversion") && (atTop("kind") || name == "chart.yaml"):
		return object
	case (startsLine("- ") || startsLine("[")) && hasKey(text, "op") && hasKey(text, "path"):
		return jsonPatch
	}
	return unknown
}

func findHarmlessLines(first int, lines []string) map[int]bool {
	harmless := map[int]bool{}
	inHarmlessSection := false
	for i, text := range lines {
		if text != "" && !strings.ContainsRune(" \t-#", rune(text[0])) {
			key, _, _ := strings.Cut(text, ":")
			inHarmlessSection = slices.Contains(harmlessSections, key)
		}
		// A section that was indented by mistake ends the one that it is in.
		inHarmlessSection = inHarmlessSection && !mayHoldSecret(text)
		harmless[first+i] = inHarmlessSection
	}
	return harmless
}

package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/source"
)

// maxListed is how many bundles, related places or kinds are named to a person. JSON has them all.
const maxListed = 10

// detail is one thing that the formats for people say below a message. Its lines are not escaped.
type detail struct {
	label string
	lines []string
}

var cures = map[finding.Cure]string{
	finding.CureRetry:   "a retry cures it: the same apply succeeds later",
	finding.CureReorder: "another order cures it; a retry does not",
	finding.CureEdit:    "only an edit cures it; a retry or another order does not",
}

func (r *Report) details(f *finding.Finding) []detail {
	all := []detail{
		{"object", splitLines(describeObject(f))},
		{"cycle", describeCycle(f.Cycle)},
		{"see", describeRelated(f)},
		{"bundles", splitLines(r.describeBundles(f))},
		{"doubt", describeDoubts(f.Guesses())},
		{"cure", splitLines(cures[f.Cure])},
		{"help", splitLines(f.Remedy)},
	}
	return slices.DeleteFunc(all, func(d detail) bool { return len(d.lines) == 0 })
}

// explanation is all that is known of a finding but its place, as lines that are not escaped.
func (r *Report) explanation(f *finding.Finding) []string { return labelled(f.Message, r.details(f)) }

// Brief is the explanation of a masked finding for an editor, which shows its object and its places by itself.
func (r *Report) Brief(f *finding.Finding) []string {
	return labelled(f.Message, slices.DeleteFunc(r.details(f), func(d detail) bool { return d.label == "object" || d.label == "see" || d.label == "cycle" }))
}

func labelled(message string, details []detail) []string {
	lines := []string{message}
	for _, d := range details {
		lines = append(lines, d.label+": "+d.lines[0])
		for _, line := range d.lines[1:] {
			lines = append(lines, "  "+line)
		}
	}
	return lines
}

func splitLines(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return line == "" })
}

func describeObject(f *finding.Finding) string {
	if f.Object == nil {
		return ""
	}
	name := f.Object.Name()
	if namespace := cmp.Or(f.Namespace, f.Object.Namespace()); namespace != "" && name != "" {
		name = namespace + "/" + name
	}
	text := strings.TrimSpace(f.Object.Kind() + " " + name)
	if len(f.Field) > 0 {
		text += ", " + f.Field.String()
	}
	return strings.TrimPrefix(text, ", ")
}

func describeDoubts(doubts finding.Doubts) []string {
	lines := make([]string, len(doubts))
	for i, doubt := range doubts {
		if lines[i] = doubt.Reason; doubt.Kind.Settlement() != "" {
			lines[i] += " (" + doubt.Kind.Settlement() + ")"
		}
	}
	return lines
}

func describeCycle(cycle []finding.Link) []string {
	lines := make([]string, len(cycle))
	for i, link := range cycle {
		lines[i] = strconv.Itoa(i+1) + ". " + sentence(link)
		if link.At.File != "" {
			lines[i] += " (" + place(link.At) + ")"
		}
	}
	return lines
}

func sentence(link finding.Link) string { return link.From + " " + link.Relation + " " + link.To }

func describeRelated(f *finding.Finding) []string {
	var lines []string
	for i, related := range f.Related {
		if i == maxListed {
			return append(lines, fmt.Sprintf("and %d more", len(f.Related)-i))
		}
		lines = append(lines, strings.Trim(place(related.At)+": "+related.Message, ": "))
	}
	return lines
}

// describeBundles is silent where the file's own name tells the bundle.
func (r *Report) describeBundles(f *finding.Finding) string {
	if len(f.Bundles) == 1 {
		bundle := f.Bundles[0]
		if r.Summary.Bundles <= 1 || bundle == "." || strings.HasPrefix(f.At.File+"/", bundle+"/") {
			return ""
		}
	}
	return listSome(f.Bundles, maxListed)
}

func place(at source.Position) string {
	if at.Line <= 0 {
		return at.File
	}
	return at.String()
}

func placeWithColumn(at source.Position) string {
	if at.Line <= 0 || at.Column <= 0 {
		return place(at)
	}
	return at.String() + ":" + strconv.Itoa(at.Column)
}

func listSome(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// shorten cuts text to at most limit bytes, and shows that it did.
func shorten(text string, limit int) string {
	const mark = "..."
	if len(text) <= limit {
		return text
	}
	end := limit - len(mark)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + mark
}

func mostSevereFirst(findings []finding.Finding) []*finding.Finding {
	sorted := make([]*finding.Finding, len(findings))
	for i := range findings {
		sorted[i] = &findings[i]
	}
	slices.SortStableFunc(sorted, func(a, b *finding.Finding) int { return b.Severity().Rank() - a.Severity().Rank() })
	return sorted
}

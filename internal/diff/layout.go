package diff

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/secret"
)

const (
	mostNames = 4
	// mostLines bounds what is shown of one value, mostFields of one object, and longestLine of one line.
	mostLines, mostFields, longestLine = 40, 100, 400
	// longestInline is the length up to which both values stand on the field's line.
	longestInline = 100
)

// entry is one edit, with each object and cluster that it reaches.
type entry struct {
	Change
	objects, clusters []string
}

// section holds the entries that reach the same clusters.
type section struct {
	clusters []string
	entries  []*entry
}

var listIndex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\d+\]`) })

// likeness is equal for the copies of one edit, whatever each overlay calls the object.
func (c Change) likeness() string {
	key := fmt.Sprint(c.Action, c.Object.Kind, c.written, c.Restarts, c.With, c.MovedFrom, c.Doubts)
	if c.written.File == "" {
		key += c.Object.String()
	}
	for _, field := range c.Fields {
		if !field.FollowsName {
			key += fmt.Sprint(listIndex().ReplaceAllString(field.Field, "[]"), field.Place, inline(field.Old), inline(field.New))
		}
	}
	return key
}

func (d *Diff) sections() (sections []*section) {
	var entries []*entry
	byLikeness := map[string]*entry{}
	for _, cluster := range d.Clusters {
		for _, change := range cluster.Changes {
			e := byLikeness[change.likeness()]
			if e == nil {
				e = &entry{Change: change}
				byLikeness[change.likeness()], entries = e, append(entries, e)
			}
			e.objects, e.clusters = appendNew(e.objects, change.Object.String()), appendNew(e.clusters, cluster.Name)
		}
	}
	byClusters := map[string]*section{}
	for _, e := range entries {
		key := strings.Join(e.clusters, "\x00")
		if byClusters[key] == nil {
			byClusters[key] = &section{clusters: e.clusters}
			sections = append(sections, byClusters[key])
		}
		byClusters[key].entries = append(byClusters[key].entries, e)
	}
	slices.SortStableFunc(sections, func(a, b *section) int { return len(b.clusters) - len(a.clusters) })
	return sections
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

func listed(names []string) string {
	if len(names) > mostNames {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostNames-1], ", "), len(names)-mostNames+1)
	}
	return strings.Join(names, ", ")
}

func (s *section) title() string {
	if len(s.clusters) == 1 {
		return "Cluster " + s.clusters[0]
	}
	return fmt.Sprintf("%d clusters: %s", len(s.clusters), listed(s.clusters))
}

func (e *entry) headline() string {
	remarks := []string{e.String()}
	for _, remark := range []struct {
		holds bool
		text  string
	}{
		{e.Restarts, "restarts"},
		{e.Restarts && !slices.ContainsFunc(e.Fields, func(f Field) bool { return !f.FollowsName }), "for a generated name"},
		{e.FormerName != "", "was " + e.FormerName},
		{e.With != "", "with " + e.With},
		{e.MovedFrom != "", "moved from " + e.MovedFrom},
		{e.Action == Orphan, "stays in the cluster"},
		{len(e.Doubts) > 0, "in doubt: " + strings.Join(e.Doubts, "; ")},
	} {
		if remark.holds {
			remarks = append(remarks, remark.text)
		}
	}
	return fmt.Sprintf("%s %s (%s)", e.Action, listed(e.objects), strings.Join(remarks, ", "))
}

// line is one of an entry's details. Its sign is -, + or a space.
type line struct {
	sign byte
	text string
}

func (e *entry) details() (lines []line) {
	fields := slices.DeleteFunc(slices.Clone(e.Fields), func(f Field) bool { return f.FollowsName })
	for _, field := range fields[:min(len(fields), mostFields)] {
		where := ""
		if field.Place != e.Place {
			where = " (" + field.String() + ")"
		}
		old, now := inline(field.Old), inline(field.New)
		switch {
		case field.Old == secret.Hidden && field.New == secret.Hidden:
			lines = append(lines, line{' ', field.Field + ": changed" + where})
		case len(old)+len(now) > longestInline || strings.Contains(old+now, `\n`):
			lines = append(append(lines, line{' ', field.Field + ":" + where}), changedLines(field)...)
		default:
			lines = append(lines, line{' ', fmt.Sprintf("%s: %s -> %s%s", field.Field, old, now, where)})
		}
	}
	if more := len(fields) - mostFields; more > 0 {
		lines = append(lines, line{' ', fmt.Sprintf("and %d more fields, which --format json lists", more)})
	}
	return lines
}

func inline(value any) string {
	if value == nil {
		return "(none)"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	// It is JSON data already.
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

func block(value any) string {
	if text, isText := value.(string); isText {
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	if value == nil {
		return ""
	}
	text, _ := yaml.Marshal(value)
	return string(text)
}

func changedLines(field Field) (lines []line) {
	old := block(field.Old)
	add := func(sign byte, texts string) {
		for text := range strings.Lines(texts) {
			if text = strings.TrimSuffix(text, "\n"); len(text) > longestLine {
				text = strings.ToValidUTF8(text[:longestLine], "") + "..."
			}
			lines = append(lines, line{sign, "  " + text})
		}
	}
	for _, edit := range udiff.Lines(old, block(field.New)) {
		add('-', old[edit.Start:edit.End])
		add('+', edit.New)
	}
	if len(lines) == 0 {
		return []line{{' ', "  only a hidden part, or the last line break, differs"}}
	}
	if more := len(lines) - mostLines; more > 0 {
		return append(lines[:mostLines], line{' ', fmt.Sprintf("  and %d more lines", more)})
	}
	return lines
}

// summary counts the changes, once for each cluster that they reach.
func (d *Diff) summary() []string {
	counts, restarting := map[Action]int{}, 0
	for _, cluster := range d.Clusters {
		for _, change := range cluster.Changes {
			if counts[change.Action]++; change.Restarts {
				restarting++
			}
		}
	}
	var parts []string
	for _, action := range actions {
		if counts[action] > 0 {
			parts = append(parts, fmt.Sprintf("%d to %s", counts[action], action))
		}
	}
	if restarting > 0 {
		parts = append(parts, fmt.Sprintf("%d to restart", restarting))
	}
	if len(parts) == 0 {
		parts = []string{"no object changes"}
	}
	lines := []string{fmt.Sprintf("Since %s: %s.", d.Base, strings.Join(parts, ", "))}
	byReason := map[string][]string{}
	var reasons []string
	for _, left := range d.Uncompared {
		reasons, byReason[left.Reason] = appendNew(reasons, left.Reason), append(byReason[left.Reason], left.Bundle)
	}
	for _, reason := range reasons {
		lines = append(lines, fmt.Sprintf("Not compared in full, as %s: %s.", reason, listed(byReason[reason])))
	}
	return lines
}

package walk

import (
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/slipway-lint/slipway/internal/source"
)

// rule is one line of an ignore file.
type rule struct {
	pattern gitignore.Pattern
	file    string
	// word is text that a path must hold to match. It spares most paths the pattern.
	word string
}

func wordOf(line string) string {
	pattern := strings.TrimSuffix(strings.TrimRight(line, " "), "/")
	if strings.ContainsAny(pattern, `/\[!`) {
		return ""
	}
	words := strings.FieldsFunc(pattern, func(c rune) bool { return c == '*' || c == '?' })
	return slices.MaxFunc(append(words, ""), func(a, b string) int { return len(a) - len(b) })
}

// rules are in rising order of priority.
type rules []rule

// with returns the rules followed by those in text, which speaks of the files below dir.
func (r rules) with(text, file string, dir []string) rules {
	r = slices.Clip(r)
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			r = append(r, rule{gitignore.ParsePattern(line, dir), file, wordOf(line)})
		}
	}
	return r
}

// ignoring returns the file whose rule leaves a path out, or "".
func (r rules) ignoring(file []string, isDir bool) string {
	whole := strings.Join(file, "/")
	for _, candidate := range slices.Backward(r) {
		if !strings.Contains(whole, candidate.word) {
			continue
		}
		switch candidate.pattern.Match(file, isDir) {
		case gitignore.Exclude:
			return candidate.file
		case gitignore.Include:
			return ""
		case gitignore.NoMatch:
		}
	}
	return ""
}

func (w *walker) segments(name string) []string {
	return strings.Split(strings.TrimSuffix(w.Names.Absolute(name), "/"), "/")
}

// rulesIn adds the ignore files of dir to those above it.
func (w *walker) rulesIn(dir string, above rules) rules {
	for _, base := range w.IgnoreFiles {
		file := path.Join(dir, base)
		if data, err := w.Files.Read(file); err == nil {
			text, _ := source.Decode(data)
			above = above.with(text, file, w.segments(dir))
		}
	}
	return above
}

// rulesAbove returns the rules that reach root from the folders above it. If they leave out root
// itself they are dropped, since it was asked for by name.
func (w *walker) rulesAbove(root string) rules {
	if w.Top == "" {
		return nil
	}
	var above rules
	for _, dir := range slices.Backward(w.Names.Upward(root)[1:]) {
		if w.Names.Contains(w.Top, dir) {
			above = w.rulesIn(dir, above)
		}
	}
	if above.ignoring(w.segments(root), true) != "" {
		return nil
	}
	return above
}

// Ignores reports whether the ignore files leave out a file, which need not exist.
func Ignores(name string, options Options) bool {
	w := &walker{Options: options}
	var active rules
	for _, dir := range slices.Backward(w.Names.Upward(name)[1:]) {
		if w.Files.Allows(dir) {
			active = w.rulesIn(dir, active)
		}
	}
	return active.ignoring(w.segments(name), false) != ""
}

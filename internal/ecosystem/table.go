package ecosystem

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/parallel"
)

// Pattern matches kinds: Certificate.cert-manager.io, *.cilium.io, or Secret for one of the core group.
type Pattern string

// Check reports a pattern that can match no kind.
func (p Pattern) Check() error {
	if _, err := path.Match(string(p), ""); err != nil || p == "" || strings.Contains(string(p), "/") || 'a' <= p[0] && p[0] <= 'z' {
		return fmt.Errorf("%q is no kind; write KIND.GROUP, such as Certificate.cert-manager.io", p)
	}
	return nil
}

func (p Pattern) matches(kind schema.GroupKind) bool {
	name, group, _ := strings.Cut(string(p), ".")
	if fits, _ := path.Match(name, kind.Kind); !fits {
		return false
	}
	fits, _ := path.Match(group, kind.Group)
	return fits
}

// Table holds the built-in kinds and a user's. A nil table has only the former. It is safe for concurrent use.
type Table struct {
	declared Kinds
	merged   parallel.Memo[schema.GroupKind, *Kind]
}

// NewTable returns a table in which the declared kinds add to the built-in ones.
func NewTable(declared Kinds) *Table { return &Table{declared: declared} }

var builtIn Table

// Of returns all that is known of a kind, which may be nothing. The caller must not change it.
func (t *Table) Of(kind schema.GroupKind) *Kind {
	if t == nil {
		t = &builtIn
	}
	if known, ok := t.merged.Peek(kind); ok {
		return known
	}
	return t.merged.Get(kind, func() *Kind {
		merged := &Kind{MakesMore: Often}
		for _, file := range operators() {
			if slices.ContainsFunc(file.patterns, func(p Pattern) bool { return p.matches(kind) }) {
				file.kinds().addTo(merged, kind)
			}
		}
		t.declared.addTo(merged, kind)
		return merged
	})
}

// addTo goes in the order of the patterns, which puts a kind's own entry after that of its whole group.
func (k Kinds) addTo(merged *Kind, kind schema.GroupKind) {
	for _, pattern := range slices.Sorted(maps.Keys(k)) {
		if pattern.matches(kind) {
			merged.add(k[pattern])
		}
	}
}

//go:embed operators
var files embed.FS

// operator is one file, which is parsed only once one of its kinds is met.
type operator struct {
	patterns []Pattern
	kinds    func() Kinds
}

var operators = sync.OnceValue(func() (all []operator) {
	// The files are embedded, and a test reads each of them.
	names, _ := fs.Glob(files, "operators/*.yaml")
	for _, name := range names {
		text, _ := files.ReadFile(name)
		file := operator{kinds: sync.OnceValue(func() (kinds Kinds) {
			if err := yaml.Unmarshal(text, &kinds); err != nil {
				panic("ecosystem: " + name + " is damaged: " + err.Error())
			}
			return kinds
		})}
		for line := range strings.Lines(string(text)) {
			if key, _, ok := strings.Cut(line, ":"); ok && line[0] != ' ' && line[0] != '#' {
				file.patterns = append(file.patterns, Pattern(strings.Trim(key, `"`)))
			}
		}
		all = append(all, file)
	}
	return all
})

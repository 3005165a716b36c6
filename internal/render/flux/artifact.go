package flux

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/source"
)

// IgnoreFile holds the rules for what a source leaves out.
const IgnoreFile = sourceignore.IgnoreFile

// Artifact is what source-controller packs of a checkout. It is not safe for concurrent use.
type Artifact struct {
	files      *source.Files
	top        string
	repository declared.Repository
	// ignoreFiles lists those of the whole checkout, which is worth it only where a default rule matches.
	ignoreFiles                func() []string
	ofSource, ofGit, byDefault []gitignore.Pattern
	ofFolder                   map[string][]gitignore.Pattern
	// Consulted are the ignore files that were read.
	Consulted []string
}

// Omission says why an artifact lacks a file.
type Omission struct {
	Reason, Remedy string
	// IsDefault is true where any rule of the source's own would bring the file back.
	IsDefault bool
}

// NewArtifact returns the artifact that a source makes of the checkout at top.
func NewArtifact(files *source.Files, top string, repository declared.Repository, ignoreFiles func() []string) *Artifact {
	return &Artifact{
		files: files, top: top, repository: repository, ignoreFiles: ignoreFiles, ofFolder: map[string][]gitignore.Pattern{},
		ofSource: sourceignore.ReadPatterns(strings.NewReader(repository.Ignore), nil),
		ofGit:    sourceignore.VCSPatterns(nil), byDefault: sourceignore.DefaultPatterns(nil),
	}
}

// Omits returns why the artifact lacks a path of the checkout, or nil. Unlike git, Flux looks at
// each file by itself, so a rule can bring one back from a folder that is left out.
func (a *Artifact) Omits(within string, isDir bool) *Omission {
	if a.isLink(within) {
		return &Omission{Reason: "Flux packs no symbolic link", Remedy: "Name the file that the link leads to."}
	}
	if !a.isCheckedOut(within, isDir) {
		return &Omission{Reason: "it is outside the source's sparseCheckout", Remedy: "Add its folder to sparseCheckout."}
	}
	segments := strings.Split(within, "/")
	if omission, isDecided := decide(a.ofSource, segments, isDir, "the source's spec.ignore"); isDecided {
		return omission
	}
	for depth := len(segments) - 1; depth >= 0; depth-- {
		dir := path.Join(segments[:depth]...)
		if omission, isDecided := decide(a.rulesIn(dir), segments, isDir, path.Join(dir, IgnoreFile)); isDecided {
			return omission
		}
	}
	if omission, isDecided := decide(a.ofGit, segments, isDir, "Flux's rule for git's own files"); isDecided {
		return omission
	}
	if sourceignore.NewMatcher(a.byDefault).Match(segments, isDir) && !a.hasRules() {
		return &Omission{
			Reason: "Flux leaves out pictures, archives and the settings of CI by default", IsDefault: true,
			Remedy: "Give the source rules of its own, in spec.ignore or a " + IgnoreFile + "; any rule ends the default ones.",
		}
	}
	return nil
}

func decide(rules []gitignore.Pattern, segments []string, isDir bool, place string) (omission *Omission, isDecided bool) {
	for _, rule := range slices.Backward(rules) {
		switch rule.Match(segments, isDir) {
		case gitignore.Exclude:
			return &Omission{Reason: place + " leaves it out", Remedy: "Bring it back with a rule that starts with !, or move it."}, true
		case gitignore.Include:
			return nil, true
		case gitignore.NoMatch:
		}
	}
	return nil, false
}

func (a *Artifact) isLink(within string) bool {
	return a.repository.IsGit && path.Join(filepath.ToSlash(a.files.Real(a.top)), within) != filepath.ToSlash(a.files.Real(path.Join(a.top, within)))
}

// isCheckedOut matches by prefix, as the git library of source-controller does.
func (a *Artifact) isCheckedOut(within string, isDir bool) bool {
	return len(a.repository.SparseCheckout) == 0 || slices.ContainsFunc(a.repository.SparseCheckout, func(dir string) bool {
		dir = path.Clean("/" + dir)[1:]
		return strings.HasPrefix(within, dir) || isDir && strings.HasPrefix(dir, within+"/")
	})
}

func (a *Artifact) rulesIn(dir string) []gitignore.Pattern {
	rules, isRead := a.ofFolder[dir]
	if !isRead {
		within := path.Join(dir, IgnoreFile)
		name := path.Join(a.top, within)
		if a.files.Exists(name) && a.isCheckedOut(within, false) {
			// One that cannot be read leaves nothing out.
			data, _ := a.files.Read(name)
			rules = sourceignore.ReadPatterns(bytes.NewReader(data), strings.FieldsFunc(dir, func(r rune) bool { return r == '/' }))
			a.Consulted = append(a.Consulted, name)
		}
		a.ofFolder[dir] = rules
	}
	return rules
}

// hasRules reports whether there is a rule anywhere, which ends the default ones.
func (a *Artifact) hasRules() bool {
	return len(a.ofSource) > 0 || len(a.rulesIn("")) > 0 || slices.ContainsFunc(a.ignoreFiles(), func(within string) bool {
		dir, _ := path.Split(within)
		return len(a.rulesIn(strings.TrimSuffix(dir, "/"))) > 0
	})
}

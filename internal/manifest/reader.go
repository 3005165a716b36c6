package manifest

import (
	"iter"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// fewAliasValues is safely below the expansion at which kubectl's library may refuse a document.
const fewAliasValues = 400

// rooms holds trees to parse into.
var rooms = sync.Pool{New: func() any { return new(tree) }}

// reader reads the documents of one file.
type reader struct {
	file     *source.Text
	encoding source.Encoding
	dialect  Dialect
	budget   budget
	room     *tree

	problems         []Problem
	errors, warnings int
	// doubtful is true while the document in hand may be half of one.
	doubtful bool
	// stoppedBy is the rule of the first fault at which kubectl stops reading the file.
	stoppedBy ruleid.ID
	// unparsed is true once some text did not parse, and overLimit once the file is past a limit.
	unparsed, overLimit bool
}

func newReader(name string, data []byte, dialect Dialect) *reader {
	text, encoding := source.Decode(data)
	// No line or column changes by what follows.
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if dialect == Kubectl && encoding == source.UTF8 && !utf8.ValidString(text) {
		text = strings.Map(func(char rune) rune { return char }, text) // It replaces each bad byte.
	}
	if dialect != Kustomize && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return &reader{file: source.NewText(name, text), encoding: encoding, dialect: dialect}
}

func (r *reader) isUnsplit() bool {
	return r.dialect == Kustomize && (r.encoding == source.UTF16LE || r.encoding == source.UTF16BE)
}

// documents yields the content and origin of each document that can be read and is not empty.
func (r *reader) documents() iter.Seq2[any, *written] {
	return func(yield func(any, *written) bool) {
		text := r.file.String()
		if source.IsBinary(text) {
			r.refuseBinary()
			return
		}
		r.room = rooms.Get().(*tree)
		defer rooms.Put(r.room)
		pieces := split(text, r.dialect)
		if r.isUnsplit() {
			pieces = func(yield func(piece) bool) { yield(piece{end: len(text)}) }
		}
		for next := range pieces {
			origin := &written{file: r.file, start: next.start, end: next.end, isJSON: next.isJSON, dialect: r.dialect}
			r.doubtful = next.doubtful
			if next.fault != nil {
				r.refuse(origin, next.fault)
			} else if content := r.decode(origin, next.notJSON); content != nil && !yield(content, origin) {
				return
			}
			if r.overLimit {
				return
			}
		}
	}
}

// parsed is a document's tree, and how it was come by.
type parsed struct {
	tree tree
	// unusual is true when the fast parser declined at stuckAt. Then err is that of kustomize's library.
	unusual bool
	stuckAt int
	err     error
}

func (r *reader) parse(w *written) (parsed, *fault) {
	if w.isJSON {
		t, overLimit := parseJSON(w.text(), *r.room)
		*r.room = t
		return parsed{tree: t}, overLimit
	}
	p := parseOrdinary(w.text(), *r.room)
	*r.room = p.tree
	if !p.declined || p.overLimit != nil {
		return parsed{tree: p.tree}, p.overLimit
	}
	if overLimit := r.budget.spendOnLibrary(w.text(), p.declinedAt); overLimit != nil {
		return parsed{}, overLimit
	}
	t, err := parseUnusual(w.text())
	return parsed{tree: t, unusual: true, stuckAt: p.declinedAt, err: err}, nil
}

// decode returns the content of a document, or nil if it has none or is refused.
func (r *reader) decode(w *written, notJSON *fault) any {
	p, overLimit := r.parse(w)
	if overLimit != nil {
		r.refuse(w, overLimit)
		return nil
	}
	if len(p.tree) == 0 && !p.unusual || !r.countObject(w) {
		return nil
	}
	b := builder{tree: p.tree, text: w.text(), dialect: r.dialect, budget: &r.budget, fields: make([]string, 0, 16)}
	content, faults := r.build(w, p, &b)
	if len(faults) > 0 && faults[0].rule == ruleid.YAMLSyntax && notJSON != nil && looksLikeJSON(w.text()) {
		faults = []*fault{notJSON}
	}
	for _, f := range faults {
		r.refuse(w, f)
	}
	// kustomize parses what JSON cannot hold, and fails only if that is still there in the end.
	if len(faults) > 0 && (r.dialect != Kustomize || r.overLimit) {
		return nil
	}
	r.reportDuplicates(w, &b)
	if p.unusual {
		r.reportUnread(w, p.tree)
	}
	return content
}

// build makes a document's content. Whatever is out of the ordinary, the dialect's library decides.
func (r *reader) build(w *written, p parsed, b *builder) (content any, faults []*fault) {
	aliased := r.budget.aliasValues
	if len(p.tree) > 0 {
		content = b.value(0)
	}
	if b.overLimit != nil {
		return nil, []*fault{b.overLimit}
	}
	if p.err != nil {
		if f := r.explainUnparsed(w.text(), p); f != nil {
			return nil, []*fault{f}
		}
	}
	if r.dialect == Kustomize || w.isJSON {
		return content, b.faults
	}
	doubted := len(b.faults) > 0 || r.budget.aliasValues-aliased > fewAliasValues
	if !p.unusual && (!doubted || r.budget.spendOnLibrary(w.text(), 0) != nil) {
		return content, b.faults
	}
	decided, err := libraryContent(w.text())
	switch {
	case err != nil && len(b.faults) > 0:
		return nil, b.faults
	case err != nil:
		return nil, []*fault{syntaxFault(w.text(), err, err, p.err, p.stuckAt)}
	case len(b.duplicates) > 0:
		// Of keys such as 1 and "1", the library keeps one at random.
		return content, nil
	}
	return decided, nil
}

// explainUnparsed returns the fault in a document that kustomize's library refuses, or nil if the
// dialect's own takes it.
func (r *reader) explainUnparsed(text string, p parsed) *fault {
	bytes, err := libraryWeight(text)
	switch {
	case r.dialect == Kustomize:
		return syntaxFault(text, p.err, err, p.err, p.stuckAt)
	case err != nil:
		return syntaxFault(text, err, err, p.err, p.stuckAt)
	case bytes > len(text)+maxAliasBytes:
		return tooManyAliasBytes(p.stuckAt)
	}
	return nil
}

func looksLikeJSON(text string) bool {
	inside, ok := strings.CutPrefix(strings.TrimSpace(text), "{")
	return ok && strings.HasPrefix(strings.TrimSpace(inside), `"`)
}

// countObject counts a document or an item of one, and reports whether the limit holds.
func (r *reader) countObject(w *written) bool {
	if r.budget.objects++; r.budget.objects > maxObjects && !r.overLimit {
		r.refuse(w, tooManyObjects(0))
	}
	return !r.overLimit
}

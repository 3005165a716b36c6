package helmfile

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/source"
)

// question is what the worker, which reads no file, wants to know of one.
type question struct {
	Name string
	// Opens asks for the text of a file, or the entries of a folder.
	Opens bool
}

type answer struct {
	// IsKnown is false for what may not be read, such as a file outside the repository.
	IsKnown bool
	Kind    source.Kind
	Text    string
	Entries []source.Entry
}

// reader answers the worker's questions, and keeps the answers for the next environment.
type reader struct {
	files   *source.Files
	entry   string
	answers map[question]answer
	size    int
}

// evaluate runs the worker until it has all the files that it asks for.
func (r *reader) evaluate(ctx context.Context, environment string) (output, error) {
	asked := []question{{Name: r.entry}, {Name: r.entry, Opens: true}, {Name: path.Dir(r.entry), Opens: true}}
	for range maxRounds {
		for _, q := range asked {
			if _, isAnswered := r.answers[q]; isAnswered {
				continue
			}
			r.answers[q] = r.answer(q)
			if r.size += len(r.answers[q].Text); r.size > maxReadBytes {
				return output{}, pastLimit(maxReadBytes>>20, "MiB of files")
			}
			if len(r.answers) > maxQuestions {
				return output{}, pastLimit(maxQuestions, "files")
			}
		}
		out, err := evaluateJob.Run(ctx, input{Entry: r.entry, Environment: environment, Answers: r.answers})
		if asked = out.Asked; err != nil || len(asked) == 0 {
			return out, err
		}
	}
	return output{}, pastLimit(maxRounds, "files that each name the next")
}

func (r *reader) answer(q question) (a answer) {
	if path.IsAbs(q.Name) && !path.IsAbs(r.entry) || !r.files.Allows(q.Name) {
		return a
	}
	var err error
	switch a.Kind, err = r.files.Kind(q.Name); {
	case err != nil:
		return answer{IsKnown: errors.Is(err, fs.ErrNotExist)}
	case !q.Opens:
	case a.Kind == source.Folder:
		a.Entries, err = r.files.List(q.Name)
	default:
		var data []byte
		data, err = r.files.Read(q.Name)
		a.Text, _ = source.Decode(data)
	}
	a.IsKnown = err == nil
	return a
}

// tree is the files as the worker sees them.
type tree struct {
	answers map[question]answer
	asked   map[question]bool
}

func (t *tree) ask(q question) answer {
	a, isAnswered := t.answers[q]
	if !isAnswered && !isUnknown(q.Name) {
		t.asked[q] = true
	}
	return a
}

func (t *tree) stat(name string) answer { return t.ask(question{Name: name}) }

func (t *tree) open(name string) answer { return t.ask(question{Name: name, Opens: true}) }

func (t *tree) unanswered() []question {
	return slices.SortedFunc(maps.Keys(t.asked), func(a, b question) int { return strings.Compare(a.Name, b.Name) })
}

func join(dir, name string) string {
	if isUnknown(name) {
		return unknown
	}
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// glob returns the names that fit a pattern, in order.
func (t *tree) glob(pattern string) (names []string, isKnown bool) {
	if !strings.ContainsAny(pattern, "*?[") || t.stat(pattern).Kind != source.Absent {
		a := t.open(pattern)
		if a.Kind != source.Absent {
			names = []string{pattern}
		}
		return names, a.IsKnown
	}
	dirs, isKnown := t.glob(path.Dir(pattern))
	for _, dir := range dirs {
		for _, entry := range t.open(dir).Entries {
			if fits, _ := path.Match(path.Base(pattern), entry.Name); fits {
				name := path.Join(dir, entry.Name)
				names, isKnown = append(names, name), t.open(name).IsKnown && isKnown
			}
		}
	}
	return names, isKnown
}

func isRemote(name string) bool { return strings.Contains(name, "://") || strings.Contains(name, "::") }

// find returns the files that an entry names. handler is the missingFileHandler in force.
func (t *tree) find(r *report, dir string, entry node, written, handler string) []string {
	if isRemote(written) {
		r.skip(entry.at(), "this file is remote")
		return nil
	}
	names, isKnown := t.glob(join(dir, written))
	switch {
	case isUnknown(written):
		r.skip(entry.at(), "the name of this file cannot be worked out")
	case !isKnown:
		r.skip(entry.at(), "this file is outside the repository, or cannot be read")
	case len(names) > 0:
		return names
	case handler == "" || handler == "Error":
		r.fail(missing(entry, written, "Correct the path, which starts at the helmfile's folder, or set missingFileHandler."))
	}
	return nil
}

func missing(entry node, written, remedy string) finding.Finding {
	found := failed(entry.at(), `"`+written+`" is not there`, remedy)
	found.Doubts = found.Doubts.With(finding.Inferred, "it may be written or checked out before helmfile runs")
	return found
}

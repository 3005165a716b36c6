// Package exceptions leaves out the findings that a comment, an annotation or the settings excuse,
// and reports the exceptions that are malformed or excuse nothing.
package exceptions

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

// exception is one directive, wherever it is written.
type exception struct {
	directive
	at source.Position
	// bundles are those that it could matter to.
	bundles []*bundle.Bundle
	// first and last are the lines that a comment covers.
	first, last int
	// object is the one that an annotation is on.
	object *manifest.Object
	// entry and file are set for an exception in the settings.
	entry *settings.Exception
	file  *settings.File
	used  []string
	// excess is set where this stands for exceptions that are past a limit, and so have no effect.
	excess error
}

// Set is the exceptions of one run. It is not safe for concurrent use.
type Set struct {
	settings *settings.Settings
	all      []*exception
	inFile   map[string][]*exception
	onObject map[*manifest.Object][]*exception
	listed   []*exception
}

// Gather finds the exceptions in a tree's files and objects, and in the settings.
func Gather(ctx context.Context, tree *bundle.Tree, config *settings.Settings) *Set {
	s := &Set{settings: config, inFile: map[string][]*exception{}, onObject: map[*manifest.Object][]*exception{}}
	s.gatherComments(ctx, tree)
	for _, b := range tree.Bundles {
		for _, object := range b.Objects {
			s.gatherAnnotation(b, object)
		}
	}
	for _, file := range config.Files {
		for i := range file.Exceptions {
			entry := &file.Exceptions[i]
			s.listed = append(s.listed, &exception{
				directive: directive{entry.Rules, entry.Reason}, entry: entry, file: file, bundles: tree.Bundles,
				at: source.Position{File: file.Name, Line: entry.Line, Column: 1},
			})
		}
	}
	s.all = append(s.all, s.listed...)
	return s
}

func (s *Set) gatherComments(ctx context.Context, tree *bundle.Tree) {
	var names []string
	readers := map[string][]*bundle.Bundle{}
	for _, b := range tree.Bundles {
		for _, name := range b.Inputs {
			if readers[name] = append(readers[name], b); len(readers[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	found := parallel.Map(ctx, names, func(name string) []*exception { return exceptionsIn(tree.Sources, name, readers[name]) })
	for i, name := range names {
		s.inFile[name], s.all = found[i], append(s.all, found[i]...)
	}
}

func exceptionsIn(files *source.Files, name string, readers []*bundle.Bundle) []*exception {
	comments, err := commentsOf(files, name)
	if err != nil {
		return []*exception{{at: source.Position{File: name, Line: 1, Column: 1}, bundles: readers, excess: err}}
	}
	var found []*exception
	for _, c := range comments {
		at := source.Position{File: name, Line: c.line, Column: c.column}
		found = append(found, &exception{directive: c.directive, at: at, bundles: readers, first: c.first, last: c.last})
	}
	return found
}

func commentsOf(files *source.Files, name string) ([]comment, error) {
	if extension := path.Ext(name); extension == ".md" || extension == ".json" {
		return nil, nil
	}
	// A file that cannot be read has a finding already.
	data, _ := files.Read(name)
	// Text in UTF-16 has zero bytes, and shows the marker only once it is decoded.
	if !bytes.Contains(data, []byte(Marker)) && bytes.IndexByte(data, 0) < 0 {
		return nil, nil
	}
	if text, _ := source.Decode(data); strings.Contains(text, Marker) {
		return findComments(text)
	}
	return nil, nil
}

func (s *Set) gatherAnnotation(b *bundle.Bundle, object *manifest.Object) {
	if known := s.onObject[object]; known != nil {
		for _, e := range known {
			e.bundles = append(e.bundles, b)
		}
		return
	}
	var found []*exception
	weight := 0
	for text := range strings.Lines(object.Annotation(Annotation)) {
		if strings.TrimSpace(text) == "" {
			continue
		}
		e := &exception{directive: parseDirective(text), object: object, bundles: []*bundle.Bundle{b}}
		if found, weight = append(found, e), weight+e.weight(); weight > maxOnObject {
			e.directive, e.excess = directive{}, fmt.Errorf("this object is past the limit of %d exceptions", maxOnObject)
			found = []*exception{e}
			break
		}
	}
	if found != nil {
		s.onObject[object], s.all = found, append(s.all, found...)
	}
}

// Excuses reports whether an exception covers a finding of a bundle, and counts those that do as used.
func (s *Set) Excuses(b *bundle.Bundle, f *finding.Finding) bool {
	excused := false
	for _, then := range f.Earlier() {
		excused = s.Excuses(b, &then) || excused
	}
	for _, candidates := range [][]*exception{s.inFile[f.At.File], s.onObject[f.Object], s.listed} {
		for _, e := range candidates {
			if e.reason == "" || !slices.Contains(e.rules, f.Rule.Name) || !s.covers(e, b, f) {
				continue
			}
			if excused = true; !slices.Contains(e.used, f.Rule.Name) {
				e.used = append(e.used, f.Rule.Name)
			}
		}
	}
	return excused
}

func (s *Set) covers(e *exception, b *bundle.Bundle, f *finding.Finding) bool {
	if e.entry == nil {
		return e.object != nil || e.first <= f.At.Line && f.At.Line <= e.last
	}
	var kind, name string
	if f.Object != nil {
		kind, name = f.Object.Kind(), f.Object.Name()
	}
	return s.settings.FileOf(b.Path) == e.file &&
		fits(e.entry.Kind, kind) && fits(e.entry.Name, name) && fits(e.entry.Namespace, f.Namespace) &&
		(len(e.entry.Paths) == 0 || s.reaches(e, f.At.File) || s.reaches(e, b.Path))
}

func (s *Set) reaches(e *exception, name string) bool {
	return e.file.Matches(e.entry.Paths, s.settings.Here.Abs(name))
}

func fits(pattern, text string) bool {
	matched, _ := path.Match(pattern, text)
	return pattern == "" || pattern == text || matched && text != ""
}

// Package walk lists the files under a folder in kubectl's order, each once.
package walk

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/source"
)

// Options say what a walk passes over.
type Options struct {
	Names *Names
	Files *source.Files
	// IgnoreFiles are read in each folder, as git reads .gitignore.
	IgnoreFiles []string
	// Top is the highest folder whose ignore files count, or "" for the one that is walked.
	Top string
	// Skip returns why a file or folder is to be passed over, or "". It may be nil.
	Skip func(name string, isDir bool) string
}

// Entry is a file, or a folder that was not entered.
type Entry struct {
	Name string
	// Real is its absolute path, links resolved.
	Real  string
	IsDir bool
	// Skipped says why it was passed over, if it was.
	Skipped string
	// SameAs is set on a link that was passed over because its target has this other name.
	SameAs string
	// Err says why a folder could not be entered.
	Err error
}

// link is followed after all else, so that a file is known by its own name wherever it has one.
type link struct {
	name  string
	rules rules
}

type walker struct {
	Options
	entries []Entry
	links   []link
	// met maps the real path of each file and folder to its first name.
	met map[string]string
}

// Folder lists what is under root. The error is for a root that cannot be read.
func Folder(ctx context.Context, root string, options Options) ([]Entry, error) {
	w := &walker{Options: options, met: map[string]string{}}
	if err := w.enter(ctx, root, w.Names.Real(root), w.rulesAbove(root)); err != nil {
		return nil, err
	}
	hasLinks := len(w.links) > 0
	// Following one link may find more.
	for ; len(w.links) > 0; w.links = w.links[1:] {
		w.follow(ctx, w.links[0])
	}
	if hasLinks {
		slices.SortFunc(w.entries, func(a, b Entry) int { return Compare(a.Name, b.Name) })
	}
	return w.entries, ctx.Err()
}

// IsManifestName reports whether kubectl reads a file of that name from a folder.
func IsManifestName(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name))
}

// Compare orders names as kubectl reads them: folder by folder, so a/x.yaml precedes a.yaml.
func Compare(a, b string) int {
	return strings.Compare(strings.ReplaceAll(a, "/", "\x00"), strings.ReplaceAll(b, "/", "\x00"))
}

func (w *walker) enter(ctx context.Context, dir, target string, active rules) error {
	children, err := w.Files.List(dir)
	if err != nil || ctx.Err() != nil {
		return err
	}
	w.met[target] = dir
	if slices.ContainsFunc(children, func(child source.Entry) bool { return slices.Contains(w.IgnoreFiles, child.Name) }) {
		active = w.rulesIn(dir, active)
	}
	for _, child := range children {
		name := path.Join(dir, child.Name)
		if strings.HasPrefix(name, "../") {
			name = w.Names.Of(name)
		}
		if child.Kind == source.Link {
			w.links = append(w.links, link{name, active})
			continue
		}
		w.visit(ctx, Entry{Name: name, Real: path.Join(target, child.Name), IsDir: child.Kind == source.Folder}, active)
	}
	return nil
}

func (w *walker) follow(ctx context.Context, l link) {
	// A link that leads nowhere is listed as a file; whoever reads it is told why.
	w.visit(ctx, Entry{Name: l.name, Real: w.Names.Real(l.name), IsDir: w.Files.IsFolder(l.name)}, l.rules)
}

func (w *walker) visit(ctx context.Context, entry Entry, active rules) {
	entry.Skipped = w.reasonToSkip(entry, active)
	first, isRepeat := w.met[entry.Real]
	switch {
	case entry.Skipped != "":
	case entry.IsDir && Within(w.Names.Real(path.Dir(entry.Name)), entry.Real):
		entry.Skipped = "it is a link to a folder above it, which would loop"
	case !entry.IsDir && !IsManifestName(entry.Name):
		// It is not read under this name, so a link to it is no repeat.
	case isRepeat:
		entry.SameAs, entry.Skipped = first, "it is a link to "+first+", which is read once"
	case !entry.IsDir:
		w.met[entry.Real] = entry.Name
	case !w.Files.Allows(entry.Name):
		entry.Skipped = "it is a link to a folder outside the repository"
	default:
		if entry.Err = w.enter(ctx, entry.Name, entry.Real, active); entry.Err == nil {
			return
		}
	}
	w.entries = append(w.entries, entry)
}

func (w *walker) reasonToSkip(entry Entry, active rules) string {
	if path.Base(entry.Name) == ".git" {
		return "it belongs to git"
	}
	if w.Skip != nil {
		if reason := w.Skip(entry.Name, entry.IsDir); reason != "" {
			return reason
		}
	}
	if len(active) > 0 {
		if file := active.ignoring(w.segments(entry.Name), entry.IsDir); file != "" {
			return "it is ignored by " + file
		}
	}
	return ""
}

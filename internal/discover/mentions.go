package discover

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// mention is a word in a script or a README that may be a path.
type mention struct{ file, word string }

// isMentioned reports whether a script, a README, or a kustomization outside the PATH names a root, and so may apply it.
// The end of a path does not count where it fits something deployed too. deployed has such names by their last part.
func (l *loader) isMentioned(ctx context.Context, u *root, deployed map[string][]string) bool {
	mentions := l.mentions.Get(u.input, func() map[string][]mention { return l.findMentions(ctx, u.input) })
	names := []string{u.name}
	if u.recipe == nil && u.beside == nil {
		names = append(names, path.Dir(u.name))
	}
	return slices.ContainsFunc(names, func(name string) bool {
		absolute := l.names.Absolute(name)
		return slices.ContainsFunc(mentions[path.Base(name)], func(m mention) bool {
			if l.names.Join(path.Dir(m.file), m.word) == name {
				return true
			}
			// A script may start the path from any folder, or from a variable.
			end := path.Clean("/" + m.word)
			isKustomization := slices.Contains(kustomizationFiles, path.Base(m.file))
			return !isKustomization && strings.HasSuffix(absolute, end) && (strings.Count(end, "/") > 1 || name == u.name && u.recipe == nil && isScript(m.file)) &&
				!slices.ContainsFunc(deployed[path.Base(name)], func(other string) bool { return other != name && strings.HasSuffix("/"+other, end) })
		})
	})
}

// findMentions returns the mentions in a repository by their last part.
func (l *loader) findMentions(ctx context.Context, p *inputPath) map[string][]mention {
	holders := slices.DeleteFunc(slices.Clone(l.searched(ctx, p)), func(entry walk.Entry) bool {
		base := path.Base(entry.Name)
		if slices.Contains(kustomizationFiles, base) {
			return l.names.Contains(p.name, entry.Name)
		}
		isPipeline := walk.IsManifestName(base) && (strings.Contains(strings.ToLower(entry.Name), "taskfile") ||
			strings.Contains(entry.Name, ".github/workflows/") || base == ".gitlab-ci.yml" || base == "skaffold.yaml")
		return !isPipeline && !isScript(entry.Name) && !strings.EqualFold(base, "README.md")
	})
	mentions := map[string][]mention{}
	for _, found := range parallel.Map(ctx, holders, func(entry walk.Entry) []mention { return mentionsIn(entry.Name, string(l.readHolder(entry))) }) {
		for _, m := range found {
			mentions[path.Base(m.word)] = append(mentions[path.Base(m.word)], m)
		}
	}
	return mentions
}

func mentionsIn(file, text string) []mention {
	var found []mention
	endsWord := func(c rune) bool { return c <= ' ' || strings.ContainsRune("\"'`()[]{}<>=,;:|*", c) }
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		if strings.HasPrefix(word, "$") {
			_, word, _ = strings.Cut(word, "/")
		}
		if word = strings.TrimRight(word, "./"); strings.Contains(word, "/") || walk.IsManifestName(word) {
			found = append(found, mention{file, word})
		}
	}
	return found
}

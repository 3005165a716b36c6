package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// placeOf returns where a path that starts as a file of values does is in the tree, if that holds it.
func (r *repositories) placeOf(p *inputPath, t *target, from *declared.Repository, within string) (name string, isAtHand bool) {
	if from == nil {
		return r.names.Join(t.dir, within), t.Remote == nil
	}
	_, name, found := r.search(p, within)
	return name, !r.isForeign(p, *from) && (found || r.own[from.Address])
}

// expandValueGlobs puts the files that each pattern matches in its place. A file that is named outright
// keeps its own place, and a pattern that matches nothing stays, to be missed as any file is.
func (r *repositories) expandValueGlobs(files *source.Files, p *inputPath, t *target) {
	isGlob := func(file declared.ValueFile) bool { return strings.ContainsAny(file.Path, "*?[") }
	if !t.argo.MayHave(argocd.ValueGlobsSince) || !slices.ContainsFunc(t.Helm.ValueFiles, isGlob) {
		return
	}
	taken := map[string]bool{}
	for _, file := range t.Helm.ValueFiles {
		name, _ := r.placeOf(p, t, file.Repository, file.Path)
		taken[name] = true
	}
	var expanded []declared.ValueFile
	for _, file := range t.Helm.ValueFiles {
		base, pattern := doublestar.SplitPattern(file.Path)
		dir, isAtHand := r.placeOf(p, t, file.Repository, base)
		var matches []string
		if isGlob(file) && declared.HasTooManyAlternatives(pattern) {
			t.Helm.Request.ValuesUnknown = true
			continue
		} else if isGlob(file) && isAtHand {
			matches = matchesBelow(files, dir, pattern)
		}
		if len(matches) == 0 {
			expanded = append(expanded, file)
		}
		for _, match := range matches {
			if name := r.names.Join(dir, match); !taken[name] {
				file.Path = path.Join(base, match)
				taken[name], expanded = true, append(expanded, file)
			}
		}
	}
	t.Helm.ValueFiles = expanded
}

// matchesBelow gives the files of a folder before those of its subfolders, as Argo CD's search does.
func matchesBelow(files *source.Files, dir, pattern string) []string {
	var matches []string
	// A folder that cannot be listed matches nothing.
	_ = files.Walk(dir, func(below string, kind source.Kind) error {
		if matched, _ := doublestar.Match(pattern, below); matched && kind != source.Folder {
			matches = append(matches, below)
		}
		return nil
	})
	slices.SortFunc(matches, func(a, b string) int {
		return cmp.Or(walk.Compare(path.Dir("top/"+a), path.Dir("top/"+b)), cmp.Compare(a, b))
	})
	return matches
}

var setEscapes = strings.NewReplacer(`\`, `\\`, ",", `\,`, "{", `\{`)

// readFileParameters sets each value to the text of its file, and reports whether none is missing.
func (r *repositories) readFileParameters(files *source.Files, p *inputPath, application argocd.Application, t *target) bool {
	request := &t.Helm.Request
	for _, parameter := range t.Helm.FileParameters {
		name, isAtHand := r.placeOf(p, t, parameter.File.Repository, parameter.File.Path)
		if isAtHand && !files.Exists(name) {
			fault := application.Refusal(ruleid.RenderFailed, parameter.File.Field,
				fmt.Sprintf("the file %q is not in the repository", parameter.File.Path), "Give its path from the chart's folder, or add the file.")
			t.known.Findings = append(t.known.Findings, t.unlessElsewhere(fault))
			return false
		}
		if data, err := files.Read(name); isAtHand && err == nil {
			request.SetStrings = append(slices.Clip(request.SetStrings), parameter.Name+"="+setEscapes.Replace(string(data)))
		} else {
			request.ValuesUnknown = true
		}
	}
	return true
}

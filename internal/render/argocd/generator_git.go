package argocd

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/gotemplate"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// Checkout is what the tree holds of a repository: nothing, if it is another one.
type Checkout struct {
	// Files and Folders are sorted paths from its root.
	Files, Folders []string
	// IsOwn is true when it is surely this repository.
	IsOwn bool
	// Doubts are the reasons why Argo CD may see other files.
	Doubts finding.Doubts
}

// mayHold reports whether the checkout looks like the repository that some paths are meant for.
func (c Checkout) mayHold(entries []manifest.Value) bool {
	return len(c.Doubts) == 0 && (c.IsOwn || slices.ContainsFunc(entries, func(entry manifest.Value) bool {
		first, _, _ := strings.Cut(entry.Get("path").Text(), "/")
		return slices.Contains(c.Folders, first)
	}))
}

func (g *generation) git(spec manifest.Value) []parameters {
	entries, read := spec.Get("directories").Items(), g.gitDirectories
	if len(entries) == 0 {
		entries, read = spec.Get("files").Items(), g.gitFiles
	}
	if len(entries) == 0 {
		g.refuse(parameters{}, spec.Path(), "the git generator has neither directories nor files", "List the paths that it should match under one of them.")
		return nil
	}
	if slices.ContainsFunc(entries, func(entry manifest.Value) bool {
		return declared.HoldsPlaceholder(entry.Data()) || declared.HasTooManyAlternatives(entry.Get("path").Text())
	}) {
		return unknownResults()
	}
	repository := repositoryOf(g.set, spec, "revision")
	checkout, faults := g.tree.Checkout(repository), len(g.faults)
	results := read(checkout, entries, spec.Get("pathParamPrefix").Text())
	if len(results) == 0 && len(g.faults) == faults && !checkout.mayHold(entries) {
		return unknownResults()
	}
	return results
}

func (g *generation) gitDirectories(checkout Checkout, entries []manifest.Value, prefix string) []parameters {
	var results []parameters
	for _, dir := range checkout.Folders {
		if isHidden := strings.Contains("/"+dir, "/."); !isHidden && chosen(entries, dir, path.Match) {
			results = append(results, parameters{data: g.pathParameters(prefix, dir, ""), doubts: checkout.Doubts})
		}
	}
	return results
}

// gitFiles takes a file that only one of Argo CD's two ways of matching finds for a guess, unless the
// repository shows which is in use.
func (g *generation) gitFiles(checkout Checkout, entries []manifest.Value, prefix string) []parameters {
	var results []parameters
	for _, file := range checkout.Files {
		found := parameters{doubts: checkout.Doubts}
		switch byShell, byGit := chosen(entries, file, matchesGlob), chosen(entries, file, matchesPathspec); {
		case !byShell && (!byGit || g.tree.HasNewGlobbing()):
			continue
		case byShell != byGit && !g.tree.HasNewGlobbing():
			found = found.guessing(fmt.Sprintf("whether the generator matches %s depends on Argo CD's setting for the new globbing", file))
		}
		for _, content := range g.readParameters(file, found) {
			found.data = map[string]any{}
			maps.Copy(found.data, g.shaped(content))
			maps.Copy(found.data, g.pathParameters(prefix, path.Dir(file), path.Base(file)))
			results = append(results, found)
		}
	}
	return results
}

// readParameters returns the one mapping of a file, or each of its list.
func (g *generation) readParameters(file string, found parameters) []map[string]any {
	name, text, err := g.tree.Read(file)
	root, problem := parseData(name, text)
	mappings, isList := mappingsIn(root)
	fault := g.refusal(found, "the file is neither a mapping nor a list of mappings", "Correct the file, or keep the generator from matching it.")
	switch {
	case err != nil, problem != nil && problem.Rule == ruleid.LimitExceeded:
		return []map[string]any{gotemplate.UnknownMap()}
	case problem != nil:
		fault = g.refusal(found, "the file does not parse ("+problem.Message+")", fault.Remedy)
		fault.At = problem.At
	case isList:
		return mappings
	case root.Map() != nil || !root.Exists():
		return []map[string]any{root.Map()}
	default:
		fault.At = source.Position{File: name, Line: 1, Column: 1}
	}
	g.report(fault)
	return nil
}

func matchesGlob(pattern, name string) (bool, error) {
	return doublestar.Match(path.Clean(pattern), name)
}

var asOneSegment = strings.NewReplacer("/", "\x00")

// matchesPathspec matches as git ls-files does, where * also takes slashes.
func matchesPathspec(pattern, name string) (bool, error) {
	return path.Match(asOneSegment.Replace(path.Clean(pattern)), asOneSegment.Replace(name))
}

// chosen reports whether a name matches an entry, and none that excludes.
func chosen(entries []manifest.Value, name string, match func(pattern, name string) (bool, error)) bool {
	included := false
	for _, entry := range entries {
		if matches, _ := match(entry.Get("path").Text(), name); matches {
			if entry.Get("exclude").Bool() {
				return false
			}
			included = true
		}
	}
	return included
}

// pathParameters describe a folder, and the file in it if there is one.
func (g *generation) pathParameters(prefix, dir, file string) map[string]any {
	details := map[string]any{"basename": path.Base(dir), "basenameNormalized": gotemplate.Normalize(path.Base(dir))}
	if file != "" {
		details["filename"], details["filenameNormalized"] = file, gotemplate.Normalize(file)
	}
	data := map[string]any{"path": details}
	var segments []any
	for _, segment := range strings.Split(dir, "/") {
		segments = append(segments, segment)
	}
	if g.isGo {
		details["path"], details["segments"] = dir, segments
	} else {
		data = flattened(data)
		data["path"] = dir
		for i, segment := range segments {
			data[fmt.Sprintf("path[%d]", i)] = segment
		}
	}
	if prefix != "" {
		return g.shaped(map[string]any{prefix: data})
	}
	return data
}

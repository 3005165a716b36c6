package discover

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
)

// ValueSet is the values files with which a chart is installed in one environment.
type ValueSet struct {
	Name  string
	Files []string
	// isFound is true for files that lie with the chart, and false for those that the settings list.
	isFound bool
	// isTest is true for the values of chart-testing, beside which the bare defaults are installed too.
	isTest bool
}

var (
	environmentValuesName = regexp.MustCompile(`^values[-_.](.+)\.ya?ml$`)
	testValuesName        = regexp.MustCompile(`^ci/([^/]+)-values\.ya?ml$`)
	// noEnvironment marks a file that is there to be copied, or that is not read as it lies.
	noEnvironment = regexp.MustCompile(`(?i)(^|[-_.])(examples?|samples?|template|tmpl|tpl|dist|schema|docs?|secrets?|enc|sops|orig|old|bak)($|[-_.])`)
	// blankInName is what a template leaves of a file's name when a value is empty.
	blankInName = regexp.MustCompile(`(^|[-_./])\.ya?ml$|[^:]//|--|<no value>|%!`)
	// sharedValues go under those of each environment.
	sharedValues = []string{"base", "common", "default", "defaults", "global", "shared"}
)

// withValueSets renders each wanted chart once for each of its sets of values. Those of its
// environments take the place of its bare defaults, unless the chart itself was asked for.
func (l *loader) withValueSets(ctx context.Context, roots []*root, wanted func(*root) bool) []*root {
	var all, added []*root
	var jobs []job
	for _, u := range roots {
		var sets []ValueSet
		if u.release != nil && u.values == nil && wanted(u) {
			sets = l.valueSetsOf(u)
		}
		if !slices.ContainsFunc(sets, func(set ValueSet) bool { return !set.isTest && (!set.isFound || !l.isNamed(u) || set.holdsAPath(l)) }) {
			all = append(all, u)
		}
		for _, set := range sets {
			// Each set stands for a cluster of its own, which is known by its last file.
			variant := &root{input: u.input, name: u.name, real: l.names.Real(set.Files[len(set.Files)-1]), recipe: u.recipe, values: &set}
			if !set.isFound || !set.isTest && l.mayDeclare(u) {
				variant.cluster = set.Name
			}
			all, added = append(all, variant), append(added, variant)
			jobs = append(jobs, job{at: variant.start, result: &variant.Result, run: func() { l.renderRoot(ctx, variant) }})
		}
	}
	l.progress.add(0, len(jobs))
	l.runJobs(ctx, jobs)
	for _, u := range added {
		l.excuseRecipe(u)
		if u.values.isFound {
			doubtFoundValues(u)
		}
	}
	return all
}

func (s ValueSet) holdsAPath(l *loader) bool {
	return slices.ContainsFunc(l.inputs, func(p *inputPath) bool { return slices.Contains(s.Files, p.name) })
}

// doubtFoundValues allows for a script that fills the files in, and for their order being a guess.
func doubtFoundValues(u *root) {
	u.Edit(render.WithPlaceholdersUnknown)
	if len(u.values.Files) == 1 {
		return
	}
	u.Edit(func(object *manifest.Object) *manifest.Object {
		doubted := *object
		doubted.Provisional = true
		return &doubted
	})
	u.Findings = slices.Clone(u.Findings)
	for i := range u.Findings {
		u.Findings[i].Doubts = u.Findings[i].Doubts.And(finding.ProvisionalDoubts)
	}
}

// valueSetsOf returns the sets that the settings list, or else those that lie with a chart for which no values were given.
func (l *loader) valueSetsOf(u *root) []ValueSet {
	settings := l.SettingsFor(u.name)
	sets := slices.DeleteFunc(slices.Clone(settings.ValueSets), func(set ValueSet) bool { return len(set.Files) == 0 })
	if len(sets) == 0 && len(settings.ValueFiles) == 0 {
		environments := l.valueFilesIn(u.name, ".", environmentValuesName)
		// A link is how chart-testing is given an environment's values.
		tests := slices.DeleteFunc(l.valueFilesIn(u.name, "ci", testValuesName), func(test ValueSet) bool {
			return slices.ContainsFunc(environments, func(set ValueSet) bool { return l.names.Real(set.Files[0]) == l.names.Real(test.Files[0]) })
		})
		sets = slices.Concat(l.layered(environments), tests)
	}
	slices.SortStableFunc(sets, func(a, b ValueSet) int { return strings.Compare(a.Name, b.Name) })
	return sets
}

func (l *loader) valueFilesIn(chart, folder string, pattern *regexp.Regexp) []ValueSet {
	var sets []ValueSet
	// An archive, and a chart with no such folder, have none.
	entries, _ := l.files.List(path.Join(chart, folder))
	for _, entry := range entries {
		match, name := pattern.FindStringSubmatch(path.Join(folder, entry.Name)), path.Join(chart, folder, entry.Name)
		isTest := pattern == testValuesName
		if match != nil && (isTest || !noEnvironment.MatchString(match[1])) && !l.excludes(name) && l.isPlainValues(name) {
			sets = append(sets, ValueSet{Name: path.Join(folder, match[1]), Files: []string{name}, isFound: true, isTest: isTest})
		}
	}
	return sets
}

// isPlainValues is false for a file that has to be decrypted or filled in first.
func (l *loader) isPlainValues(name string) bool {
	data, err := l.files.Read(name)
	if err != nil || bytes.Contains(data, []byte("ENC[")) {
		return false
	}
	if !templateAction.Match(data) {
		return true
	}
	_, problems := manifest.Parse(name, data, manifest.Helm)
	return !slices.ContainsFunc(problems, func(problem manifest.Problem) bool { return problem.Refused })
}

// layered puts the shared files under each environment, and prod under prod-eu.
func (l *loader) layered(files []ValueSet) []ValueSet {
	isShared := func(set ValueSet) bool { return slices.Contains(sharedValues, set.Name) && !l.namesItself(set) }
	var sets []ValueSet
	for _, set := range files {
		if isShared(set) {
			continue
		}
		var shared, broader []string
		for _, other := range files {
			if isShared(other) {
				shared = append(shared, other.Files...)
			} else if strings.HasPrefix(set.Name, other.Name+"-") && !l.namesItself(set) {
				broader = append(broader, other.Files...)
			}
		}
		slices.SortFunc(broader, func(a, b string) int { return len(a) - len(b) })
		set.Files = slices.Concat(shared, broader, set.Files)
		sets = append(sets, set)
	}
	if len(sets) == 0 {
		return files
	}
	return sets
}

// namesItself reports whether a file sets a top-level value to its own name, as that of a whole environment does.
func (l *loader) namesItself(set ValueSet) bool {
	data, _ := l.files.Read(set.Files[0])
	documents, _ := manifest.Parse(set.Files[0], data, manifest.Helm)
	return slices.ContainsFunc(documents, func(document manifest.Document) bool {
		return slices.ContainsFunc(document.Root.Keys(), func(key string) bool { return document.Root.Get(key).Text() == set.Name })
	})
}

// mayDeclare reports whether a chart has a template for an object of Flux or Argo CD.
func (l *loader) mayDeclare(u *root) bool {
	return slices.ContainsFunc(u.Inputs, func(name string) bool {
		if !strings.Contains("/"+name, "/templates/") {
			return false
		}
		data, _ := l.files.Read(name)
		return declaringKind.Match(data)
	})
}

var declaringKind = regexp.MustCompile(`kind: "?(Application|ApplicationSet|HelmRelease|Kustomization)\b`)

// hasBareDefaults reports whether a root is a chart that was given no values.
func (l *loader) hasBareDefaults(u *root) bool {
	settings := l.SettingsFor(u.name)
	return u.release != nil && u.values == nil && len(settings.ValueFiles)+len(settings.SetValues) == 0
}

// restsOnBlank reports whether a declaration names a values file by a value that its chart was not given.
func (l *loader) restsOnBlank(node *syncNode) bool {
	return l.hasBareDefaults(node.entry) &&
		slices.ContainsFunc(node.targets, func(t *target) bool { return t.missingValues != nil && blankInName.MatchString(t.missingValues.Path) })
}

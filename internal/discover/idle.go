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
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// findIdle marks the roots that the repository shows not to be applied as they stand.
func (l *loader) findIdle(ctx context.Context, roots []*root, syncs []*syncNode) {
	open := slices.DeleteFunc(slices.Concat(roots, l.patches), func(u *root) bool { return u.claimed || l.isAskedFor(u) })
	if len(open) == 0 {
		return
	}
	commented := l.commentedOut()
	for _, u := range open {
		if file := commented[u.name]; file != "" {
			u.idle, u.isOff = "it is commented out in "+file, true
		} else {
			u.idle = l.whyUnfit(u)
		}
	}
	l.markExcluded(open, syncs)
	deployed := l.newDeployment(syncs)
	l.deployedByLastPart = deployed.byLastPart
	for _, u := range open {
		if u.idle == "" {
			deployed.reportBypassed(ctx, u)
			deployed.markLeftOut(ctx, u)
		}
	}
	for _, u := range open {
		if u.idle == "" && len(u.declarers) > 0 && !slices.ContainsFunc(u.declarers, func(declarer *root) bool { return !declarer.isOff }) {
			u.idle, u.isOff = "only "+u.declarers[0].name+" declares it, and "+u.declarers[0].idle, true
		}
	}
	deployed.markUnreached(ctx, open)
}

// commentedEntry is an entry of a list, or the path of a patch, in a comment.
var commentedEntry = regexp.MustCompile(`(?m)^[ \t]*(?:#[# \t]*-[ \t]*(?:path:)?|-[ \t]*#+|#[# \t]*path:)[ \t]*["']?([^\s"':#]+)["']?[ \t]*(?:#.*)?\r?$`)

// commentedOut maps each file and folder that a kustomization lists in a comment to that kustomization's file.
func (l *loader) commentedOut() map[string]string {
	commented := map[string]string{}
	for _, r := range l.catalog.recipes {
		if r == nil || r.isChart {
			continue
		}
		data, _ := l.files.Read(r.file)
		if !bytes.Contains(data, []byte("#")) {
			continue
		}
		text, _ := source.Decode(data)
		for _, match := range commentedEntry.FindAllStringSubmatch(text, -1) {
			if name := l.names.Join(r.dir, match[1]); name != r.dir && (commented[name] == "" || r.file < commented[name]) {
				commented[name] = r.file
			}
		}
	}
	return commented
}

// whyUnfit returns what a root is for, if that is not to be applied, or "".
func (l *loader) whyUnfit(u *root) string {
	switch {
	case l.testsOver(u) != "":
		return "it is an input of the tests in " + l.testsOver(u)
	case l.templatesOver(u) != "":
		return "it lies among the templates in " + l.templatesOver(u)
	case u.recipe == nil:
	case u.recipe.isChart && l.hasBareDefaults(u) && u.Incomplete && fails(u.Result) && u.input.isProject && l.lacksDefaults(u):
		return "it has no default values, and does not render without any"
	case u.recipe.isChart && l.anyInput(u, func(_ string, data []byte) bool { return bytes.Contains(data, []byte(starterMark)) }):
		return "it is a starter, whose " + starterMark + " helm create fills in"
	case u.recipe.isChart:
	case len(u.Objects) == 0 && l.isAllComments(u.recipe.file):
		return "its kustomization holds nothing but comments"
	case u.input.isProject && l.failsOnTemplate(u):
		return "it is a skeleton, with template actions for a script to fill in"
	}
	return ""
}

// lacksDefaults reports whether a chart reads values, and has no file of them.
func (l *loader) lacksDefaults(u *root) bool {
	return !l.files.Exists(path.Join(u.name, "values.yaml")) && slices.ContainsFunc(u.Findings, func(f finding.Finding) bool {
		return f.Rule == ruleid.RenderFailed && (strings.Contains(f.Message, "nil pointer") || strings.Contains(f.Message, "untyped nil"))
	})
}

var templateFolderNames = []string{"scaffold", "skeleton", "template", "templates"}

// templatesOver returns the folder that a root lies in, if a script or a playbook copies and fills in its files, or "".
func (l *loader) templatesOver(u *root) string {
	p := u.input
	for dir := range lineage(path.Dir(u.start().File)) {
		if !p.isProject || dir == p.name {
			break
		}
		isInRole := func() bool { return l.files.IsFolder(path.Join(dir, "..", "tasks")) }
		if slices.Contains(templateFolderNames, path.Base(dir)) && (l.isSample(p, dir) || isInRole()) {
			return dir
		}
	}
	return ""
}

const starterMark = "<CHARTNAME>"

func (l *loader) anyInput(u *root, fits func(name string, data []byte) bool) bool {
	return slices.ContainsFunc(u.Inputs, func(name string) bool {
		data, err := l.files.Read(name)
		return err == nil && path.Ext(name) != ".md" && fits(name, data)
	})
}

func (l *loader) isAllComments(file string) bool {
	data, _ := l.files.Read(file)
	documents, problems := manifest.Parse(file, data, manifest.Helm)
	return len(problems) == 0 && bytes.Contains(data, []byte("#")) && !slices.ContainsFunc(documents, func(document manifest.Document) bool {
		return slices.ContainsFunc(document.Root.Keys(), func(key string) bool {
			return key != "apiVersion" && key != "kind" && document.Root.Get(key).Exists()
		})
	})
}

// failsOnTemplate reports whether a kustomization does not build, and has files of its own that are yet to be filled in.
func (l *loader) failsOnTemplate(u *root) bool {
	if !u.Incomplete || len(u.Objects) > 0 && !slices.ContainsFunc(u.Findings, func(f finding.Finding) bool { return f.Rule == ruleid.YAMLSyntax }) {
		return false
	}
	return l.anyInput(u, func(name string, data []byte) bool {
		if !walk.IsManifestName(name) || !l.names.Contains(u.name, name) || !templateAction.Match(data) {
			return false
		}
		// The file of a generator may hold anything.
		isRead := name == u.recipe.file || slices.ContainsFunc(u.Findings, func(f finding.Finding) bool { return f.At.File == name })
		return isRead && isTemplate(name, data, manifest.Read(name, data, manifest.Kubectl))
	})
}

var (
	testProgram     = regexp.MustCompile(`(_test\.(go|py|sh)|^test_.*\.py|^conftest\.py|\.(test|spec)\.[jt]s|\.bats|Tests?\.java|_spec\.rb)$`)
	testFolderNames = []string{"e2e", "fixtures", "test", "tests"}
)

// testsOver returns the folder of test programs that a root lies in, or "".
func (l *loader) testsOver(u *root) string {
	p := u.input
	if !p.isProject || !slices.ContainsFunc(l.sampleFoldersOver(p, u.name), func(base string) bool { return slices.Contains(testFolderNames, base) }) {
		return ""
	}
	tested := l.testedFolders.Get(p, func() map[string]bool {
		folders := map[string]bool{}
		for _, entry := range p.entries {
			if !walk.IsManifestName(entry.Name) && testProgram.MatchString(path.Base(entry.Name)) {
				for dir := range lineage(path.Dir(entry.Name)) {
					folders[dir] = true
				}
			}
		}
		return folders
	})
	for dir := range lineage(u.name) {
		if tested[dir] && slices.Contains(testFolderNames, path.Base(dir)) && dir != p.name && l.names.Contains(p.name, dir) {
			return dir
		}
	}
	return ""
}

package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// sampleFolders hold what is not installed with the manifests around them.
	sampleFolders = []string{
		".archive", "archive", "archived", "configsamples", "demo", "demos", "doc", "docs", "e2e", "example", "examples", "fixtures",
		"hack", "release", "releases", "sample", "samples", "test", "tests", "third_party",
	}
	// installFolders are those among them whose manifests people do install as they stand.
	installFolders = []string{"example", "release", "releases"}
	// stageFolders are those that may as well be named for an environment.
	stageFolders = []string{"demo", "e2e", "test"}

	environmentHolders = []string{"clusters", "env", "environments", "envs", "overlays", "stages"}
	environmentNames   = []string{"base", "dev", "development", "prod", "production", "qa", "stage", "staging"}

	// testSpecs mark the folder of one test, whose other files are its inputs and expectations.
	testSpecs   = []string{"chainsaw-test.yaml", "kyverno-test.yaml"}
	testFolders = []string{".chainsaw-test", ".kyverno-test", "_step-templates", "__snapshot__"}
	// assertionName is how kuttl and Chainsaw name the fragments that they compare with live objects.
	assertionName = regexp.MustCompile(`^\d+-(assert|errors)([.-].*)?\.ya?ml$`)
	testdataName  = regexp.MustCompile(`^_?test[-_]?(data|files)\d*$`)
)

func isSampleFolder(base string) bool { return slices.Contains(sampleFolders, base) }

// sampleFoldersOver returns the folders for examples, tests and the like that a name lies in, within a
// project or the kustomization that was asked for.
func (l *loader) sampleFoldersOver(p *inputPath, name string) []string {
	if !p.isDir() || !p.isProject && l.catalog.kustomization(p.dir) == nil || l.isInsideNamedRoot(name) {
		return nil
	}
	var folders []string
	dir := p.name
	for base := range strings.SplitSeq(l.below(p.name, name), "/") {
		if isSampleFolder(base) && !l.isEnvironment(dir, base) {
			folders = append(folders, base)
		}
		dir = path.Join(dir, base)
	}
	return folders
}

func (l *loader) isSample(p *inputPath, name string) bool {
	return slices.ContainsFunc(l.sampleFoldersOver(p, name), func(base string) bool { return !slices.Contains(installFolders, base) })
}

// isEnvironment tells overlays/test, which is deployed, from a project's tests.
func (l *loader) isEnvironment(parent, base string) bool {
	return slices.Contains(stageFolders, base) && (slices.Contains(environmentHolders, path.Base(parent)) ||
		!l.files.Exists(path.Join(parent, "go.mod")) &&
			slices.ContainsFunc(environmentNames, func(name string) bool { return l.files.IsFolder(path.Join(parent, name)) }))
}

func (l *loader) isInsideNamedRoot(name string) bool {
	return slices.ContainsFunc(l.Roots, func(root string) bool { return l.names.Contains(root, name) })
}

// isTestInput reports whether a file or folder belongs to a test, which may break it on purpose.
func (l *loader) isTestInput(name string, isDir bool) bool {
	base := path.Base(name)
	if !isDir {
		return strings.ContainsRune(base, '-') && assertionName.MatchString(base)
	}
	if testdataName.MatchString(base) || slices.Contains(testFolders, base) || strings.HasSuffix("/"+name, "/src/test/resources") {
		return true
	}
	// Elsewhere such a test lies beside the very policy that is deployed.
	amongTests := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return part == "test" || part == "tests" || part == "e2e" })
	return amongTests && !l.isEnvironment(path.Dir(name), base) && slices.ContainsFunc(testSpecs, func(spec string) bool { return l.Files.Has(path.Join(name, spec)) })
}

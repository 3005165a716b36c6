package discover

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// inputPath is one PATH of the command line.
type inputPath struct {
	stage int
	name  string
	// dir is the PATH, or the folder of a PATH that is a file.
	dir string
	// repository is the root of the git repository that holds it, or "".
	repository string
	// isStream is true for standard input and pipes, which lie in no folder.
	isStream bool
	// isMissing is true for one that the snapshot lacks.
	isMissing bool
	// isProject is true for a folder that holds a whole project, of which manifests are one part.
	isProject bool
	entries   []walk.Entry
}

func (p *inputPath) isDir() bool { return p.name == p.dir }

// top returns the folder that the paths of Flux and Argo CD start from.
func (p *inputPath) top() string { return cmp.Or(p.repository, p.dir) }

// pointsAt reports whether the user must have meant a file or folder to be applied as it is. Deep
// in a project, it may as well be a template or a fragment that some script completes.
func (p *inputPath) pointsAt(name string) bool {
	return !p.isProject || name == p.name || path.Dir(name) == p.dir && !strings.HasPrefix(path.Base(name), ".")
}

// open looks at the paths, settles what may be read, and lists the files.
func (l *loader) open(ctx context.Context) (err error) {
	l.names = walk.NewNames(l.Files)
	for stage, given := range l.Paths {
		p, err := l.locate(stage, given)
		if err != nil {
			return err
		}
		l.inputs = append(l.inputs, p)
	}
	l.files = l.Files.Within(l.boundaries()...)
	l.catalog = catalog{loader: l}
	if len(l.inputs) > 0 {
		if l.vendored, err = l.Memory.OpenStore(l.files, cmp.Or(l.inputs[0].repository, ".")); err != nil {
			return err
		}
	}
	for _, p := range l.inputs {
		if p.isMissing {
			continue
		}
		if !p.isDir() {
			p.entries = []walk.Entry{{Name: p.name, Real: l.names.Real(p.name)}}
		} else if p.entries, err = walk.Folder(ctx, p.name, l.walkOptions(p)); err != nil {
			return source.NewError(p.name, err)
		}
	}
	return nil
}

func (l *loader) locate(stage int, given string) (*inputPath, error) {
	name := l.names.Of(given)
	p := &inputPath{stage: stage, name: name, dir: path.Dir(name)}
	kind, err := l.Files.Kind(given)
	switch {
	case l.Files.IsStream(given):
		p.name, p.dir, p.isStream = given, ".", true
	case err != nil && l.SkipsMissing:
		p.dir, p.isMissing = name, true
	case err != nil:
		return nil, err
	case kind == source.Folder:
		p.dir = name
		p.isProject = !l.describesCluster && (name == "." || l.isProjectRoot(name))
	}
	p.repository = l.names.Repository(p.dir)
	return p, nil
}

func (l *loader) isProjectRoot(dir string) bool {
	return slices.ContainsFunc([]string{".git", ".github", ".gitlab-ci.yml", "LICENSE"}, func(mark string) bool {
		return l.Files.Exists(path.Join(dir, mark))
	})
}

// boundaries returns the repository of each path, or else its folder and the working directory,
// and the files that the user named.
func (l *loader) boundaries() []string {
	var allowed []string
	for _, p := range l.inputs {
		allowed = append(allowed, p.name, p.top())
		if p.repository == "" {
			allowed = append(allowed, ".")
		}
		allowed = append(allowed, l.SettingsFor(p.name).ValueFiles...)
	}
	for i, name := range allowed {
		allowed[i] = l.names.Real(name)
	}
	slices.Sort(allowed)
	// Thousands of files that a hook names are all inside one repository.
	var outermost []string
	for _, boundary := range allowed {
		if !slices.ContainsFunc(outermost, func(dir string) bool { return walk.Within(boundary, dir) }) {
			outermost = append(outermost, boundary)
		}
	}
	return outermost
}

// admit lets an overlay that is in no repository reach a base beside it. Only a folder that holds
// a kustomization or a chart is let in, so that no reference opens up an arbitrary one.
func (l *loader) admit(dir string) {
	if l.files.Allows(dir) || slices.ContainsFunc(l.inputs, func(p *inputPath) bool { return p.repository != "" }) {
		return
	}
	holds := func(base string) bool { return l.Files.Exists(path.Join(dir, base)) }
	if slices.ContainsFunc(kustomizationFiles, holds) || holds(chartFile) {
		l.files = l.files.Within(append(l.files.Boundaries(), dir)...)
	}
}

func (l *loader) walkOptions(p *inputPath) walk.Options {
	options := walk.Options{Names: l.names, Files: l.files, Top: p.repository}
	if !l.describesCluster {
		options.IgnoreFiles, options.Skip = []string{".gitignore"}, l.reasonToSkip
	}
	return options
}

func (l *loader) excludes(name string) bool { return l.Excluded != nil && l.Excluded(name) }

func (l *loader) reasonToSkip(name string, isDir bool) string {
	if l.excludes(name) {
		return "the settings exclude it"
	}
	switch {
	case isDir && slices.ContainsFunc(l.Roots, func(root string) bool { return l.names.Contains(name, root) }):
	// The vendored store is a folder called vendor too.
	case isDir && slices.Contains([]string{"vendor", "node_modules", ".terraform", ".venv"}, path.Base(name)):
		return "it holds the files of other projects"
	case l.isTestInput(name, isDir):
		return "it is the input of a test, which may be broken on purpose"
	}
	return ""
}

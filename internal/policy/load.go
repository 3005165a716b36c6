package policy

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/storage"
	"github.com/open-policy-agent/opa/v1/storage/inmem"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// library is a user's Rego files and data files.
type library struct {
	texts   map[string]string
	modules map[string]*ast.Module
	data    map[string]any
}

func isTestFile(name string) bool { return strings.HasSuffix(name, "_test.rego") }

// load reads the files and folders at paths, but for the Rego files that skip picks.
func load(files *source.Files, paths []string, skip func(name string) bool) (*library, error) {
	l := &library{texts: map[string]string{}, modules: map[string]*ast.Module{}, data: map[string]any{}}
	read := map[string]bool{}
	for _, root := range paths {
		root = path.Clean(filepath.ToSlash(root))
		names, confined, err := list(files, root)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if read[name] || skip(name) {
				continue
			}
			read[name] = true
			if err := l.add(confined, root, name); err != nil {
				return nil, err
			}
		}
	}
	if len(l.modules) == 0 {
		return nil, fmt.Errorf("no policy (a .rego file) found in %s", strings.Join(paths, ", "))
	}
	return l, nil
}

// list returns the Rego and data files at root, and a reader that no link leads out of root's repository.
func list(files *source.Files, root string) ([]string, *source.Files, error) {
	if !files.IsFolder(root) {
		return []string{root}, files, nil
	}
	var names []string
	err := files.Walk(root, func(name string, kind source.Kind) error {
		switch isHidden := strings.HasPrefix(path.Base(name), "."); {
		case kind == source.Folder && isHidden:
			return fs.SkipDir
		case kind != source.Folder && !isHidden && (path.Ext(name) == ".rego" || isDataFile(name)):
			names = append(names, path.Join(root, name))
		}
		return nil
	})
	return names, files.Within(root, string(files.Boundary(root))), err
}

func isDataFile(name string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(name))
}

func (l *library) add(files *source.Files, root, name string) error {
	data, err := files.Read(name)
	if err != nil {
		return fmt.Errorf("policy: %w", err)
	}
	if isDataFile(name) {
		return l.addData(root, name, data)
	}
	l.texts[name], _ = source.Decode(data)
	l.modules[name], err = parse(name, l.texts[name])
	return err
}

// addData puts a file's keys under the names of the folders between root and it, as OPA does.
func (l *library) addData(root, name string, data []byte) error {
	documents, problems := manifest.Parse(name, data, manifest.Kubectl)
	// The manifests beside a policy are what it is tried on.
	if slices.ContainsFunc(documents, func(d manifest.Document) bool {
		return d.Root.Get("apiVersion").Exists() && d.Root.Get("kind").Exists()
	}) {
		return nil
	}
	if i := slices.IndexFunc(problems, func(p manifest.Problem) bool { return p.Refused }); i >= 0 {
		return fmt.Errorf("%v: the policy's data does not parse: %s", problems[i].At, problems[i].Message)
	}
	for _, document := range documents {
		value := document.Root.Data()
		for folder := path.Dir(name); name != root && folder != root; folder = path.Dir(folder) {
			value = map[string]any{path.Base(folder): value}
		}
		keyed, ok := value.(map[string]any)
		if !ok {
			return fmt.Errorf("%s:1: the policy's data must be a mapping, or lie in a folder that gives it a name", name)
		}
		if clash := merge(l.data, keyed); clash != "" {
			return fmt.Errorf("%s:1: data%s is already given by another of the policy's files", name, clash)
		}
	}
	return nil
}

// merge returns the path at which both hold a value, if there is one.
func merge(into, from map[string]any) string {
	for _, key := range slices.Sorted(maps.Keys(from)) {
		held, taken := into[key]
		if !taken {
			into[key] = from[key]
			continue
		}
		inner, isMap := held.(map[string]any)
		other, otherIsMap := from[key].(map[string]any)
		if !isMap || !otherIsMap {
			return "." + key
		}
		if clash := merge(inner, other); clash != "" {
			return "." + key + clash
		}
	}
	return ""
}

func (l *library) store() storage.Store {
	return inmem.NewFromObjectWithOpts(l.data, inmem.OptReturnASTValuesOnRead(true))
}

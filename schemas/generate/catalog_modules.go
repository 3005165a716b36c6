package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// kubernetesModules are read at the newest release, whichever a project requires. Fields are only
// ever added to them, so the catalogue takes every pod that any build of the project would.
var kubernetesModules = []string{"k8s.io/api", "k8s.io/apimachinery"}

// goModule is one release of a project. Of its dependencies, only those that hold a type of its
// API are downloaded, and nothing is compiled.
type goModule struct {
	path, folder string
	// required holds the version of each dependency, or the folder that replaces it.
	required map[string]string
}

var (
	requirement      = regexp.MustCompile(`(?m)^(?:require)?\s+(\S+\.\S+) (v\S+)\s*(?://.*)?$`)
	localReplacement = regexp.MustCompile(`(?m)^(?:replace)?\s+(\S+) => (\.\S+)`)
)

func openModule(path, version string) (*goModule, error) {
	if strings.HasPrefix(path, ".") {
		return &goModule{path: path, folder: filepath.Clean(path), required: map[string]string{path: "."}}, nil
	}
	folder, err := download(path + "@" + version)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(folder, "go.mod"))
	if err != nil {
		return nil, err
	}
	module := &goModule{path: path, folder: folder, required: map[string]string{path: "."}}
	for _, line := range []*regexp.Regexp{requirement, localReplacement} {
		for _, match := range line.FindAllStringSubmatch(string(text), -1) {
			module.required[match[1]] = match[2]
		}
	}
	return module, nil
}

// dependencies holds the answer for each module that was asked for, so that none is asked twice.
var dependencies = map[string]struct {
	folder string
	err    error
}{}

func (m *goModule) folderOf(importPath string) (string, error) {
	owner := ""
	for module := range m.required {
		if len(module) > len(owner) && strings.HasPrefix(importPath+"/", module+"/") {
			owner = module
		}
	}
	version, below := m.required[owner], strings.TrimPrefix(importPath, owner)
	switch {
	case owner == "":
		return "", fmt.Errorf("%s requires no module that has %q", m.path, importPath)
	case strings.HasPrefix(version, "."):
		return filepath.Join(m.folder, version, below), nil
	}
	target := owner + "@" + version
	answer, asked := dependencies[target]
	if !asked {
		answer.folder, answer.err = download(target)
		dependencies[target] = answer
	}
	return filepath.Join(answer.folder, below), answer.err
}

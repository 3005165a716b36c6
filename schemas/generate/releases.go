package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// release is a minor of Kubernetes 1, and the patch whose modules stand for it.
type release struct{ minor, patch int }

var releases = []release{
	{15, 12}, {16, 15}, {17, 17}, {18, 8}, {19, 16}, {20, 15}, {21, 14}, {22, 17},
	{23, 17}, {24, 17}, {25, 16}, {26, 15}, {27, 16}, {28, 15}, {29, 15}, {30, 14},
	{31, 14}, {32, 13}, {33, 13}, {34, 13}, {35, 12}, {36, 8}, {37, 2}, {38, 0},
}

// definitionsPath returns the import path below which the CRD types have a package a version.
func (r release) definitionsPath() string {
	if r.minor >= 38 {
		return "k8s.io/apiextensions-api/pkg/apis/apiextensions"
	}
	return "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
}

// packagePatterns match the packages that declare kinds.
func (r release) packagePatterns() []string {
	return []string{"k8s.io/api/*/v*", r.definitionsPath() + "/v*", "k8s.io/kube-aggregator/pkg/apis/apiregistration/v*"}
}

// moduleOf splits an import path below k8s.io into its module and the folder within that.
func moduleOf(importPath string) (module, folder string) {
	name, folder, _ := strings.Cut(strings.TrimPrefix(importPath, "k8s.io/"), "/")
	return "k8s.io/" + name, folder
}

// download puts a module of the release in Go's module cache, and returns its folder.
func (r release) download(module string) (string, error) {
	return download(fmt.Sprintf("%s@v0.%d.%d", module, r.minor, r.patch))
}

func download(target string) (string, error) {
	command := exec.Command("go", "mod", "download", "-json", target)
	// Outside any module, so that no go.sum is written; the source is only read, so any Go will do.
	command.Dir, command.Env = os.TempDir(), append(os.Environ(), "GOTOOLCHAIN=local")
	output, runErr := command.Output()
	var answer struct{ Dir, Sum, Error string }
	if err := json.Unmarshal(output, &answer); err != nil {
		return "", fmt.Errorf("downloading %s: %w (go: %w)", target, err, runErr)
	}
	switch {
	case answer.Dir != "":
		return answer.Dir, nil
	case answer.Sum == "":
		return "", fmt.Errorf("downloading %s: %s", target, answer.Error)
	}
	// A module that asks for a newer Go is fetched and verified, but its folder is left unsaid.
	cache, err := exec.Command("go", "env", "GOMODCACHE").Output()
	return filepath.Join(strings.TrimSpace(string(cache)), target), err
}

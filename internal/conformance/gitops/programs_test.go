//go:build conformance && linux

package gitops

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	kustomizeController        = "github.com/fluxcd/kustomize-controller"
	kustomizeControllerVersion = "v1.9.6"
	// The controller's own go.mod has this replacement, which a module that requires it must repeat.
	digestWithBlake3 = "github.com/opencontainers/go-digest=github.com/opencontainers/go-digest@v1.0.1-0.20220411205349-bde1400a84be"
)

var condaPackages = []string{"argocd-cli=3.4.3", "redis-server", "kubernetes-helm=3.19", "kustomize=5.8.1", "flux=2.8.8"}

func cached(names ...string) string {
	cache, err := os.UserCacheDir()
	exitOn(err)
	return filepath.Join(append([]string{cache, "slipway-conformance"}, names...)...)
}

func programsFolder() string {
	return cached(strings.ReplaceAll(strings.Join(condaPackages, "_"), "=", "-"))
}

func program(name string) string { return filepath.Join(programsFolder(), "bin", name) }

func helm4Folder() string { return cached("kubernetes-helm-4.2") }

func controllerFolder() string { return cached("kustomize-controller-" + kustomizeControllerVersion) }

// once fills a folder, unless an earlier run got to the end of that.
func once(folder string, fill func() error) error {
	mark := filepath.Join(folder, "complete")
	if _, err := os.Stat(mark); err == nil {
		return nil
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	return os.WriteFile(mark, nil, 0o644)
}

func providePrograms() error {
	return errors.Join(install(programsFolder(), condaPackages...), install(helm4Folder(), "kubernetes-helm=4.2"))
}

func install(folder string, packages ...string) error {
	return once(folder, func() error {
		args := append([]string{"create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge"}, packages...)
		_, err := output(exec.Command("micromamba", args...))
		return err
	})
}

// buildKustomizeController leaves the controller and its CRD in a module of their own.
func buildKustomizeController() error {
	folder := controllerFolder()
	return once(folder, func() error {
		err := os.MkdirAll(folder, 0o755)
		var source string
		for _, args := range [][]string{
			{"mod", "init", "oracle"},
			{"mod", "edit", "-replace", digestWithBlake3},
			{"get", kustomizeController + "/api@" + kustomizeControllerVersion},
			{"get", "-tool", kustomizeController + "@" + kustomizeControllerVersion},
			{"build", "-mod=mod", "-ldflags=-s -w", "-o", "controller", kustomizeController},
			{"list", "-m", "-f", "{{.Dir}}", kustomizeController},
		} {
			if err != nil {
				return err
			}
			command := exec.Command("go", args...)
			command.Dir = folder
			source, err = output(command)
		}
		if err != nil {
			return err
		}
		return os.CopyFS(filepath.Join(folder, "crds"), os.DirFS(filepath.Join(source, "config", "crd", "bases")))
	})
}

func output(command *exec.Cmd) (string, error) {
	printed, err := command.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return "", fmt.Errorf("%s: %w\n%s", command, err, exit.Stderr)
	}
	return strings.TrimSpace(string(printed)), err
}

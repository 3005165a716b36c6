//go:build conformance

package controlplane

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/slipway-lint/slipway/schemas"
)

const defaultRelease = "1.34.3"

// findBinaries returns the folder that holds etcd, kube-apiserver and kubectl: KUBEBUILDER_ASSETS, or
// else that of the release in CONFORMANCE_VERSION.
func findBinaries() (string, error) {
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		return assets, nil
	}
	return provide(cmp.Or(os.Getenv("CONFORMANCE_VERSION"), defaultRelease))
}

// provide installs or builds a release on first use.
func provide(release string) (string, error) {
	version, err := schemas.ParseVersion(release)
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "slipway-conformance", release)
	binaries := filepath.Join(prefix, "bin")
	if _, err := os.Stat(filepath.Join(binaries, "kube-apiserver")); err == nil {
		return binaries, nil
	}
	// conda-forge has none of these.
	if version >= 26 && version <= 28 || version >= 35 {
		return binaries, build(version, release, prefix)
	}
	return binaries, install(release, prefix)
}

func install(release, prefix string) error {
	command := exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge",
		"kubernetes-server="+release, "kubernetes-client="+release, "etcd")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("set KUBEBUILDER_ASSETS, or put micromamba on the PATH: %w\n%s", err, output)
	}
	return nil
}

// build compiles a server from its Go module, and gives it the default release's etcd and kubectl.
func build(version schemas.Version, release, prefix string) error {
	others, err := provide(defaultRelease)
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(prefix), os.MkdirAll(filepath.Join(prefix, "bin"), 0o755)); err != nil {
		return err
	}
	for _, name := range []string{"etcd", "kubectl"} {
		if err := os.Symlink(filepath.Join(others, name), filepath.Join(prefix, "bin", name)); err != nil {
			return err
		}
	}
	if err := writeModule(release, prefix); err != nil {
		return err
	}
	// A server that does not know its minor goes on serving the API versions that it should have removed.
	stamp := fmt.Sprintf("-s -X %s.gitVersion=v%s -X %[1]s.gitMajor=1 -X %[1]s.gitMinor=%[3]d", "k8s.io/component-base/version", release, int(version))
	_, err = runGo(prefix, "build", "-mod=mod", "-ldflags", stamp, "-o", "bin/", "k8s.io/kubernetes/cmd/kube-apiserver")
	return err
}

// writeModule pins the siblings that k8s.io/kubernetes requires at the placeholder v0.0.0.
func writeModule(release, folder string) error {
	path, module := filepath.Join(folder, "go.mod"), "module server\ngo 1.26.0\nrequire k8s.io/kubernetes v"+release+"\n"
	if err := os.WriteFile(path, []byte(module), 0o644); err != nil {
		return err
	}
	theirs, err := runGo(folder, "list", "-mod=mod", "-m", "-f", "{{.GoMod}}", "k8s.io/kubernetes")
	if err != nil {
		return err
	}
	requirements, err := os.ReadFile(theirs)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(requirements)) {
		if words := strings.Fields(line); len(words) > 1 && words[1] == "v0.0.0" {
			module += fmt.Sprintf("replace %s => %[1]s v0.%s\n", words[0], strings.TrimPrefix(release, "1."))
		}
	}
	return os.WriteFile(path, []byte(module), 0o644)
}

func runGo(folder string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Dir, command.Stderr = folder, os.Stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	return strings.TrimSpace(string(output)), nil
}

//go:build conformance

package controlplane

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const defaultRelease = "1.34.3"

// findBinaries returns the folder that holds etcd, kube-apiserver and kubectl: KUBEBUILDER_ASSETS, or
// else the release in CONFORMANCE_VERSION, which micromamba installs from conda-forge on first use.
func findBinaries() (string, error) {
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		return assets, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	release := cmp.Or(os.Getenv("CONFORMANCE_VERSION"), defaultRelease)
	prefix := filepath.Join(cache, "slipway-conformance", release)
	binaries := filepath.Join(prefix, "bin")
	if _, err := os.Stat(filepath.Join(binaries, "kube-apiserver")); err == nil {
		return binaries, nil
	}
	install := exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge",
		"kubernetes-server="+release, "kubernetes-client="+release, "etcd")
	if output, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("set KUBEBUILDER_ASSETS, or put micromamba on the PATH: %w\n%s", err, output)
	}
	return binaries, nil
}

//go:build conformance && linux

package gitops

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestFlux(t *testing.T) { playRound(t, "flux", fluxGenerator(), startFlux) }

const (
	kustomizeAPI = "kustomize.toolkit.fluxcd.io/v1"
	sourceAPI    = "source.toolkit.fluxcd.io/v1"
)

// flux stands in for source-controller: an artifact is all of a repository's files.
type flux struct {
	*cluster
	folder, address string
	// artifacts holds each install's status of a GitRepository.
	artifacts map[string]object
	// commits counts those of each install.
	commits map[string]int
}

func startFlux(c *cluster) controller {
	f := &flux{cluster: c, folder: c.t.TempDir(), artifacts: map[string]object{}, commits: map[string]int{}}
	server := httptest.NewServer(http.FileServer(http.Dir(f.folder)))
	c.t.Cleanup(server.Close)
	f.address = server.URL

	exported, err := output(exec.Command(program("flux"), "install", "--export", "--components", "source-controller"))
	must(c.t, err)
	for _, o := range parseAll(exported) {
		if o["kind"] == "CustomResourceDefinition" || o["kind"] == "Namespace" {
			must(c.t, c.create(o))
		}
	}
	c.kubectl("create", "-f", filepath.Join(controllerFolder(), "crds"))
	c.kubectl("wait", "--for", "condition=established", "--timeout", "3m", "crd", "--all")
	// A Kustomization that waits for ever keeps its worker.
	command := exec.Command(filepath.Join(controllerFolder(), "controller"), "--concurrent", "500", "--requeue-dependency", "10s",
		"--no-remote-bases", "--metrics-addr", "127.0.0.1:8080", "--health-addr", "127.0.0.1:9440", "--log-level", "error")
	command.Env = []string{"RUNTIME_NAMESPACE=flux-system", "TMPDIR=" + c.t.TempDir(), "GOGC=400"}
	c.Run(c.t, "kustomize-controller", command)
	return f
}

func (f *flux) publish(r *repository) []object {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	files := tar.NewWriter(compressed)
	for name, text := range r.files {
		must(f.t, files.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(text))}))
		_, err := files.Write([]byte(text))
		must(f.t, err)
	}
	must(f.t, files.Close())
	must(f.t, compressed.Close())
	name := r.name + ".tar.gz"
	must(f.t, os.WriteFile(filepath.Join(f.folder, name), archive.Bytes(), 0o644))
	f.commits[r.name]++
	f.artifacts[r.name] = parse(fmt.Sprintf(`status: {artifact: {path: %s, url: "%s/%[1]s", revision: "%[3]s",
  digest: "sha256:%[4]x", lastUpdateTime: "2020-01-01T00:00:00Z"}}`, name, f.address, f.revisionOf(r.name), sha256.Sum256(archive.Bytes())))
	return parseAll(r.files[appliedByHand])
}

func (f *flux) revisionOf(name string) string {
	return fmt.Sprintf("main@sha1:%040d", f.commits[installName.FindString(name)])
}

type fluxObject struct {
	header `json:",inline"`
	Status struct {
		Artifact struct {
			Revision string `json:"revision"`
		} `json:"artifact"`
		Attempted  string      `json:"lastAttemptedRevision"`
		Conditions []condition `json:"conditions"`
	} `json:"status"`
}

func (f *flux) observe() []report {
	for _, source := range list[fluxObject](f.cluster, sourceAPI, "GitRepository") {
		if source.Status.Artifact.Revision != f.revisionOf(source.Metadata.Name) {
			must(f.t, f.patch(source.header, f.artifacts[installName.FindString(source.Metadata.Name)], "status"))
		}
	}
	var reports []report
	for _, k := range list[fluxObject](f.cluster, kustomizeAPI, "Kustomization") {
		ready := conditionOf(k.Status.Conditions, "Ready")
		state := report{k.Metadata.Name, unseen, ready.Message}
		switch progress := conditionOf(k.Status.Conditions, "Reconciling").Message; {
		case f.commits[installName.FindString(k.Metadata.Name)] > 1 && k.Status.Attempted != f.revisionOf(k.Metadata.Name):
		case ready.Status == "True":
			state.outcome = synced
		case ready.Reason == "DependencyNotReady":
			state.outcome = stuck
		case strings.HasPrefix(ready.Message, "Source artifact not found"):
			// The stand-in is about to provide it.
		case ready.Status == "False":
			state.outcome = failed
		case strings.HasPrefix(progress, "Running health checks"):
			state.outcome, state.message = stuck, progress
		}
		reports = append(reports, state)
	}
	return reports
}

// nudge has nothing to do: the controller polls whatever it waits for.
func (f *flux) nudge() {}

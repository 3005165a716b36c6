package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func vendorSite(t *testing.T) (*httptest.Server, fstest.MapFS) {
	logins := t.TempDir()
	t.Setenv("DOCKER_CONFIG", logins)
	t.Setenv("HELM_REGISTRY_CONFIG", filepath.Join(logins, "config.json"))
	t.Setenv("HELM_REPOSITORY_CONFIG", filepath.Join(logins, "repositories.yaml"))
	files := fstest.MapFS{}
	server := httptest.NewServer(http.FileServerFS(files))
	t.Cleanup(server.Close)
	return server, files
}

func packedChart(t *testing.T, files fstest.MapFS) *fstest.MapFile {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	writer := tar.NewWriter(zipper)
	must(t, firstError(writer.AddFS(files), writer.Close(), zipper.Close()))
	return &fstest.MapFile{Data: packed.Bytes()}
}

const vendoredConfigMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: remote}\n"

func TestVendorFollowsChartsAndLintReadsThemOffline(t *testing.T) {
	server, files := vendorSite(t)
	chart := func(name, dependency string) string {
		text := "apiVersion: v2\nname: " + name + "\nversion: 1.2.0\n"
		if dependency != "" {
			text += "dependencies: [{name: " + dependency + ", version: 1.x, repository: '" + server.URL + "'}]\n"
		}
		return text
	}
	files["index.yaml"] = &fstest.MapFile{Data: []byte("entries: {db: [{version: 1.2.0, urls: [db.tgz]}], disk: [{version: 1.2.0, urls: [disk.tgz]}]}")}
	files["db.tgz"] = packedChart(t, fstest.MapFS{"db/Chart.yaml": {Data: []byte(chart("db", "disk"))}})
	files["disk.tgz"] = packedChart(t, fstest.MapFS{
		"disk/Chart.yaml": {Data: []byte(chart("disk", ""))}, "disk/templates/a.yaml": {Data: []byte(vendoredConfigMap)},
	})
	enter(t, "-- chart/Chart.yaml --\n"+chart("shop", "db"))
	lintJSON(t, ".").want(t, "note render-skipped chart/Chart.yaml:4")

	slipway(t, "vendor").want(t, statusClean, "fetched   "+server.URL+"/db@1.x (1.2.0)", "fetched   "+server.URL+"/disk@1.x")
	server.Close()
	if report := lintJSON(t, ".").want(t); report.Summary.Objects != 1 {
		t.Errorf("lint saw %d objects, want the vendored one", report.Summary.Objects)
	}
	slipway(t, "vendor").want(t, statusClean, "unchanged")
	slipway(t, "vendor --update").want(t, statusFailed, "cannot fetch "+server.URL+"/db@1.x", "2 of 2 remote sources")

	templates, err := filepath.Glob(".slipway/vendor/disk-*/templates/a.yaml")
	must(t, err)
	writeFile(t, templates[0], "tampered")
	slipway(t, "lint").want(t, statusClean, "differ from the digest")
}

func TestVendorWithNothingRemote(t *testing.T) {
	enter(t, "-- app.yaml --\n"+vendoredConfigMap)
	slipway(t, "vendor").want(t, statusClean, "no remote source")
}

func TestVendorFetchesAFileThatAKustomizationNames(t *testing.T) {
	server, files := vendorSite(t)
	files["app.yaml"] = &fstest.MapFile{Data: []byte(vendoredConfigMap)}
	enter(t, "-- app/kustomization.yaml --\nresources:\n- "+server.URL+"/app.yaml\n")
	lintJSON(t, "app").want(t, "note render-skipped app/kustomization.yaml:2")
	slipway(t, "vendor app").want(t, statusClean, "fetched")
	server.Close()
	if report := lintJSON(t, "app").want(t); report.Summary.Objects != 1 {
		t.Errorf("lint saw %d objects, want the vendored one", report.Summary.Objects)
	}
}

func TestVendorFetchesWhatTheBaseNames(t *testing.T) {
	server, files := vendorSite(t)
	files["v1.yaml"] = &fstest.MapFile{Data: []byte(vendoredConfigMap + "data: {mode: fast}\n")}
	files["v2.yaml"] = &fstest.MapFile{Data: []byte(vendoredConfigMap + "data: {mode: slow}\n")}
	enterCommitted(t, "-- app/kustomization.yaml --\nresources:\n- "+server.URL+"/v1.yaml\n")
	replaceIn(t, "app/kustomization.yaml", "v1.yaml", "v2.yaml")
	slipway(t, "vendor").want(t, statusClean)
	slipway(t, "diff").want(t, statusClean, "the base does not render it whole")
	slipway(t, "vendor --base HEAD").want(t, statusClean, "fetched   "+server.URL+"/v1.yaml")
	slipway(t, "diff").want(t, statusClean, `data[mode]: "fast" -> "slow"`)
}

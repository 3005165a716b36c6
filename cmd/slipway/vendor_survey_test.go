package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func helmRelease(spec string) string {
	return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: shop, namespace: default}\nspec:\n  interval: 1m\n  " + spec + "\n"
}

func TestPruneKeepsWhatABrokenPartMayName(t *testing.T) {
	server, files := vendorSite(t)
	files["app.yaml"] = &fstest.MapFile{Data: []byte(vendoredConfigMap)}
	files["index.yaml"] = &fstest.MapFile{Data: []byte("entries: {db: [{version: 1.2.0, urls: [db.tgz]}]}")}
	files["db.tgz"] = packedChart(t, fstest.MapFS{"db/Chart.yaml": {Data: []byte("apiVersion: v2\nname: db\nversion: 1.2.0\n")}})
	base := "resources: [" + server.URL + "/app.yaml]\n"
	chart := "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{name: db, version: 1.2.0, repository: '" + server.URL + "'}]\n"
	release := helmRelease("chart: {spec: {chart: db, version: 1.x, sourceRef: {kind: HelmRepository, name: charts}}}")
	repository := "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: charts, namespace: default}\nspec: {url: '" + server.URL + "'}\n"
	enter(t, "-- app/kustomization.yaml --\n"+base+"-- chart/Chart.yaml --\n"+chart+"-- flux/release.yaml --\n"+release+"-- flux/repository.yaml --\n"+repository)
	slipway(t, "vendor").want(t, statusClean, "fetched")
	lock := readFile(t, ".slipway/vendor/lock.json")

	for _, broken := range [][2]string{
		{"app/kustomization.yaml", base + "patchs: []\n"},
		{"app/kustomization.yaml", base + "<<<<<<< HEAD\n"},
		{"chart/Chart.yaml", chart + "[\n"},
		{"flux/release.yaml", release + "[\n"},
		{"flux/release.yaml", strings.Replace(release, "kind: HelmRelease\n", "", 1)},
		{"flux/release.yaml", "{{ if .on }}\n" + release + "{{ end }}\n"},
		{"flux/release.yaml", strings.Replace(release, "1.x", `"${version}"`, 1)},
		{"flux/repository.yaml", ""},
	} {
		whole := readFile(t, broken[0])
		writeFile(t, broken[0], broken[1])
		if got := slipway(t, "vendor --prune"); readFile(t, ".slipway/vendor/lock.json") != lock || !strings.Contains(got.err, "kept") {
			t.Fatalf("with %s as\n%s\n%s%s", broken[0], broken[1], got.out, got.err)
		}
		writeFile(t, broken[0], whole)
	}

	must(t, os.RemoveAll("chart"))
	slipway(t, "vendor --prune").want(t, statusClean, "removed   "+server.URL+"/db@1.2.0")
	writeFile(t, "app/kustomization.yaml", "[")
	slipway(t, "vendor --force").want(t, statusFailed, "only for --prune")
	slipway(t, "vendor --prune --force").want(t, statusClean, "removed   "+server.URL+"/app.yaml")
}

func TestVendorAsksForTheDigestOfAnOCIRepository(t *testing.T) {
	server, _ := vendorSite(t)
	digest := "sha256:" + strings.Repeat("ab", 32)
	for ref, want := range map[string]string{
		"digest: '" + digest + "', semver: 1.x, tag: 2.0.0": "/db@" + digest,
		"tag: '2.0.0@" + digest + "'":                       "/db@2.0.0@" + digest,
	} {
		enter(t, "-- release.yaml --\n"+helmRelease("chartRef: {kind: OCIRepository, name: db}")+
			"-- source.yaml --\napiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {name: db, namespace: default}\n"+
			"spec: {url: 'oci://"+server.Listener.Addr().String()+"/db', ref: {"+ref+"}}\n")
		slipway(t, "vendor").want(t, statusFailed, want+": ", digest+": not found")
	}
}

package main

import (
	"strings"
	"testing"
	"testing/fstest"
)

// newerCertificates has a field that the catalogue lacks, and no other.
const newerCertificates = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: certificates.cert-manager.io}
spec:
  group: cert-manager.io
  scope: Namespaced
  names: {kind: Certificate, plural: certificates}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {quantum: {type: boolean}}}}}}
`

const newerCertificate = "apiVersion: cert-manager.io/v1\nkind: Certificate\nmetadata: {name: web, namespace: default}\nspec:\n  quantum: true\n  isCA: true\n"

func TestVendorPinsTheCRDsOfTheSettings(t *testing.T) {
	server, files := vendorSite(t)
	files["crds.yaml"] = &fstest.MapFile{Data: []byte(newerCertificates)}
	enter(t, "-- .slipway.yaml --\nversion: 1\ncrds:\n- "+server.URL+"/crds.yaml\n-- app.yaml --\n"+newerCertificate)
	slipway(t, "lint").want(t, statusClean, ".slipway.yaml:3", "are not vendored", `no field "quantum"`)
	slipway(t, "vendor").want(t, statusClean, "fetched")
	slipway(t, "vendor --prune").want(t, statusClean, "unchanged")
	server.Close()
	lintJSON(t, ".").want(t, "error unknown-field app.yaml:6")
	writeFile(t, ".slipway.yaml", "version: 1\ncrds: [crds/all.yaml]\n")
	slipway(t, "lint").want(t, statusFailed, "go under schemas")
}

func TestTheCRDsOfAVendoredChartServeOtherBundles(t *testing.T) {
	server, files := vendorSite(t)
	files["index.yaml"] = &fstest.MapFile{Data: []byte("entries: {certs: [{version: 1.2.0, urls: [certs.tgz]}]}")}
	files["certs.tgz"] = packedChart(t, fstest.MapFS{
		"certs/Chart.yaml": {Data: []byte("apiVersion: v2\nname: certs\nversion: 1.2.0\n")}, "certs/crds/all.yaml": {Data: []byte(newerCertificates)},
	})
	enter(t, "-- flux/release.yaml --\n"+helmRelease("chart: {spec: {chart: certs, version: 1.x, sourceRef: {kind: HelmRepository, name: charts}}}")+
		"-- flux/repository.yaml --\napiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: charts, namespace: default}\nspec: {url: '"+server.URL+"'}\n"+
		"-- app/kustomization.yaml --\nresources: [all.yaml]\n-- app/all.yaml --\n"+newerCertificate)
	slipway(t, "vendor").want(t, statusClean, "fetched")
	lintJSON(t, ".").want(t, "error unknown-field app/all.yaml:6")
}

func TestAVeryLongExpressionIsNotParsed(t *testing.T) {
	enter(t, "-- app.yaml --\napiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nmetadata: {name: web}\nspec:\n  groups:\n  - name: web\n    rules:\n"+
		"    - {record: a, expr: '"+strings.Repeat("(", 64<<10+1)+"'}\n")
	slipway(t, "lint app.yaml").want(t, statusClean, "limit of 64 KiB")
}

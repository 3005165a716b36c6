package helm

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
)

func subchart(dir, name string) string {
	return "-- " + dir + "/Chart.yaml --\n{apiVersion: v2, name: " + name + ", version: 1.2.0}\n" +
		"-- " + dir + "/values.yaml --\n{size: small, shared: {port: http}}\n" +
		"-- " + dir + "/templates/a.yaml --\n" + configMap("{{ .Chart.Name }}", "size: {{ .Values.size }}")
}

func TestLocalDependencies(t *testing.T) {
	renderer := enter(t, "-- chart/Chart.yaml --\n"+plainChart+`dependencies:
- {name: db, version: 1.x, alias: orders, import-values: [{child: shared, parent: imported}]}
- {name: db, version: 1.x, alias: stock, condition: stock.enabled}
- {name: cache, version: 1.2.0, repository: "https://charts.example.com"}
- {name: queue, version: 1.2.0, repository: "file://../queue"}
-- chart/values.yaml --
{orders: {size: large}, stock: {enabled: false}}
-- chart/templates/a.yaml --
`+configMap("own", "port: {{ .Values.imported.port }}")+subchart("chart/charts/db", "db")+subchart("queue", "queue"))
	write(t, "chart/charts/cache-1.2.0.tgz", pack(t, subchart("cache", "cache")))
	result := renderer.Render(t.Context(), Request{Chart: "chart"})
	wantFindings(t, result)
	wantNames(t, result, "cache", "orders", "queue", "own")
	wantEqual(t, "large", dataOf(t, result, "orders")["size"])
	wantEqual(t, "http", dataOf(t, result, "own")["port"])
	wantEqual(t, nil, result.Remotes)
	for name, want := range map[string]string{"cache": "chart/Chart.yaml:7", "orders": "chart/charts/db/templates/a.yaml:6", "queue": "queue/templates/a.yaml:6"} {
		wantEqual(t, want, objectNamed(t, result, name).Locate(manifest.NewPath("data", "size")).Key.String())
	}
	wantNames(t, renderer.Render(t.Context(), Request{Chart: "chart/charts/cache-1.2.0.tgz"}), "cache")
}

func TestMissingDependencies(t *testing.T) {
	result := renderChart(t, "-- chart/Chart.yaml --\n"+plainChart+`dependencies:
- {name: common, version: 2.x, repository: "oci://registry.example.com/charts"}
- {name: db, version: 1.0.0, repository: "https://charts.example.com"}
- {name: search, version: 1.0.0, repository: "@stable", condition: search.enabled}
-- chart/Chart.lock --
dependencies:
- {name: common, version: 2.3.4, repository: "oci://registry.example.com/charts"}
-- chart/values.yaml --
search: {enabled: false}
-- chart/templates/a.yaml --
`+configMap(`{{ include "common.name" . }}`, "a: b")+
		"-- chart/templates/b.yaml --\n"+configMap("b", "port: {{ .Values.db.service.port }}")+
		"-- chart/templates/c.yaml --\n"+configMap("c", "a: b"), Request{})
	wantFindings(t, result, "note render-skipped chart/Chart.yaml:5: dependencies common, db are not on disk")
	wantNames(t, result, "c")
	wantEqual(t, true, result.Incomplete)
	wantEqual(t, []vendored.Remote{
		{Kind: vendored.Chart, URL: "oci://registry.example.com/charts", Name: "common", Ref: "2.3.4"},
		{Kind: vendored.Chart, URL: "https://charts.example.com", Name: "db", Ref: "1.0.0"},
	}, result.Remotes)
}

func TestVendoredDependency(t *testing.T) {
	remote := vendored.Remote{Kind: vendored.Chart, URL: "https://charts.example.com", Name: "db", Ref: "1.x"}
	dir := vendored.Dir + "/" + remote.ID()
	renderer := enter(t, "-- chart/Chart.yaml --\n"+plainChart+
		"dependencies: [{name: db, version: 1.x, repository: 'https://charts.example.com/'}]\n"+subchart(dir, "db"))
	digest, err := vendored.Digest(source.Disk().Files(), dir)
	must(t, err)
	lock, err := vendored.Lock{remote.ID(): {ID: remote.ID(), Remote: remote, Digest: digest}}.Encode()
	must(t, err)
	write(t, filepath.Join(vendored.Dir, vendored.LockFile), lock)
	render := func() Result {
		renderer.environment.Vendored, err = vendored.Open(source.Disk().Files(), ".", &vendored.Checks{})
		must(t, err)
		return renderer.Render(t.Context(), Request{Chart: "chart"})
	}
	intact := render()
	wantFindings(t, intact)
	wantNames(t, intact, "db")

	must(t, os.Remove(dir+"/values.yaml"))
	tampered := render()
	wantFindings(t, tampered, "warning render-skipped chart/Chart.yaml:4: differ from the digest", "note render-skipped chart/Chart.yaml:4: not on disk")
	wantNames(t, tampered)
}

func TestEmptyFolderInChartsIsNoSubchart(t *testing.T) {
	renderer := enter(t, "-- chart/templates/a.yaml --\n"+configMap("a", "a: b"))
	must(t, os.MkdirAll("chart/charts/db", 0o755))
	result := renderer.Render(t.Context(), Request{Chart: "chart"})
	wantFindings(t, result)
	wantNames(t, result, "a")
}

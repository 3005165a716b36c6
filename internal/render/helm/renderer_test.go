package helm

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/source"
)

func TestValuesOverrideInOrder(t *testing.T) {
	result := renderChart(t, `
-- chart/values.yaml --
{a: chart, b: chart, c: chart, d: chart, e: chart, gone: chart}
-- prod.yaml --
{b: file, c: file, d: file, e: file, gone: null}
-- chart/templates/all.yaml --
`+configMap("{{ .Release.Name }}.{{ .Release.Namespace }}", "{{- toYaml .Values | nindent 2 }}"), Request{
		Namespace: "sales", ValueFiles: []string{"prod.yaml"}, Values: map[string]any{"c": "inline", "d": "inline"},
		SetValues: []string{"d=set,e=set"}, SetStrings: []string{"e=1"},
	})
	wantFindings(t, result)
	wantEqual(t, map[string]string{"a": "chart", "b": "file", "c": "inline", "d": "set", "e": "1"}, dataOf(t, result, "shop.sales"))
}

func TestWhatIsRenderedAndWhatIsLeftOut(t *testing.T) {
	result := renderChart(t, `
-- chart/Chart.yaml --
{apiVersion: v2, name: My_Shop, version: 1.0.0}
-- chart/.helmignore --
*.bak
-- chart/templates/old.bak --
{{ broken
-- chart/templates/NOTES.txt --
Thanks: for: installing
-- chart/crds/pool.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: "{{ untouched }}"}
spec: {group: example.com, names: {kind: Pool}, versions: [{name: v1, served: true}]}
-- chart/templates/tests/probe.yaml --
apiVersion: v1
kind: Pod
metadata: {name: probe, annotations: {helm.sh/hook: test}}
-- chart/templates/a.yaml --
`+configMap("{{ .Release.Name }}", `pools: {{ .Capabilities.APIVersions.Has "example.com/v1/Pool" | quote }}`), Request{})
	wantFindings(t, result)
	wantNames(t, result, "{{ untouched }}", "my-shop", "probe")
	wantEqual(t, "true", dataOf(t, result, "my-shop")["pools"])
	wantEqual(t, "test", objectNamed(t, result, "probe").Annotation("helm.sh/hook"))
	if len(result.CRDs) != 1 || !result.CRDs[0].Locate(nil).Literal {
		t.Errorf("CRDs = %v, want the one in crds, as a literal", result.CRDs)
	}
}

func TestCapabilitiesFollowTheTarget(t *testing.T) {
	chart := "-- chart/templates/a.yaml --\n" + configMap("a", `kube: {{ .Capabilities.KubeVersion }}
  helm: {{ .Capabilities.HelmVersion.Version | substr 0 2 }}
  policies: {{ .Capabilities.APIVersions.Has "policy/v1beta1/PodSecurityPolicy" | quote }}
  extra: {{ .Capabilities.APIVersions.Has "example.com/v1" | quote }}`)
	old := renderChart(t, chart, Request{Version: 24, Helm3: true, APIVersions: []string{"example.com/v1"}})
	wantEqual(t, map[string]string{"kube": "v1.24.0", "helm": "v3", "policies": "true", "extra": "true"}, dataOf(t, old, "a"))
	recent := renderChart(t, chart, Request{Version: 25})
	wantEqual(t, map[string]string{"kube": "v1.25.0", "helm": "v4", "policies": "false", "extra": "false"}, dataOf(t, recent, "a"))
}

func TestKubeVersionConstraint(t *testing.T) {
	chart := "-- chart/Chart.yaml --\n" + plainChart + "kubeVersion: '>=1.30.2-0'\n"
	wantFindings(t, renderChart(t, chart, Request{Version: 30}))
	wantFindings(t, renderChart(t, chart, Request{Version: 29}), "error render-failed chart/Chart.yaml:4: the target is 1.29")
}

func TestOutputIsTheSameEachTime(t *testing.T) {
	chart := `
-- chart/templates/a.yaml --
{{- $ca := genCA "ca" 365 }}{{ $leaf := genSignedCert "shop" nil (list "shop") 365 $ca }}
` + configMap("a", `first: {{ randAlphaNum 16 }}
  second: {{ randAlphaNum 16 }}
  others: {{ list (uuidv4) (randNumeric 4) (randInt 1 99) (randBytes 8) (now | date "15:04:05.000") (htpasswd "a" "b") | quote }}
  keys: {{ keys (dict "a" 1 "b" 2 "c" 3 "d" 4 "e" 5 "f" 6 "g" 7 "h" 8 "i" 9) | join "" }}
  sealed: {{ encryptAES "key" "text" | quote }}
  opened: {{ encryptAES "key" "text" | decryptAES "key" }}
  host: {{ getHostByName "localhost" | quote }}
  rsa: {{ genPrivateKey "rsa" | quote }}
  cert: {{ $leaf.Cert | quote }}
  key: {{ $leaf.Key | quote }}`)
	data := dataOf(t, renderChart(t, chart, Request{}), "a")
	wantEqual(t, data, dataOf(t, renderChart(t, chart, Request{}), "a"))
	wantEqual(t, []string{"abcdefghi", "text", ""}, []string{data["keys"], data["opened"], data["host"]})
	if data["first"] == data["second"] || len(data["first"]) != 16 {
		t.Errorf("random strings are %q and %q, want two of 16 letters", data["first"], data["second"])
	}
	_, err := tls.X509KeyPair([]byte(data["cert"]), []byte(data["key"]))
	must(t, err)
}

func TestValuesSchema(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a schema was fetched") }))
	defer server.Close()
	chart := `
-- chart/values.schema.json --
{"required": ["host"], "properties": {
  "replicas": {"type": "integer"}, "password": {"pattern": "^[a-z]+$"},
  "pod": {"$ref": "` + server.URL + `/pod.json#/definitions/pod"}}}
-- chart/values.yaml --
replicas: 1
pod: {}
-- bad.yaml --
host: shop
replicas: two
password: hunter2
-- chart/templates/a.yaml --
` + configMap("a", "host: {{ .Values.host }}") + "-- chart/templates/b.yaml --\n" + configMap("b", "a: b")
	wantFindings(t, renderChart(t, chart, Request{SetValues: []string{"host=shop"}}))
	unset := renderChart(t, chart, Request{})
	wantFindings(t, unset, "note render-skipped chart/values.schema.json:1: needs the value host")
	wantNames(t, unset, "b")
	wantFindings(t, renderChart(t, chart, Request{ValueFiles: []string{"bad.yaml"}}),
		"error render-failed bad.yaml:3: the value password must match ^[a-z]+$",
		"error render-failed bad.yaml:2: the value replicas must be of type integer, not string")
}

func TestOverlayReplacesATemplate(t *testing.T) {
	enter(t, "-- chart/templates/a.yaml --\n"+configMap("saved", "a: b"))
	files, record := source.Disk().WithUnsaved(map[string][]byte{"chart/templates/a.yaml": []byte(configMap("edited", "a: b"))}).Files().Recording()
	result := NewRenderer(render.Environment{Files: files}).Render(t.Context(), Request{Chart: "chart"})
	wantNames(t, result, "edited")
	wantEqual(t, []string{"chart/.helmignore", "chart/Chart.yaml", "chart/templates/a.yaml"}, record.Files(files.Snapshot))
}

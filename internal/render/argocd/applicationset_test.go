package argocd

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/worker"
)

func TestMain(m *testing.M) {
	worker.ServeIfAsked()
	os.Exit(m.Run())
}

// fleet is a repository, by the text of its files.
type fleet map[string]string

func (f fleet) Checkout(declared.Repository) Checkout {
	checkout := Checkout{Files: slices.Sorted(maps.Keys(f)), IsOwn: true}
	for _, file := range checkout.Files {
		checkout.Folders = append(checkout.Folders, path.Dir(file))
	}
	checkout.Folders = slices.Compact(checkout.Folders)
	return checkout
}

func (f fleet) Read(file string) (string, []byte, error) { return file, []byte(f[file]), nil }

func (fleet) HasNewGlobbing() bool { return false }

func (f fleet) ClusterSecrets() (secrets []ClusterSecret) {
	for _, object := range manifest.Read("clusters.yaml", []byte(f["clusters.yaml"]), manifest.Kubectl).Objects {
		secrets = append(secrets, ClusterSecret{Object: object})
	}
	return secrets
}

var sampleFleet = fleet{
	"apps/Shop_1/a.json": `{"team": {"name": "sales"}, "size": 3}`, "apps/web/a.json": `[{"team": {"name": "x"}}, {"team": {"name": "y"}}]`,
	"apps/web/deep/a.json": `{"team": {"name": "deep"}}`, "broken/a.json": "[1]",
	"clusters.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {env: prod}}, stringData: {name: EU_1, server: 'https://eu.example.com'}}",
}

// outcome generates a set, and lists the annotation x of each Application, with ? for a guess, and then the findings.
func outcome(t *testing.T, spec, generators, x string, limits worker.Limits) string {
	t.Helper()
	text := fmt.Sprintf("apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: set}\n"+
		"spec:\n  generators: [%s]\n  template: {metadata: {name: '${any}', annotations: {x: %q}}, spec: {project: p}}\n  %s\n", generators, x, spec)
	declarations, result := generate(t.Context(), manifest.Read("set.yaml", []byte(text), manifest.Kubectl).Objects[0], sampleFleet, limits)
	var lines []string
	for _, declaration := range declarations {
		lines = append(lines, declaration.Object.Annotation("x")+strings.Repeat("?", min(1, len(declaration.Guesses))))
	}
	for _, found := range result.Findings {
		lines = append(lines, fmt.Sprint(found.Severity(), " ", found.Rule, " ", found.Field))
	}
	return strings.TrimSpace(strings.Join(lines, "; "))
}

const (
	goTemplate = "goTemplate: true"
	strict     = goTemplate + "\n  goTemplateOptions: [missingkey=error]"
	unseen     = "{clusters: {selector: {matchLabels: {env: dev}}, values: {dir: base}}}"
	one        = "{list: {elements: [{a: b}]}}"
	failed     = "error render-failed spec."
)

func TestGenerators(t *testing.T) {
	for name, test := range map[string]struct{ spec, generators, x, want string }{
		"a list":                       {"", "{list: {elements: [{a: b, values: {c: d}}], elementsYaml: '- a: e'}}", "{{ a }}{{values.c}}", "bd; e{{values.c}}"},
		"a number without Go":          {"", "{list: {elements: [{a: 1}]}}", "", failed + "generators[0].list.elements[0].a"},
		"a number with Go":             {goTemplate, "{list: {elements: [{a: 1}]}}", "{{ add .a 1 }}", "2"},
		"elementsYaml is no list":      {"", "{list: {elementsYaml: 'a: b'}}", "", failed + "generators[0].list.elementsYaml"},
		"folders":                      {"", "{git: {pathParamPrefix: p, directories: [{path: apps/*}, {path: apps/web, exclude: true}]}}", "{{p.path[0]}} {{p.path.basenameNormalized}}", "apps shop-1"},
		"files":                        {goTemplate, "{git: {files: [{path: apps/*/a.json}], values: {v: '{{ .path.filename }}'}}}", "{{ .team.name }} {{ .values.v }}", "sales a.json; x a.json; y a.json; deep a.json?"},
		"files without Go":             {"", "{git: {files: [{path: apps/S*/a.json}]}}", "{{team.name}} {{size}} {{path}}", "sales 3 apps/Shop_1"},
		"a file of numbers":            {"", "{git: {files: [{path: broken/a.json}]}}", "", "error render-failed"},
		"no match":                     {"", "{git: {files: [{path: none/a.json}]}}", "", ""},
		"no paths":                     {"", "{git: {repoURL: x}}", "", failed + "generators[0].git"},
		"clusters in sight":            {goTemplate, "{clusters: {}}", `{{ .nameNormalized }} {{ index .metadata.labels "env" }}`, `eu-1 prod; in-cluster ${index_metadata_labels_env}?`},
		"a label that is missing":      {goTemplate, "{clusters: {selector: {matchLabels: {env: prod}}}}", `{{ index .metadata.labels "no" | upper }}.`, "."},
		"clusters out of sight":        {"", unseen, "{{name}} {{metadata.labels.env}} {{metadata.labels.z}} {{values.dir}} {{no}}", "${name} dev ${metadata_labels_z} base {{no}}"},
		"functions of the unknown":     {goTemplate, unseen, `{{ .name | upper }}/{{ .values.dir | upper }}/{{ dig "values" "z" "d" . }}`, "${name_upper}/BASE/d"},
		"an unknown condition":         {goTemplate, unseen, `{{ if eq .name "a" }}{{ fail "no" }}{{ end }}`, "${metadata_annotations_x}"},
		"a known condition":            {goTemplate, unseen, `{{ with $v := .values }}{{ range $v }}{{ . }}{{ end }}{{ end }}`, "base"},
		"a key that no cluster has":    {strict, unseen, "{{ .nmae }}", failed + "template.metadata.annotations.x"},
		"a key of a plugin":            {strict, "{plugin: {configMapRef: {name: p}}}", "{{ .a.b }}", "${a_b}"},
		"a missing key":                {strict, one, "{{ .c }}", failed + "template.metadata.annotations.x"},
		"a missing key with a default": {goTemplate, one, `{{ .c | default "A b" | slugify }}`, "a-b"},
		"a name without its dot":       {goTemplate, one, "{{ a }}", failed + "template.metadata.annotations.x"},
		"the environment":              {goTemplate, one, `{{ env "HOME" }}`, failed + "template.metadata.annotations.x"},
		"an unknown option":            {goTemplate + "\n  goTemplateOptions: [missingKey=error]", one, "x", "x; " + failed + "goTemplateOptions[0]"},
		"a selector":                   {"", "{list: {elements: [{a: b}, {a: c}]}, selector: {matchExpressions: [{key: a, operator: NotIn, values: [b]}]}}", "{{a}}", "c"},
		"an unknown operator":          {"", "{list: {elements: [{a: b}]}, selector: {matchExpressions: [{key: a, operator: Is}]}}", "", failed + "generators[0].selector.matchExpressions[0].operator"},
		"a generator's template":       {"", "{list: {elements: [{a: b}], template: {metadata: {name: '', annotations: {x: 'own {{a}}'}}}}}", "shared", "own b"},
		"a patch":                      {goTemplate + "\n  templatePatch: 'metadata: {annotations: {x: {{ .a }}}}'", one, "x", "b"},
		"a patch of the wrong type":    {goTemplate + "\n  templatePatch: 'spec: {source: {targetRevision: 1.5}}'", one, "", failed + "templatePatch"},
		"a patch that is no YAML":      {goTemplate + "\n  templatePatch: 'spec: [{{ .a }}'", one, "", failed + "templatePatch"},
		"a matrix that passes on":      {goTemplate, "{matrix: {generators: [{list: {elements: [{all: [{m: a}, {m: b}]}]}}, {list: {elementsYaml: '{{ toJson .all }}'}}]}}", "{{ .m }}", "a; b"},
		"values of the second":         {goTemplate, "{matrix: {generators: [" + one + ", {clusters: {selector: {matchLabels: {env: prod}}, values: {v: '{{ .a }}', w: '{{ .name }}'}}}]}}", "{{ .values.v }} {{ .values.w }}", "b EU_1"},
		"a matrix that clashes":        {"", "{matrix: {generators: [" + one + ", {list: {elements: [{a: c}]}}]}}", "", failed + "generators[0].matrix.generators[1]"},
		"a matrix of one":              {"", "{matrix: {generators: [" + one + "]}}", "", failed + "generators[0].matrix.generators"},
		"a merge":                      {"", "{merge: {mergeKeys: [a], generators: [{list: {elements: [{a: b, v: x}, {a: c, v: x}]}}, {list: {elements: [{a: c, v: z}, {a: d}]}}]}}", "{{a}}{{v}}", "bx; cz"},
		"a merge over the unseen":      {"", "{merge: {mergeKeys: [name], generators: [" + unseen + ", {list: {elements: [{name: a, values.dir: own}]}}]}}", "{{name}} {{values.dir}}", "${name} base?; a own?"},
		"a merge that must override":   {strict, "{merge: {mergeKeys: [name], generators: [" + unseen + ", {list: {elements: [{name: a, dir: own}]}}]}}", "{{ .dir }}", "own?"},
		"a merge key that repeats":     {"", "{merge: {mergeKeys: [z], generators: [" + one + ", {list: {elements: [{z: c}, {z: c}]}}]}}", "x", "x; " + failed + "generators[0].merge.generators[1]"},
	} {
		if got := outcome(t, test.spec, test.generators, test.x, worker.DefaultLimits()); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestLimitOfResults(t *testing.T) {
	matrix := func(count int) string {
		return outcome(t, "", "{matrix: {generators: ["+one+", {list: {elements: ["+strings.Repeat("{c: d},", count)+"]}}]}}", "{{c}}", worker.DefaultLimits())
	}
	if got := strings.Count(matrix(maxGenerated), "d"); got != 1000 {
		t.Errorf("got %d Applications at the limit", got)
	}
	if got, want := matrix(maxGenerated+1), "${c}; note render-skipped spec.generators[0].matrix.generators[1].list"; got != want {
		t.Errorf("got %q past the limit, want %q", got, want)
	}
}

func TestLimitOfRuns(t *testing.T) {
	for count, isPast := range map[int]bool{10_000: false, 10_001: true} {
		if got := outcome(t, "", strings.Repeat("{list: {}},", count), "x", worker.DefaultLimits()); strings.Contains(got, "render-skipped") != isPast {
			t.Errorf("%d runs gave %q", count, got)
		}
	}
}

func TestLimitOfAGeneratorsGlob(t *testing.T) {
	for braces, want := range map[int]string{9: "", 10: "${a}"} {
		if got := outcome(t, "", "{git: {files: [{path: '"+strings.Repeat("{a,b}", braces)+"'}]}}", "{{a}}", worker.DefaultLimits()); got != want {
			t.Errorf("%d patterns gave %q, want %q", 1<<braces, got, want)
		}
	}
}

func TestLimitsOfTemplates(t *testing.T) {
	brief := worker.Limits{Time: 200 * time.Millisecond, Memory: 1 << 30}
	for name, test := range map[string]struct {
		spec, generators, x string
		limits              worker.Limits
	}{
		"time":              {goTemplate, one, "{{ range 1000000000000 }}{{ end }}", brief},
		"output":            {goTemplate, one, `{{ range 1000000 }}{{ repeat 1000000 "x" }}{{ end }}`, worker.DefaultLimits()},
		"output without Go": {"", "{list: {elements: [{a: " + strings.Repeat("x", 1<<16) + "}]}}", strings.Repeat("{{a}}", 1<<10), brief},
	} {
		if got, want := outcome(t, test.spec, test.generators, test.x, test.limits), "${metadata_annotations_x}; error limit-exceeded"; got != want {
			t.Errorf("%s: got %.80q, want %q", name, got, want)
		}
	}
}

func TestAVariableThatIsWrittenOutIsNoPlaceholder(t *testing.T) {
	text := "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: set}, spec: {generators: [{plugin: {}}], " +
		"template: {metadata: {name: '{{a}}', annotations: {script: 'echo ${HOME}'}}}}}"
	declarations, _ := Generate(t.Context(), manifest.Read("set.yaml", []byte(text), manifest.Helm).Objects[0], sampleFleet)
	if got := fmt.Sprint(declarations[0].Object.Unknown); got != "[metadata.name]" {
		t.Errorf("unknown are %s", got)
	}
}

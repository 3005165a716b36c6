package discover

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	fluxbuild "github.com/fluxcd/pkg/kustomize"
	"github.com/fluxcd/pkg/sourceignore"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/renderer"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

// fluxRepository is a generated checkout, with the Kustomization of its folder apps.
type fluxRepository struct {
	files               map[string]string
	ignore, declaration string
}

func generateFluxRepository(random *rand.Rand) fluxRepository {
	// maybe gives one of the texts, one time in odds.
	maybe := func(odds int, texts ...string) string {
		if random.IntN(odds) > 0 {
			return ""
		}
		return texts[random.IntN(len(texts))]
	}
	object := func(name string) string {
		value := maybe(3, "${A}", "${B:=b}", "$${C}", "${UNSET}", "${ANY}", "${A:1:-1}") + maybe(2, "x")
		return fmt.Sprintf("apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: %s}\nspec: {value: %q, containers: [{image: web}]}\n", name, value)
	}
	files := map[string]string{
		"apps/a.yaml": object("a"), "apps/b.yml": object("b"), "apps/c.json": object("c"), "apps/sub/d.yaml": object("d"), "apps/sub/e.yaml": object("e"),
		"apps/logo.png": "picture", "parts/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\ncommonAnnotations: {part: one}\n",
		"apps/.sops.yaml":             maybe(4, "creation_rules: []\n"),
		".sourceignore":               maybe(3, "docs/", "# nothing", "*.yml", "/*\n!/apps/\n!/parts/", "sub/\n!/apps/sub/d.yaml", "kustomization.yaml", "/apps"),
		"apps/sub/.sourceignore":      maybe(6, "e.yaml", "!d.yaml"),
		"apps/sub/kustomization.yaml": maybe(3, "resources: [d.yaml]\n", "resources: [d.yaml]\n", "resources: [e.yaml]\nprune: true\n"),
	}
	if random.IntN(2) == 0 {
		files["apps/kustomization.yaml"] = "resources: [a.yaml, b.yml]\n" + maybe(2, "prune: true\n", "images: [{name: web, newTag: 2}]\n", "namespace: own\n",
			"configMapGenerator: [{name: logo, files: [logo.png]}]\n", "helmCharts: [{name: web}]\n", "kind: Component\n", "namePrefix: [a]\n")
	}
	spec := maybe(3, "targetNamespace: shop,") + maybe(4, "namePrefix: p-,") + maybe(4, "images: [{name: web, newName: shop}],") +
		maybe(4, "components: [../parts],", "components: [../gone],", "components: [../gone], ignoreMissingComponents: true,") +
		maybe(4, `patches: [{target: {name: a}, patch: '[{"op": "add", "path": "/spec/more", "value": 1}]'}],`) +
		maybe(2, "postBuild: {substitute: {A: '123', ANY: '*.a'}},", "postBuild: {substitute: {A: abc, ANY: a, UNSET: u}},", "postBuild: {},", "postBuild: {substitute: {a-b: c}},")
	return fluxRepository{files, maybe(5, "a.yaml", "!*.yml"), "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\n" +
		"spec: {" + spec + " path: ./apps, sourceRef: {kind: GitRepository, name: flux-system}}\n"}
}

func (r fluxRepository) write(t *testing.T, keeps func(name string) bool) string {
	dir := t.TempDir()
	for name, text := range r.files {
		if file := filepath.Join(dir, name); text != "" && keeps(name) {
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return dir
}

// buildAsFlux packs the checkout as source-controller does, and has Flux's own library build it.
func (r fluxRepository) buildAsFlux(t *testing.T, checkout string) (objects []string, err error) {
	rules, err := sourceignore.LoadIgnorePatterns(checkout, nil)
	matcher := sourceignore.NewDefaultMatcher(nil, nil)
	if rules = append(rules, sourceignore.ReadPatterns(strings.NewReader(r.ignore), nil)...); len(rules) > 0 {
		matcher = sourceignore.NewMatcher(append(sourceignore.VCSPatterns(nil), rules...))
	}
	var declaration unstructured.Unstructured
	if err := errors.Join(err, yaml.Unmarshal([]byte(r.declaration), &declaration)); err != nil {
		t.Fatal(err)
	}
	root := r.write(t, func(name string) bool { return !matcher.Match(strings.Split(name, "/"), false) })
	dir := filepath.Join(root, "apps")
	if _, err := fluxbuild.NewGenerator(root, declaration).WriteFile(dir); err != nil {
		return nil, err
	}
	built, err := fluxbuild.SecureBuild(root, dir, false)
	if err != nil {
		return nil, err
	}
	for _, each := range built.Resources() {
		if _, err := fluxbuild.SubstituteVariables(t.Context(), nil, declaration, each, fluxbuild.SubstituteWithDryRun(true), fluxbuild.SubstituteWithStrict(true)); err != nil {
			return nil, err
		}
		text, err := each.MarshalJSON()
		if err != nil {
			return nil, err
		}
		objects = append(objects, string(text))
	}
	return objects, nil
}

func buildDeclared(t *testing.T) (objects, failures []string) {
	tree, err := Load(t.Context(), Request{
		Files: source.Disk().Files(), Paths: []string{"."}, Memory: &renderer.Memory{},
		SettingsAt: func(bundle.Place) Settings {
			return Settings{Version: schemas.Newest(), FluxVersion: declared.ParseFluxVersion("2.9")}
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range tree.Bundles {
		if b.Sync == nil {
			continue
		}
		for _, object := range b.Objects {
			text, _ := json.Marshal(object.Content)
			objects = append(objects, string(text))
		}
		for _, found := range b.Findings {
			if found.Severity() == finding.Error {
				failures = append(failures, found.Message)
			}
		}
	}
	return objects, failures
}

// Flux's generator needs the real disk, so it is the oracle here, and not a part of the product.
func TestAKustomizationIsBuiltAsFluxBuildsIt(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := generateFluxRepository(rand.New(rand.NewPCG(seed, 0)))
			r.files["sync.yaml"] = r.declaration + fmt.Sprintf("---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: flux-system}\n"+
				"spec: {url: 'https://example.com/fleet', ignore: %q}\n", r.ignore)
			checkout := r.write(t, func(string) bool { return true })
			want, err := r.buildAsFlux(t, checkout)
			t.Chdir(checkout)
			got, failures := buildDeclared(t)
			slices.Sort(got)
			slices.Sort(want)
			if (err != nil) != (len(failures) > 0) || err == nil && !slices.Equal(got, want) {
				t.Errorf("Flux: %v %s\nslipway: %q %s\n%q", err, want, failures, got, r)
			}
		})
	}
}

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/slipway-lint/slipway/internal/lsp/lsptest"
)

const editedShop = `
-- base/kustomization.yaml --
namespace: default
resources:
- web.yaml
- settings.yaml
-- base/web.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1.0
        envFrom:
        - configMapRef:
            name: settings
        - secretRef: {name: login, optional: true}
-- base/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
---
apiVersion: v1
kind: Secret
metadata:
  name: login
stringData:
  password: tulip-7-harbour
-- dev/kustomization.yaml --
namePrefix: dev-
resources:
- ../base
-- prod/kustomization.yaml --
resources:
- ../base
images:
- name: web
  newTag: "2.0"
patches:
- path: scale.yaml
- path: operations.yaml
  target:
    kind: Deployment
    name: w.*
-- prod/scale.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 5
-- prod/operations.yaml --
- op: add
  path: /spec/paused
  value: false
`

// edit starts a server on a new folder. It must end well with the test.
func edit(t *testing.T, archive string, flags ...string) *lsptest.Editor {
	t.Helper()
	enter(t, archive)
	folder, err := os.Getwd()
	must(t, err)
	// An editor need not start the server in the folder that it opens.
	t.Chdir(t.TempDir())
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	var complaints strings.Builder
	status := make(chan int, 1)
	go func() {
		status <- run(t.Context(), append([]string{"lsp", "--kube-version", "1.34"}, flags...), streams{in, out, &complaints})
	}()
	t.Cleanup(func() {
		must(t, firstError(toServer.Close(), out.Close()))
		if got := <-status; got != statusInterrupted && got != statusClean || complaints.Len() > 0 {
			t.Errorf("status %d: %s", got, &complaints)
		}
	})
	return lsptest.Connect(t, folder, fromServer, toServer)
}

func retype(e *lsptest.Editor, name, old, now string) {
	e.Type(name, strings.Replace(e.Text(name), old, now, 1))
}

func TestAnEditIsJudgedThroughEveryOverlay(t *testing.T) {
	e := edit(t, editedShop, "--cluster", "empty")
	retype(e, "prod/scale.yaml", "5", "five")
	e.Want("error wrong-type prod/scale.yaml:6")
	e.Close("prod/scale.yaml")
	retype(e, "base/settings.yaml", "name: settings", "name: setings")
	found := e.Want("error reference-missing base/web.yaml:18")["base/web.yaml"][0]
	if !strings.Contains(fmt.Sprint(found.Message), "bundles: dev, prod") {
		t.Errorf("no bundles in %v", found.Message)
	}
	e.Close("base/settings.yaml")
	e.Want()
	e.Type("new.yaml", "apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {annotations: {a: é😀}, name: B}\r\n")
	if got := fmt.Sprint(e.Want("error invalid-value new.yaml:3")["new.yaml"][0].Range); got != "{{2 40} {2 41}}" {
		t.Errorf("range %s", got)
	}
}

func TestAnEditToTheBaseOfManyReachesThemAll(t *testing.T) {
	sites := repeated(14, func(i int) string {
		return fmt.Sprintf("\n-- site%02d/kustomization.yaml --\nresources: [../base]\n", i)
	})
	e := edit(t, editedShop+strings.ReplaceAll(sites, "---\n", ""))
	e.After("base/web.yaml", "")
	e.Want()
	retype(e, "base/web.yaml", "replicas: 1", "replicas: -1")
	// prod sets its own number.
	e.Await(func(all map[string][]protocol.Diagnostic) bool {
		return slices.Equal(lsptest.List(all), []string{"error invalid-value base/web.yaml:6"}) && strings.Contains(fmt.Sprint(all["base/web.yaml"][0].Message), "5 more")
	})
	retype(e, "base/web.yaml", "replicas: -1", "replicas: 2")
	e.Want()
}

func TestTheServerFollowsTheDisk(t *testing.T) {
	e := edit(t, editedShop)
	e.After("prod/scale.yaml", "")
	e.Want()
	writeFile(t, "extra/a.yaml", "{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}\n")
	e.Await(func(all map[string][]protocol.Diagnostic) bool { return len(all["extra/a.yaml"]) > 0 })
	saved := func() {
		must(t, e.DidSave(t.Context(), &protocol.DidSaveTextDocumentParams{TextDocument: e.File("prod/scale.yaml")}))
	}
	writeFile(t, ".slipway.yaml", "version: 1\nexclude: [extra]\n")
	saved()
	e.Want()
	e.Type(".slipway.yaml", "version: 1\nexclud: [extra]\n")
	e.Want("error  .slipway.yaml:2")
	e.Close(".slipway.yaml")
	must(t, os.Remove("base/settings.yaml"))
	saved()
	e.Await(func(all map[string][]protocol.Diagnostic) bool {
		return slices.Contains(lsptest.List(all), "error render-failed base/kustomization.yaml:4")
	})
}

func TestAfterAnyTypingTheFindingsAreThoseOfLint(t *testing.T) {
	e, random := edit(t, editedShop), rand.New(rand.NewPCG(19, 1))
	names := []string{"base/kustomization.yaml", "base/web.yaml", "base/settings.yaml", "prod/kustomization.yaml", "prod/scale.yaml", "prod/operations.yaml"}
	sound := map[string]string{}
	for _, name := range names {
		sound[name] = e.Text(name)
	}
	for range 25 {
		// Most of these are cut short by the next.
		for range 1 + random.IntN(6) {
			name := names[random.IntN(len(names))]
			text, cut := sound[name], random.IntN(len(sound[name]))
			typed := text[:cut] + []string{"", "x", "[", "\"", "\n- ", ": "}[random.IntN(6)]
			e.Type(name, []string{text, text, typed, typed + text[cut:]}[random.IntN(4)])
			at := e.After(name, e.Text(name)[:min(cut, len(e.Text(name)))])
			if _, err := e.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at}); err != nil {
				t.Fatal(err)
			}
			if random.IntN(4) == 0 {
				hoverAt(t, e, at)
				definitionsAt(t, e, at)
			}
		}
		served, err := os.Getwd()
		must(t, err)
		e.Await(func(map[string][]protocol.Diagnostic) bool { return true })
		saved := t.TempDir()
		must(t, os.CopyFS(saved, os.DirFS(served)))
		for _, name := range names {
			writeFile(t, saved+"/"+name, e.Text(name))
		}
		var want []string
		for _, f := range lintJSON(t, "--kube-version 1.34 "+saved).Findings {
			// The copy's folder is one name more.
			_, f.File, _ = strings.Cut(strings.TrimPrefix(f.File, "../"), "/")
			want = append(want, f.String())
		}
		e.Want(want...)
	}
}

func actionsAt(t *testing.T, e *lsptest.Editor, at protocol.TextDocumentPositionParams) (actions []*protocol.CodeAction) {
	t.Helper()
	offered, err := e.CodeAction(t.Context(), &protocol.CodeActionParams{TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position}})
	must(t, err)
	for _, action := range offered {
		actions = append(actions, action.(*protocol.CodeAction))
	}
	return actions
}

func TestCodeActionsMendOrExcuse(t *testing.T) {
	e := edit(t, editedShop)
	sound := e.Text("prod/scale.yaml") + "  minReadySeconds: 5\n"
	for choice, title := range []string{"Rename to minReadySeconds", "Make an exception to unknown-field: it is meant as it is"} {
		e.Type("prod/scale.yaml", strings.Replace(sound, "Seconds", "Secnods", 1))
		e.Want("error unknown-field prod/scale.yaml:7")
		action := actionsAt(t, e, e.After("prod/scale.yaml", "Secnods: 5"))[choice]
		if e.Apply(action.Edit); action.Title != title || (e.Text("prod/scale.yaml") == sound) != (choice == 0) {
			t.Errorf("%q gives:\n%s", action.Title, e.Text("prod/scale.yaml"))
		}
		e.Want()
	}
	e.Type("dev/kustomization.yaml", "resources: [../base]\npatches:\n- target: {kind: Deployment}\n  patch: |\n    - {op: add, path: /spec/nonsense, value: 1}\n")
	e.Want("error unknown-field dev/kustomization.yaml:5")
	e.Apply(actionsAt(t, e, e.After("dev/kustomization.yaml", "nonsense"))[0].Edit)
	e.Want()
}

func hoverAt(t *testing.T, e *lsptest.Editor, at protocol.TextDocumentPositionParams) string {
	t.Helper()
	hover, err := e.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: at})
	if must(t, err); hover == nil || hover.Contents == nil {
		return ""
	}
	return hover.Contents.(*protocol.MarkupContent).Value
}

func TestHoverGivesAFieldInEachEnvironment(t *testing.T) {
	e := edit(t, editedShop)
	const replicas = "Deployment web, spec.replicas\n  dev: 1, from base/web.yaml:6\n  prod: 5, from prod/scale.yaml:6"
	for _, c := range [][3]string{
		{"base/web.yaml", "repl", replicas},
		{"prod/scale.yaml", "replicas: 5", replicas},
		{"prod/kustomization.yaml", "newT", "Deployment web, spec.template.spec.containers[0].image\n" +
			"  dev: \"web:1.0\", from base/web.yaml:15\n  prod: \"web:2.0\", from prod/kustomization.yaml:5"},
		{"base/settings.yaml", "passw", "Secret login, stringData.password\n  dev, prod: [hidden], from base/settings.yaml:11"},
		{"dev/kustomization.yaml", "resou", ""},
	} {
		if got := hoverAt(t, e, e.After(c[0], c[1])); got != c[2] {
			t.Errorf("at %q in %s:\n%s\nwant:\n%s", c[1], c[0], got, c[2])
		}
	}
	retype(e, "prod/scale.yaml", "5", "five")
	if got := hoverAt(t, e, e.After("prod/scale.yaml", "fi")); !strings.HasPrefix(got, "wrong-type: ") {
		t.Errorf("on a finding:\n%s", got)
	}
}

func definitionsAt(t *testing.T, e *lsptest.Editor, at protocol.TextDocumentPositionParams) string {
	t.Helper()
	found, err := e.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at})
	must(t, err)
	locations, _ := found.(protocol.LocationSlice)
	var places []string
	for _, location := range locations {
		places = append(places, fmt.Sprintf("%s:%d", e.Name(location.URI), location.Range.Start.Line+1))
	}
	return strings.Join(places, " ")
}

func TestDefinitions(t *testing.T) {
	e := edit(t, editedShop+`-- fleet/sync.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop, namespace: flux-system}
spec:
  interval: 1h
  prune: true
  path: ./prod
  sourceRef: {kind: GitRepository, name: flux-system}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1h, url: "https://example.com/fleet.git"}
`)
	for _, c := range [][3]string{
		{"base/kustomization.yaml", "- we", "base/web.yaml:1"},
		{"dev/kustomization.yaml", "../ba", "base/kustomization.yaml:1"},
		{"prod/kustomization.yaml", "path: sca", "prod/scale.yaml:1"},
		{"prod/kustomization.yaml", "name: w.", "base/web.yaml:1"},
		{"prod/scale.yaml", "name: w", "base/web.yaml:1"},
		{"base/web.yaml", "name: sett", "base/settings.yaml:1"},
		{"base/web.yaml", "name: log", "base/settings.yaml:6"},
		{"fleet/sync.yaml", "./pr", "prod/kustomization.yaml:1"},
		{"fleet/sync.yaml", "GitRepository, name: fl", "fleet/sync.yaml:10"},
		{"base/web.yaml", "image: we", ""},
	} {
		if got := definitionsAt(t, e, e.After(c[0], c[1])); got != c[2] {
			t.Errorf("at %q in %s: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestCompletion(t *testing.T) {
	e := edit(t, editedShop)
	const (
		deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
		container  = deployment + "spec:\n  template:\n    spec:\n      containers:\n      - name: web\n"
	)
	for _, c := range []struct{ file, text, offers, lacks string }{
		{"prod/scale.yaml", deployment + "spec:\n  replicas: 2\n  str", "strategy: ", "replicas: "},
		{"prod/scale.yaml", container + "        imagePullPolicy: ", "IfNotPresent", "image: "},
		{"prod/scale.yaml", container + "        ports: [{proto", "protocol", "image"},
		{"prod/operations.yaml", "- op: add\n  path: /spec/template/spec/containers/0/re", "resources", "replicas"},
		{"prod/operations.yaml", "- op: add\n  path: /spec/strategy\n  value:\n    type: R", "Recreate", "Always"},
		{"dev/kustomization.yaml", "resources: [../base]\npatches:\n- patch: |\n    apiVersion: v1\n    kind: Secret\n    imm", "immutable: ", "spec: "},
		{"new.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  ", "chartRef: ", "replicas: "},
		{"new.yaml", "kind: CronJob\napiVersion: ", "batch/v1", "batch/v1beta1"},
	} {
		e.After(strings.Replace(c.file, "new.yaml", "base/web.yaml", 1), "")
		e.Await(func(map[string][]protocol.Diagnostic) bool { return true })
		e.Type(c.file, c.text+"\n")
		found, err := e.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.After(c.file, c.text)})
		must(t, err)
		items, _ := found.(protocol.CompletionItemSlice)
		var texts []string
		for _, item := range items {
			texts = append(texts, item.TextEdit.(*protocol.TextEdit).NewText)
		}
		if !slices.Contains(texts, c.offers) || slices.Contains(texts, c.lacks) {
			t.Errorf("after %q: %q", c.text, texts)
		}
		e.Close(c.file)
	}
}

func TestMemoryStaysFlatWhileTyping(t *testing.T) {
	const definition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Oven, plural: ovens}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: "%d %s"}}}
`
	e := edit(t, editedShop+"-- ovens/oven.yaml --\n{apiVersion: example.com/v1, kind: Oven, metadata: {name: a}}\n")
	sound, n := e.Text("prod/scale.yaml"), 0
	heapAfter := func(edits int) int64 {
		for range edits {
			if n++; n%2 == 0 {
				e.Type("prod/scale.yaml", strings.Replace(sound, "5", fmt.Sprint(n), 1)+"# "+strings.Repeat("x", 20_000))
			} else {
				e.Type("ovens/crd.yaml", fmt.Sprintf(definition, n, strings.Repeat("x", 20_000)))
			}
			e.Await(func(map[string][]protocol.Diagnostic) bool { return true })
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapAlloc)
	}
	// To keep each text would take 20 MB.
	if before, after := heapAfter(50), heapAfter(1000); after-before > 3<<20 {
		t.Errorf("the heap grew from %d to %d KiB", before>>10, after>>10)
	}
}

func TestTheServerEndsAsTheProtocolSays(t *testing.T) {
	enter(t, editedShop)
	frame := func(messages ...string) (stream string) {
		for _, message := range messages {
			message = `{"jsonrpc":"2.0",` + message + `}`
			stream += fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(message), message)
		}
		return stream
	}
	const start, stop, exit = `"id":1,"method":"initialize","params":{"capabilities":{}}`, `"id":2,"method":"shutdown"`, `"method":"exit"`
	slipwayWithInput(t, frame(start, `"method":"textDocument/didOpen","params":7`, stop, exit), "lsp --stdio").want(t, statusClean, `"hoverProvider":true`, `"id":2`)
	slipwayWithInput(t, frame(start, exit), "lsp").want(t, statusFindings, "before shutdown")
	slipwayWithInput(t, frame(`"id":1,"method":"textDocument/hover","params":{}`), "lsp").want(t, statusClean, "-32002")
	slipwayWithInput(t, "nonsense\r\n\r\n", "lsp").want(t, statusFailed)
}

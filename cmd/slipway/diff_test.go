package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/diff"
)

func diffJSON(t *testing.T, args string) (made diff.Diff) {
	t.Helper()
	must(t, json.Unmarshal([]byte(slipway(t, "diff --format json "+args).want(t, statusClean).out), &made))
	return made
}

// wantChanges demands exactly these, each as "CLUSTER: ACTION OBJECT FILE:LINE [restarts] FIELD...".
func wantChanges(t *testing.T, args string, want ...string) {
	t.Helper()
	var got []string
	for _, cluster := range diffJSON(t, args).Clusters {
		for _, change := range cluster.Changes {
			text := fmt.Sprintf("%s: %s %s %s", cluster.Name, change.Action, change.Object, change.Place)
			if change.Restarts {
				text += " restarts"
			}
			for _, field := range change.Fields {
				text += " " + field.Field
			}
			got = append(got, text)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("changes:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func enterCommitted(t *testing.T, archive string) {
	t.Helper()
	enter(t, archive)
	runGit(t, "init -q -b main", "add -A", "commit -qm before")
}

func replaceIn(t *testing.T, name, old, now string) {
	t.Helper()
	text := readFile(t, name)
	if !strings.Contains(text, old) {
		t.Fatalf("%s lacks %q", name, old)
	}
	writeFile(t, name, strings.Replace(text, old, now, 1))
}

const webDeployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: example.com/web:1
        envFrom: [{configMapRef: {name: flags}}]
`

const (
	flagsMap   = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: flags}\ndata: {mode: fast}\n"
	plainWeb   = "-- web.yaml --\n" + webDeployment + "-- flags.yaml --\n" + flagsMap
	webChart   = "-- chart/Chart.yaml --\n{apiVersion: v2, name: web, version: 1.0.0}\n-- chart/templates/flags.yaml --\n" + flagsMap
	tokenValue = "fjord-lantern-4471"
	// tokenChart puts one of its values into a Secret, and into a ConfigMap.
	tokenChart = "-- chart/Chart.yaml --\n{apiVersion: v2, name: web, version: 1.0.0}\n-- chart/values.yaml --\nlogin: " + tokenValue + `
-- chart/templates/token.yaml --
apiVersion: v1
kind: Secret
metadata: {name: token}
data: {key: c2hvcnQ=}
stringData:
  user: ann
  token: {{ .Values.login }}
-- chart/templates/flags.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: flags}
data:
  mode: use {{ .Values.login }}
`
	tokenData = "apiVersion: v1\nkind: Secret\nmetadata: {name: token}\nstringData:\n  user: ann\n  token: " + tokenValue + "\n"
)

func TestDiffShowsEachActionAndWhatRestarts(t *testing.T) {
	enterCommitted(t, plainWeb)
	slipway(t, "diff").want(t, statusClean, "Since HEAD: no object changes.")
	replaceIn(t, "web.yaml", "replicas: 2", "replicas: 3")
	wantChanges(t, "", "default: update Deployment default/web web.yaml:5 spec.replicas")
	runGit(t, "commit -qam scale")
	replaceIn(t, "web.yaml", "web:1", "web:2")
	replaceIn(t, "flags.yaml", "flags", "options")
	const update = "default: update Deployment default/web web.yaml:12 restarts spec.template.spec.containers[0].image"
	const create = "default: create ConfigMap default/options flags.yaml:1"
	wantChanges(t, "", update, create, "default: orphan ConfigMap default/flags flags.yaml:1")
	wantChanges(t, "--applier helm", "default: delete ConfigMap default/flags flags.yaml:1", update, create)
	slipway(t, "diff --base HEAD~").want(t, statusClean, "spec.replicas: 2 -> 3")
}

func TestDiffPassesOverDefaultsOrderAndChance(t *testing.T) {
	const drawn = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: drawn}\ndata: {seed: {{ randAlphaNum 12 }}}\n"
	enterCommitted(t, webChart+"-- chart/templates/web.yaml --\n"+webDeployment+"-- chart/templates/drawn.yaml --\n"+strings.Replace(drawn, "}}}", "}} }", 1))
	replaceIn(t, "chart/templates/web.yaml", "  replicas: 2\n", "  revisionHistoryLimit: 10\n  minReadySeconds: 0\n")
	replaceIn(t, "chart/templates/web.yaml", "  template:\n", "  replicas: 2\n  template:\n")
	replaceIn(t, "chart/templates/web.yaml", "        envFrom", "        imagePullPolicy: IfNotPresent\n        envFrom")
	replaceIn(t, "chart/templates/drawn.yaml", "apiVersion", "{{- $_ := randAlphaNum 12 }}\napiVersion")
	wantChanges(t, "")
}

func TestDiffPointsAtTheValueThatWasEdited(t *testing.T) {
	enterCommitted(t, webChart+"-- chart/values.yaml --\nother: 1\ntag: one\n-- chart/templates/web.yaml --\n"+strings.Replace(webDeployment, "web:1", "web:{{ .Values.tag }}", 1))
	replaceIn(t, "chart/values.yaml", "one", "two")
	wantChanges(t, "", "default: update Deployment default/web chart/values.yaml:2 restarts spec.template.spec.containers[0].image")
}

func TestDiffShowsANewHashAsOneEditAndOnceForAllClusters(t *testing.T) {
	archive := "-- base/web.yaml --\n" + webDeployment + "-- base/kustomization.yaml --\nresources: [web.yaml]\nconfigMapGenerator:\n- name: flags\n  literals: [mode=fast]\n"
	for n := range 30 {
		archive += fmt.Sprintf("-- sites/site%02d/kustomization.yaml --\nresources: [../../base]\n", n)
	}
	enterCommitted(t, archive)
	replaceIn(t, "base/kustomization.yaml", "fast", "slow")
	for _, format := range []string{"text", "markdown"} {
		got := slipway(t, "diff --format "+format).want(t, statusClean, "30 clusters", "restarts", "60 to update")
		if strings.Count(got.out, `data[mode]: "fast" -> "slow"`) != 1 || strings.Contains(got.out, "create") || strings.Contains(got.out, "orphan") {
			t.Errorf("got:\n%s", got.out)
		}
	}
	if clusters := diffJSON(t, "").Clusters; len(clusters) != 30 || clusters[0].Changes[0].FormerAction != diff.Orphan {
		t.Errorf("got %+v", clusters)
	}
}

func TestDiffShowsOnlyTheKeysOfASecret(t *testing.T) {
	const next = "harbour-kettle-9035"
	enterCommitted(t, tokenChart)
	replaceIn(t, "chart/values.yaml", tokenValue, next)
	replaceIn(t, "chart/templates/token.yaml", "ann", "bob")
	for _, format := range diff.Formats() {
		got := slipway(t, "diff --format "+format).want(t, statusClean, "stringData[token]", "stringData[user]", "data[mode]")
		for _, value := range []string{tokenValue, next, "ann", "bob"} {
			if strings.Contains(got.out, value) {
				t.Errorf("the %s shows %s:\n%s", format, value, got.out)
			}
		}
	}
}

func TestDiffMarkdownFitsAndKeepsTextAsText(t *testing.T) {
	var archive strings.Builder
	for n := range 900 {
		fmt.Fprintf(&archive, "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c%d}\ndata: {text: before}\n", n)
	}
	enterCommitted(t, "-- all.yaml --\n"+archive.String())
	writeFile(t, "all.yaml", strings.ReplaceAll(archive.String(), "before", "\"a\\n```\\n<img src=x>\\e[31m\""))
	got := slipway(t, "diff --format markdown").want(t, statusClean, "900 to update", "Cut to fit", "``````diff")
	if len(got.out) > 65_536 || strings.Contains(got.out, "\x1b") {
		t.Errorf("%d bytes, or an escape sequence", len(got.out))
	}
}

func TestDiffNamesWhatItCannotCompare(t *testing.T) {
	enterCommitted(t, plainWeb+"-- kustomization.yaml --\nresources: [web.yaml, flags.yaml]\n")
	writeFile(t, "kustomization.yaml", "resources: [web.yaml, flags.yaml, gone.yaml]\n")
	slipway(t, "diff").want(t, statusFindings, "Not compared in full", "render-failed")
	runGit(t, "commit -qam break")
	writeFile(t, "kustomization.yaml", "resources: [web.yaml, flags.yaml]\n")
	wantChanges(t, "")
}

func TestBaseNeedsARevisionAndLeavesGitAlone(t *testing.T) {
	enter(t, plainWeb)
	slipway(t, "diff").want(t, statusFailed, "needs a git repository")
	runGit(t, "init -q")
	slipway(t, "diff").want(t, statusClean, "2 to create")
	runGit(t, "add -A", "commit -qm before")
	for _, command := range []string{"lint", "plan", "diff"} {
		slipway(t, command+" --base origin/main").want(t, statusFailed, `no revision "origin/main"`, "git fetch --unshallow")
	}
	slipway(t, "lint --output diff-markdown=diff.md").want(t, statusFailed, "needs --base")

	must(t, os.Rename("web.yaml", "front.yaml"))
	replaceIn(t, "front.yaml", "{app: web}}\n  template:\n    metadata: {labels: {app: web}}", "{app: shop}}\n  template:\n    metadata: {labels: {app: shop}}")
	index := readFile(t, ".git/index")
	lintJSON(t, "--base HEAD --output diff-markdown=diff.md").want(t, "error immutable-field front.yaml:6")
	if readFile(t, ".git/index") != index || !strings.Contains(readFile(t, "diff.md"), "spec.selector.matchLabels[app]") {
		t.Error("the index has changed, or the diff lacks the field")
	}
}

func TestBaseTakesTheMergeBaseWithChangedSince(t *testing.T) {
	enterCommitted(t, webChart)
	runGit(t, "branch topic")
	writeFile(t, "chart/templates/token.yaml", tokenData)
	runGit(t, "add -A", "commit -qm later", "checkout -q topic")
	replaceIn(t, "chart/templates/flags.yaml", "fast", "slow")
	slipway(t, "diff --base main").want(t, statusClean, "delete Secret", "main has commits that HEAD lacks")
	wantChanges(t, "--base main --changed-since main", "default: update ConfigMap default/flags chart/templates/flags.yaml:4 data[mode]")
}

func TestARootThatMovedIsTheSameRoot(t *testing.T) {
	enterCommitted(t, webChart+"-- chart/templates/web.yaml --\n"+webDeployment)
	runGit(t, "mv chart web")
	wantChanges(t, "")
	must(t, os.Remove("web/templates/flags.yaml"))
	lintJSON(t, "--base HEAD").want(t, "error reference-missing web/templates/web.yaml:13")
	slipway(t, "plan --base HEAD").want(t, statusFindings, "1 applied, 1 deleted")
}

func TestAPathThatMovedIsTheSameRoot(t *testing.T) {
	enterCommitted(t, "-- prod/web.yaml --\n"+webDeployment+"-- prod/flags.yaml --\n"+flagsMap+"-- dev/flags.yaml --\n"+flagsMap)
	runGit(t, "mv prod production")
	replaceIn(t, "production/flags.yaml", "fast", "slow")
	for _, path := range []string{"production", "production/flags.yaml"} {
		wantChanges(t, path, "default: update ConfigMap default/flags production/flags.yaml:4 data[mode]")
	}
}

func TestAChecksumOfRandomValuesRestartsNothing(t *testing.T) {
	const annotated = `{labels: {app: web}, annotations: {sum: "{{ include (print .Template.BasePath "/token.yaml") . | sha256sum }}", at: "{{ randInt 1 999 }}"}}`
	enterCommitted(t, webChart+"-- chart/templates/web.yaml --\n"+strings.Replace(webDeployment, "{labels: {app: web}}", annotated, 1)+
		"-- chart/templates/token.yaml --\n"+strings.Replace(tokenData, tokenValue, "{{ randAlphaNum 16 | b64enc }}", 1))
	writeFile(t, "chart/templates/x.yaml", "{{ $_ := list (randAlphaNum 16) (randInt 1 50) }}\n")
	wantChanges(t, "")
}

const fluxRoot = `-- clusters/prod/sync.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1m, prune: true, path: ./clusters/prod, sourceRef: {kind: GitRepository, name: flux-system}}
`

func TestDiffShowsWhatGoesWithItsNamespace(t *testing.T) {
	enterCommitted(t, fluxRoot+"-- clusters/prod/shop.yaml --\n{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n-- clusters/prod/flags.yaml --\n"+
		strings.Replace(flagsMap, "flags", "flags, namespace: shop", 1))
	must(t, os.Remove("clusters/prod/shop.yaml"))
	slipway(t, "diff").want(t, statusClean, "delete ConfigMap shop/flags (clusters/prod/flags.yaml:1, with Namespace shop)", "2 to delete")
}

func TestARenamedReleaseIsReplaced(t *testing.T) {
	enterCommitted(t, fluxRoot+`-- clusters/prod/web.yaml --
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web, namespace: default}
spec:
  interval: 1m
  releaseName: one
  chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}}
-- chart/templates/claim.yaml --
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: files}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`+webChart)
	replaceIn(t, "clusters/prod/web.yaml", "one", "two")
	slipway(t, "diff").want(t, statusClean, "replace PersistentVolumeClaim default/files")
	slipway(t, "lint --base HEAD").want(t, statusClean, "gets another name or namespace, so Helm deletes it")
}

package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type planStep struct {
	Object        struct{ Kind, Name string }
	Outcome, Rule string
}

func planSteps(t *testing.T, args string) []planStep {
	t.Helper()
	var plan struct{ Bundles []struct{ Steps []planStep } }
	got := slipway(t, "plan --format json --kube-version 1.34 "+args)
	if err := json.Unmarshal([]byte(got.out), &plan); err != nil {
		t.Fatalf("plan %s: %v\n%s", args, err, got.err)
	}
	var steps []planStep
	for _, planned := range plan.Bundles {
		steps = append(steps, planned.Steps...)
	}
	return steps
}

func TestRecordedAppliesAreForetold(t *testing.T) {
	file, err := os.Open(filepath.Join(projectRoot, "fixtures", "verdicts", "bundles-1.34.jsonl.gz"))
	must(t, err)
	t.Cleanup(func() { _ = file.Close() })
	lines, err := gzip.NewReader(file)
	must(t, err)
	enter(t, "")
	count := 0
	for records := json.NewDecoder(lines); records.More(); count++ {
		var record struct {
			ID       string
			Objects  []json.RawMessage
			Accepted []bool
		}
		must(t, records.Decode(&record))
		writeFile(t, "all.json", asJSON(t, map[string]any{"apiVersion": "v1", "kind": "List", "items": record.Objects}))
		for i, step := range planSteps(t, "--cluster empty all.json") {
			if record.Accepted[i] != (step.Outcome == "applied") {
				t.Errorf("%s: %v was accepted: %t; the plan says %s", record.ID, step.Object, record.Accepted[i], step.Outcome)
			}
		}
	}
	if count != 150 {
		t.Errorf("replayed %d applies", count)
	}
}

func documents(texts ...string) string { return "# test\n" + strings.Join(texts, "\n---\n") + "\n" }

const (
	shopNamespace = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"
	shopSettings  = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}}"
	strayPrices   = "{apiVersion: v1, kind: ConfigMap, metadata: {name: prices, namespace: absent}}"
	shopLogin     = "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, stringData: {password: hunter2}}"
	firstCart     = "{apiVersion: shop.example.com/v1, kind: Cart, metadata: {name: first, namespace: shop}}"
	cartKind      = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: carts.shop.example.com},
  spec: {group: shop.example.com, scope: Namespaced, names: {kind: Cart, plural: carts},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	gateService = "{apiVersion: v1, kind: Service, metadata: {name: gate, namespace: shop}, spec: {selector: {app: gate}, ports: [{port: 443}]}}"
	gatePods    = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: gate, namespace: shop}, spec: {selector: {matchLabels: {app: gate}},
  template: {metadata: {labels: {app: gate}}, spec: {containers: [{name: main, image: registry.example.com/gate:1.0}]}}}}`
)

func gateWebhook(group, resource string) string {
	return fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: gate},
  webhooks: [{name: check.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {namespace: shop, name: gate}},
    rules: [{apiGroups: [%q], apiVersions: [v1], operations: [CREATE], resources: [%s]}]}]}`, group, resource)
}

func TestEachApplierHasItsOrderAndConduct(t *testing.T) {
	enter(t, "-- app.yaml --\n"+documents(shopSettings, shopNamespace, cartKind, firstCart, strayPrices, shopLogin))
	const definition = "carts.shop.example.com"
	for applier, want := range map[string][]string{
		"kubectl":     {"settings refused", "shop applied", definition + " applied", "first refused", "prices refused", "login applied"},
		"server-side": {"settings refused", "shop applied", definition + " applied", "first refused", "prices refused", "login applied"},
		"create":      {"settings refused", "shop applied", definition + " applied", "first at-risk", "prices refused", "login applied"},
		"fail-fast":   {"settings refused", "shop not-sent", definition + " not-sent", "first not-sent", "prices not-sent", "login not-sent"},
		"helm":        {"shop not-sent", "login not-sent", "settings not-sent", "prices not-sent", definition + " not-sent", "first refused"},
		"argocd":      {"shop applied", "login applied", "prices refused", "settings applied", definition + " applied", "first applied"},
		"flux":        {definition + " applied", "shop applied", "prices refused", "settings not-sent", "login not-sent", "first not-sent"},
	} {
		var got []string
		for _, step := range planSteps(t, "--cluster empty --applier "+applier+" app.yaml") {
			got = append(got, step.Object.Name+" "+step.Outcome)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", applier, got, want)
		}
	}
}

func TestAFindingSaysWhatCuresIt(t *testing.T) {
	enter(t, "-- late.yaml --\n"+documents(shopSettings, shopNamespace)+"-- stray.yaml --\n"+documents(strayPrices))
	for args, cure := range map[string]string{"late.yaml": "retry", "--applier fail-fast late.yaml": "reorder", "stray.yaml": "edit"} {
		var found struct{ Cure string }
		must(t, json.Unmarshal([]byte(lintJSON(t, "--cluster empty "+args).Findings[0].raw), &found))
		if found.Cure != cure {
			t.Errorf("%s: the cure is %q, want %q", args, found.Cure, cure)
		}
	}
}

func TestPicturesMarkACycle(t *testing.T) {
	enter(t, "-- app.yaml --\n"+documents(shopNamespace, gateWebhook("", "pods"), gateService, gatePods))
	slipway(t, "plan --cluster empty --format mermaid app.yaml").want(t, statusFindings, "flowchart LR", "must be admitted by", "linkStyle")
	slipway(t, "plan --cluster empty --format dot app.yaml").want(t, statusFindings, "digraph", `"calls (cycle)", color=`)
}

func TestStagesWaitForDefinitionsAndBackends(t *testing.T) {
	enter(t, "-- app.yaml --\n"+documents(gateWebhook("shop.example.com", "carts"), firstCart, shopLogin, gatePods, gateService, cartKind, shopNamespace))
	got := slipway(t, "plan --cluster empty --write out app.yaml").want(t, statusClean, "7 objects in 2 stages", "hold Secrets")
	if strings.Contains(got.out+got.err, "hunter2") {
		t.Error("a Secret's value was printed")
	}
	_, script, _ := strings.Cut(readFile(t, "out/apply.sh"), "\n\n")
	if want := `kubectl apply -f 01-stage.yaml
kubectl wait --for=condition=Established --timeout="${TIMEOUT:-5m}" customresourcedefinition/carts.shop.example.com
kubectl wait --for=condition=Available --namespace=shop --timeout="${TIMEOUT:-5m}" deployment/gate

kubectl apply -f 02-stage.yaml
`; script != want {
		t.Errorf("the script is:\n%s\nwant:\n%s", script, want)
	}
	for _, step := range planSteps(t, "--cluster empty out/01-stage.yaml out/02-stage.yaml") {
		if step.Outcome != "applied" {
			t.Errorf("once staged, %v is %s by %s", step.Object, step.Outcome, step.Rule)
		}
	}
}

func TestADeadlockIsNotStaged(t *testing.T) {
	enter(t, "-- app.yaml --\n"+documents(shopNamespace, gateWebhook("", "pods"), gateService, gatePods))
	slipway(t, "plan --cluster empty --write out app.yaml").want(t, statusFindings, "deadlocks", "calls Service shop/gate", "must be admitted by")
	if _, err := os.Stat("out"); err == nil {
		t.Error("the folder was made")
	}
}

package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const unquoted = "data: {size: 1}\n"

func TestFixStaysInItsWorkTree(t *testing.T) {
	enter(t, "-- outside.yaml --\n"+configMap("a")+unquoted+"-- repo/own.yaml --\n"+configMap("b")+unquoted+
		"-- repo/other/.git --\ngitdir: elsewhere\n-- repo/other/theirs.yaml --\n"+configMap("c")+unquoted+"-- repo/.git/HEAD --\n")
	t.Chdir("repo")
	slipway(t, "lint --fix").want(t, statusFindings, "outside this work tree")
	if strings.Contains(readFile(t, "own.yaml"), unquoted) || !strings.Contains(readFile(t, "other/theirs.yaml"), unquoted) {
		t.Error("only the work tree's own file is to be fixed")
	}
	slipway(t, "lint --fix other").want(t, statusClean)

	if os.Symlink("../outside.yaml", "link.yaml") != nil {
		t.Skip("links cannot be made here")
	}
	if slipway(t, "lint --fix link.yaml").want(t, statusFindings, "outside this work tree"); !strings.Contains(readFile(t, "../outside.yaml"), unquoted) {
		t.Error("the fix went through the link")
	}
}

func TestFixSparesBundlesOutsideItsPaths(t *testing.T) {
	const budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec: {minAvailable: 1, selector: {matchLabels: {a: b}}}\n"
	enter(t, overlays(budget)+"-- .git/HEAD --\n-- .slipway.yaml --\nversion: 1\noverrides: [{paths: [dev], kube-version: \"1.20\"}]\n")
	if slipway(t, "lint --fix --kube-version 1.34 prod").want(t, statusFindings, "dev would gain an error"); readFile(t, "base/app.yaml") != budget {
		t.Error("the base was migrated")
	}
	must(t, os.Remove(".slipway.yaml"))
	slipway(t, "lint --fix --kube-version 1.34 prod").want(t, statusClean)
}

func TestNothingHidesThatALimitWasMet(t *testing.T) {
	const stopped = "what was stopped at a limit (p/p.rego:"
	enter(t, "-- a.yaml --\n"+configMap("a")+"-- p/p.rego --\npackage main\ndeny contains sprintf(\"no %d\", [i]) if some i in numbers.range(1, 1001)\n")
	slipway(t, "lint --policy p --disable all --enable main.deny").want(t, statusClean, stopped)
	slipway(t, "baseline --policy p").want(t, statusClean, "Recorded 0 findings", "left out 1 finding")
	slipway(t, "lint --policy p").want(t, statusFindings, stopped)
	writeFile(t, ".slipway.yaml", "version: 1\nexceptions: [{rules: [limit-exceeded], reason: known}]\n")
	slipway(t, "lint --policy p").want(t, statusClean, stopped)
	slipway(t, "lint --policy p --format json").want(t, statusClean, `"stopped":[{"file":"p/p.rego"`)
}

func TestHelpAdvisesNoDeletionOfAFileThatMayBeInUse(t *testing.T) {
	enter(t, "-- app/kustomization.yaml --\nresources: [a.yaml]\n-- app/a.yaml --\n"+configMap("a")+"-- app/extra.yaml --\n"+configMap("b"))
	if got := slipway(t, "lint").want(t, statusClean, "extra.yaml"); regexp.MustCompile(`(?i)delete|remove`).MatchString(got.out) {
		t.Errorf("it advises a deletion:\n%s", got.out)
	}
}

func TestManyWebhooksOverManyObjectsAreEachReported(t *testing.T) {
	var text strings.Builder
	for i := range 8 {
		fmt.Fprintf(&text, `---
{apiVersion: v1, kind: Service, metadata: {name: w%[1]d, namespace: kube-system}, spec: {selector: {app: w}, ports: [{port: 443}]}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: w%[1]d}
webhooks:
- {name: w%[1]d.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: w%[1]d, namespace: kube-system}},
   rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}
`, i)
	}
	text.WriteString("---\napiVersion: v1\nkind: Pod\nmetadata: {name: w, namespace: kube-system, labels: {app: w}}\nspec: {containers: [{name: w, image: 'w:1'}]}\n")
	for i := range 20 {
		text.WriteString("---\n" + configMap(fmt.Sprint("c", i)))
	}
	enter(t, "-- app.yaml --\n"+text.String())
	var counts []string
	for _, f := range lintJSON(t, "--cluster empty app.yaml").Findings {
		if f.Rule == "webhook-order" {
			counts = append(counts, regexp.MustCompile(`and \d+ more`).FindString(f.raw))
		}
	}
	slices.Sort(counts)
	if want := slices.Concat(slices.Repeat([]string{"and 1 more"}, 3), slices.Repeat([]string{"and 16 more"}, 5)); !slices.Equal(counts, want) {
		t.Errorf("got %q, want %q", counts, want)
	}
}

package policy

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

func TestConftestPolicies(t *testing.T) {
	for name, c := range map[string]struct {
		files string
		want  []string
	}{
		"v0 and v1 in one package": {`
-- policy/old.rego --
package main
deny[msg] { re_match("^o", input.metadata.name); msg := "old" }
-- policy/new.rego --
package main
warn_size contains {"msg": "new", "details": 1} if input.metadata.name == "two"
violation := ["listed", "", 7] if input.metadata.name == "two"
`, []string{"app/maps.yaml:1 error main.deny: old", "app/maps.yaml:6 error main.violation: listed", "app/maps.yaml:6 warning main.warn_size: new"}},
		"exceptions": {`
-- policy/p.rego --
package main
deny_all_maps contains "no" if input.kind == "ConfigMap"
exception contains ["all_maps"] if input.metadata.name == "one"
`, []string{"app/maps.yaml:6 error main.deny_all_maps: no"}},
		"data and the file's name": {`
-- policy/p.rego --
package team.maps
deny contains sprintf("%s %d", [data.conftest.file.name, data.limits.most]) if {
	input.metadata.name in data.lists.banned
	endswith(data.conftest.file.dir, "app")
}
-- policy/limits.json --
{"limits": {"most": 3}}
-- policy/lists/any.yaml --
banned: [two]
-- policy/sample.yaml --
{apiVersion: v1, kind: Pod, limits: 1}
`, []string{"app/maps.yaml:6 error team.maps.deny: maps.yaml 3"}},
		"a library's rule is reported only through its user": {`
-- policy/main.rego --
package main
warn contains msg if { some msg in data.lib.deny; input.data }
-- policy/lib.rego --
package lib
deny contains "lent" if input.kind
`, []string{"app/maps.yaml:1 warning main.warn: lent"}},
		"combined": {`
-- policy/p.rego --
package main
deny contains sprintf("%d in %s", [count(input), file.path]) if { some file in input; file.contents.data }
`, []string{"app/maps.yaml:1 error main.deny: 2 in app/maps.yaml"}},
		"a place of its own, in the object's file only": {`
-- policy/p.rego --
package main
deny contains {"msg": "here", "_loc": {"file": "app/maps.yaml", "line": 3}} if input.data
deny contains {"msg": "elsewhere", "_loc": {"file": "other", "line": 2}} if input.data
deny contains {"msg": "field", "field": ["data", "mode"]} if input.data
`, []string{"app/maps.yaml:1 error main.deny: elsewhere", "app/maps.yaml:3 error main.deny: here", "app/maps.yaml:4 error main.deny: field"}},
	} {
		t.Run(name, func(t *testing.T) { expectLines(t, findingsOf(t, twoMaps+c.files, settings.Scope{}), c.want...) })
	}
}

func TestOwnFormLandsOnThePatch(t *testing.T) {
	found := findingsOf(t, `
-- app/kustomization.yaml --
resources: [pod.yaml]
namespace: shop
patches: [{path: patch.yaml}]
-- app/pod.yaml --
apiVersion: v1
kind: Pod
metadata: {name: web}
spec: {containers: [{name: web, image: web}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
-- app/patch.yaml --
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: web
    tty: true
-- policy/tty.rego --
# METADATA
# custom: {version: 1, severity: note, kinds: [workloads]}
package slipway.rules.no_tty
report contains {"field": array.concat(c.field, ["tty"]), "msg": sprintf("%s %s %d", [input.namespace, input.target.version, input.version])} if {
	some c in input.pod.containers
	c.spec.tty
}
report contains "given a kind that it does not name" if not input.pod
-- policy/count.rego --
# METADATA
# custom:
#   scope: bundle
package slipway.rules.count
report contains {"id": item.id, "msg": sprintf("one of %d in %s", [count(input.items), input.bundle.name])} if {
	some item in input.items
	item.object.kind == "ConfigMap"
}
`, settings.Scope{KubeVersion: "1.30"})
	expectLines(t, found, "app/patch.yaml:7 note no-tty: shop 1.30 1", "app/pod.yaml:6 error count: one of 2 in app")
}

func TestABrokenPolicyNamesItsLine(t *testing.T) {
	const own = "package slipway.rules.own\n"
	for policy, want := range map[string]string{
		"package main\n\ndeny contains msg if {":                              "policy/p.rego:4: the policy does not compile: unexpected eof",
		"package main\ndeny contains msg if true":                             "policy/p.rego:2: the policy does not compile: var msg is unsafe",
		"package main\ndeny[msg] if msg := \"x\"":                             `policy/p.rego:2: deny[...] if makes an object`,
		"package main\nallow := true":                                         "would check nothing",
		"package main\ndeny contains {\"text\": 1}":                           "policy/p.rego:1: the rule main.deny fails on ConfigMap default/one: a result must be",
		"package main\nf(_) := 1\nf(_) := 2\ndeny contains \"x\" if f(1) > 0": "policy/p.rego:3: the rule main.deny fails on ConfigMap default/one",
		own + "report := true":                                                "policy/p.rego:1: the package slipway.rules.own needs",
		own + `report contains {"msg": "x", "field": "spec"}`:                 "field must be a list",
		"# METADATA\n# custom:\n#   kind: [Pod]\n" + own:                      `policy/p.rego:3: the METADATA has an unknown key "kind"; did you mean "kinds"?`,
		"# METADATA\n# custom:\n#   version: 2\n" + own:                       "policy/p.rego:3: the rule is written for version 2",
		"# METADATA\n# custom:\n#   scope: images\n" + own:                    "policy/p.rego:3: the scope",
		"package main\ndeny contains \"x\"\n-- policy/d.yaml --\na: [":        "policy/d.yaml:1: the policy's data does not parse",
	} {
		t.Run(want, func(t *testing.T) {
			enter(t, twoMaps+"-- policy/p.rego --\n"+policy)
			if _, err := lintApp(t, settings.Scope{}, defaultLimits); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

// None of these policies is evaluated: it is the compiler that refuses them.
func TestImpureFunctionsDoNotCompile(t *testing.T) {
	for _, call := range []string{
		`http.send({})`, `net.lookup_ip_addr("")`, `opa.runtime()`, `time.now_ns()`, `rand.intn("a", 2)`, `uuid.rfc4122("a")`,
		`json.match_schema({}, {})`, `json.verify_schema({})`, `io.jwt.decode_verify("", {})`,
		`crypto.x509.parse_and_verify_certificates("")`, `parse_config_file("app/maps.yaml")`,
		`object.keys({}) with object.keys as http.send`,
	} {
		t.Run(call, func(t *testing.T) {
			enter(t, "-- policy/p.rego --\npackage main\ndeny contains \"x\" if {\n"+call+"\n}")
			want := "is not available"
			if strings.Contains(call, " with ") {
				want = "does not compile"
			}
			if _, err := Analyzer(source.Disk().Files(), []string{"policy"}); err == nil || !strings.HasPrefix(err.Error(), "policy/p.rego:3: ") || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestASecretsValuesAreHidden(t *testing.T) {
	const secret = `
-- app/secret.yaml --
apiVersion: v1
kind: Secret
metadata: {name: login}
data: {token: c3dvcmRmaXNo}
stringData: {password: "tiger-lily 4821", pin: "42"}
`
	for expression, want := range map[string]string{
		`input.stringData.password`:                  "[hidden]",
		`input.stringData.pin`:                       "[hidden]",
		`input.data.token`:                           "[hidden]",
		`base64.decode(input.data.token)`:            "[hidden]",
		`hex.encode(input.stringData.password)`:      "[hidden]",
		`upper(input.stringData.password)`:           "[hidden]-[hidden] [hidden]",
		`substring(input.stringData.password, 1, 4)`: "[hidden]",
		`sprintf("%v", [input.data])`:                `{"token": "[hidden]"}`,
		`sprintf("%s %s has %d keys in plain text", [input.kind, input.metadata.name, count(input.stringData)])`: "Secret login has 2 keys in plain text",
	} {
		t.Run(expression, func(t *testing.T) {
			found := findingsOf(t, secret+"-- policy/p.rego --\npackage main\ndeny contains "+expression+" if print(input)", settings.Scope{})
			expectLines(t, found, "app/secret.yaml:1 error main.deny: "+want)
		})
	}
	t.Run("in every part of a bundle rule's result", func(t *testing.T) {
		found := findingsOf(t, secret+twoMaps+`-- policy/p.rego --
# METADATA
# custom: {scope: bundle}
package slipway.rules.leak
report contains {"id": 0, "msg": v, "remedy": v, "field": [v], "subject": v, "replacement": v} if v := input.items[_].object.stringData.password
`, settings.Scope{})
		if len(found) != 1 {
			t.Fatalf("got %v", found)
		}
		if text := fmt.Sprint(found[0], found[0].Repair); strings.Contains(text, "tiger") {
			t.Errorf("got %s", text)
		}
	})
}

func TestRegoTests(t *testing.T) {
	enter(t, `
-- policy/p.rego --
package main
deny contains "no" if input.kind in data.banned
-- policy/data.yaml --
banned: [Pod]
-- policy/p_test.rego --
package main
test_passes { deny["no"] with input as parse_config("yaml", "kind: Pod") }
test_fails { deny["no"] with input as {} }
todo_test_later { false }
`)
	results, err := Test(t.Context(), source.Disk().Files(), []string{"policy"})
	must(t, err)
	var got []string
	for _, r := range results {
		got = append(got, fmt.Sprintf("%v %s %q %t", r.At, r.Name, r.Failure, r.Skipped))
	}
	want := []string{
		`policy/p_test.rego:2 main.test_passes "" false`,
		`policy/p_test.rego:3 main.test_fails "it does not hold" false`,
		`policy/p_test.rego:4 main.todo_test_later "" true`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if _, err := Test(t.Context(), source.Disk().Files(), []string{"policy/p.rego"}); err == nil || !strings.Contains(err.Error(), "no test") {
		t.Errorf("without tests: got %v", err)
	}
}

func TestTheManualsPoliciesWork(t *testing.T) {
	manual, err := os.ReadFile("../../docs/policies.md")
	must(t, err)
	files := "-- app/all.yaml --\n" + exampleOf(t, "bare-pod").Failing + "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n"
	for i, block := range strings.Split(string(manual), "```rego")[1:] {
		policy, _, _ := strings.Cut(block, "```")
		files += fmt.Sprintf("-- policy/%d.rego --%s", i, policy)
	}
	expectLines(t, findingsOf(t, files, settings.Scope{}),
		`app/all.yaml:6 warning memory-request: container "web" requests no memory`,
		"app/all.yaml:9 error open-namespace: the namespace has no NetworkPolicy")
}

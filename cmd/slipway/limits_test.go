package main

import (
	"fmt"
	"strings"
	"testing"
)

func repeated(count int, document func(int) string) string {
	texts := make([]string, count)
	for i := range texts {
		texts[i] = document(i)
	}
	return documents(texts...)
}

func podWith(spec string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {" + spec + "}}"
}

func statefulSet(replicas int) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: %d, selector: {matchLabels: {app: db}},
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: main, image: db}]}},
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`, replicas)
}

func TestAVeryLargeStatefulSetProvidesAnyClaim(t *testing.T) {
	user := podWith("containers: [{name: main, image: app}], volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-299}}]")
	enter(t, "-- small.yaml --\n"+documents(user, statefulSet(256))+"-- large.yaml --\n"+documents(user, statefulSet(2_000_000_000)))
	lintJSON(t, "--cluster empty small.yaml").want(t, "error reference-missing small.yaml:2")
	lintJSON(t, "--cluster empty large.yaml").want(t)
}

func TestOnlySoManyPodsAreChargedToAQuota(t *testing.T) {
	quota := func(pods int) string {
		return fmt.Sprintf("{apiVersion: v1, kind: ResourceQuota, metadata: {name: budget}, spec: {hard: {pods: %d}}}", pods)
	}
	enter(t, "-- tight.yaml --\n"+documents(quota(999), statefulSet(5000))+"-- wide.yaml --\n"+documents(quota(1000), statefulSet(5000)))
	lintJSON(t, "tight.yaml").want(t, "error quota tight.yaml:5")
	lintJSON(t, "wide.yaml").want(t)
}

func TestOnlySoManyMakersAreConsidered(t *testing.T) {
	for count, want := range map[int]bool{200: true, 201: false} {
		databases := repeated(count, func(i int) string {
			return fmt.Sprintf("{apiVersion: example.com/v1, kind: Database, metadata: {name: db%d}}", i)
		})
		user := podWith(fmt.Sprintf("containers: [{name: main, image: app, envFrom: [{secretRef: {name: db%d-login}}]}]", count-1))
		enter(t, "-- app.yaml --\n"+databases+"---\n"+user)
		if got := slipway(t, "lint app.yaml").want(t, statusClean); strings.Contains(got.out, fmt.Sprintf("Database default/db%d may well", count-1)) != want {
			t.Errorf("among %d:\n%s", count, got.out)
		}
	}
}

func TestRolesThatDoubleAtEveryLevelComeToAnEnd(t *testing.T) {
	const rbac = "{apiVersion: rbac.authorization.k8s.io/v1, "
	roles := repeated(120, func(i int) string {
		return fmt.Sprintf(rbac+`kind: ClusterRole, metadata: {name: role%d, labels: {level: l%d}}, rules: [{apiGroups: [""], resources: [secrets], verbs: [create]}],
  aggregationRule: {clusterRoleSelectors: [{matchLabels: {level: l%d}}]}}`, i, i/2, i/2+1)
	})
	binding := rbac + `kind: ClusterRoleBinding, metadata: {name: all}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: role0},
  subjects: [{kind: ServiceAccount, namespace: default, name: default}]}`
	user := podWith("containers: [{name: main, image: app, envFrom: [{secretRef: {name: login}}]}]")
	enter(t, "-- app.yaml --\n"+documents(user, statefulSet(1), binding)+"---\n"+roles)
	lintJSON(t, "--cluster empty app.yaml").want(t, "warning reference-missing app.yaml:2")
}

func TestASchemaThatDoublesAtEveryLevelIsInlinedInPart(t *testing.T) {
	levels := make([]string, 60)
	for i := range levels {
		levels[i] = fmt.Sprintf(`"L%d": {"type": "object", "properties": {"a": {"$ref": "#/definitions/L%d"}, "b": {"$ref": "#/definitions/L%[2]d"}}}`, i, i+1)
	}
	enter(t, `-- openapi.json --
{"swagger": "2.0", "definitions": {`+strings.Join(levels, ",")+`, "Tree": {"type": "object", "properties": {"spec": {"$ref": "#/definitions/L0"}},
  "x-kubernetes-group-version-kind": [{"group": "example.com", "version": "v1", "kind": "Tree"}]}}}
-- app.yaml --
`+documents("{apiVersion: example.com/v1, kind: Tree, metadata: {name: oak}, spec: {a: {c: 1}, b: {c: 1}}}"))
	if found := lintJSON(t, "--schemas openapi.json app.yaml").want(t, "error unknown-field app.yaml:2").Findings[0]; found.Field != "spec.a.c" {
		t.Errorf("the finding is on %s", found.Field)
	}
}

func TestLongTextsAreCut(t *testing.T) {
	long := strings.Repeat("x", 5000)
	enter(t, "-- policy/long.rego --\npackage main\n\ndeny contains \""+long+"\" if input.kind\n-- app.yaml --\n"+configMap("a")+
		"-- excused.yaml --\n# slipway:ignore unknown-field "+strings.Repeat(" ", 5000)+"-- the reason comes too late\n"+faulty("b"))
	if message := lintJSON(t, "--policy policy app.yaml").Findings[0].Message; len(message) > 4200 || !strings.HasSuffix(message, "x...") {
		t.Errorf("the message has %d bytes", len(message))
	}
	slipway(t, "lint excused.yaml").want(t, statusFindings, "exception-invalid", "unknown-field")
}

func TestOnlySoManyFindingsOfABundleAreListed(t *testing.T) {
	var fields strings.Builder
	for i := range 910 {
		fmt.Fprintf(&fields, "k%d: 1\n", i)
	}
	enter(t, "-- app.yaml --\n"+repeated(11, func(i int) string { return configMap(fmt.Sprint("c", i)) + fields.String() }))
	if got := slipway(t, "lint --format json app.yaml"); !strings.Contains(got.out, "limit of 10000 findings on objects, so 10 more") {
		t.Errorf("%d findings are listed", strings.Count(got.out, `"rule"`))
	}
}

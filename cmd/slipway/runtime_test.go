package main

import "testing"

// barePod has the container's fields on line 5, and the pod's on line 6.
func barePod(container, spec string) string {
	return "-- app.yaml --\napiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers: [{name: web, image: web, " + container + "}]\n  " + spec + "\n"
}

func TestPodsThatCannotStart(t *testing.T) {
	const atContainer, atPod, onNodes = "error pod-cannot-start app.yaml:5", "error pod-cannot-start app.yaml:6", "--cluster nodes.yaml app.yaml"
	node := func(spec string) string {
		return "-- nodes.yaml --\n{apiVersion: v1, kind: Node, metadata: {name: a, labels: {disk: ssd}}, spec: {" + spec + "}, status: {allocatable: {cpu: '2', memory: 4Gi}}}\n"
	}
	affinity := "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: " +
		"[{key: zone, operator: In, values: [a]}, {key: [[zone||disk]], operator: In, values: [b]}]}]}}}"
	claim := "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {volumeMode: [[Block||Filesystem]], accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n"
	checkSlips(t, map[string]slip{
		"an empty tag":           {"app.yaml", barePod("", "initContainers: [{name: a, image: 'web:[[||1]]'}]"), atPod, "InvalidImageName"},
		"a capital in an image":  {"app.yaml", barePod("", "initContainers: [{name: a, image: '[[W||w]]eb:1'}]"), atPod, "InvalidImageName"},
		"user 0":                 {"app.yaml", barePod("securityContext: {runAsUser: [[0||1]]}", "securityContext: {runAsNonRoot: true}"), atContainer, "runAsNonRoot"},
		"millibytes":             {"app.yaml", barePod("resources: {limits: {memory: 512[[||Mi]]}}", ""), atContainer, "too small"},
		"a sysctl of the node":   {"app.yaml", barePod("", "securityContext: {sysctls: [{name: [[vm.swappiness||net.core.somaxconn]], value: '1'}]}"), atPod, "SysctlForbidden"},
		"another system":         {"app.yaml", barePod("", "nodeSelector: {kubernetes.io/os: [[windows||linux]]}\n  os: {name: linux}"), atPod, "rejects"},
		"an affinity against it": {"app.yaml", barePod("", affinity), atPod, "no node can meet"},
		"a variable of a path": {
			"app.yaml", barePod("env: [{name: POD, value: a}], volumeMounts: [{name: a, mountPath: /a, subPathExpr: '$([[NODE||POD]])'}]", "volumes: [{name: a}]"), atContainer, "NODE",
		},
		"a mounted device": {
			"app.yaml", barePod("volumeMounts: [{name: a, mountPath: /a}]", "volumes: [{name: a, persistentVolumeClaim: {claimName: data}}]") + claim, atContainer, "volumeMode",
		},
		"no node has the label": {onNodes, barePod("", "nodeSelector: {disk: [[hdd||ssd]]}") + node(""), atPod, "nodeSelector"},
		"no node is so large":   {onNodes, barePod("resources: {limits: {cpu: [[3||2]]}}", "") + node(""), atContainer, "less than 3 of cpu"},
		"a taint": {
			onNodes, barePod("", "tolerations: [{key: [[spot||gpu]], operator: Exists}]") + node("taints: [{key: gpu, effect: NoSchedule}]"), atPod, "taint gpu",
		},
		"nodes that are not shown": {args: "--cluster empty app.yaml", files: barePod("", "nodeSelector: {disk: hdd}")},
	})
}

func TestRulesThatNameNoResource(t *testing.T) {
	role := func(group, resource string) string {
		return "-- app.yaml --\napiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: a}\nrules: [{verbs: [get], apiGroups: ['" + group + "'], resources: [" + resource + "]}]\n"
	}
	const want = "warning reference-missing app.yaml:4"
	checkSlips(t, map[string]slip{
		"the singular":     {"app.yaml", role("", "configmap[[||s]]"), want, "configmaps"},
		"a subresource":    {"app.yaml", role("apps", "deplo[[||y]]ments/scale"), want, "deployments/scale"},
		"an unknown group": {args: "app.yaml", files: role("example.com", "deploment")},
	})
}

func TestInjectionOfAnAbsentAuthority(t *testing.T) {
	const backend = `-- app.yaml --
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard, annotations: {cert-manager.io/inject-ca-from-secret: [[system||default]]/authority}}
webhooks:
- name: guard.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {name: guard, namespace: default}}
  rules: [{apiGroups: [batch], apiVersions: [v1], operations: [CREATE], resources: [cronjobs]}]
---
{apiVersion: v1, kind: Secret, metadata: {name: authority}}
---
{apiVersion: v1, kind: Service, metadata: {name: guard}, spec: {selector: {app: guard}, ports: [{port: 443}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: guard, labels: {app: guard}}, spec: {containers: [{name: guard, image: guard}]}}
`
	checkSlips(t, map[string]slip{"another namespace": {"--cluster empty -n default app.yaml", backend, "error webhook-backend app.yaml:3", "takes its CA from"}})
}

func TestOneFindingForEachThingThatComesTooLate(t *testing.T) {
	checkSlips(t, map[string]slip{"two keys of one Secret": {"--cluster empty --applier argocd app.yaml", `-- app.yaml --
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, annotations: {argocd.argoproj.io/hook: [[PreSync||PostSync]]}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: main
        image: migrate:1
        env:
        - {name: HOST, valueFrom: {secretKeyRef: {name: db, key: host}}}
        - {name: PORT, valueFrom: {secretKeyRef: {name: db, key: port}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {host: a, port: b}}
`, "error dependency-order app.yaml:12", "applied only later"}})
}

func TestAnObjectThatKustomizeBuildsWithoutItsVersion(t *testing.T) {
	const files = "-- kustomization.yaml --\nresources: [a.yaml]\n-- a.yaml --\nkind: ConfigMap\n[[apiversion||apiVersion]]: v1\nmetadata: {name: a}\n"
	checkSlips(t, map[string]slip{"misspelt": {"", files, "error not-an-object a.yaml:1", "no apiVersion"}})
}

func TestAPatchBesideAFileThatIsYetToBeFilled(t *testing.T) {
	const files = "-- kustomization.yaml --\nresources: [a.yaml[[||, later.yaml]] ]\n" +
		"patches: [{target: {kind: Deployment, name: web}, patch: '- {op: remove, path: /spec/replicas}'}]\n" +
		"-- a.yaml --\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n-- later.yaml --\n# generated\n"
	checkSlips(t, map[string]slip{"its target": {"", files, "warning no-effect kustomization.yaml:2", "matches no"}})
}

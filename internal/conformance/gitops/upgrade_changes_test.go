//go:build conformance && linux

package gitops

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// upgrade is a second commit. before prepares the first, and after is done on top of that.
type upgrade struct {
	name          string
	layouts       layout
	before, after func(r *repository)
}

func nothing(*repository) {}

func (r *repository) claim() object {
	r.web().pod().with(`volumes: [{name: files, persistentVolumeClaim: {claimName: files}}]`)
	return r.add("files", "v1", "PersistentVolumeClaim", `spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`)
}

func (r *repository) binding() object {
	return r.add("reader", rbacAPI, "RoleBinding", `roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: default}]`)
}

// nodePort takes the install's number, since all share the cluster's ports.
func (r *repository) nodePort() {
	number, _ := strconv.Atoi(r.name[strings.Index(r.name, "n")+1:])
	r.service().with(`spec: {type: NodePort}`).at("spec.ports").with(fmt.Sprintf(`nodePort: %d`, 30000+number%80))
}

func edit(name, path, fields string) func(*repository) {
	return func(r *repository) {
		if o := r.objects[name]; path == "" {
			o.with(fields)
		} else {
			o.at(path).with(fields)
		}
	}
}

func remove(name string) func(*repository) { return func(r *repository) { r.take(name) } }

func having(part func(*repository) object) func(*repository) { return func(r *repository) { part(r) } }

// keptBy has a Service carry an annotation, and then takes the Service out.
func keptBy(name, annotation string) upgrade {
	return upgrade{name, anyLayout, func(r *repository) { r.service().annotate(annotation) }, remove("front")}
}

const mainContainer = "spec.template.spec.containers"

var sharedUpgrades = []upgrade{
	{"image-changed", anyLayout, nothing, edit("web", mainContainer, `image: "registry.example.com/web:2.0"`)},
	{"selector-changed", anyLayout, nothing, edit("web", "spec", `selector: {matchLabels: {tier: front}}, template: {metadata: {labels: {tier: front}}}`)},
	{"strategy-becomes-recreate", anyLayout, nothing, edit("web", "spec", `strategy: {type: Recreate}`)},
	{"probe-changes-handler", anyLayout, edit("web", mainContainer, `livenessProbe: {httpGet: {port: 80}}`), edit("web", mainContainer, `livenessProbe: {httpGet: null, tcpSocket: {port: 80}}`)},
	{"value-becomes-reference", anyLayout, edit("web", mainContainer, `env: [{name: MODE, value: fast}]`), edit("web", mainContainer+".env", `value: null, valueFrom: {configMapKeyRef: {name: config, key: mode}}`)},
	{"job-changed", anyLayout, having((*repository).job), edit("migrate", mainContainer, `image: "registry.example.com/web:2.0"`)},
	{"job-renamed", anyLayout, having((*repository).job), edit("migrate", "metadata", `name: migrate-two`)},
	{"config-removed-and-read", anyLayout, nothing, remove("config")},
	{"config-renamed", anyLayout, nothing, func(r *repository) {
		r.config().with(`metadata: {name: settings}`)
		r.web().container().at("envFrom").with(`configMapRef: {name: settings}`)
	}},
	{"immutable-config-changed", anyLayout, edit("config", "", `immutable: true`), edit("config", "data", `mode: slow`)},
	{"secret-type-changed", anyLayout, having((*repository).secret), edit("token", "", `type: example.com/token`)},
	{"secret-key-removed", anyLayout, func(r *repository) { r.secret().with(`stringData: null, data: {token: YQ==}`) }, edit("token", "data", `token: null, other: YQ==`)},
	{"secret-text-key-removed", anyLayout, having((*repository).secret), edit("token", "stringData", `token: null, other: example-only`)},
	{"account-removed-and-used", anyLayout, having((*repository).account), remove("runner")},
	{"service-removed", anyLayout, having((*repository).service), remove("front")},
	{"service-becomes-headless", anyLayout, having((*repository).service), edit("front", "spec", `clusterIP: None`)},
	{"service-port-changed", anyLayout, having((*repository).service), edit("front", "spec.ports", `port: 8080`)},
	{"service-with-node-port-renamed", anyLayout, (*repository).nodePort, edit("front", "metadata", `name: edge`)},
	{"claim-renamed", anyLayout, having((*repository).claim), func(r *repository) {
		r.objects["files"].with(`metadata: {name: uploads}`)
		r.web().pod().at("volumes").with(`persistentVolumeClaim: {claimName: uploads}`)
	}},
	{"claim-removed-and-mounted", anyLayout, having((*repository).claim), remove("files")},
	{"claim-mode-changed", anyLayout, having((*repository).claim), edit("files", "spec", `accessModes: [ReadOnlyMany]`)},
	{"binding-changes-role", anyLayout, having((*repository).binding), edit("reader", "roleRef", `name: edit`)},
	{"definition-removed", anyLayout, having((*repository).definition), remove("definition")},
	{"definition-changes-scope", anyLayout, having((*repository).definition), edit("definition", "spec", `scope: Cluster`)},
	{"generated-config-changed", kustomized, func(r *repository) {
		r.kustomization.with(`configMapGenerator: [{name: flags, literals: [level=debug]}]`)
		r.web().container().with(`envFrom: [{configMapRef: {name: flags}}]`)
	}, func(r *repository) { r.kustomization.at("configMapGenerator").with(`literals: [colour=red]`) }},
	{"common-label-added", kustomized, nothing, func(r *repository) { r.kustomization.with(`labels: [{pairs: {team: shop}, includeSelectors: true}]`) }},
	{"name-suffix-added", kustomized, nothing, func(r *repository) { r.kustomization.with(`nameSuffix: -blue`) }},
}

// undeclared takes the install's declaration out of its parent, once that has the fields.
func undeclared(name, fields string) upgrade {
	return upgrade{name, anyLayout, func(r *repository) { r.nested = true; r.claim(); r.declaration.with(fields) }, func(r *repository) { r.isUndeclared = true }}
}

const cascading = `metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}`

func argoUpgrades() []upgrade {
	return slices.Concat(sharedUpgrades, []upgrade{
		keptBy("prune-false", syncOptions+"Prune=false"), keptBy("delete-false", syncOptions+"Delete=false"), keptBy("kept-for-helm", "helm.sh/resource-policy: keep"),
		undeclared("application-removed", ``), undeclared("application-removed-with-finalizer", cascading),
		{"application-removed-with-definition", anyLayout, func(r *repository) { r.nested = true; r.definition(); r.declaration.with(cascading) }, func(r *repository) { r.isUndeclared = true }},
		{"hook-changed", anyLayout, func(r *repository) { r.job().annotate(hook + "PostSync") }, edit("migrate", mainContainer, `image: "registry.example.com/web:2.0"`)},
		{"hook-removed", anyLayout, func(r *repository) { r.job().annotate(hook + "PostSync") }, remove("migrate")},
		{"forced-job-changed", anyLayout, func(r *repository) { r.job().annotate(syncOptions + `"Force=true,Replace=true"`) }, edit("migrate", mainContainer, `image: "registry.example.com/web:2.0"`)},
	})
}

func fluxUpgrades() []upgrade {
	const prefix = "kustomize.toolkit.fluxcd.io/"
	return slices.Concat(sharedUpgrades, []upgrade{
		keptBy("prune-disabled", prefix+"prune: disabled"), keptBy("kept-for-helm", "helm.sh/resource-policy: keep"),
		undeclared("kustomization-removed", ``), undeclared("kustomization-orphans", `spec: {deletionPolicy: Orphan}`),
		undeclared("kustomization-deletes", `spec: {prune: false, deletionPolicy: Delete}`),
		{"forced-job-changed", anyLayout, func(r *repository) { r.job().annotate(prefix + "force: enabled") }, edit("migrate", mainContainer, `image: "registry.example.com/web:2.0"`)},
		{"job-only-created", anyLayout, func(r *repository) { r.job().annotate(prefix + "ssa: IfNotPresent") }, edit("migrate", mainContainer, `image: "registry.example.com/web:2.0"`)},
		{"namespace-removed", anyLayout, nothing, remove("namespace")},
	})
}

func helmUpgrades() []upgrade {
	inCRDs := func(r *repository) { r.write("APP/crds/widgets.yaml", r.definition().String()); r.take("definition") }
	hookOn := func(event string) func(*repository) {
		return func(r *repository) {
			r.add("extra", "v1", "ConfigMap", ``)
			r.job().annotate("helm.sh/hook: " + event).container().with(`envFrom: [{configMapRef: {name: extra}}]`)
		}
	}
	return slices.Concat(slices.DeleteFunc(slices.Clone(sharedUpgrades), func(u upgrade) bool { return u.layouts&chart == 0 }), []upgrade{
		keptBy("kept", "helm.sh/resource-policy: keep"),
		{"definition-new-in-crds", chart, nothing, func(r *repository) { inCRDs(r); r.widget() }},
		{"resource-of-installed-definition", chart, inCRDs, having((*repository).widget)},
		{"definition-moved-to-crds", chart, having((*repository).definition), inCRDs},
		{"definition-moved-to-templates", chart, inCRDs, func(r *repository) { delete(r.files, inFolder("APP/crds/widgets.yaml")); r.definition() }},
		{"definition-removed-from-crds", chart, inCRDs, func(r *repository) { delete(r.files, inFolder("APP/crds/widgets.yaml")) }},
		{"pre-upgrade-hook-needs-new-config", chart, nothing, hookOn("pre-upgrade")},
		{"post-upgrade-hook-needs-new-config", chart, nothing, hookOn("post-upgrade")},
		{"pre-install-hook-needs-new-config", chart, nothing, hookOn("pre-install")},
		{"pre-upgrade-hook-needs-old-config", chart, nothing, func(r *repository) { r.job().annotate("helm.sh/hook: pre-upgrade") }},
		{"hook-becomes-object", chart, func(r *repository) { r.service().annotate("helm.sh/hook: pre-install") }, having((*repository).service)},
		{"object-becomes-hook", chart, having((*repository).service), func(r *repository) { r.service().annotate("helm.sh/hook: pre-upgrade") }},
	})
}

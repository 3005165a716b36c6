//go:build conformance && linux

package gitops

import (
	"encoding/json"
	"strings"
)

const restricted = `labels: {pod-security.kubernetes.io/enforce: restricted}`

// sharedVariations and sharedSlips fit either controller.
var sharedVariations = []change{
	{"secret", anyLayout, func(r *repository) { r.secret() }},
	{"account", anyLayout, func(r *repository) { r.account() }},
	{"service", anyLayout, func(r *repository) { r.service() }},
	{"job", anyLayout, func(r *repository) { r.job() }},
	{"custom-resource", anyLayout, func(r *repository) { r.definition(); r.widget() }},
	{"optional-reference", anyLayout, func(r *repository) {
		r.web().container().with(`envFrom: [{configMapRef: {name: extra, optional: true}}]`)
	}},
	{"cluster-role", anyLayout, func(r *repository) {
		r.add("reader", "rbac.authorization.k8s.io/v1", "ClusterRole", `metadata: {name: OWN-reader}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]`)
	}},
	{"baseline-security", anyLayout, func(r *repository) {
		r.namespace().with(`metadata: {labels: {pod-security.kubernetes.io/enforce: baseline}}`)
	}},
	{"short-extension", plain, func(r *repository) { r.move("APP/config.yaml", "APP/config.yml") }},
	{"readme", anyLayout, func(r *repository) { r.write("APP/README.md", "# Shop\n\nkind: of a shop\n") }},
	{"list", anyLayout, func(r *repository) {
		r.manifest("list.yaml", object{"apiVersion": "v1", "kind": "List", "items": []object{newObject("listed", "v1", "ConfigMap", ``)}}.String())
	}},
	{"generated-config", kustomized, func(r *repository) {
		r.kustomization.with(`configMapGenerator: [{name: flags, literals: [level=debug]}]`)
		r.web().container().with(`envFrom: [{configMapRef: {name: flags}}]`)
	}},
	{"name-suffix", kustomized, func(r *repository) { r.kustomization.with(`nameSuffix: -blue`) }},
	{"base", kustomized, func(r *repository) {
		r.write("bases/shared/kustomization.yaml", "resources: [shared.yaml]\n")
		r.write("bases/shared/shared.yaml", newObject("shared", "v1", "ConfigMap", ``).String())
		r.kustomization.with(`resources: [../../bases/shared]`)
		r.web().container().with(`envFrom: [{configMapRef: {name: shared}}]`)
	}},
}

var sharedSlips = []change{
	{"secret-key-misspelt", anyLayout, func(r *repository) { r.secret().with(`stringData: {token: null, tokn: example-only}`) }},
	{"secret-not-base64", anyLayout, func(r *repository) { r.secret().with(`stringData: null, data: {token: "not base64!"}`) }},
	{"config-misnamed", anyLayout, func(r *repository) { r.config().with(`metadata: {name: settings}`) }},
	{"account-missing", anyLayout, func(r *repository) { r.account(); r.take("runner") }},
	{"selector-differs", anyLayout, func(r *repository) { r.web().at("spec.selector.matchLabels").with(`app: shop`) }},
	{"replicas-as-text", anyLayout, func(r *repository) { r.web().with(`spec: {replicas: "2"}`) }},
	{"data-as-number", anyLayout, func(r *repository) { r.config().with(`data: {port: 8080}`) }},
	{"annotation-as-boolean", anyLayout, func(r *repository) { r.web().annotate(`example.com/scrape: true`) }},
	{"label-as-number", anyLayout, func(r *repository) { r.web().with(`metadata: {labels: {version: 2}}`) }},
	{"variable-twice", anyLayout, func(r *repository) { r.web().container().with(`env: [{name: A, value: one}, {name: A, value: two}]`) }},
	{"config-field-misspelt", anyLayout, func(r *repository) { r.config().with(`imutable: true`) }},
	{"api-removed", anyLayout, func(r *repository) {
		r.add("budget", "policy/v1beta1", "PodDisruptionBudget", `spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}`)
	}},
	{"kind-misspelt", anyLayout, func(r *repository) { r.service().with(`kind: Servce`) }},
	{"kind-absent", unrendered, func(r *repository) { r.service().with(`kind: null`) }},
	{"api-version-absent", anyLayout, func(r *repository) { r.service().with(`apiVersion: null`) }},
	{"generated-name", unrendered, func(r *repository) { r.job().with(`metadata: {name: null, generateName: migrate-}`) }},
	{"definition-missing", anyLayout, func(r *repository) { r.widget() }},
	{"custom-resource-invalid", anyLayout, func(r *repository) { r.definition(); r.widget().with(`spec: {size: 0}`) }},
	{"custom-resource-unknown-field", anyLayout, func(r *repository) { r.definition(); r.widget().with(`spec: {colour: red}`) }},
	{"custom-resource-unserved-version", anyLayout, func(r *repository) { r.definition(); r.widget().with(`apiVersion: OWN.example.com/v2`) }},
	{"object-twice", anyLayout, func(r *repository) { r.manifest("copy.yaml", r.config().String()) }},
	{"second-namespace-missing", anyLayout, func(r *repository) { r.service().with(`metadata: {namespace: OWN-edge}`) }},
	{"namespace-on-cluster-role", anyLayout, func(r *repository) {
		r.add("viewer", "rbac.authorization.k8s.io/v1", "ClusterRole", `metadata: {name: OWN-viewer, namespace: OWN-edge}`)
	}},
	{"restricted-namespace", anyLayout, func(r *repository) { r.namespace().at("metadata").with(restricted) }},
	{"large-config", anyLayout, func(r *repository) { r.config().at("data")["table"] = strings.Repeat("x", 270_000) }},
	{"stray-values-file", anyLayout, func(r *repository) { r.manifest("settings.yaml", "replicas: 2\nimage: {tag: latest}\n") }},
	{"broken-yaml", anyLayout, func(r *repository) {
		r.manifest("extra.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: extra\n data: {}\n")
	}},
	{"key-twice", anyLayout, func(r *repository) {
		r.manifest("extra.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: extra\ndata:\n  mode: fast\n  mode: slow\n")
	}},
	{"comments-only", anyLayout, func(r *repository) { r.manifest("later.yaml", "# Nothing yet.\n---\n") }},
	{"config-as-json", plain, func(r *repository) {
		text, _ := json.Marshal(r.take("config"))
		r.write("APP/config.json", string(text))
	}},
	{"config-in-subfolder", plain, func(r *repository) { r.write("APP/settings/config.yaml", r.take("config").String()) }},
	{"config-without-extension", plain, func(r *repository) { r.write("APP/config", r.take("config").String()) }},
	{"config-unlisted", kustomized, func(r *repository) { r.write("APP/config.yaml", r.take("config").String()) }},
	{"resource-missing", kustomized, func(r *repository) { r.kustomization.with(`resources: [ingress.yaml]`) }},
	{"file-outside-folder", kustomized, func(r *repository) {
		r.write("common/config.yaml", r.take("config").String())
		r.kustomization.with(`resources: [../../common/config.yaml]`)
	}},
	{"kustomization-key-misspelt", kustomized, func(r *repository) { r.kustomization.with(`commonAnotations: {team: shop}`) }},
	{"kustomization-short-extension", kustomized, func(r *repository) { r.move("APP/kustomization.yaml", "APP/kustomization.yml") }},
	{"patch-without-object", kustomized, func(r *repository) {
		r.kustomization.with(`patches: [{patch: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: wbe}, spec: {replicas: 2}}"}]`)
	}},
}

// Both controllers take these as a list of patches.
const (
	patchReplicas      = `patches: [{target: {kind: Deployment}, patch: '[{"op": "add", "path": "/spec/replicas", "value": 2}]'}]`
	patchMissingPath   = `patches: [{target: {kind: Deployment}, patch: '[{"op": "replace", "path": "/spec/strategy/type", "value": "Recreate"}]'}]`
	patchNoTarget      = `patches: [{target: {kind: StatefulSet}, patch: '[{"op": "add", "path": "/spec/replicas", "value": 2}]'}]`
	patchInvalidValue  = `patches: [{target: {kind: Deployment}, patch: '[{"op": "add", "path": "/spec/replicas", "value": -1}]'}]`
	patchDeletesConfig = `patches: [{target: {kind: ConfigMap}, patch: '{$patch: delete, apiVersion: v1, kind: ConfigMap, metadata: {name: config}}'}]`
)

// component writes one that provides a ConfigMap for the pods, and returns the field that takes it in.
func (r *repository) component() string {
	r.write("components/tracing/kustomization.yaml", "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [tracing.yaml]\n")
	r.write("components/tracing/tracing.yaml", newObject("tracing", "v1", "ConfigMap", ``).String())
	r.web().container().with(`envFrom: [{configMapRef: {name: tracing}}]`)
	return `components: [../../components/tracing]`
}

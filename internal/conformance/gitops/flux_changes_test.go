//go:build conformance && linux

package gitops

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/conformance/syncs"
)

const (
	setupFolder = "infrastructure/OWN/"
	rbacAPI     = "rbac.authorization.k8s.io/v1"
	allRights   = `[{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]`
)

func fluxGenerator() generator {
	return generator{
		layouts: []layout{plain, kustomized},
		declare: func(r *repository) { r.declaration = newKustomization("OWN", "./apps/OWN") },
		place: func(r *repository) {
			r.namespace()
			if r.layout == kustomized && pick(r, true, false) {
				r.kustomization.with(`namespace: OWN`)
			} else {
				r.spec().with(`targetNamespace: OWN`)
			}
		},
		variations: slices.Concat(sharedVariations, fluxVariations),
		slips:      slices.Concat(sharedSlips, fluxDeclarationSlips, fluxSubstitutionSlips, fluxAccountSlips),
		declarations: func(r *repository) {
			source := newObject("OWN", sourceAPI, "GitRepository", `metadata: {namespace: flux-system},
  spec: {interval: 1h, url: "`+syncs.Repository+`", ref: {branch: main}}`)
			declarations := slices.Concat(r.others, []object{r.declaration})
			if r.nested {
				r.inParent("fleet", declarations...)
				declarations = []object{newKustomization("OWN-root", "./fleet")}
			}
			r.write(appliedByHand, join(append([]object{source}, declarations...)...))
		},
	}
}

// newKustomization has an interval that no round outlasts, so that nothing is tried twice.
func newKustomization(name, path string) object {
	return newObject(name, kustomizeAPI, "Kustomization", `metadata: {namespace: flux-system},
  spec: {interval: 24h, prune: true, path: `+path+`, sourceRef: {kind: GitRepository, name: OWN}}`)
}

// setup puts objects into a Kustomization on which the install's own depends, and returns the spec of that.
func (r *repository) setup(objects ...object) object {
	if len(r.others) == 0 {
		r.others = []object{newKustomization("OWN-setup", "./"+strings.TrimSuffix(setupFolder, "/"))}
		r.spec().with(`dependsOn: [{name: OWN-setup}]`)
	}
	for _, o := range objects {
		r.write(setupFolder+strings.ToLower(o["kind"].(string))+".yaml", o.String())
	}
	return r.others[0].at("spec")
}

func (r *repository) namespaceInSetup() object {
	r.namespace()
	return r.setup(r.take("namespace"))
}

func (r *repository) postBuild(fields string) { r.spec().at("postBuild").with(fields) }

// substitute writes text into the ConfigMap, and defines one variable.
func (r *repository) substitute(text string) {
	r.config().at("data")["text"] = text
	r.postBuild(`substitute: {region: north}`)
}

// variablesIn has a ConfigMap or Secret define the variable that the Deployment's image needs.
func (r *repository) variablesIn(kind, namespace, referredKind string) {
	field := map[string]string{"ConfigMap": "data", "Secret": "stringData"}[kind]
	r.setup(newObject("OWN-variables", "v1", kind, `metadata: {namespace: `+namespace+`}, `+field+`: {tag: v2}`))
	r.web().container()["image"] = "registry.example.com/web:${tag}"
	r.postBuild(`substituteFrom: [{kind: ` + referredKind + `, name: OWN-variables}]`)
}

// tenant applies the folder as an account that has a Role with the given rules in the namespace.
func (r *repository) tenant(rules string) object {
	r.namespaceInSetup()
	binding := newObject("deployer", rbacAPI, "RoleBinding", `metadata: {namespace: OWN}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: deployer},
  subjects: [{kind: ServiceAccount, name: OWN, namespace: flux-system}]`)
	r.setup(newObject("OWN", "v1", "ServiceAccount", `metadata: {namespace: flux-system}`), binding,
		newObject("deployer", rbacAPI, "Role", `metadata: {namespace: OWN}, rules: `+rules))
	r.spec().with(`serviceAccountName: OWN`)
	return binding
}

func (r *repository) healthCheck(name, namespace string) {
	r.spec().with(`healthChecks: [{apiVersion: apps/v1, kind: Deployment, name: ` + name + `, namespace: ` + namespace + `}]`)
}

var fluxVariations = []change{
	{"wait", anyLayout, func(r *repository) { r.spec().with(`wait: true`) }},
	{"force", anyLayout, func(r *repository) { r.spec().with(`force: true`) }},
	{"health-check", plain, func(r *repository) { r.healthCheck("web", "OWN") }},
	{"nested", anyLayout, func(r *repository) { r.nested = true }},
	{"namespace-in-setup", anyLayout, func(r *repository) { r.namespaceInSetup() }},
	{"definition-in-setup", anyLayout, func(r *repository) { r.definition(); r.widget(); r.setup(r.take("definition")) }},
	{"tenant", anyLayout, func(r *repository) { r.tenant(allRights) }},
	{"substitution", anyLayout, func(r *repository) {
		r.substitute(pick(r, "in ${region}", "in ${zone:=a}", "in ${zone:-a}", "echo $${HOME}", "echo $HOME", "in ${region^^}", "in ${region/north/n}"))
	}},
	{"substituted-replicas", anyLayout, func(r *repository) {
		r.web().at("spec")["replicas"] = "${replicas}"
		r.postBuild(`substitute: {replicas: "2"}`)
	}},
	{"variables-from", anyLayout, func(r *repository) {
		kind := pick(r, "ConfigMap", "Secret")
		r.variablesIn(kind, "flux-system", kind)
	}},
	{"optional-variables", anyLayout, func(r *repository) { r.postBuild(`substituteFrom: [{kind: Secret, name: OWN-extra, optional: true}]`) }},
	{"patch", anyLayout, func(r *repository) { r.spec().with(patchReplicas) }},
	{"image", anyLayout, func(r *repository) { r.spec().with(`images: [{name: registry.example.com/web, newTag: "2.0"}]`) }},
	{"prefix", kustomized, func(r *repository) { r.spec().with(`namePrefix: prod-`) }},
	{"component", anyLayout, func(r *repository) { r.spec().with(r.component()) }},
	{"common-metadata", anyLayout, func(r *repository) {
		r.spec().with(`commonMetadata: {labels: {team: shop}, annotations: {owner: shop}}`)
	}},
	{"subfolder", plain, func(r *repository) { r.move("APP/web.yaml", "APP/workloads/web.yaml") }},
}

var fluxDeclarationSlips = []change{
	{"path-misspelt", anyLayout, func(r *repository) { r.spec().with(`path: ./app/OWN`) }},
	{"path-absolute", anyLayout, func(r *repository) { r.spec().with(`path: /apps/OWN`) }},
	{"path-is-a-file", plain, func(r *repository) { r.spec().with(`path: ./apps/OWN/config.yaml`) }},
	{"source-misnamed", anyLayout, func(r *repository) { r.spec().with(`sourceRef: {name: OWN-fleet}`) }},
	{"source-in-other-namespace", anyLayout, func(r *repository) { r.spec().with(`sourceRef: {namespace: default}`) }},
	{"source-of-other-kind", anyLayout, func(r *repository) { r.spec().with(`sourceRef: {kind: OCIRepository}`) }},
	{"interval-in-days", anyLayout, func(r *repository) { r.spec().with(`interval: 1d`) }},
	{"prune-absent", anyLayout, func(r *repository) { r.spec().with(`prune: null`) }},
	{"dependency-misnamed", anyLayout, func(r *repository) { r.namespaceInSetup(); r.spec().at("dependsOn").with(`name: OWN-set-up`) }},
	{"dependency-in-other-namespace", anyLayout, func(r *repository) { r.namespaceInSetup(); r.spec().at("dependsOn").with(`namespace: OWN`) }},
	{"dependency-cycle", anyLayout, func(r *repository) { r.namespaceInSetup().with(`dependsOn: [{name: OWN}]`) }},
	{"dependency-on-itself", anyLayout, func(r *repository) { r.spec().with(`dependsOn: [{name: OWN}]`) }},
	{"dependency-needs-namespace", anyLayout, func(r *repository) {
		r.setup(newObject("early", "v1", "Service", `metadata: {namespace: OWN}, spec: {ports: [{port: 80}]}`))
	}},
	{"dependency-needs-definition", anyLayout, func(r *repository) {
		r.definition()
		r.widget().with(`metadata: {namespace: OWN}`)
		r.namespaceInSetup()
		r.setup(r.take("widget"))
	}},
	{"dependency-needs-config", plain, func(r *repository) {
		r.namespaceInSetup().with(`wait: ` + pick(r, "true", "false"))
		r.job().with(`metadata: {namespace: OWN}`)
		r.setup(r.take("migrate"))
	}},
	{"target-namespace-absent", anyLayout, func(r *repository) { r.spec().with(`targetNamespace: null`); r.kustomization.with(`namespace: null`) }},
	{"target-namespace-renames", anyLayout, func(r *repository) { r.spec().with(`targetNamespace: OWN-prod`) }},
	{"target-namespace-missing", anyLayout, func(r *repository) { r.namespaceInSetup(); r.spec().with(`targetNamespace: OWN-prod`) }},
	{"two-namespaces-into-one", anyLayout, func(r *repository) { r.add("edge", "v1", "Namespace", `metadata: {name: OWN-edge}`) }},
	{"health-check-misnamed", anyLayout, func(r *repository) { r.healthCheck("wbe", "OWN") }},
	{"health-check-in-other-namespace", anyLayout, func(r *repository) { r.healthCheck("web", "default") }},
	{"health-check-overridden", anyLayout, func(r *repository) { r.healthCheck("wbe", "OWN"); r.spec().with(`wait: true`) }},
	{"health-expression-broken", anyLayout, func(r *repository) {
		r.spec().with(`wait: true, healthCheckExprs: [{apiVersion: apps/v1, kind: Deployment, current: "status.readyReplicas >"}]`)
	}},
	{"decryption-secret-missing", anyLayout, func(r *repository) { r.spec().with(`decryption: {provider: sops, secretRef: {name: OWN-age}}`) }},
	{"kubeconfig-secret-missing", anyLayout, func(r *repository) { r.spec().with(`kubeConfig: {secretRef: {name: OWN-kubeconfig}}`) }},
	{"common-label-invalid", anyLayout, func(r *repository) { r.spec().with(`commonMetadata: {labels: {team: "shop and till"}}`) }},
	{"config-ignored", anyLayout, func(r *repository) {
		r.config().annotate(`kustomize.toolkit.fluxcd.io/ssa: ` + pick(r, "Ignore", "ignore"))
	}},
	{"config-not-reconciled", anyLayout, func(r *repository) { r.config().annotate(`kustomize.toolkit.fluxcd.io/reconcile: disabled`) }},
	{"config-local", anyLayout, func(r *repository) { r.config().annotate(`config.kubernetes.io/local-config: "true"`) }},
	{"patch-path-missing", anyLayout, func(r *repository) { r.spec().with(patchMissingPath) }},
	{"patch-deletes-config", anyLayout, func(r *repository) { r.spec().with(patchDeletesConfig) }},
	{"patch-invalid-value", anyLayout, func(r *repository) { r.spec().with(patchInvalidValue) }},
	{"patch-matches-nothing", anyLayout, func(r *repository) { r.spec().with(patchNoTarget) }},
	{"patch-file-in-plain-folder", plain, func(r *repository) {
		r.write("APP/patches/replicas.yaml", newObject("web", "apps/v1", "Deployment", `spec: {replicas: 2}`).String())
	}},
	{"chart-in-plain-folder", plain, func(r *repository) { r.write("APP/chart/Chart.yaml", r.metadata.String()) }},
	{"component-missing", anyLayout, func(r *repository) { r.spec().with(`components: [../../components/absent]`) }},
	{"component-missing-ignored", anyLayout, func(r *repository) {
		r.spec().with(`components: [../../components/absent], ignoreMissingComponents: true`)
	}},
	{"component-absolute", anyLayout, func(r *repository) { r.component(); r.spec().with(`components: [/components/tracing]`) }},
}

var fluxSubstitutionSlips = []change{
	{"variable-misspelt", anyLayout, func(r *repository) { r.substitute("in ${regoin}") }},
	{"variable-of-a-script", anyLayout, func(r *repository) { r.substitute("#!/bin/sh\nfor f in *; do echo \"${f}\"; done\n") }},
	{"variable-of-a-script-exempt", anyLayout, func(r *repository) {
		r.substitute("echo ${f}")
		r.config().at("metadata." + pick(r, "annotations", "labels")).with(`kustomize.toolkit.fluxcd.io/substitute: disabled`)
	}},
	{"variable-unclosed", anyLayout, func(r *repository) { r.substitute("in ${region") }},
	{"variable-with-dot", anyLayout, func(r *repository) { r.substitute("in ${site.region}") }},
	{"variable-name-invalid", anyLayout, func(r *repository) { r.postBuild(`substitute: {cluster-name: prod}`) }},
	{"variable-becomes-number", anyLayout, func(r *repository) {
		r.substitute("${port}")
		r.postBuild(`substitute: {port: "` + pick(r, "8080", "true") + `"}`)
	}},
	{"variable-is-empty", anyLayout, func(r *repository) { r.substitute("${suffix}"); r.postBuild(`substitute: {suffix: ""}`) }},
	{"variable-breaks-yaml", anyLayout, func(r *repository) { r.substitute("${motto}"); r.postBuild(`substitute: {motto: "note: be quick"}`) }},
	{"variable-unquoted", anyLayout, func(r *repository) { r.postBuild(`substitute: {workers: 2}`) }},
	{"variable-without-post-build", anyLayout, func(r *repository) { r.service().at("metadata")["name"] = "front-${region}" }},
	{"default-without-variables", anyLayout, func(r *repository) {
		r.service().at("metadata")["name"] = "front-${zone:=a}"
		r.postBuild(`substituteFrom: [{kind: ConfigMap, name: OWN-zones, optional: true}]`)
	}},
	{"variables-missing", anyLayout, func(r *repository) { r.postBuild(`substituteFrom: [{kind: ConfigMap, name: OWN-settings}]`) }},
	{"variables-in-other-namespace", anyLayout, func(r *repository) { r.variablesIn("ConfigMap", "default", "ConfigMap") }},
	{"variables-of-other-kind", anyLayout, func(r *repository) { r.variablesIn("ConfigMap", "flux-system", "Secret") }},
	{"variables-from-itself", plain, func(r *repository) {
		r.spec().with(`targetNamespace: null`)
		r.add("OWN-own", "v1", "ConfigMap", `metadata: {namespace: flux-system}, data: {zone: a}`)
		for _, o := range r.objects {
			if metadata := o.at("metadata"); metadata["namespace"] == nil && o["kind"] != "Namespace" {
				metadata["namespace"] = "OWN"
			}
		}
		r.postBuild(`substituteFrom: [{kind: ConfigMap, name: OWN-own}]`)
	}},
}

var fluxAccountSlips = []change{
	{"applier-account-missing", anyLayout, func(r *repository) { r.spec().with(`serviceAccountName: OWN-deployer`) }},
	{"applier-lacks-kind", anyLayout, func(r *repository) { r.tenant(`[{apiGroups: [""], resources: ["*"], verbs: ["*"]}]`) }},
	{"applier-lacks-patch", anyLayout, func(r *repository) {
		r.tenant(`[{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch, create, update, delete]}]`)
	}},
	{"applier-lacks-delete", anyLayout, func(r *repository) {
		r.tenant(`[{apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch, create, patch]}]`)
	}},
	{"applier-bound-elsewhere", anyLayout, func(r *repository) {
		binding := r.tenant(allRights)
		binding.at("subjects").with(`namespace: OWN`)
		r.setup(binding)
	}},
	{"applier-makes-cluster-role", anyLayout, func(r *repository) { r.tenant(allRights); r.add("OWN-viewer", rbacAPI, "ClusterRole", ``) }},
	{"applier-escalates", anyLayout, func(r *repository) {
		r.tenant(`[{apiGroups: ["", apps, batch, rbac.authorization.k8s.io], resources: ["*"], verbs: [get, list, watch, create, patch]}]`)
		r.add("operator", rbacAPI, "Role", `rules: [{apiGroups: [""], resources: [pods], verbs: [delete]}]`)
	}},
}

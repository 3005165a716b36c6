//go:build conformance && linux

package gitops

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/conformance/syncs"
)

const (
	inCluster   = `server: "https://kubernetes.default.svc"`
	argoSource  = `repoURL: "` + syncs.Repository + `", targetRevision: main`
	wave        = "argocd.argoproj.io/sync-wave: "
	hook        = "argocd.argoproj.io/hook: "
	syncOptions = "argocd.argoproj.io/sync-options: "
)

func argoGenerator() generator {
	return generator{
		layouts: []layout{plain, kustomized, chart},
		declare: func(r *repository) { r.declaration = newApplication("OWN", "apps/OWN", "OWN") },
		place: func(r *repository) {
			if pick(r, true, false) {
				r.namespace()
			} else {
				r.option("CreateNamespace=true")
			}
		},
		variations: slices.Concat(sharedVariations, argoVariations),
		slips:      slices.Concat(sharedSlips, argoSyncSlips, argoProjectSlips, argoSourceSlips, argoChartSlips),
		declarations: func(r *repository) {
			if r.nested {
				r.inParent("applications", r.declaration)
				if r.declaration = newApplication("OWN-root", "applications", "argocd"); r.isUpgraded {
					r.spec().with(`syncPolicy: {automated: {prune: true}}`)
				}
			}
			r.write(appliedByHand, join(append(r.others, r.declaration)...))
		},
	}
}

func newApplication(name, path, namespace string) object {
	return newObject(name, argoAPI, "Application", `metadata: {namespace: argocd},
  spec: {project: default, source: {`+argoSource+`, path: `+path+`}, destination: {`+inCluster+`, namespace: `+namespace+`}}`)
}

func (r *repository) option(option string) {
	r.spec().at("syncPolicy").with(`syncOptions: ["` + option + `"]`)
}

func (r *repository) source(fields string)    { r.spec().at("source").with(fields) }
func (r *repository) helm(fields string)      { r.source(`helm: {` + fields + `}`) }
func (r *repository) kustomize(fields string) { r.source(`kustomize: {` + fields + `}`) }

func (r *repository) withoutNamespace() {
	r.take("namespace")
	r.spec().with(`syncPolicy: null`)
}

// project returns the spec of an AppProject that allows the install, but for the fields that replace its own.
func (r *repository) project(fields string) {
	project := newObject("OWN", argoAPI, "AppProject", `metadata: {namespace: argocd}, spec: {sourceRepos: ["https://git.example.com/team/*"],
  destinations: [{`+inCluster+`, namespace: "OWN*"}], clusterResourceWhitelist: [{group: "*", kind: "*"}]}`)
	for key, value := range parse("{" + fields + "}") {
		project.at("spec")[key] = value
	}
	r.others = []object{project}
	r.spec().with(`project: OWN`)
}

// set makes the Application the template of an ApplicationSet, once all else is done.
func (r *repository) set(path, fields string) {
	r.edits = append(r.edits, func() {
		if source, single := r.spec()["source"]; single && source != nil {
			r.spec().at("source")["path"] = path
		}
		template := object{"metadata": object{"name": "OWN"}, "spec": r.spec()}
		r.declaration = newObject("OWN", argoAPI, "ApplicationSet", `metadata: {namespace: argocd}, spec: {`+fields+`}`)
		r.spec()["template"] = template
	})
}

// needValue makes the chart fail without a value for region.
func (r *repository) needValue() {
	r.config().at("data")["region"] = `{{ required "region is needed" .Values.region }}`
}

// valuesFromRef moves the source into a list, beside one that only lends its files.
func (r *repository) valuesFromRef(ref string) {
	r.needValue()
	r.write("environments/prod.yaml", "region: north\n")
	r.helm(`valueFiles: [$values/environments/prod.yaml]`)
	r.edits = append(r.edits, func() {
		r.spec()["sources"] = []object{r.spec().at("source"), parse(`{` + argoSource + `, ref: ` + ref + `}`)}
		delete(r.spec(), "source")
	})
}

func (r *repository) valuesSchema() {
	r.write("APP/values.schema.json", `{"type": "object", "properties": {"mode": {"enum": ["fast", "slow"]}}}`)
}

const listOfFolders = `generators: [{list: {elements: [{folder: OWN}]}}]`

var argoVariations = []change{
	{"waves", anyLayout, func(r *repository) { r.config().annotate(wave + `"-1"`); r.web().annotate(wave + `"1"`) }},
	{"post-sync-job", anyLayout, func(r *repository) { r.job().annotate(hook + "PostSync") }},
	{"pre-sync-job", anyLayout, func(r *repository) {
		r.option("CreateNamespace=true")
		r.job().annotate(hook + "PreSync").container().with(`envFrom: null`)
	}},
	{"server-side", anyLayout, func(r *repository) { r.option("ServerSideApply=true") }},
	{"replace", anyLayout, func(r *repository) { r.web().annotate(syncOptions + "Replace=true") }},
	{"out-of-sync-only", anyLayout, func(r *repository) { r.option("ApplyOutOfSyncOnly=true") }},
	{"project", anyLayout, func(r *repository) { r.project(``) }},
	{"destination-by-name", anyLayout, func(r *repository) { r.spec().with(`destination: {server: null, name: in-cluster}`) }},
	{"app-of-apps", anyLayout, func(r *repository) { r.nested = true }},
	{"application-set", unrendered, func(r *repository) { r.set("apps/{{folder}}", listOfFolders) }},
	{"recurse", plain, func(r *repository) {
		r.source(`directory: {recurse: true}`)
		r.move("APP/config.yaml", "APP/settings/config.yaml")
	}},
	{"exclude", plain, func(r *repository) {
		r.source(`directory: {exclude: "{draft.yaml,*.bak.yaml}"}`)
		r.write("APP/draft.yaml", newObject("Draft", "v1", "Service", ``).String())
	}},
	{"prefix", kustomized, func(r *repository) { r.kustomize(`namePrefix: prod-`) }},
	{"image", kustomized, func(r *repository) { r.kustomize(`images: ["registry.example.com/web:2.0"]`) }},
	{"patch", kustomized, func(r *repository) { r.kustomize(patchReplicas) }},
	{"component", kustomized, func(r *repository) { r.kustomize(r.component()) }},
	{"value-file", chart, func(r *repository) {
		r.needValue()
		r.write("APP/values-prod.yaml", "region: north\n")
		r.helm(`valueFiles: [` + pick(r, "values-prod.yaml", "/apps/OWN/values-prod.yaml") + `]`)
	}},
	{"parameter", chart, func(r *repository) { r.needValue(); r.helm(`parameters: [{name: region, value: $ARGOCD_APP_NAME}]`) }},
	{"values-object", chart, func(r *repository) { r.needValue(); r.helm(`valuesObject: {region: north}`) }},
	{"source-file", chart, func(r *repository) {
		r.needValue()
		r.write("APP/"+pick(r, ".argocd-source.yaml", ".argocd-source-OWN.yaml"), "helm:\n  parameters: [{name: region, value: north}]\n")
	}},
	{"values-schema", chart, func(r *repository) { r.valuesSchema() }},
	{"release-namespace", chart, func(r *repository) { r.web().with(`metadata: {namespace: "{{ .Release.Namespace }}"}`) }},
	{"chart-test", chart, func(r *repository) {
		r.add("check", "v1", "Pod", `spec: {containers: [{name: main, image: check, envFrom: [{configMapRef: {name: absent}}]}]}`).annotate(`helm.sh/hook: test`)
	}},
}

var argoSyncSlips = []change{
	{"create-namespace-misspelt", anyLayout, func(r *repository) {
		r.withoutNamespace()
		r.option(pick(r, "CreateNamespace=True", "createNamespace=true", "CreateNamespace"))
	}},
	{"create-namespace-on-object", anyLayout, func(r *repository) { r.withoutNamespace(); r.config().annotate(syncOptions + "CreateNamespace=true") }},
	{"destination-without-namespace", anyLayout, func(r *repository) { r.spec().with(`destination: {namespace: null}`) }},
	{"destination-name-and-server", anyLayout, func(r *repository) { r.spec().with(`destination: {name: in-cluster, ` + inCluster + `}`) }},
	{"destination-without-cluster", anyLayout, func(r *repository) { r.spec().with(`destination: {name: null, server: null}`) }},
	{"managed-namespace-restricted", anyLayout, func(r *repository) {
		r.withoutNamespace()
		r.option("CreateNamespace=true")
		r.spec().at("syncPolicy.managedNamespaceMetadata").with(restricted)
	}},
	{"managed-namespace-not-created", anyLayout, func(r *repository) {
		r.withoutNamespace()
		r.spec().at("syncPolicy.managedNamespaceMetadata").with(`labels: {team: shop}`)
	}},
	{"account-in-later-wave", anyLayout, func(r *repository) { r.account().annotate(wave + `"5"`) }},
	{"namespace-in-later-wave", anyLayout, func(r *repository) { r.withoutNamespace(); r.namespace().annotate(wave + `"5"`) }},
	{"definition-in-later-wave", anyLayout, func(r *repository) { r.definition().annotate(wave + `"5"`); r.widget() }},
	{"wave-not-a-number", anyLayout, func(r *repository) { r.config().annotate(wave + "last") }},
	{"wave-unquoted", anyLayout, func(r *repository) { r.config().annotate(wave + "5") }},
	{"hook-weight-as-wave", anyLayout, func(r *repository) { r.secret().annotate(`helm.sh/hook-weight: "5"`) }},
	{"config-after-sync", anyLayout, func(r *repository) { r.config().annotate(hook + pick(r, "PostSync", "SyncFail", "PostDelete")) }},
	{"config-skipped", anyLayout, func(r *repository) { r.config().annotate(hook + "Skip") }},
	{"hook-misspelt", anyLayout, func(r *repository) { r.config().annotate(hook + pick(r, "Presync", "pre-sync")) }},
	{"invalid-failure-hook", anyLayout, func(r *repository) { r.job().annotate(hook + "SyncFail").pod().with(`restartPolicy: Always`) }},
	{"pre-sync-needs-account", anyLayout, func(r *repository) {
		r.account()
		r.job().annotate(hook + "PreSync").pod().with(`serviceAccountName: runner`).at("containers").with(`envFrom: null`)
	}},
	{"hook-with-generated-name", plain, func(r *repository) {
		r.job().annotate(hook + "PostSync").with(`metadata: {name: null, generateName: migrate-}`)
	}},
	{"dry-run-skipped-without-definition", anyLayout, func(r *repository) { r.widget().annotate(syncOptions + "SkipDryRunOnMissingResource=true") }},
	{"unknown-field-server-side-object", anyLayout, func(r *repository) { r.config().annotate(syncOptions + "ServerSideApply=true").with(`imutable: true`) }},
	{"unknown-field-opted-out", anyLayout, func(r *repository) {
		r.option("ServerSideApply=true")
		r.config().annotate(syncOptions + "ServerSideApply=false").with(`imutable: true`)
	}},
	{"unknown-field-not-validated", anyLayout, func(r *repository) {
		r.option("ServerSideApply=true")
		r.option("Validate=false")
		r.config().with(`imutable: true`)
	}},
	{"unknown-field-replaced", anyLayout, func(r *repository) { r.option("Replace=true"); r.config().with(`imutable: true`) }},
}

var argoProjectSlips = []change{
	{"project-misnamed", anyLayout, func(r *repository) { r.project(``); r.spec().with(`project: OWN-team`) }},
	{"project-other-repository", anyLayout, func(r *repository) { r.project(`sourceRepos: ["https://git.example.com/platform/*"]`) }},
	{"project-star-stops-at-slash", anyLayout, func(r *repository) { r.project(`sourceRepos: ["https://git.example.com/*"]`) }},
	{"project-other-namespace", anyLayout, func(r *repository) { r.project(`destinations: [{server: "*", namespace: OWN-prod}]`) }},
	{"project-denies-namespace", anyLayout, func(r *repository) {
		r.project(`destinations: [{server: "*", namespace: "*"}, {server: "*", namespace: "!OWN"}]`)
	}},
	{"project-object-elsewhere", anyLayout, func(r *repository) {
		r.project(`destinations: [{server: "*", namespace: OWN}]`)
		r.add("OWN", "v1", "ConfigMap", `metadata: {namespace: default}`)
	}},
	{"project-no-cluster-kinds", anyLayout, func(r *repository) { r.project(`clusterResourceWhitelist: []`) }},
	{"project-denies-kind", anyLayout, func(r *repository) { r.project(`namespaceResourceBlacklist: [{group: "", kind: ConfigMap}]`) }},
	{"project-group-misspelt", anyLayout, func(r *repository) {
		r.project(`namespaceResourceWhitelist: [{group: "", kind: "*"}, {group: batch, kind: "*"}, {group: apps/v1, kind: Deployment}]`)
	}},
}

var argoSourceSlips = []change{
	{"path-misspelt", anyLayout, func(r *repository) { r.source(`path: app/OWN`) }},
	{"path-absolute", anyLayout, func(r *repository) { r.source(`path: /apps/OWN`) }},
	{"config-excluded", plain, func(r *repository) {
		r.source(`directory: {` + pick(r, `exclude: "*config*"`, `include: "{web,namespace}.yaml"`) + `}`)
	}},
	{"directory-on-kustomization", kustomized, func(r *repository) { r.source(`directory: {recurse: true}`) }},
	{"helm-on-plain-folder", plain, func(r *repository) { r.helm(`releaseName: shop`) }},
	{"kustomize-on-plain-folder", plain, func(r *repository) { r.kustomize(`namePrefix: prod-`) }},
	{"two-source-types", chart, func(r *repository) { r.helm(`releaseName: shop`); r.kustomize(`namePrefix: prod-`) }},
	{"replicas-of-nothing", kustomized, func(r *repository) { r.kustomize(`replicas: [{name: wbe, count: 2}]`) }},
	{"label-already-set", kustomized, func(r *repository) {
		r.kustomization.with(`commonLabels: {team: shop}`)
		r.kustomize(`commonLabels: {team: platform}`)
	}},
	{"kustomize-namespace-missing", kustomized, func(r *repository) { r.kustomize(`namespace: OWN-prod`) }},
	{"patch-path-missing", kustomized, func(r *repository) { r.kustomize(patchMissingPath) }},
	{"patch-deletes-config", kustomized, func(r *repository) { r.kustomize(patchDeletesConfig) }},
	{"patch-invalid-value", kustomized, func(r *repository) { r.kustomize(patchInvalidValue) }},
	{"patch-matches-nothing", kustomized, func(r *repository) { r.kustomize(patchNoTarget) }},
	{"component-missing", kustomized, func(r *repository) {
		r.kustomize(`components: [../../components/absent], ignoreMissingComponents: ` + pick(r, "true", "false"))
	}},
	{"set-key-misspelt", unrendered, func(r *repository) {
		r.set("apps/{{.foldr}}", listOfFolders+`, goTemplate: true, goTemplateOptions: [missingkey=error]`)
	}},
	{"set-without-go-template", unrendered, func(r *repository) { r.set("apps/{{.folder}}", listOfFolders) }},
	{"set-name-twice", unrendered, func(r *repository) { r.set("apps/OWN", `generators: [{list: {elements: [{zone: a}, {zone: b}]}}]`) }},
}

var argoChartSlips = []change{
	{"value-required", chart, func(r *repository) { r.needValue() }},
	{"value-file-missing", chart, func(r *repository) { r.helm(`valueFiles: [values-live.yaml]`) }},
	{"value-file-missing-ignored", chart, func(r *repository) { r.helm(`valueFiles: [values-live.yaml], ignoreMissingValueFiles: true`) }},
	{"value-file-outside-repository", chart, func(r *repository) { r.helm(`valueFiles: [../../../values.yaml], ignoreMissingValueFiles: true`) }},
	{"values-by-ref", chart, func(r *repository) { r.valuesFromRef("values") }},
	{"values-ref-misnamed", chart, func(r *repository) { r.valuesFromRef("settings") }},
	{"values-text-broken", chart, func(r *repository) { r.helm(`values: "mode: [fast"`) }},
	{"values-text-beside-object", chart, func(r *repository) { r.needValue(); r.helm(`values: "region: north", valuesObject: {mode: slow}`) }},
	{"file-parameter-missing", chart, func(r *repository) { r.helm(`fileParameters: [{name: banner, path: files/banner.txt}]`) }},
	{"parameter-becomes-number", chart, func(r *repository) {
		r.manifest("port.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: port\ndata:\n  port: {{ toJson .Values.port }}\n")
		r.helm(`parameters: [{name: port, value: "8080", forceString: ` + pick(r, "true", "false") + `}]`)
	}},
	{"value-against-schema", chart, func(r *repository) {
		r.valuesSchema()
		r.helm(`valuesObject: {mode: quick}, skipSchemaValidation: ` + pick(r, "true", "false"))
	}},
	{"release-name-invalid", chart, func(r *repository) { r.helm(`releaseName: My_Shop`) }},
	{"definitions-skipped", chart, func(r *repository) {
		r.definition()
		r.widget()
		r.write("APP/crds/definition.yaml", r.take("definition").String())
		r.helm(`skipCrds: ` + pick(r, "true", "false"))
	}},
	{"chart-hook-needs-config", chart, func(r *repository) { r.job().annotate(`helm.sh/hook: ` + pick(r, "pre-install", "pre-upgrade")) }},
	{"config-as-chart-hook", chart, func(r *repository) {
		r.config().annotate(`helm.sh/hook: ` + pick(r, "pre-rollback", "test", "post-install"))
	}},
	{"config-ignored-by-chart", chart, func(r *repository) { r.write("APP/.helmignore", "config.yaml\n") }},
	{"chart-without-version", chart, func(r *repository) { r.metadata.with(`version: null`) }},
	{"chart-for-older-cluster", chart, func(r *repository) { r.metadata.with(`kubeVersion: "<1.30.0"`) }},
	{"lookup-dereferenced", chart, func(r *repository) {
		r.config().at("data")["cluster"] = `{{ (lookup "v1" "Namespace" "" "kube-system").metadata.uid }}`
	}},
}

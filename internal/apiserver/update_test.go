package apiserver

import (
	"strings"
	"testing"
)

func saved(text string) string {
	return strings.Replace(text, "metadata: {name: web}", `metadata: {name: web, uid: u1, resourceVersion: "7"}`, 1)
}

func TestUpdates(t *testing.T) {
	deployment := workload("Deployment", "", oneContainer)
	relabelled := strings.ReplaceAll(deployment, "app: web", "app: api")
	recreated := workload("Deployment", "strategy: {type: Recreate}, ", oneContainer)
	job := object("batch/v1", "Job", "spec: {template: {spec: {restartPolicy: Never, "+oneContainer+"}}}")
	claim := func(more, size string) string {
		return object("v1", "PersistentVolumeClaim", "spec: {"+more+"accessModes: [ReadWriteOnce], resources: {requests: {storage: "+size+"}}}")
	}
	set := func(size string) string {
		return workload("StatefulSet", "volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "+size+"}}}}], ", oneContainer)
	}
	service := func(more string) string { return object("v1", "Service", "spec: {"+more+"ports: [{port: 80}]}") }
	secret := func(value string) string {
		return object("v1", "Secret", "immutable: true\ntype: kubernetes.io/ssh-auth\ndata: {ssh-privatekey: "+value+"}")
	}
	beta := func(text string) string { return strings.Replace(text, "apps/v1", "extensions/v1beta1", 1) }
	class := object("storage.k8s.io/v1", "StorageClass", "provisioner: example.com/disk")
	crd := definition(poolSchema)
	driver := func(spec string) string { return object("storage.k8s.io/v1", "CSIDriver", "spec: {"+spec+"}") }
	modes, reordered := "volumeLifecycleModes: [Persistent, Ephemeral]", "volumeLifecycleModes: [Ephemeral, Persistent]"
	applied, movedMode := Request{Mode: ServerSide}, []string{"error immutable-field spec.volumeLifecycleModes[0]"}
	account := func(item string) string { return object("v1", "ServiceAccount", "secrets: ["+item+"]") }
	dualStack := service("clusterIP: None, ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv4, IPv6], ")
	oneFamily := strings.Replace(dualStack, ", IPv6", "", 1)
	suspended := func(metadata string) string {
		return strings.Replace(job, "template: {", "suspend: true, template: {metadata: {"+metadata+"}, ", 1)
	}
	checkAll(t, map[string]scenario{
		"a selector":                    {object: relabelled, existing: deployment, want: []string{"error immutable-field spec.selector.matchLabels[app]"}, mentions: `from "web"`},
		"a selector at a beta":          {object: beta(relabelled), existing: deployment, version: 15},
		"from another version":          {object: relabelled, existing: beta(deployment), version: 15, want: []string{"error immutable-field spec.selector.matchLabels[app]"}},
		"a label leaves the selector":   {object: deployment, existing: strings.ReplaceAll(deployment, "app: web", "app: web, v: a"), want: []string{"error immutable-field spec.selector.matchLabels[v]"}},
		"an unknown selector":           {object: strings.ReplaceAll(deployment, "app: web", `app: "${A}"`), existing: deployment, hasVariables: true},
		"an object's own fault":         {object: workload("Deployment", "replicas: -1, ", oneContainer), existing: deployment, want: []string{"error invalid-value spec.replicas"}},
		"a stub says nothing":           {object: deployment, existing: object("apps/v1", "Deployment", "")},
		"a create is no update":         {object: relabelled, existing: deployment, request: Request{Mode: Create}},
		"kubectl clears a default":      {object: recreated, existing: deployment},
		"server-side apply leaves it":   {object: recreated, existing: deployment, request: Request{Mode: ServerSide}, want: []string{"error immutable-field spec.strategy.rollingUpdate"}},
		"a port changes, owner unknown": {object: strings.Replace(service(""), "80", "81", 1), existing: saved(service("")), request: Request{Mode: ServerSide}},
		"and under Helm 3":              {object: strings.Replace(service(""), "80", "81", 1), existing: saved(service("")), request: Request{Mode: Create, Lenient: true}},
		"Helm 3 upgrades":               {object: relabelled, existing: saved(deployment), request: Request{Mode: Create, Lenient: true}, want: []string{"error immutable-field spec.selector.matchLabels[app]"}},
		"a default, owner unknown":      {object: recreated, existing: saved(deployment), request: Request{Mode: ServerSide}, want: []string{"warning immutable-field spec.strategy.rollingUpdate"}},
		"an owned field is removed": {
			object: class, request: Request{Mode: ServerSide}, want: []string{"error immutable-field parameters"},
			existing: strings.Replace(class, "name: web", `name: web, managedFields: [{operation: Apply, fieldsV1: {"f:parameters": {}}}]`, 1) + "parameters: {a: b}",
		},
		"the same Job":         {object: job, existing: job},
		"a Job's image":        {object: strings.Replace(job, "image: web", "image: next", 1), existing: job, want: []string{"error immutable-field spec.template.spec.containers[0].image"}},
		"another spelling":     {object: set("1024Mi"), existing: set("1Gi")},
		"a claim template":     {object: set("2Gi"), existing: set("1Gi"), want: []string{"error immutable-field spec.volumeClaimTemplates[0].spec.resources.requests[storage]"}},
		"a bound claim grows":  {object: claim("", "2Gi"), existing: saved(claim("volumeName: pv, storageClassName: fast, ", "1Gi"))},
		"it cannot shrink":     {object: claim("", "1Gi"), existing: claim("", "2Gi"), want: []string{"error immutable-field spec.resources.requests[storage]"}},
		"an allocated address": {object: service(""), existing: service("clusterIP: 10.0.0.7, ")},
		"made headless":        {object: service("clusterIP: None, "), existing: service(""), want: []string{"error immutable-field spec.clusterIP"}},
		"a blanked Secret":     {object: secret("a2V5"), existing: saved(secret(`""`))},
		"a stale revision": {
			object: strings.Replace(saved(service("")), `"7"`, `"6"`, 1), existing: saved(service("")), want: []string{"error immutable-field metadata.resourceVersion"},
		},
		"a new order alone was no change": {object: driver(reordered), existing: driver(modes), request: applied, version: 28},
		"but was beside another":          {object: driver(reordered + ", requiresRepublish: true"), existing: driver(modes), request: applied, version: 28, want: movedMode},
		"and later is":                    {object: driver(reordered), existing: driver(modes), request: applied, version: 29, want: movedMode},
		"an IP family goes":               {object: oneFamily, existing: dualStack, want: []string{"error immutable-field spec.ipFamilies"}},
		"with its policy":                 {object: strings.Replace(oneFamily, "RequireDual", "Single", 1), existing: dualStack},
		"a suspended Job's annotations":   {object: suspended("annotations: {a: b}"), existing: suspended("")},
		"and its other metadata":          {object: suspended("name: a"), existing: suspended(""), want: []string{"error immutable-field spec.template.metadata.name"}},
		"a driver's setting":              {object: driver("podInfoOnMount: true"), existing: driver(""), version: 29, want: []string{"error immutable-field spec.podInfoOnMount"}},
		"which later may change":          {object: driver("podInfoOnMount: true, fsGroupPolicy: File"), existing: driver(""), version: 30},
		"an item without its merge key":   {object: account("{}"), existing: account("{name: a}"), want: []string{"error missing-field secrets[0].name"}},
		"a null item":                     {object: account("null"), existing: account("{name: a}"), want: []string{"error missing-field secrets[0].name"}},
		"in a new list":                   {object: account("{}"), existing: object("v1", "ServiceAccount", "")},
		"another uid":                     {object: strings.Replace(saved(service("")), "u1", "u2", 1), existing: saved(service("")), want: []string{"error immutable-field metadata.uid"}},
		"a CRD's scope":                   {object: strings.Replace(crd, "Namespaced", "Cluster", 1), existing: crd, want: []string{"error immutable-field spec.scope"}},
		"a transition rule":               {object: pool("{size: 1}"), existing: pool("{size: 2}"), definition: crd, want: []string{"error immutable-field spec.size"}, mentions: "cannot shrink"},
		"ratcheting":                      {object: pool("{size: 10, tier: silver}"), existing: pool("{size: 10}"), definition: crd},
		"before ratcheting":               {object: pool("{size: 10, tier: silver}"), existing: pool("{size: 10}"), definition: crd, version: 29, want: []string{"error invalid-value spec.size"}},
	})
}

package apiserver

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

func parse(t testing.TB, text string) *manifest.Object {
	t.Helper()
	if text == "" {
		return nil
	}
	file := manifest.Read("app.yaml", []byte(text), manifest.Kubectl)
	if len(file.Objects) != 1 {
		t.Fatalf("%d objects in %s: %v", len(file.Objects), text, file.Problems)
	}
	return file.Objects[0]
}

func object(apiVersion, kind, body string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: web}\n%s\n", apiVersion, kind, body)
}

func workload(kind, spec, podSpec string) string {
	return object("apps/v1", kind, "spec: {"+spec+"selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {"+podSpec+"}}}")
}

func podWith(container string) string {
	return object("v1", "Pod", "spec: {containers: [{name: web, image: web, "+container+"}]}")
}

func definition(spec string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pools.example.com}, spec: {
  group: example.com, scope: Namespaced, names: {kind: Pool, plural: pools},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: ` + spec + `}}}}]}}`
}

func pool(spec string) string { return object("example.com/v1", "Pool", "spec: "+spec) }

const (
	oneContainer = "containers: [{name: web, image: web}]"
	poolSchema   = `{type: object, required: [size], properties: {
    size: {type: integer, maximum: 9, x-kubernetes-validations: [{rule: self >= oldSelf, message: cannot shrink}]},
    tier: {type: string, enum: [gold, silver], default: gold},
    zones: {type: object, additionalProperties: {type: string, maxLength: 3}}}}`
)

// scenario is a request, and each finding that it must give as "severity rule field".
type scenario struct {
	object, definition, existing string
	version                      schemas.Version
	request                      Request
	// hasVariables marks as unknown each value that holds "${".
	hasVariables bool
	want         []string
	accepted     bool
	mentions     string
	repair       finding.Repair
}

func (s scenario) check(t *testing.T) {
	t.Helper()
	request := s.request
	request.Object, request.Definition, request.Existing = parse(t, s.object), parse(t, s.definition), parse(t, s.existing)
	if s.hasVariables {
		request.Object.Unknown = variablesIn(request.Object.Root())
	}
	verdict := New(cmp.Or(s.version, 34), nil).Judge(request)
	var got []string
	for _, found := range verdict.Findings {
		got = append(got, strings.TrimSpace(fmt.Sprint(found.Severity(), " ", found.Rule, " ", found.Field)))
	}
	told := strings.Join(messages(verdict), "\n")
	if !slices.Equal(got, s.want) || !strings.Contains(told, s.mentions) {
		t.Fatalf("got\n%s\nwant %q, mentioning %q", told, s.want, s.mentions)
	}
	hasError := slices.ContainsFunc(s.want, func(want string) bool { return strings.HasPrefix(want, "error") })
	if verdict.Refused != (hasError && !s.accepted) {
		t.Errorf("refused is %v", verdict.Refused)
	}
	if s.repair.Kind != 0 {
		if repair := verdict.Findings[0].Repair; repair == nil || repair.Kind != s.repair.Kind || repair.Text != s.repair.Text {
			t.Errorf("the repair is %v, want %v", repair, s.repair)
		}
	}
}

func variablesIn(parent manifest.Value) []manifest.Path {
	var paths []manifest.Path
	for _, child := range childrenOf(parent) {
		if strings.Contains(child.Text(), "${") {
			paths = append(paths, child.Path())
		}
		paths = append(paths, variablesIn(child)...)
	}
	return paths
}

func checkAll(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, s.check)
	}
}

func TestSchemaFaults(t *testing.T) {
	checkAll(t, map[string]scenario{
		"a misspelt key is not missed as well": {
			object: object("v1", "Pod", "spec: {containers: [{name: web, imgae: web}]}"),
			want:   []string{"error unknown-field spec.containers[0].imgae"}, repair: finding.Repair{Kind: finding.RenameKey, Text: "image"},
		},
		"nor are the mounts of a misspelt list of volumes": {
			object: object("v1", "Pod", "spec: {volume: [{name: v}], containers: [{name: web, image: web, volumeMounts: [{name: v, mountPath: /v}]}]}"),
			want:   []string{"error unknown-field spec.volume"},
		},
		"a lenient applier drops the key": {object: podWith("arg: [a]"), request: Request{Lenient: true}, want: []string{"warning unknown-field spec.containers[0].arg"}},
		"a field of a later release": {
			object: podWith("resizePolicy: []"), version: 25, want: []string{"error unknown-field spec.containers[0].resizePolicy"}, mentions: "before Kubernetes 1.27",
		},
		"every fault in one run": {
			object: podWith("env: [{name: A, value: 1}], imagePullPolicy: always, resources: {limits: {cpu: 1core}}"),
			want: []string{
				"error wrong-type spec.containers[0].env[0].value", "error invalid-value spec.containers[0].imagePullPolicy",
				"error invalid-value spec.containers[0].resources.limits[cpu]",
			},
			repair: finding.Repair{Kind: finding.QuoteValue},
		},
		"an enum":                              {object: podWith("imagePullPolicy: always"), want: []string{"error invalid-value spec.containers[0].imagePullPolicy"}, repair: finding.Repair{Kind: finding.ReplaceValue, Text: "Always"}},
		"old kubectl asks for required fields": {object: workload("StatefulSet", "", oneContainer), version: 21, want: []string{"error missing-field spec.serviceName"}},
		"a server does not":                    {object: workload("StatefulSet", "", oneContainer), version: 25},
		"a schema nested in a CRD": {
			object: definition("{type: array, items: {type: string, maxLength: long}}"),
			want:   []string{"error wrong-type spec.versions[0].schema.openAPIV3Schema.properties.spec.items.maxLength"},
		},
	})
}

func TestServerPathsLeadToWhatIsWritten(t *testing.T) {
	claims := "serviceName: web, volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}], "
	checkAll(t, map[string]scenario{
		"a label": {object: workload("Deployment", "", "nodeSelector: {a: b, zone: two words}, "+oneContainer), want: []string{"error invalid-value spec.template.spec.nodeSelector[zone]"}},
		"a path without its index": {
			object: object("v1", "Pod", "spec: {volumes: [{name: v}], containers: [{name: web, image: web, volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /b, subPath: /c}]}]}"),
			want:   []string{"error invalid-value spec.containers[0].volumeMounts[1].subPath"},
		},
		"a mistyped port is not missed in its copy": {object: object("v1", "Service", `spec: {ports: [{port: "80"}]}`), want: []string{"error wrong-type spec.ports[0].port"}},
		"a mistyped volume is not missed by its mount": {
			object: object("v1", "Pod", "spec: {volumes: [{name: v, hostPath: {path: 1}}], containers: [{name: web, image: web, volumeMounts: [{name: v, mountPath: /v}]}]}"),
			want:   []string{"error wrong-type spec.volumes[0].hostPath.path"},
		},
		"a port that the server copies": {object: object("v1", "Service", "spec: {ports: [{port: 70000}]}"), want: []string{"error invalid-value spec.ports[0].port"}},
		"a volume beside claims, and not its mount": {
			object: workload("StatefulSet", claims, "volumes: [{name: v, hostPath: {}}], containers: [{name: web, image: web, volumeMounts: [{name: v, mountPath: /v}]}]"),
			want:   []string{"error missing-field spec.template.spec.volumes[0].hostPath.path"},
		},
		"a webhook's Service, whose name and namespace the server mixes up": {
			object: object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration",
				"webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: hook}}}]"),
			want: []string{"error missing-field webhooks[0].clientConfig.service.namespace"},
		},
		"a source of variables": {
			object: podWith("envFrom: [{secretRef: {name: a}}, {prefix: A_}]"), want: []string{"error invalid-value spec.containers[0].envFrom[1]"},
		},
		"an enum that the server lists in prose": {
			object: workload("StatefulSet", "updateStrategy: {type: Ondelete}, ", oneContainer),
			want:   []string{"error invalid-value spec.updateStrategy.type"}, repair: finding.Repair{Kind: finding.ReplaceValue, Text: "OnDelete"},
		},
		"an autoscaler at v1": {
			object: object("autoscaling/v1", "HorizontalPodAutoscaler", "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 1, targetCPUUtilizationPercentage: -1}"),
			want:   []string{"error invalid-value spec.targetCPUUtilizationPercentage"},
		},
		"a beta Ingress": {
			object: object("extensions/v1beta1", "Ingress", "spec: {backend: {serviceName: Web, servicePort: 80}}"), version: 16,
			want: []string{"error invalid-value spec.backend.serviceName"},
		},
		"a CRD's only schema": {
			object: definition("{type: object, properties: {size: {}}}"),
			want:   []string{"error missing-field spec.versions[0].schema.openAPIV3Schema.properties[spec].properties[size].type"},
		},
	})
}

func TestRemediesSayWhatToChange(t *testing.T) {
	for text, want := range map[string]string{
		podWith("resources: {requests: {cpu: 2}, limits: {cpu: 1}}"):                             "Lower the request",
		object("v1", "Pod", "spec: {containers: [{name: My_Web, image: web}]}"):                  `"my-web"`,
		object("v1", "Pod", `spec: {containers: [{name: "{{ .Name }}", image: web}]}`):           "placeholder",
		workload("Deployment", "minReadySeconds: 9, progressDeadlineSeconds: 5, ", oneContainer): "or spec.minReadySeconds",
	} {
		if found := New(34, nil).Judge(Request{Object: parse(t, text)}).Findings; len(found) != 1 || !strings.Contains(found[0].Remedy, want) {
			t.Errorf("%s gives %+v, want a remedy with %s", text, found, want)
		}
	}
}

func TestAppliers(t *testing.T) {
	generated := "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: run-}}"
	sized := func(size int) string { return object("v1", "ConfigMap", "data: {a: "+strings.Repeat("x", size)+"}") }
	const frame = `{"apiVersion":"v1","data":{"a":""},"kind":"ConfigMap","metadata":{"annotations":{},"name":"web","namespace":"default"}}` + "\n"
	const largestApplied = 262144 - len("kubectl.kubernetes.io/last-applied-configuration") - len(frame)
	repeated := podWith("ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP}]")
	checkAll(t, map[string]scenario{
		"apply needs a name":           {object: generated, want: []string{"error missing-field metadata.generateName"}},
		"create does not":              {object: generated, request: Request{Mode: Create}},
		"a guessed applier might not":  {object: generated, request: Request{ApplierGuessed: true}, want: []string{"warning missing-field metadata.generateName"}},
		"the annotation fits":          {object: sized(largestApplied)},
		"one byte more does not":       {object: sized(largestApplied + 1), want: []string{"error invalid-value metadata.annotations"}},
		"server-side writes none":      {object: sized(largestApplied + 1), request: Request{Mode: ServerSide}},
		"a request's size":             {object: sized(maxRequestBytes), request: Request{Mode: Create}, want: []string{"error invalid-value"}},
		"a key with its default twice": {object: repeated, request: Request{Mode: ServerSide}, want: []string{"error invalid-value spec.containers[0].ports[1]", "note server-warning spec.containers[0].ports[1]"}},
		"apply drops an unknown null":  {object: podWith("extra: null")},
		"create sends it":              {object: podWith("extra: null"), request: Request{Mode: Create}, want: []string{"error unknown-field spec.containers[0].extra"}},
	})
}

func TestServerSideApply(t *testing.T) {
	applied, crd := Request{Mode: ServerSide}, definition(poolSchema)
	saved := "{apiVersion: v1, kind: ConfigMap, metadata: {name: web, uid: 6f1c2a44, resourceVersion: '12'}}"
	pulling := func(item string) string {
		return workload("Deployment", "", "imagePullSecrets: ["+item+"], "+oneContainer)
	}
	const secrets = "spec.template.spec.imagePullSecrets[0]"
	checkAll(t, map[string]scenario{
		"a null in a custom resource": {object: pool("{size: 1, zones: null}"), definition: crd, request: applied, want: []string{"error wrong-type spec.zones"}, mentions: "is null"},
		"in an update too": {
			object: pool("{size: 1, zones: null}"), existing: pool("{size: 1, zones: {a: b}}"), definition: crd, request: applied,
			want: []string{"error wrong-type spec.zones"},
		},
		"is dropped by a create":    {object: pool("{size: 1, zones: null}"), definition: crd, request: Request{Mode: Create}},
		"or gives way to a default": {object: pool("{size: 1, tier: null}"), definition: crd, request: applied},
		"a uid on a new object":     {object: saved, request: Request{Mode: ServerSide, IsNew: true}, want: []string{"error invalid-value metadata.uid"}},
		"on one that may exist":     {object: saved, request: applied, want: []string{"warning invalid-value metadata.uid"}},
		"a number is cut":           {object: workload("Deployment", "replicas: 4294967297, ", oneContainer), request: applied, want: []string{"warning invalid-value spec.replicas"}},
		"a repeat in a list that has only a patch strategy": {
			object: "{apiVersion: v1, kind: ConfigMap, metadata: {name: web, finalizers: [a.io/b, a.io/b]}}", version: 27, request: applied,
			want: []string{"error invalid-value metadata.finalizers[1]"},
		},
		"a null item":                   {object: pulling("null"), request: applied, want: []string{"error missing-field " + secrets}},
		"which Flux makes an empty one": {object: pulling("null"), request: Request{Mode: ServerSide, Retyped: true}, want: []string{"note server-warning " + secrets + ".name"}},
		"an item without its key":       {object: pulling("{}"), version: 29, request: applied, want: []string{"error missing-field " + secrets}},
		"which later has its default":   {object: pulling("{}"), request: applied, want: []string{"note server-warning " + secrets + ".name"}},
	})
}

func TestReleasesAndTemplates(t *testing.T) {
	noImage := workload("StatefulSet", "serviceName: web, ", "containers: [{name: web}]")
	policy := object("networking.k8s.io/v1", "NetworkPolicy", "spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: 10.0.0.1/8}}]}]}")
	checkAll(t, map[string]scenario{
		"an old server takes a broken template": {object: noImage, version: 29, accepted: true, want: []string{"error missing-field spec.template.spec.containers[0].image"}},
		"and one that is broken as a whole": {
			object: workload("StatefulSet", "serviceName: web, ", "hostNetwork: true, containers: [{name: a, image: a}, "+
				"{name: b, image: b, securityContext: {windowsOptions: {hostProcess: true}}}]"),
			version: 29, accepted: true, want: []string{"error invalid-value spec.template.spec"},
		},
		"only a pod's image may not be padded": {
			object: workload("Deployment", "", `containers: [{name: web, image: "web "}]`), accepted: true,
			want: []string{"error invalid-value spec.template.spec.containers[0].image"},
		},
		"a name that leaves no room for the hash": {
			object: strings.Replace(workload("StatefulSet", "", oneContainer), "name: web", "name: "+strings.Repeat("a", 60), 1), accepted: true,
			want: []string{"error invalid-value metadata.name"},
		},
		"an old server drops a claim's source": {
			object:  workload("StatefulSet", "volumeClaimTemplates: [{metadata: {name: a}, spec: {dataSource: {kind: Dump, name: d}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}], ", oneContainer),
			version: 29, want: []string{"warning refused-after-upgrade spec.volumeClaimTemplates[0].spec.dataSource.kind"},
		},
		"valid before":   {object: policy, want: []string{"warning refused-after-upgrade spec.egress[0].to[0].ipBlock.cidr"}},
		"strict later":   {object: policy, version: 36, want: []string{"error invalid-value spec.egress[0].to[0].ipBlock.cidr"}},
		"behind a gate":  {object: podWith("resizePolicy: [{resourceName: none}]"), version: 29, want: []string{"note ignored-field spec.containers[0].resizePolicy"}},
		"a removed kind": {object: object("policy/v1beta1", "PodSecurityPolicy", "spec: {privileged: maybe}"), request: Request{Mode: ServerSide}, want: []string{"error wrong-type spec.privileged"}},
	})
}

func TestCustomResources(t *testing.T) {
	crd := definition(poolSchema)
	beta := `{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: pools.example.com}, spec: {group: example.com,
  version: v1, scope: Namespaced, names: {kind: Pool, plural: pools}, validation: {openAPIV3Schema: {properties: {spec: {properties: {size: {type: integer, maximum: 9}}}}}}}}`
	checkAll(t, map[string]scenario{
		"valid":    {object: pool("{size: 1.0}"), definition: crd},
		"misspelt": {object: pool("{sise: 1}"), definition: crd, want: []string{"error unknown-field spec.sise"}},
		"values": {
			object: pool("{tier: Gold, zones: {a.b: long}}"), definition: crd,
			want: []string{"error missing-field spec.size", "error invalid-value spec.tier", "error invalid-value spec.zones[a.b]"},
		},
		"a choice among schemas": {
			object: pool("{a: x, b: x}"), want: []string{"error invalid-value spec"},
			definition: definition("{type: object, properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}"),
		},
		"keys in a status that is dropped": {
			object: pool("{}\nstatus: {phase: {step: one}}"), want: []string{"error unknown-field status.phase.step"},
			definition: strings.Replace(definition("{type: object}, status: {type: object, properties: {phase: {type: string}}}"),
				"served:", "subresources: {status: {}}, served:", 1),
		},
		"a beta CRD":                 {object: beta, version: 16},
		"a beta CRD does not prune":  {object: pool("{size: 10, more: 1}"), definition: beta, version: 16, want: []string{"error invalid-value spec.size"}},
		"no CRD":                     {object: pool("{size: many}")},
		"a CRD that does not decode": {object: pool("{size: many}"), definition: definition("{type: array, items: {maxLength: long}}")},
	})
}

func TestUnknownValuesAreNotJudged(t *testing.T) {
	mounted := `volumes: [{name: "${V}"}], containers: [{name: web, image: web, volumeMounts: [{name: data, mountPath: /d}]}]`
	checkAll(t, map[string]scenario{
		"a number":               {hasVariables: true, object: workload("Deployment", `replicas: "${N}", `, oneContainer)},
		"a selector":             {hasVariables: true, object: strings.Replace(workload("Deployment", "", oneContainer), "{labels: {app: web}", `{labels: {app: "${APP}"}`, 1)},
		"a volume":               {hasVariables: true, object: workload("Deployment", "", mounted)},
		"a type":                 {hasVariables: true, object: object("v1", "Service", `spec: {type: "${T}", externalTrafficPolicy: Local, ports: [{port: "${P}"}]}`)},
		"a key":                  {hasVariables: true, object: object("v1", "Secret", "type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: \"${AUTH}\"}")},
		"a CRD's required field": {hasVariables: true, object: pool(`{size: "${N}"}`), definition: definition(poolSchema)},
		"a fault beside one is": {
			hasVariables: true, object: workload("Deployment", `replicas: "${N}", minReadySeconds: -1, `, `containers: [{name: Web, image: "${IMAGE}"}]`),
			want: []string{"error invalid-value spec.minReadySeconds", "error invalid-value spec.template.spec.containers[0].name"},
		},
	})
}

func TestSecretValuesStayOutOfFindings(t *testing.T) {
	for _, body := range []string{
		"data: {a: hunter2!}", "data: hunter2", "stringData: {a: 2222}", "stringData: {a b: hunter2}", "stringData: [hunter2]",
		"type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: 2222hunter2}", "immutable: true\nstringData: {a: hunter2}",
	} {
		request := Request{Object: parse(t, object("v1", "Secret", body))}
		if strings.HasPrefix(body, "immutable") {
			request.Existing = parse(t, object("v1", "Secret", "immutable: true\nstringData: {a: old-2222}"))
		}
		verdict := New(34, nil).Judge(request)
		if told := fmt.Sprint(messages(verdict)); !verdict.Refused || pattern(`hunter|2222|'h'|aHVudGVy`).MatchString(told) {
			t.Errorf("%s gives %s", body, told)
		}
	}
}

func TestLimits(t *testing.T) {
	rules := "{type: string, x-kubernetes-validations: [" + strings.Repeat("{rule: 'true'},", maxRules+1) + "]}"
	var keys strings.Builder
	for i := range maxFaults + 1 {
		fmt.Fprintf(&keys, "k%d: 1,", i)
	}
	checkAll(t, map[string]scenario{
		"rules":    {object: definition(rules), accepted: true, want: []string{"error limit-exceeded"}},
		"faults":   {object: object("v1", "ConfigMap", "data: {"+keys.String()+"}"), want: []string{"error limit-exceeded"}},
		"exponent": {object: podWith(`resources: {limits: {cpu: "1e-999999999"}}`), accepted: true, want: []string{"error limit-exceeded spec.containers[0].resources.limits[cpu]"}},
		"CEL cost": {
			object:     pool("[" + strings.Repeat("1,", 300) + "]"),
			definition: definition(`{type: array, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, self.all(b, self.all(c, a == c)))"}]}`),
			want:       []string{"error invalid-value spec"}, mentions: "cost limit",
		},
	})
}

func TestCostlyKindIsGivenUp(t *testing.T) {
	server, long := New(34, nil), strings.Repeat("a", 50_000)
	request := Request{
		Object:     parse(t, pool(long)),
		Definition: parse(t, definition(`{type: string, x-kubernetes-validations: [{rule: "self.contains(self)"}]}`)),
	}
	for i := range maxOverruns + 1 {
		if found := server.Judge(request).Findings; len(found) != 1 || (found[0].Rule == ruleid.LimitExceeded) != (i == maxOverruns) {
			t.Fatalf("object %d gives %v", i, found)
		}
	}
}

// patchedAt is an origin in which a patch set one field.
type patchedAt string

func (p patchedAt) Locate(path manifest.Path) manifest.Place {
	place := manifest.Place{Exact: true, Key: source.Position{File: "base.yaml"}}
	if dotted := strings.NewReplacer("[", ".", "]", ""); dotted.Replace(path.String()) == dotted.Replace(string(p)) {
		place.Layer, place.Key.File = 1, "patch.yaml"
	}
	place.Value = place.Key
	return place
}

func TestConflictIsPlacedOnTheFieldSetLast(t *testing.T) {
	for patched, text := range map[patchedAt]string{
		"spec.containers[0].env[0].value":          podWith("env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"),
		"spec.containers[0].resources.limits[cpu]": podWith("resources: {requests: {cpu: 2}, limits: {cpu: 1}}"),
		"spec.volumes[0].emptyDir":                 object("v1", "Pod", "spec: {volumes: [{name: v, emptyDir: {}, secret: {secretName: s}}], "+oneContainer+"}"),
		"spec.strategy.type":                       workload("Deployment", "strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}, ", oneContainer),
		"spec.selector.matchLabels[app]":           strings.Replace(workload("Deployment", "", oneContainer), "app: web", "app: api", 1),
	} {
		patchedObject := parse(t, text)
		patchedObject.Origin = patched
		verdict := New(34, nil).Judge(Request{Object: patchedObject})
		if len(verdict.Findings) != 1 || verdict.Findings[0].At.File != "patch.yaml" || len(verdict.Findings[0].Related) != 1 {
			t.Errorf("%s: %v", patched, messages(verdict))
		}
	}
}

func TestCachedVerdictsEqualFreshOnes(t *testing.T) {
	kept := cache.Open(t.TempDir())
	crd := parse(t, definition(`{type: Object, x-kubernetes-validations: [{rule: "isIP('a')"}]}`))
	for _, version := range []schemas.Version{29, 34, 29, 34} {
		got, want := New(version, nil).WithCache(kept).Judge(Request{Object: crd}), New(version, nil).Judge(Request{Object: crd})
		if !want.Refused || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", version, messages(got), messages(want))
		}
	}
}

func TestDefaulted(t *testing.T) {
	server := New(34, nil)
	deployment, ok := server.Defaulted(Request{Object: parse(t, workload("Deployment", "", oneContainer)), Namespace: "shop"}).(*appsv1.Deployment)
	if !ok || *deployment.Spec.Replicas != 1 || deployment.Namespace != "shop" || deployment.Kind != "Deployment" {
		t.Errorf("the Deployment is %+v", deployment)
	}
	written := parse(t, pool("{size: 1}"))
	custom, ok := server.Defaulted(Request{Object: written, Definition: parse(t, definition(poolSchema))}).(*unstructured.Unstructured)
	if !ok || custom.Object["spec"].(map[string]any)["tier"] != "gold" || written.Get("spec", "tier").Exists() {
		t.Errorf("the Pool is %+v, from %v", custom, written.Content)
	}
	if broken := server.Defaulted(Request{Object: parse(t, podWith("args: a"))}); broken != nil {
		t.Errorf("a mistyped Pod is %+v", broken)
	}
}

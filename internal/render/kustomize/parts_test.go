package kustomize

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// randomTree writes kustomizations whose objects often share names, refer to each other and move between namespaces.
type randomTree struct {
	*rand.Rand
	archive strings.Builder
	layers  int
	// made holds the kind, name and namespace of each object.
	made [][3]string
}

var objectTemplates = map[string]string{
	"ConfigMap":      "v1\ndata: {a: b}",
	"Secret":         "v1\nstringData: {a: b}",
	"ServiceAccount": "v1\nimagePullSecrets: [{name: <Secret>}]",
	"Service":        "v1\nspec: {selector: {app: a}}",
	"Namespace":      "v1",
	"Widget":         "example.com/v1\nspec: {text: \"a\\n---\\n\"}",
	"Deployment": "apps/v1\nspec:\n  template:\n    spec:\n      serviceAccountName: <ServiceAccount>\n" +
		"      containers: [{name: main, image: app, envFrom: [{configMapRef: {name: <ConfigMap>}}, {secretRef: {name: <Secret>}}]}]",
	"Ingress":                        "networking.k8s.io/v1\nspec: {tls: [{secretName: <Secret>}], defaultBackend: {service: {name: <Service>}}}",
	"Role":                           "rbac.authorization.k8s.io/v1\nrules: [{resourceNames: [<ConfigMap>, <Secret>]}]",
	"RoleBinding":                    "rbac.authorization.k8s.io/v1\nroleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: <Role>}\nsubjects: [<subject>, <subject>]",
	"ClusterRoleBinding":             "rbac.authorization.k8s.io/v1\nsubjects: [<subject>, <subject>, <subject>]",
	"ValidatingWebhookConfiguration": "admissionregistration.k8s.io/v1\nwebhooks: [{name: a, clientConfig: {service: {name: <Service>, namespace: <namespace>}}}]",
}

func (r *randomTree) oneIn(n int) bool { return r.IntN(n) == 0 }

func (r *randomTree) namespace() string { return pick(r.Rand, "default", "one", "two", "three") }

func (r *randomTree) newName() string {
	return pick(r.Rand, "", "", "", "", "p-") + "n" + strconv.Itoa(r.IntN(60))
}

// find returns the name and namespace of an object that was made since the first, and mostly finds one.
func (r *randomTree) find(kind string, first int) (name, namespace string, found bool) {
	for _, i := range r.Perm(len(r.made) - first) {
		if each := r.made[first+i]; each[0] == kind {
			return each[1], each[2], true
		}
	}
	return r.newName(), "", false
}

func (r *randomTree) fill(template string) string {
	for {
		before, rest, found := strings.Cut(template, "<")
		if !found {
			return template
		}
		blank, after, _ := strings.Cut(rest, ">")
		value, _, _ := r.find(blank, 0)
		switch {
		case blank == "subject":
			value = "{kind: ServiceAccount, name: <ServiceAccount>" + pick(r.Rand, "}", ", namespace: <namespace>}", ", namespace: <namespace>}")
		case blank == "namespace":
			value = r.namespace()
		case r.oneIn(6):
			value = pick(r.Rand, "p-"+value, value+"-s", "p-"+value+"-s", "default")
		}
		template = before + value + after
	}
}

func header(kind, name, namespace, more string) string {
	if namespace != "" {
		more += ", namespace: " + namespace
	}
	apiVersion, _, _ := strings.Cut(objectTemplates[kind], "\n")
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s%s}\n", apiVersion, kind, name, more)
}

func (r *randomTree) object() string {
	kind := pick(r.Rand, "ConfigMap", "Secret", "ServiceAccount", "ServiceAccount", "Service", "Widget", "Deployment", "Deployment",
		"Ingress", "Role", "RoleBinding", "ClusterRoleBinding", "ValidatingWebhookConfiguration")
	if r.oneIn(40) {
		kind = "Namespace"
	}
	name, namespace, more := r.newName(), pick(r.Rand, "", "", r.namespace()), ""
	if r.oneIn(6) {
		more = ", annotations: " + pick(r.Rand, `{config.kubernetes.io/local-config: "true"}`, "{}", "null")
	}
	for slices.ContainsFunc(r.made, func(each [3]string) bool { return each[0] == kind && each[1] == name }) && r.oneIn(2) {
		name = r.newName()
	}
	_, body, _ := strings.Cut(objectTemplates[kind]+"\n", "\n")
	text := header(kind, name, namespace, more) + r.fill(body)
	r.made = append(r.made, [3]string{kind, name, namespace})
	return text
}

func (r *randomTree) file() string {
	var text string
	for i := range 1 + r.IntN(4) {
		if i > 0 || r.oneIn(4) {
			text += pick(r.Rand, "---\n", "---\n", "--- # a comment\n", "---\n---\n", "---\n# nothing\n---\n")
		}
		if r.oneIn(20) {
			text += "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(strings.TrimSpace(r.object()), "\n", "\n  ") + "\n"
		} else {
			text += r.object()
		}
	}
	if r.oneIn(80) {
		text += pick(r.Rand, "a: [\n", "--- b\n", "---\nkind: Nameless\n")
	}
	return text
}

func (r *randomTree) mergePatch(first int) string {
	var documents []string
	for _, kind := range []string{"Deployment", "ServiceAccount", "ConfigMap", "Service"} {
		name, namespace, found := r.find(kind, first)
		if !found && !r.oneIn(30) || r.oneIn(2) {
			continue
		}
		documents = append(documents, pick(r.Rand,
			header(kind, name, namespace, "")+"$patch: delete\n",
			header(kind, name, namespace, ", annotations: null"),
			header(kind, name, namespace, "")+r.fill("spec: {template: {spec: {volumes: [{name: a, configMap: {name: <ConfigMap>}}]}}}\n"),
			header(kind, name, namespace, "")+r.fill("imagePullSecrets: [{name: <Secret>}]\n")))
	}
	return strings.Join(documents, "---\n")
}

func (r *randomTree) targetedPatch() string {
	return r.fill(pick(r.Rand,
		`{target: {kind: Deployment, name: <Deployment>}, patch: '- {op: replace, path: /spec/template/spec/serviceAccountName, value: <ServiceAccount>}'}`,
		`{target: {kind: ClusterRoleBinding, name: ".*1.*"}, patch: '- {op: add, path: /subjects/0/namespace, value: <namespace>}'}`,
		`{target: {name: ".*[12]"}, patch: '- {op: add, path: /metadata/annotations, value: {a: b}}'}`,
		`{target: {kind: Deployment, name: ".*"}, patch: '{kind: Any, metadata: {name: any}, spec: {template: {spec: {imagePullSecrets: [{name: <Secret>}]}}}}'}`,
		`{target: {name: ".*3", namespace: <namespace>}, patch: '{kind: Any, metadata: {name: any}, $patch: delete}'}`,
		`{target: {name: <Widget>}, patch: '- {op: remove, path: /spec/text}'}`))
}

// layer writes a kustomization. first is the first object that it acts on.
func (r *randomTree) layer(dir string, depth, first int, component bool) {
	lists := map[string][]string{}
	add := func(field, item string) { lists[field] = append(lists[field], item) }
	include := func(field string, first int) {
		r.layers++
		name := "layer" + strconv.Itoa(r.layers)
		r.layer(name, depth-1, first, field == "components")
		add(field, "../"+name)
	}
	for i := range 1 + r.IntN(3) + depth {
		if depth > 0 && r.oneIn(3) {
			include("resources", len(r.made))
		} else {
			fmt.Fprintf(&r.archive, "-- %s/%d.yaml --\n%s", dir, i, r.file())
			add("resources", strconv.Itoa(i)+".yaml")
		}
	}
	for _, generator := range [][2]string{{"ConfigMap", "configMapGenerator"}, {"Secret", "secretGenerator"}} {
		if name, namespace, found := r.find(generator[0], first); found && r.oneIn(3) {
			add(generator[1], fmt.Sprintf("{name: %s, namespace: %q, behavior: %s, literals: [c=d]}", name, namespace, pick(r.Rand, "merge", "replace")))
		} else if r.oneIn(2) {
			name = r.newName()
			add(generator[1], fmt.Sprintf("{name: %s, literals: [a=b]}", name))
			r.made = append(r.made, [3]string{generator[0], name, ""})
		}
	}
	if depth > 0 && r.oneIn(4) {
		include("components", first)
	}
	if text := r.mergePatch(first); text != "" && r.oneIn(2) {
		fmt.Fprintf(&r.archive, "-- %s/patch.yaml --\n%s", dir, text)
		if r.oneIn(2) {
			add("patches", "{path: patch.yaml}")
		} else {
			add("patchesStrategicMerge", "patch.yaml")
		}
	}
	for range r.IntN(3) {
		if patch := r.targetedPatch(); strings.Contains(patch, "op:") && r.oneIn(3) {
			add("patchesJson6902", patch)
		} else {
			add("patches", patch)
		}
	}
	if name, _, found := r.find("Deployment", first); r.oneIn(30) || found && r.oneIn(4) {
		add("replicas", "{name: "+name+", count: 3}")
	}
	fmt.Fprintf(&r.archive, "-- %s/kustomization.yaml --\n", dir)
	if component {
		r.archive.WriteString("apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n")
	}
	for _, field := range []string{"resources", "components", "configMapGenerator", "secretGenerator", "patches", "patchesStrategicMerge", "patchesJson6902", "replicas"} {
		fmt.Fprintf(&r.archive, "%s: [%s]\n", field, strings.Join(lists[field], ", "))
	}
	for _, setting := range []string{
		"namespace: <namespace>", "namePrefix: p-", "nameSuffix: -s", "labels: [{pairs: {a: b}, includeSelectors: true}]",
		"images: [{name: app, newTag: v2}]", "commonAnnotations: {nginx.ingress.kubernetes.io/auth-secret: <Secret>}",
	} {
		if r.IntN(5) < 2 {
			r.archive.WriteString(r.fill(setting) + "\n")
		}
	}
}

func jobOf(t *testing.T, archive string) job {
	t.Helper()
	enter(t, archive)
	p := newTestBuilder("").newPlan(t.Context(), Request{Dir: "app"})
	root := p.addRoot()
	if root == nil {
		t.Fatalf("%q for:\n%s", describe(p.result), archive)
	}
	return p.newJob(root, nil)
}

// TestPartsEqualTheWhole makes the parts as small as they can be. SLIPWAY_SEEDS asks for more trees.
func TestPartsEqualTheWhole(t *testing.T) {
	seeds, _ := strconv.Atoi(os.Getenv("SLIPWAY_SEEDS"))
	seeds = max(seeds, 25)
	built, failed, addresses := 0, 0, regexp.MustCompile(`0x[0-9a-f]+`)
	for seed := range seeds {
		tree := &randomTree{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		tree.layer("app", 2, 0, false)
		j := jobOf(t, tree.archive.String())
		d := divide(j, 1)
		if d == nil {
			continue
		}
		got, ok := d.build()
		if !ok {
			continue
		}
		want := buildWhole(j)
		want.Error, got.Error = addresses.ReplaceAllString(want.Error, ""), addresses.ReplaceAllString(got.Error, "")
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d:\n%s\nfor:\n%s", seed, diff, &tree.archive)
		}
		if want.Error == "" {
			built++
		} else {
			failed++
		}
	}
	if t.Logf("of %d trees in parts, %d built and %d failed", seeds, built, failed); built < seeds/4 || failed == 0 {
		t.Error("too few were compared")
	}
}

// unrelated returns objects that share no name.
func unrelated(count int) string {
	var documents []string
	for i := range count {
		documents = append(documents, header("ConfigMap", "other"+strconv.Itoa(i), "", ""))
	}
	return strings.Join(documents, "---\n")
}

func TestWhatTiesObjectsOtherwiseIsBuiltWhole(t *testing.T) {
	const target = "target: {name: other1}"
	for settings, divisible := range map[string]bool{
		"namePrefix: a-":             true,
		"namePrefix: a,":             false,
		"sortOptions: {order: fifo}": false,
		"labels: [{pairs: {name: a}, fields: [{path: metadata}]}]":                                                   false,
		"commonAnnotations: {" + annotationDomain + "previousNames: a}":                                              false,
		"vars: [{name: A, objref: {apiVersion: v1, kind: ConfigMap, name: other1}}]":                                 false,
		"replacements: [{source: {name: other1}, targets: [{select: {name: other2}}]}]":                              false,
		"patches: [{" + target + ", patch: '- {op: add, path: /metadata/name, value: a}'}]":                          false,
		"patches: [{" + target + ", patch: '- {op: copy, from: /kind, path: /a}'}]":                                  false,
		"patches: [{" + target + ", options: {allowNameChange: true}, patch: '{kind: Any, metadata: {name: any}}'}]": false,
	} {
		j := jobOf(t, "-- app/kustomization.yaml --\nresources: [a.yaml]\n"+settings+"\n-- app/a.yaml --\n"+unrelated(4))
		if (divide(j, 1) != nil) != divisible {
			t.Errorf("%s: divisible is not %v", settings, divisible)
		}
	}
}

// TestPartsKeepRareTies has what random trees seldom do.
func TestPartsKeepRareTies(t *testing.T) {
	// The subject is left alone only because an unrelated object started out in its namespace.
	subject := header("ServiceAccount", "robot", "one", "") + "---\n" + header("Secret", "native", "two", "") + "---\n" +
		header("ClusterRoleBinding", "binding", "", "") + "subjects: [{kind: ServiceAccount, name: robot, namespace: two}]\n"
	const moved = "namespace: two\nnamePrefix: p-\n"
	for name, test := range map[string]struct{ settings, objects string }{
		"a native of the namespace": {moved, subject},
		"the first native is deleted": {
			moved + "patches: [{target: {name: native}, patch: '{kind: Any, metadata: {name: any}, $patch: delete}'}]\n",
			header("Service", "native", "two", "") + "---\n" + header("Secret", "second", "two", "") + "---\n" + subject,
		},
		"a name that a hash gives": {
			"namespace: two\nnamePrefix: p-\nconfigMapGenerator: [{name: a, literals: [a=b]}]\n",
			header("Secret", "p-a-4h2mbtbbt6", "", "") + "---\n" + header("Role", "reader", "", "") + "rules: [{resourceNames: [a]}]\n",
		},
		"namespaces that become one": {"namespace: two\n", header("Namespace", "a", "", "") + "---\n" + header("Namespace", "b", "", "")},
		"the order of kinds named Namespace": {
			"", "{apiVersion: example.com/v1, kind: Namespace, metadata: {name: a}}\n---\n" + header("Namespace", "b", "", ""),
		},
	} {
		j := jobOf(t, "-- app/kustomization.yaml --\nresources: [a.yaml]\n"+test.settings+"-- app/a.yaml --\n"+unrelated(2)+"---\n"+test.objects)
		got, ok := divide(j, 1).build()
		if diff := cmp.Diff(buildWhole(j), got); diff != "" || !ok {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLargeRootIsBuiltAndRepairedInParts(t *testing.T) {
	const root = "-- app/kustomization.yaml --\nresources: [a.yaml]\nnamespace: shop\n"
	objects := "-- app/a.yaml --\n" + unrelated(smallRoot+partSize)
	if d := divide(jobOf(t, root+objects), partSize); d == nil || len(d.parts) != smallRoot/partSize+1 || !d.pays() {
		t.Fatal("it is not divided evenly")
	}
	checkObjects(t, "", buildApp(t, newTestBuilder("")))
	enter(t, root+"replicas: [{name: missing, count: 1}]\n"+objects)
	checkFindings(t, []string{"error render-failed app/kustomization.yaml:3 missing"}, buildApp(t, newTestBuilder("")))
}

//go:build conformance && linux

package gitops

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// In what the generator writes, OWN stands for the install's name, and APP/ for its folder.
const (
	appFolder = "apps/OWN/"
	// appliedByHand is the one file that the round gives to the cluster itself.
	appliedByHand = "clusters/prod/sync.yaml"
)

// layout is how an install's folder is built. As a set of bits, it says where a change fits.
type layout int

const (
	plain layout = 1 << iota
	kustomized
	chart
	unrendered = plain | kustomized
	anyLayout  = plain | kustomized | chart
)

// repository is one install. Its namespaces and cluster-wide names hold its own name, so that
// hundreds can share a cluster.
type repository struct {
	name, slip string
	layout     layout
	random     *rand.Rand
	// objects are those in the folder, by file name without the extension.
	objects map[string]object
	// kustomization, metadata and values are written where the layout has them.
	kustomization, metadata, values object
	// declaration is the Application or Kustomization of the folder, and others are declared beside it.
	declaration object
	others      []object
	// nested has a parent deploy the declarations, and isUndeclared leaves that parent without them.
	nested, isUndeclared bool
	// isUpgraded is true in a round of upgrades.
	isUpgraded bool
	// args are as in syncs.Install.
	args string
	// edits change the files once they are laid out.
	edits []func()
	files map[string]string
}

// change is a variation, which is meant to work, or a slip. Either way the controller decides.
type change struct {
	name    string
	layouts layout
	make    func(r *repository)
}

type generator struct {
	layouts []layout
	// declare sets the declaration, and place sees to the namespace.
	declare, place    func(r *repository)
	variations, slips []change
	// configure chooses how the controller updates and prunes, in a round of upgrades.
	configure func(r *repository)
	// declarations lays out those of a finished repository.
	declarations func(r *repository)
}

// generate gives every second install a slip, and takes each slip once before any comes again.
func (g generator) generate(random *rand.Rand, seed, count int) []*repository {
	var repositories []*repository
	order := random.Perm(len(g.slips))
	for n := range count {
		slip, variations := change{layouts: anyLayout, make: func(*repository) {}}, 1+random.IntN(3)
		if n%2 == 1 {
			slip, variations = g.slips[order[n/2%len(order)]], random.IntN(2)
		}
		r := newRepository(fmt.Sprintf("s%dn%04d", seed, n), random)
		r.slip = slip.name
		for r.layout&slip.layouts == 0 {
			r.layout = pick(r, g.layouts...)
		}
		g.declare(r)
		g.place(r)
		for _, i := range random.Perm(len(g.variations)) {
			if variation := g.variations[i]; variations > 0 && variation.layouts&r.layout != 0 {
				variation.make(r)
				variations--
			}
		}
		slip.make(r)
		r.layOut()
		g.declarations(r)
		r.finish()
		repositories = append(repositories, r)
	}
	return repositories
}

func pick[T any](r *repository, choices ...T) T { return choices[r.random.IntN(len(choices))] }

const workloadPod = `containers: [{name: main, image: "registry.example.com/web:1.0", envFrom: [{configMapRef: {name: config}}]}]`

func newRepository(name string, random *rand.Rand) *repository {
	r := &repository{
		name: name, random: random, objects: map[string]object{}, files: map[string]string{},
		kustomization: parse(`{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}`),
		metadata:      parse(`{apiVersion: v2, name: shop, version: 1.0.0}`),
		values:        parse(`{mode: fast}`),
	}
	r.add("config", "v1", "ConfigMap", `data: {mode: fast}`)
	r.add("web", "apps/v1", "Deployment", `spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {`+workloadPod+`}}}`)
	return r
}

func newObject(name, apiVersion, kind, fields string) object {
	return object{"apiVersion": apiVersion, "kind": kind, "metadata": object{"name": name}}.with(fields)
}

func (r *repository) add(name, apiVersion, kind, fields string) object {
	r.objects[name] = newObject(name, apiVersion, kind, fields)
	return r.objects[name]
}

func (r *repository) web() object    { return r.objects["web"] }
func (r *repository) config() object { return r.objects["config"] }
func (r *repository) spec() object   { return r.declaration.at("spec") }

func (r *repository) namespace() object {
	return r.add("namespace", "v1", "Namespace", `metadata: {name: OWN}`)
}

func (r *repository) secret() object {
	r.web().container()["env"] = parse(`env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: token}}}]`)["env"]
	return r.add("token", "v1", "Secret", `stringData: {token: example-only}`)
}

func (r *repository) account() object {
	r.web().pod().with(`serviceAccountName: runner`)
	return r.add("runner", "v1", "ServiceAccount", ``)
}

func (r *repository) service() object {
	return r.add("front", "v1", "Service", `spec: {selector: {app: web}, ports: [{name: http, port: 80}]}`)
}

// job reads the ConfigMap.
func (r *repository) job() object {
	return r.add("migrate", "batch/v1", "Job", `spec: {template: {spec: {restartPolicy: Never, `+workloadPod+`}}}`)
}

func (r *repository) definition() object {
	return r.add("definition", "apiextensions.k8s.io/v1", "CustomResourceDefinition", `metadata: {name: widgets.OWN.example.com},
  spec: {group: OWN.example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, required: [size], properties: {size: {type: integer, minimum: 1}}}}}}}]}`)
}

func (r *repository) widget() object {
	return r.add("widget", "OWN.example.com/v1", "Widget", `spec: {size: 2}`)
}

// take removes an object from the folder, for the caller to put elsewhere.
func (r *repository) take(name string) object {
	o := r.objects[name]
	delete(r.objects, name)
	return o
}

func inFolder(name string) string { return strings.Replace(name, "APP/", appFolder, 1) }

func (r *repository) write(name, text string) { r.files[inFolder(name)] = text }

// manifest adds a file that the folder's layout takes for one of its manifests.
func (r *repository) manifest(name, text string) {
	if r.layout == chart {
		name = "templates/" + name
	}
	r.write("APP/"+name, text)
	r.kustomization.with("resources: [" + name + "]")
}

// move gives an object's file another name, once the folder is laid out.
func (r *repository) move(from, to string) {
	r.edits = append(r.edits, func() {
		if text, exists := r.files[inFolder(from)]; exists {
			delete(r.files, inFolder(from))
			r.write(to, text)
		}
	})
}

func (r *repository) layOut() {
	for _, name := range slices.Sorted(maps.Keys(r.objects)) {
		r.manifest(name+".yaml", r.objects[name].String())
	}
	switch r.layout {
	case kustomized:
		r.write("APP/kustomization.yaml", r.kustomization.String())
	case chart:
		r.write("APP/Chart.yaml", r.metadata.String())
		r.write("APP/values.yaml", r.values.String())
	}
	for _, edit := range r.edits {
		edit()
	}
}

// inParent lays declarations into the folder of their parent. One that prunes also holds a ConfigMap, and so is never empty.
func (r *repository) inParent(folder string, declarations ...object) {
	if r.isUpgraded {
		r.write(folder+"/note.yaml", newObject("OWN-note", "v1", "ConfigMap", `metadata: {namespace: default}`).String())
	}
	if !r.isUndeclared {
		r.write(folder+"/OWN.yaml", join(declarations...))
	}
}

func (r *repository) finish() {
	files := map[string]string{}
	for name, text := range r.files {
		files[strings.ReplaceAll(name, "OWN", r.name)] = strings.ReplaceAll(text, "OWN", r.name)
	}
	r.files = files
}

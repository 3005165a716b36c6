//go:build conformance

package conformance

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/conformance/controlplane"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
)

// strictSince is the release whose server refuses unknown fields. Older ones are judged as lenient.
const strictSince = 25

// bench is a real server beside slipway's, with the same CRDs.
type bench struct {
	*controlplane.Cluster
	t           *testing.T
	model       *apiserver.Server
	definitions map[string]*manifest.Object
}

func newBench(t *testing.T) *bench {
	// These plugins look for other objects, which is not the business of one object's verdict.
	cluster := controlplane.Start(t, controlplane.Options{ServerArgs: []string{
		"--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass,PersistentVolumeClaimResize",
	}})
	b := &bench{Cluster: cluster, t: t, model: apiserver.New(cluster.Version, nil), definitions: map[string]*manifest.Object{}}
	for _, definition := range readObjects(t, "definitions.yaml") {
		if _, _, err := b.Kubectl(toJSON(t, definition.Content), "create", "--validate=false", "-f", "-"); err == nil {
			b.definitions[definition.Get("spec", "names", "kind").Text()] = definition
		}
	}
	if _, complaint, err := b.Kubectl(nil, "wait", "--for=condition=established", "crd", "--all"); err != nil {
		t.Fatal(complaint)
	}
	return b
}

// collectionOf returns the URL to create an object at, or nothing if the server does not serve it.
func (b *bench) collectionOf(object *manifest.Object) string {
	kind, _ := schemas.For(b.Version).Kind(object.GVK())
	if definition := b.definitions[object.Kind()]; definition != nil {
		kind = schemas.Kind{Served: true, Namespaced: true, Resource: definition.Get("spec", "names", "plural").Text()}
	}
	root := "/apis/" + object.APIVersion()
	if object.APIVersion() == "v1" {
		root = "/api/v1"
	}
	switch {
	case !kind.Served:
		return ""
	case kind.Namespaced:
		return root + "/namespaces/default/" + kind.Resource
	}
	return root + "/" + kind.Resource
}

func (b *bench) served(pattern string) []*manifest.Object {
	return slices.DeleteFunc(readObjects(b.t, pattern), func(object *manifest.Object) bool { return b.collectionOf(object) == "" })
}

func (b *bench) request(object *manifest.Object) apiserver.Request {
	return apiserver.Request{Object: object, Lenient: b.Version < strictSince, Definition: b.definitions[object.Kind()]}
}

// refusal returns the server's reason to refuse a new object, sent as client-side apply sends it.
func (b *bench) refusal(content map[string]any) string {
	object := &manifest.Object{Content: withoutNulls(content).(map[string]any)}
	giveAccount(object)
	delete(object.Get("metadata").Map(), "resourceVersion")
	url := b.collectionOf(object)
	if refusal := b.send(http.MethodPost, url+"?fieldValidation=Strict&dryRun=All", object); refusal != "" {
		return refusal
	}
	// A dry run does not allocate, and so takes any node port.
	if object.Kind() == "Service" && object.Name() != "" {
		delete(object.Get("metadata").Map(), "finalizers")
		if refusal := b.send(http.MethodPost, url, object); refusal != "" {
			return refusal
		}
		if _, _, err := b.Do(http.MethodDelete, url+"/"+object.Name(), nil); err != nil {
			b.t.Fatal(err)
		}
	}
	if object.Name() == "" {
		return "kubectl: an apply needs a name"
	}
	return ""
}

// giveAccount stands in for the admission plugin that is turned off.
func giveAccount(object *manifest.Object) {
	if spec := object.Get("spec").Map(); object.Kind() == "Pod" && spec != nil && spec["serviceAccount"] == nil &&
		(spec["serviceAccountName"] == nil || spec["serviceAccountName"] == "") {
		spec["serviceAccountName"] = "default"
	}
}

func (b *bench) send(method, url string, object *manifest.Object) (refusal string) {
	status, answer, err := b.Do(method, url, toJSON(b.t, object.Content))
	if err != nil {
		// A server that panics drops the stream.
		return "no answer: " + err.Error()
	}
	if status == http.StatusCreated {
		return ""
	}
	reply := &manifest.Object{}
	_ = json.Unmarshal(answer, &reply.Content)
	return cmp.Or(reply.Get("message").Text(), string(answer))
}

// offspringRefusal returns the server's reason to refuse the pod or a claim that a workload would make.
func (b *bench) offspringRefusal(object *manifest.Object) string {
	object = &manifest.Object{Content: withoutNulls(object.Content).(map[string]any)}
	template := object.Get("spec", "template")
	if object.Kind() == "CronJob" {
		template = object.Get("spec", "jobTemplate", "spec", "template")
	}
	if b.definitions[object.Kind()] != nil || !template.Exists() {
		return ""
	}
	made := func(kind string, from manifest.Value) map[string]any {
		metadata := map[string]any{"name": "made"}
		for _, name := range []string{"labels", "annotations", "finalizers"} {
			metadata[name] = from.Get("metadata", name).Data()
		}
		spec := map[string]any{}
		maps.Copy(spec, from.Get("spec").Map())
		return map[string]any{"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": spec}
	}
	pod := made("Pod", template)
	spec := pod["spec"].(map[string]any)
	if object.Kind() == "StatefulSet" {
		spec["hostname"], spec["subdomain"] = object.Name()+"-0", object.Get("spec", "serviceName").Text()
	}
	for _, claim := range object.Get("spec", "volumeClaimTemplates").Items() {
		if refusal := b.refusal(made("PersistentVolumeClaim", claim)); refusal != "" {
			return refusal
		}
		name := claim.Get("metadata", "name").Text()
		volumes, _ := spec["volumes"].([]any)
		volumes = slices.DeleteFunc(slices.Clone(volumes), func(item any) bool {
			volume, _ := item.(map[string]any)
			return volume["name"] == name
		})
		spec["volumes"] = append(volumes, map[string]any{"name": name, "persistentVolumeClaim": map[string]any{"claimName": "made"}})
	}
	return b.refusal(pod)
}

func withoutNulls(data any) any {
	switch typed := data.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, value := range typed {
			if value != nil {
				kept[key] = withoutNulls(value)
			}
		}
		return kept
	case []any:
		items := make([]any, len(typed))
		for i, item := range typed {
			items[i] = withoutNulls(item)
		}
		return items
	}
	return data
}

func errorsOf(verdict *apiserver.Verdict) string {
	var messages []string
	for _, found := range verdict.Findings {
		if found.Severity() == finding.Error {
			messages = append(messages, found.Field.String()+": "+found.Message)
		}
	}
	return strings.Join(messages, " | ")
}

// dependsOnCluster reports whether a refusal comes of this server's address ranges.
func dependsOnCluster(refusal string) bool {
	return strings.Contains(refusal, "failed to allocate IP") || strings.Contains(refusal, "provided IP") ||
		strings.Contains(refusal, "not configured") || strings.Contains(refusal, "failed to allocated ip")
}

// tally counts a round's agreement.
type tally struct{ refused, missed, accepted, falseErrors int }

func (c *tally) add(t *testing.T, what, refusal, errors string, saysRefused bool) {
	t.Helper()
	if refusal != "" {
		c.refused++
	} else {
		c.accepted++
	}
	switch {
	case refusal != "" && !saysRefused:
		c.missed++
		t.Errorf("missed: %s\n\tserver: %.400s\n\tslipway: %.400s", what, refusal, errors)
	case refusal == "" && saysRefused:
		c.falseErrors++
		t.Errorf("false error: %s\n\tslipway: %.400s", what, errors)
	}
}

func (c *tally) String() string {
	return fmt.Sprintf("caught %d of %d refusals; %d false errors on %d accepted", c.refused-c.missed, c.refused, c.falseErrors, c.accepted)
}

// TestObjects sends the seeds, the edge cases and a round of mutated seeds to be created.
func TestObjects(t *testing.T) {
	b := newBench(t)
	var requests, offspring tally
	record := recorder(t, b.Version)
	compare := func(object *manifest.Object, what string, isWritten bool) {
		refusal, verdict := b.refusal(object.Content), b.model.Judge(b.request(object))
		if dependsOnCluster(refusal) {
			return
		}
		errors := errorsOf(verdict)
		requests.add(t, what, refusal, errors, verdict.Refused)
		// The server cannot show that a revision's hash will not fit, nor a Job's labels.
		later := ""
		if refusal == "" && !verdict.Refused && !strings.Contains(errors, "revision's hash") && !strings.HasPrefix(errors, "spec.jobTemplate.metadata") {
			later = b.offspringRefusal(object)
			offspring.add(t, what+" (its pod or claim)", later, errors, errors != "")
		}
		if isWritten {
			record(object, what, refusal, later != "")
		}
	}
	for _, object := range slices.Concat(b.served("seeds-*.yaml"), b.served("edges.yaml")) {
		compare(object, object.APIVersion()+" "+object.Kind()+"/"+object.Name(), true)
	}
	valid := b.mutateSeeds(func(object *manifest.Object, what string) { compare(object, what, false) })
	t.Logf("Kubernetes %s, %d seeds: %s. Pods and claims of the accepted: %s", b.Version, valid, &requests, &offspring)
}

// mutateSeeds visits a round of mutated objects, and returns how many seeds they were made of.
func (b *bench) mutateSeeds(visit func(object *manifest.Object, what string)) int {
	seeds, random := b.served("seeds-*.yaml"), roundRandom(b.t)
	mutator := newMutator(random, b.Version, seeds)
	seeds = slices.DeleteFunc(seeds, func(seed *manifest.Object) bool { return b.refusal(seed.Content) != "" })
	// Each seed is drawn as often as it has fields.
	var weighted []*manifest.Object
	for _, seed := range seeds {
		weighted = append(weighted, slices.Repeat([]*manifest.Object{seed}, len(fieldsOf(seed.Root())))...)
	}
	for range roundSize(b.t) {
		seed := pick(random, weighted)
		object, slip := mutator.mutate(seed)
		visit(object, fmt.Sprintf("%s %s/%s: %s", seed.APIVersion(), seed.Kind(), seed.Name(), slip))
	}
	return len(seeds)
}

// recorder writes the answers to the file in CONFORMANCE_RECORD, for the tests that have no server.
func recorder(t *testing.T, version schemas.Version) func(object *manifest.Object, what, refusal string, isBarren bool) {
	path := os.Getenv("CONFORMANCE_RECORD")
	if path == "" {
		return func(*manifest.Object, string, string, bool) {}
	}
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := gzip.NewWriter(file)
	t.Cleanup(func() {
		if err := cmp.Or(lines.Close(), file.Close()); err != nil {
			t.Error(err)
		}
	})
	return func(object *manifest.Object, what, refusal string, isBarren bool) {
		if object.GVK().Group != "" && !schemas.IsBuiltIn(object.GVK()) {
			return
		}
		line := toJSON(t, map[string]any{
			"id": what, "server": version.String(), "object": object.Content, "lenient": version < strictSince,
			"accepted": refusal == "", "barren": isBarren, "message": refusal,
		})
		if _, err := lines.Write(append(line, '\n')); err != nil {
			t.Fatal(err)
		}
	}
}

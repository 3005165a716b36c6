//go:build conformance

package conformance

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// unfitForUpdates are the kinds that would change how the server treats the rest of the round, or whose
// names are not free.
var unfitForUpdates = []string{
	"APIService", "CustomResourceDefinition", "FlowSchema", "IPAddress", "LimitRange", "MutatingWebhookConfiguration",
	"PriorityLevelConfiguration", "ResourceQuota", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
}

// change is an object before and after a slip that would be accepted in a new one.
type change struct {
	before, after *manifest.Object
	what          string
}

// TestUpdates applies objects with the real kubectl, saves them, and applies them again with one change.
func TestUpdates(t *testing.T) {
	b := newBench(t)
	if b.Version < strictSince {
		t.Skip("kubectl validates by itself before this release, which the round does not tell apart")
	}
	for name, mode := range map[string]apiserver.Mode{"client-side": apiserver.ClientSide, "server-side": apiserver.ServerSide} {
		apply := []string{"apply", "-o", "name", "-f", "-"}
		if mode == apiserver.ServerSide {
			apply = append(apply, "--server-side")
		}
		changes := b.planChanges(name, mode, roundSize(t)/5)
		var before, after bytes.Buffer
		for _, c := range changes {
			before.Write(toJSON(t, c.before.Content))
			after.Write(toJSON(t, c.after.Content))
		}
		// Both commands fail for some objects, and their output tells which.
		_, _, _ = b.Kubectl(before.Bytes(), apply...)
		saved := b.save(before.Bytes())
		applied, complaints, _ := b.Kubectl(after.Bytes(), apply...)
		var updates tally
		for _, c := range changes {
			request := b.request(c.after)
			request.Mode, request.Existing = mode, saved[c.after.Name()]
			refusal := ""
			if !strings.Contains(applied, "/"+c.after.Name()+"\n") {
				refusal = "refused: " + complaintAbout(c.after.Name(), complaints)
			}
			if verdict := b.model.Judge(request); request.Existing != nil && !dependsOnCluster(refusal) {
				updates.add(t, name+" "+c.what, refusal, errorsOf(verdict), verdict.Refused)
			}
		}
		t.Logf("Kubernetes %s, %s updates: %s", b.Version, name, &updates)
	}
}

func (b *bench) planChanges(prefix string, mode apiserver.Mode, count int) []change {
	seeds := slices.DeleteFunc(b.served("seeds-*.yaml"), func(seed *manifest.Object) bool {
		text := string(toJSON(b.t, seed.Content))
		holdsPort := strings.Contains(text, "odePort\":3")
		return slices.Contains(unfitForUpdates, seed.Kind()) || holdsPort || b.model.Judge(b.request(seed)).Refused
	})
	random := roundRandom(b.t)
	mutator := newMutator(random, b.Version, seeds)
	var changes []change
	for len(changes) < count {
		before := &manifest.Object{Content: runtime.DeepCopyJSON(pick(random, seeds).Content)}
		what := before.Kind() + "/" + before.Name()
		before.Get("metadata").Map()["name"] = fmt.Sprintf("%s-%d-x", prefix, len(changes))
		after, slip := mutator.mutate(before)
		request := b.request(after)
		request.Mode = mode
		if after.Name() == before.Name() && !strings.HasPrefix(slip, "metadata") && !b.model.Judge(request).Refused {
			changes = append(changes, change{before, after, what + ": " + slip})
		}
	}
	return changes
}

// save returns by name what the cluster holds of some manifests.
func (b *bench) save(manifests []byte) map[string]*manifest.Object {
	output, complaint, _ := b.Kubectl(manifests, "get", "--ignore-not-found", "--show-managed-fields", "-o", "json", "-f", "-")
	list := &manifest.Object{}
	if err := json.Unmarshal([]byte(output), &list.Content); err != nil {
		b.t.Fatal(err, complaint)
	}
	saved := map[string]*manifest.Object{}
	for _, item := range list.Get("items").Items() {
		saved[item.Get("metadata", "name").Text()] = &manifest.Object{Content: item.Map()}
	}
	return saved
}

func complaintAbout(name, complaints string) string {
	const longest = 400
	start := strings.LastIndex(complaints, `"`+name+`"`)
	if start < 0 {
		return ""
	}
	line, _, _ := strings.Cut(complaints[start:min(start+longest, len(complaints))], "\n")
	return line
}

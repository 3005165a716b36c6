//go:build conformance

package conformance

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/conformance/controlplane"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/plan"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const (
	// policiesSince is the release that serves admission policies and match conditions at v1.
	policiesSince = 30
	// A write is followed by a pause, in which the server's caches and the controllers catch up.
	shortPause = 150 * time.Millisecond
	longPause  = 1600 * time.Millisecond
)

func startWithControllers(t *testing.T) *controlplane.Cluster {
	t.Helper()
	cluster := controlplane.Start(t, controlplane.Options{Controllers: true})
	if cluster.Version < policiesSince {
		t.Skipf("the generated bundles need Kubernetes 1.%d or later", policiesSince)
	}
	return cluster
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pausingProxy returns the address of a proxy to the cluster that holds each answer to a write back.
func pausingProxy(t *testing.T, cluster *controlplane.Cluster) string {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", cluster.Kubeconfig())
	must(t, err)
	server, err := url.Parse(config.Host)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(server)
	proxy.Transport, err = rest.TransportFor(config)
	must(t, err)
	proxy.ModifyResponse = func(response *http.Response) error {
		switch asked := response.Request.URL.Path; {
		case response.Request.Method == http.MethodGet:
		case strings.Contains(asked, "admissionpolic") || strings.Contains(asked, "resourcequotas"):
			time.Sleep(longPause)
		case strings.Contains(asked, "webhookconfigurations") || path.Base(asked) == "namespaces" || path.Base(path.Dir(asked)) == "namespaces":
			time.Sleep(3 * shortPause)
		default:
			time.Sleep(shortPause)
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	return front.URL
}

func rehearse(t *testing.T, cluster *controlplane.Cluster, applier bundle.Applier, text []byte) *rehearsal.Rehearsal {
	t.Helper()
	file := manifest.Read("all.yaml", text, manifest.Kubectl)
	for _, problem := range file.Problems {
		t.Fatalf("%s: %s\n%s", problem.At, problem.Message, text)
	}
	generated := &bundle.Bundle{Name: "generated", Applier: applier, Namespace: "default", NamespaceGuessed: true}
	generated.Objects = file.Objects
	target := &rehearsal.Target{Server: apiserver.New(cluster.Version, nil)}
	target.Version, target.Complete = cluster.Version, true
	return rehearsal.Rehearse(t.Context(), rehearsal.Request{Bundles: []*bundle.Bundle{generated}, TargetOf: func(*bundle.Bundle) *rehearsal.Target { return target }})
}

// printedName is how kubectl's -o name writes a step's object.
func printedName(step *rehearsal.Step) string {
	return strings.TrimSuffix(strings.ToLower(step.Item.Kind)+"."+step.Item.Group, ".") + "/" + step.Item.Name
}

func TestAppliesAreForetold(t *testing.T) {
	cluster, random := startWithControllers(t), roundRandom(t)
	proxy, count, right := pausingProxy(t, cluster), setting(t, "CONFORMANCE_BUNDLES", 12), 0
	commands := map[bundle.Applier][]string{bundle.Kubectl: {"apply"}, bundle.ServerSide: {"apply", "--server-side"}, bundle.Create: {"create"}}
	for n := range count {
		g := &generator{random: random, suffix: fmt.Sprintf("-b%d", n), port: 30000 + 2*n}
		g.mixedBundle()
		applier := choose(g, bundle.Kubectl, bundle.Kubectl, bundle.ServerSide, bundle.Create)
		printed, said, _ := cluster.Kubectl(g.text(), append(commands[applier], "--server", proxy, "-o", "name", "-f", "-")...)
		var wrong []string
		for _, step := range rehearse(t, cluster, applier, g.text()).Runs[0].Steps {
			accepted := strings.Contains(printed, printedName(step)+"\n")
			// Under create, a new CRD is a true race, which either outcome bears out.
			isRace := applier == bundle.Create && step.Outcome == rehearsal.AtRisk && step.Rule == ruleid.CRDOrder
			if accepted != (step.Outcome == rehearsal.Applied) && !isRace {
				wrong = append(wrong, fmt.Sprintf("%s: accepted is %t, the plan says %s %s", step.Item.ID, accepted, step.Outcome, step.Rule))
			}
		}
		if len(wrong) == 0 {
			right++
		} else {
			t.Errorf("bundle %d, by %s:\n%s\nthe server said:\n%s\n%s", n, applier, strings.Join(wrong, "\n"), said, g.text())
		}
		clearGates(t, cluster)
	}
	t.Logf("%d of %d applies foretold, object for object", right, count)
}

func clearGates(t *testing.T, cluster *controlplane.Cluster) {
	t.Helper()
	deleted, complaint, err := cluster.Kubectl(nil, "delete", "--all", "-o", "name",
		"mutatingwebhookconfigurations,validatingwebhookconfigurations,validatingadmissionpolicybindings,validatingadmissionpolicies")
	if err != nil {
		t.Fatal(complaint)
	}
	if deleted != "" {
		time.Sleep(longPause)
	}
}

func TestStagesApplyAtTheFirstTry(t *testing.T) {
	cluster, random := startWithControllers(t), roundRandom(t)
	count := setting(t, "CONFORMANCE_BUNDLES", 12)
	for n := range count {
		g := &generator{random: random, suffix: fmt.Sprintf("-s%d", n)}
		g.orderedBundle()
		dir := t.TempDir()
		_, err := plan.WriteStages(t.Context(), dir, rehearse(t, cluster, bundle.Kubectl, g.text()))
		must(t, err)
		script := exec.CommandContext(t.Context(), "sh", filepath.Join(dir, "apply.sh"))
		script.Env = []string{"HOME=" + dir, "KUBECONFIG=" + cluster.Kubeconfig(), "PATH=" + cluster.Binaries() + string(os.PathListSeparator) + os.Getenv("PATH")}
		if output, err := script.CombinedOutput(); err != nil {
			t.Errorf("bundle %d: %v\n%s\n%s", n, err, output, g.text())
		}
	}
	t.Logf("%d bundles were staged and applied", count)
}

//go:build conformance && linux

package gitops

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/slipway-lint/slipway/internal/conformance/controlplane"
)

func TestArgoCD(t *testing.T) { playRound(t, "argocd", argoGenerator(), startArgoCD) }

const argoAPI = "argoproj.io/v1alpha1"

type argoCD struct {
	*cluster
	repositories string
	// asked holds the commit that each Application was last synced to, and commits the second one of each install.
	asked, commits map[string]string
}

func startArgoCD(c *cluster) controller {
	a := &argoCD{cluster: c, repositories: c.t.TempDir(), asked: map[string]string{}, commits: map[string]string{}}
	a.install()
	work := c.t.TempDir()
	run := func(name string, args ...string) {
		command := exec.Command(program("argocd"), append(args, "--loglevel", "warn")...)
		command.Env = []string{
			"ARGOCD_BINARY_NAME=" + name, "ARGOCD_FAKE_IN_CLUSTER=true", "ARGOCD_GPG_ENABLED=false", "NAMESPACE=argocd",
			"ARGOCD_TLS_DATA_PATH=" + work, "ARGOCD_SSH_DATA_PATH=" + work, "ARGOCD_PLUGINSOCKFILEPATH=" + c.t.TempDir(),
			"TMPDIR=" + work, "PATH=" + program("") + ":" + os.Getenv("PATH"),
			// The defaults would refresh every Application each few minutes, and give up on a busy machine.
			"ARGOCD_RECONCILIATION_TIMEOUT=24h", "ARGOCD_EXEC_TIMEOUT=10m", "ARGOCD_APPLICATION_CONTROLLER_REPO_SERVER_TIMEOUT_SECONDS=600", "GOGC=400",
		}
		c.Run(c.t, name, command)
	}
	redis := controlplane.FreePort(c.t)
	c.Run(c.t, "redis", exec.Command(program("redis-server"), "--bind", "127.0.0.1", "--port", redis, "--save", ""))
	redis = "127.0.0.1:" + redis
	const repoServer = "127.0.0.1:8081"
	run("argocd-repo-server", "--address", "127.0.0.1", "--metrics-address", "127.0.0.1", "--redis", redis, "--disable-tls")
	awaitListener(c.t, repoServer)
	run("argocd-application-controller", "--redis", redis, "--repo-server", repoServer, "--repo-server-plaintext", "--commit-server", "127.0.0.1:8086", "-n", "argocd")
	run("argocd-applicationset-controller", "--argocd-repo-server", repoServer, "--repo-server-plaintext", "-n", "argocd",
		"--metrics-addr", "127.0.0.1:8090", "--probe-addr", "127.0.0.1:8091", "--webhook-addr", "127.0.0.1:8092")
	return a
}

// install stands in for Argo CD's manifests, which its package lacks. These CRDs take any field.
func (a *argoCD) install() {
	must(a.t, a.create(parse(`{apiVersion: v1, kind: Namespace, metadata: {name: argocd}}`)))
	a.kubectl("config", "set-context", "--current", "--namespace", "argocd")
	for kind, subresources := range map[string]string{"Application": "{}", "AppProject": "{}", "ApplicationSet": "{status: {}}"} {
		must(a.t, a.create(parse(fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[2]ss.argoproj.io},
  spec: {group: argoproj.io, scope: Namespaced, names: {kind: %[1]s, plural: %[2]ss}, versions: [{name: v1alpha1, served: true, storage: true,
  subresources: %[3]s, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`, kind, strings.ToLower(kind), subresources))))
	}
	a.kubectl("wait", "--for", "condition=established", "--timeout", "3m", "crd", "--all")
	const metadata = "namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}"
	for _, text := range []string{
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, ` + metadata + `}}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: argocd-secret, ` + metadata + `}, stringData: {server.secretkey: example-only}}`,
		`{apiVersion: ` + argoAPI + `, kind: AppProject, metadata: {name: default, namespace: argocd},
  spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}], clusterResourceWhitelist: [{group: "*", kind: "*"}]}}`,
	} {
		must(a.t, a.create(parse(text)))
	}
}

func awaitListener(t *testing.T, address string) {
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(300 * time.Millisecond) {
		connection, err := net.Dial("tcp", address)
		if err == nil {
			must(t, connection.Close())
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// publish gives each install a git host of its own, which is a folder. The round does an automated sync itself, so that it is not retried.
func (a *argoCD) publish(r *repository) []object {
	host := filepath.Join(a.repositories, r.name)
	folder, local := filepath.Join(host, "team", "fleet.git"), strings.NewReplacer("https://git.example.com", "file://"+host, "automated:\n", "automated:\n      enabled: false\n")
	_, err := os.Stat(folder)
	isSecond := err == nil
	var commit strings.Builder
	commit.WriteString("commit refs/heads/main\ncommitter test <test@example.com> 0 +0000\ndata 0\n")
	for name, text := range r.files {
		text = local.Replace(text)
		fmt.Fprintf(&commit, "M 644 inline %s\ndata %d\n%s\n", name, len(text), text)
	}
	for _, args := range [][]string{{"init", "--quiet", "--bare", "--template=", "--initial-branch=main", folder}, {"-C", folder, "fast-import", "--quiet", "--force"}, {"-C", folder, "rev-parse", "main"}} {
		command := exec.Command("git", args...)
		command.Env, command.Stdin = []string{"GIT_CONFIG_NOSYSTEM=1"}, strings.NewReader(commit.String())
		printed, err := output(command)
		if must(a.t, err); isSecond {
			a.commits[r.name] = printed
		}
	}
	return parseAll(local.Replace(r.files[appliedByHand]))
}

type application struct {
	header `json:",inline"`
	Spec   struct {
		SyncPolicy struct {
			SyncOptions []string `json:"syncOptions"`
			Automated   struct {
				Prune bool `json:"prune"`
			} `json:"automated"`
		} `json:"syncPolicy"`
	} `json:"spec"`
	Status struct {
		Conditions []condition `json:"conditions"`
		Sync       struct {
			Status string `json:"status"`
		} `json:"sync"`
		OperationState struct {
			Operation struct {
				Sync struct {
					Revision string `json:"revision"`
				} `json:"sync"`
			} `json:"operation"`
			Phase      string `json:"phase"`
			Message    string `json:"message"`
			SyncResult struct {
				Resources []condition `json:"resources"`
			} `json:"syncResult"`
		} `json:"operationState"`
	} `json:"status"`
}

func (app application) errors() string {
	var messages []string
	for _, c := range app.Status.Conditions {
		if strings.Contains(c.Type, "Error") && c.Status != "False" {
			messages = append(messages, c.Message)
		}
	}
	return strings.Join(messages, " ")
}

// observe syncs each Application once, without retries, when the controller has checked its spec.
func (a *argoCD) observe() []report {
	var reports []report
	for _, set := range list[application](a.cluster, argoAPI, "ApplicationSet") {
		state := report{set.Metadata.Name, synced, "generated"}
		if problem := set.errors(); problem != "" {
			state.outcome, state.message = failed, problem
		} else if len(set.Status.Conditions) == 0 {
			state.outcome = unseen
		}
		reports = append(reports, state)
	}
	for _, app := range list[application](a.cluster, argoAPI, "Application") {
		name, operation := app.Metadata.Name, app.Status.OperationState
		commit, policy := a.commits[installName.FindString(name)], app.Spec.SyncPolicy
		if last, wasAsked := a.asked[name]; (!wasAsked || last != commit) && app.Status.Sync.Status != "" {
			a.asked[name] = commit
			sync := object{"syncOptions": policy.SyncOptions, "revision": commit, "prune": policy.Automated.Prune}
			if err := a.patch(app.header, object{"operation": object{"sync": sync}}); !apierrors.IsNotFound(err) {
				must(a.t, err)
			}
		}
		state := report{name, unseen, operation.Message}
		switch {
		case operation.Operation.Sync.Revision != commit:
		case operation.Phase == "Succeeded":
			state.outcome = synced
		case operation.Phase == "Failed" || operation.Phase == "Error":
			state.outcome = failed
			for _, resource := range operation.SyncResult.Resources {
				if resource.Status == "SyncFailed" && !strings.Contains(state.message, resource.Message) {
					state.message += ": " + resource.Message
				}
			}
		case strings.HasPrefix(operation.Message, "waiting for"):
			state.outcome = stuck
		}
		reports = append(reports, state)
	}
	return reports
}

func (a *argoCD) nudge() {
	for _, app := range list[application](a.cluster, argoAPI, "Application") {
		if app.Status.OperationState.Phase == "Running" {
			must(a.t, a.patch(app.header, parse(`metadata: {annotations: {argocd.argoproj.io/refresh: normal}}`)))
		}
	}
}

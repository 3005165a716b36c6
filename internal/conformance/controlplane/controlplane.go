//go:build conformance

// Package controlplane runs a real, throwaway Kubernetes control plane on loopback, for tests.
package controlplane

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/slipway-lint/slipway/schemas"
)

const startTimeout = 3 * time.Minute

// Options says what to start.
type Options struct {
	// Controllers starts kube-controller-manager too. There is no kubelet, so no pod ever runs.
	Controllers bool
	// ServerArgs are more flags for kube-apiserver.
	ServerArgs []string
}

// Cluster is a running control plane.
type Cluster struct {
	Version schemas.Version

	binaries, state, url, token string
	client                      *http.Client
}

// Start returns a control plane that is ready, and stops it when the test ends.
func Start(t testing.TB, options Options) *Cluster {
	t.Helper()
	binaries, err := findBinaries()
	must(t, err)
	if _, err := os.Stat(filepath.Join(binaries, "kube-controller-manager")); options.Controllers && err != nil {
		t.Skipf("%s has no kube-controller-manager", binaries)
	}
	c := &Cluster{binaries: binaries, state: t.TempDir(), token: rand.Text()}
	// The server makes its own certificate at each start, and listens on loopback only.
	c.client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	banner, err := exec.Command(filepath.Join(binaries, "kube-apiserver"), "--version").Output()
	must(t, err)
	c.Version, err = schemas.ParseVersion(strings.TrimSpace(strings.TrimPrefix(string(banner), "Kubernetes ")))
	must(t, err)

	ports := freePorts(t, 3)
	etcd, peer := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	c.url = "https://127.0.0.1:" + ports[2]
	c.writeCredentials(t)
	c.spawn(t, "etcd", "--data-dir", c.path("etcd"), "--unsafe-no-fsync", "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	c.startServer(t, etcd, ports[2], options.ServerArgs)
	if options.Controllers {
		c.startControllers(t)
	}
	return c
}

// insecurePortGone is the release that no longer listens on a fixed, unauthenticated port unless told not to.
const insecurePortGone = 22

func (c *Cluster) startServer(t testing.TB, etcd, port string, more []string) {
	args := append([]string{
		"--etcd-servers", etcd, "--cert-dir", c.path("certs"), "--secure-port", port,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none",
		// With this a webhook's Service resolves to its endpoints, of which there are none to dial.
		"--enable-aggregator-routing",
		"--allow-privileged", "--service-cluster-ip-range", "10.96.0.0/16", "--authorization-mode", "RBAC",
		"--token-auth-file", c.path("tokens.csv"), "--service-account-issuer", "https://kubernetes.default.svc",
		"--service-account-key-file", c.path("sa.key"), "--service-account-signing-key-file", c.path("sa.key"),
	}, more...)
	if c.Version < insecurePortGone {
		args = append(args, "--insecure-port", "0")
	}
	exited := c.spawn(t, "kube-apiserver", args...)
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system"} {
		c.await(t, "kube-apiserver", exited, path)
	}
}

func (c *Cluster) startControllers(t testing.TB) {
	args := []string{"--kubeconfig", c.Kubeconfig(), "--leader-elect=false", "--secure-port", "0", "--service-account-private-key-file", c.path("sa.key")}
	if c.Version < insecurePortGone {
		args = append(args, "--port", "0")
	}
	c.await(t, "kube-controller-manager", c.spawn(t, "kube-controller-manager", args...), "/api/v1/namespaces/default/serviceaccounts/default")
}

// Binaries returns the folder that holds kubectl and the servers.
func (c *Cluster) Binaries() string { return c.binaries }

// Kubeconfig returns the path of an administrator's kubeconfig.
func (c *Cluster) Kubeconfig() string { return c.path("kubeconfig") }

// Kubectl runs the release's own kubectl. Its error is that of a failed command.
func (c *Cluster) Kubectl(stdin []byte, args ...string) (stdout, stderr string, err error) {
	command := exec.Command(filepath.Join(c.binaries, "kubectl"), append([]string{"--cache-dir", c.path("cache")}, args...)...)
	var out, complaints bytes.Buffer
	command.Env, command.Stdin, command.Stdout, command.Stderr = c.environment(), bytes.NewReader(stdin), &out, &complaints
	err = command.Run()
	return out.String(), complaints.String(), err
}

// Do sends one request with a JSON body, as an administrator.
func (c *Cluster) Do(method, path string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequest(method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/apply-patch+yaml")
	}
	response, err := c.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

func (c *Cluster) path(name string) string { return filepath.Join(c.state, name) }

// environment leaves out the caller's own kubeconfig and proxies.
func (c *Cluster) environment() []string {
	return []string{"HOME=" + c.state, "KUBECONFIG=" + c.Kubeconfig()}
}

func (c *Cluster) writeCredentials(t testing.TB) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	for name, text := range map[string]string{
		"sa.key":     string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		"tokens.csv": c.token + ",admin,admin,system:masters\n",
		"kubeconfig": fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: local
clusters: [{name: local, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: admin, user: {token: %q}}]
contexts: [{name: local, context: {cluster: local, user: admin}}]
`, c.url, c.token),
	} {
		must(t, os.WriteFile(c.path(name), []byte(text), 0o600))
	}
}

// spawn starts a program, and returns a channel that is closed when it ends.
func (c *Cluster) spawn(t testing.TB, program string, args ...string) <-chan struct{} {
	log, err := os.Create(c.path(program + ".log"))
	must(t, err)
	command := exec.Command(filepath.Join(c.binaries, program), args...)
	command.Env, command.Stdout, command.Stderr = c.environment(), log, log
	must(t, command.Start())
	exited := make(chan struct{})
	go func() {
		_ = command.Wait()
		_ = log.Close()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-exited
	})
	return exited
}

func (c *Cluster) await(t testing.TB, program string, exited <-chan struct{}, path string) {
	deadline := time.After(startTimeout)
	for {
		if status, _, err := c.Do(http.MethodGet, path, nil); err == nil && status == http.StatusOK {
			return
		}
		select {
		case <-time.After(200 * time.Millisecond):
			continue
		case <-exited:
		case <-deadline:
		}
		log, _ := os.ReadFile(c.path(program + ".log"))
		t.Fatalf("%s did not come up:\n%s", program, log[max(0, len(log)-4000):])
	}
}

func freePorts(t testing.TB, count int) []string {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer func() { _ = listener.Close() }()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

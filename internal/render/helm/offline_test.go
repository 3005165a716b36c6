package helm

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/render/helm/expand"
)

// expandHere uses no worker, whose own lack of a network would hide what the engine tries.
func expandHere(files ...expand.File) expand.Output {
	files = append(files, expand.File{Name: chartFile, Data: []byte(plainChart)})
	return expand.Expand(expand.Input{Chart: expand.Chart{Path: "chart", Files: files}, ReleaseName: "shop", Version: 34})
}

// tripwire returns an address on loopback. A connection to it fails the test.
func tripwire(t *testing.T) string {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(connection net.Conn, state http.ConnState) {
		if state == http.StateNew {
			t.Error("a connection was opened")
			_ = connection.Close()
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestTemplatesLookNothingUp(t *testing.T) {
	address, usual := tripwire(t), net.DefaultResolver
	defer func() { net.DefaultResolver = usual }()
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, "tcp", address)
	}}
	output := expandHere(expand.File{Name: "templates/a.yaml", Data: []byte(`found: [{{ getHostByName "db.example.test" }}, {{ lookup "v1" "Secret" "a" "b" | len }}]`)})
	if len(output.Manifests) != 1 || string(output.Manifests[0].Text) != "found: [, 0]" {
		t.Errorf("got %+v", output)
	}
}

func TestASchemaLoadsNoOther(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.json")
	write(t, other, []byte(`{"required": ["canary"]}`))
	for _, address := range []string{"http://" + tripwire(t) + "/other.json", "file:///" + strings.TrimPrefix(filepath.ToSlash(other), "/")} {
		for _, keyword := range []string{"$ref", "$dynamicRef", "$schema"} {
			output := expandHere(expand.File{Name: "values.schema.json", Data: fmt.Appendf(nil, "{%q: %q}", keyword, address)})
			if len(output.Findings) > 0 {
				t.Errorf("%s to %s gives %+v", keyword, address, output.Findings)
			}
		}
	}
}

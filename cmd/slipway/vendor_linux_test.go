package main

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/fstest"
)

// A process reads the system's certificates once, so each run here is one of its own.
func TestVendorTrustsAPrivateCAOnlyWhenItIsNamed(t *testing.T) {
	server := httptest.NewUnstartedServer(http.FileServerFS(fstest.MapFS{"app.yaml": {Data: []byte(vendoredConfigMap)}}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	enter(t, "-- kustomization.yaml --\nresources: ["+server.URL+"/app.yaml]\n")
	writeFile(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	out, err := os.Create("out.txt")
	must(t, err)
	defer out.Close()
	_, wait := start(t, out, "vendor")
	wait().want(t, statusFailed, "unknown authority", "SSL_CERT_FILE")
	t.Setenv("SSL_CERT_FILE", "ca.pem")
	_, wait = start(t, out, "vendor")
	wait().want(t, statusClean)
}

package manifest

import (
	"strings"
	"testing"

	kubeyaml "sigs.k8s.io/yaml"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: shop
  labels:
    app.kubernetes.io/name: storefront
    app.kubernetes.io/part-of: shop
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: storefront
  template:
    metadata:
      labels:
        app.kubernetes.io/name: storefront
    spec:
      serviceAccountName: storefront
      containers:
        - name: web
          image: registry.example.com/shop/storefront:1.4.2
          args: ["--port=8080", "--verbose"]
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: MODE # read at start
              value: "fast"
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
`

// BenchmarkRead reads 10,000 Deployments in 2,000 files.
func BenchmarkRead(b *testing.B) {
	asJSON, err := kubeyaml.YAMLToJSON([]byte(deployment))
	if err != nil {
		b.Fatal(err)
	}
	for _, form := range []struct{ name, document string }{{"YAML", deployment + "---\n"}, {"JSON", string(asJSON) + "\n"}} {
		data := []byte(strings.Repeat(form.document, 5))
		b.Run(form.name, func(b *testing.B) {
			b.SetBytes(2000 * int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				for range 2000 {
					Read("app.yaml", data, Kubectl)
				}
			}
		})
	}
}

// BenchmarkLibrary converts the same Deployments with kubectl's library.
func BenchmarkLibrary(b *testing.B) {
	for b.Loop() {
		for range 10_000 {
			if _, err := libraryContent(deployment); err != nil {
				b.Fatal(err)
			}
		}
	}
}

//go:build bench && conformance && unix

package bench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestGrowth compares 500 objects with 5,000 in each shape of repository. It needs no peer and no server.
func TestGrowth(t *testing.T) {
	b := newBench(t)
	fmt.Println("| shape | 500 objects | 5,000 objects | ratio of processor times |\n| --- | --- | --- | --- |")
	for _, shape := range []struct {
		name  string
		files func(objects int) tree
	}{
		{"plain", plainTree}, {"kustomization", kustomizationTree}, {"kustomization with an overlay", overlaidTree},
		{"webhooks", webhooksTree}, {"overlays", overlaysTree}, {"flux", fluxTree},
	} {
		small, large := b.lint(shape.files(500).write(t), "--no-cache", "."), b.lint(shape.files(5000).write(t), "--no-cache", ".")
		var few, many []cost
		for range b.rounds {
			few, many = append(few, small()), append(many, large())
		}
		a, z := medianByProcessor(few), medianByProcessor(many)
		fmt.Printf("| %s | %s | %s | %.1f |\n", shape.name, a, z, z.cpu.Seconds()/a.cpu.Seconds())
	}
}

func medianByProcessor(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
	return costs[len(costs)/2]
}

// tree holds the texts of a sound repository by their paths.
type tree map[string]string

func (files tree) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(text), 0o600))
	}
	return dir
}

func (files tree) under(dir string) tree {
	moved := tree{}
	for name, text := range files {
		moved[dir+"/"+name] = text
	}
	return moved
}

func named(template, name, namespace string) string {
	return strings.NewReplacer("NAME", name, "SPACE", namespace).Replace(template)
}

func appName(n int) string { return "app" + strconv.Itoa(n) }

// plainTree is loose files.
func plainTree(objects int) tree {
	files := tree{}
	for n := range objects / 5 {
		files[appName(n)+".yaml"] = named(fiveObjects, appName(n), "default")
	}
	return files
}

// kustomizationTree is one kustomization that lists all the files.
func kustomizationTree(objects int) tree {
	files, list := plainTree(objects), []string{"namespace: default\nresources:\n"}
	for n := range objects / 5 {
		list = append(list, "- "+appName(n)+".yaml\n")
	}
	files["kustomization.yaml"] = strings.Join(list, "")
	return files
}

// overlaidTree lays the usual settings over it, with a Secret that every Deployment refers to.
func overlaidTree(objects int) tree {
	files := kustomizationTree(objects).under("base")
	files["prod/kustomization.yaml"] = usualOverlay
	return files
}

// webhooksTree is loose files, and a webhook over them for each 100 objects.
func webhooksTree(objects int) tree {
	files := plainTree(objects)
	for n := range objects / 100 {
		name := "guard" + strconv.Itoa(n)
		files["0-"+name+".yaml"] = named(fiveObjects+guardWebhook, name, "kube-system")
	}
	return files
}

// overlaysTree is overlays of one base of 20 objects.
func overlaysTree(objects int) tree {
	files := kustomizationTree(20).under("base")
	for n := range objects / 20 {
		files[fmt.Sprintf("overlays/site%d/kustomization.yaml", n)] = fmt.Sprintf("resources: [../../base]\nreplicas:\n- {name: app0, count: %d}\n", n+1)
	}
	return files
}

// fluxTree is clusters of 20 Flux Kustomizations each.
func fluxTree(objects int) tree {
	files, declarations := tree{}, []string{fluxSource}
	for n := range 20 {
		files["apps/"+appName(n)+"/all.yaml"] = named(fiveObjects, appName(n), "default")
		declarations = append(declarations, named(fluxKustomization, appName(n), ""))
	}
	for n := range objects / 100 {
		files[fmt.Sprintf("clusters/site%d/sync.yaml", n)] = strings.Join(declarations, "")
	}
	return files
}

const usualOverlay = `resources: [../base]
namespace: default
namePrefix: prod-
labels:
- {pairs: {stage: prod}, includeSelectors: true}
images:
- {name: registry.example.com/app, newTag: "2.0"}
secretGenerator:
- {name: shared, literals: [mode=fast]}
configMapGenerator:
- {name: app0, behavior: merge, literals: [level=debug]}
patches:
- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: app1, namespace: default}, spec: {replicas: 3}}'
- target: {kind: Deployment}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/envFrom/-, value: {secretRef: {name: shared}}}
`

const fiveObjects = `apiVersion: v1
kind: ServiceAccount
metadata: {name: NAME, namespace: SPACE}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: NAME, namespace: SPACE}
data: {level: info}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME, namespace: SPACE}
spec:
  replicas: 1
  selector:
    matchLabels: {app: NAME}
  template:
    metadata:
      labels: {app: NAME}
    spec:
      serviceAccountName: NAME
      containers:
      - name: main
        image: registry.example.com/app:1.0
        ports:
        - containerPort: 8443
        envFrom:
        - configMapRef: {name: NAME}
---
apiVersion: v1
kind: Service
metadata: {name: NAME, namespace: SPACE}
spec:
  selector: {app: NAME}
  ports:
  - {port: 443, targetPort: 8443}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: NAME, namespace: SPACE}
spec:
  rules:
  - host: NAME.example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: NAME, port: {number: 443}}}}
`

const guardWebhook = `---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: NAME}
webhooks:
- name: NAME.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service: {name: NAME, namespace: kube-system}
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
  rules:
  - {apiGroups: ["", apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, deployments, configmaps, services]}
`

const fluxSource = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1m, url: "https://git.example.com/team/fleet.git"}
`

const fluxKustomization = `---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: NAME, namespace: flux-system}
spec: {interval: 10m, prune: true, path: ./apps/NAME, sourceRef: {kind: GitRepository, name: flux-system}}
`

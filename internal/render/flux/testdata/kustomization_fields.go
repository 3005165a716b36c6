// This program lists the fields of the real CRDs of Flux's Kustomization and sources, and the
// annotations that kustomize-controller reads. From the folder above:
//
//	go run testdata/kustomization_fields.go > testdata/kustomization_fields.txt
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"sigs.k8s.io/yaml"
)

type schema struct {
	Properties map[string]schema
	Items      *schema
}

type definition struct {
	Spec struct {
		Names    struct{ Kind string }
		Versions []struct {
			Schema struct{ OpenAPIV3Schema schema }
		}
	}
}

var annotation = regexp.MustCompile(`"%s/(\w+)", kustomizev1\.GroupVersion\.Group|"kustomize\.toolkit\.fluxcd\.io/(substitute)"`)

func main() {
	lines := map[string]bool{}
	controller := download("kustomize-controller@v1.9.6")
	for _, text := range read(controller+"/config/crd/bases/*", download("source-controller@v1.9.0")+"/config/crd/bases/*") {
		var crd definition
		check(yaml.Unmarshal(text, &crd))
		for _, version := range crd.Spec.Versions {
			addLeaves(lines, crd.Spec.Names.Kind+" spec", version.Schema.OpenAPIV3Schema.Properties["spec"])
		}
	}
	for _, text := range read(controller+"/internal/*/*r.go", download("pkg/kustomize@v1.35.7")+"/kustomize_varsub.go") {
		for _, match := range annotation.FindAllStringSubmatch(string(text), -1) {
			lines["annotations kustomize.toolkit.fluxcd.io/"+match[1]+match[2]] = true
		}
	}
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		fmt.Println(line)
	}
}

func addLeaves(lines map[string]bool, path string, node schema) {
	if node.Items != nil {
		node = *node.Items
	}
	if len(node.Properties) == 0 {
		lines[path] = true
	}
	for name, child := range node.Properties {
		addLeaves(lines, path+"."+name, child)
	}
}

func download(module string) string {
	command := exec.Command("go", "mod", "download", "-json", "github.com/fluxcd/"+module)
	command.Dir = os.TempDir()
	output, err := command.Output()
	check(err)
	var found struct{ Dir string }
	check(json.Unmarshal(output, &found))
	return found.Dir
}

func read(patterns ...string) (texts [][]byte) {
	for _, pattern := range patterns {
		names, err := filepath.Glob(pattern)
		check(err)
		for _, name := range names {
			text, err := os.ReadFile(name)
			check(err)
			texts = append(texts, text)
		}
	}
	return texts
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

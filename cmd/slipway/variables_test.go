package main

import (
	"flag"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v3"
	"golang.org/x/tools/txtar"
)

var everyValue = flag.Bool("every-value", false, "put a variable in place of each value of each sound case, not of a sample")

// usesSubstitution is the hint that something fills in variables.
const usesSubstitution = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  postBuild: {}\n"

// plainValues returns the unquoted values of a file that stand on one line, but for those of a CRD's schema.
func plainValues(text string) (values []*yaml.Node) {
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		if node.Kind == yaml.ScalarNode && node.Style == 0 && node.Value != "" && node.Anchor == "" {
			values = append(values, node)
		}
		for i, child := range node.Content {
			if node.Kind != yaml.MappingNode || i%2 == 1 && node.Content[i-1].Value != "openAPIV3Schema" {
				visit(child)
			}
		}
	}
	lines := strings.Split(text, "\n")
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return slices.DeleteFunc(values, func(value *yaml.Node) bool {
				return !strings.HasPrefix(lines[value.Line-1][value.Column-1:], value.Value)
			})
		}
		visit(&document)
	}
}

func withVariable(text string, values []*yaml.Node) string {
	lines := strings.Split(text, "\n")
	for _, value := range slices.Backward(values) {
		line := lines[value.Line-1]
		lines[value.Line-1] = line[:value.Column-1] + `"${VALUE}"` + line[value.Column-1+len(value.Value):]
	}
	return strings.Join(lines, "\n")
}

// replacements returns each value alone, and each set of equal values.
func replacements(values []*yaml.Node) (sets [][]*yaml.Node) {
	for _, value := range values {
		sets = append(sets, []*yaml.Node{value})
		equals := slices.DeleteFunc(slices.Clone(values), func(other *yaml.Node) bool { return other.Value != value.Value })
		if len(equals) > 1 && equals[0] == value {
			sets = append(sets, equals)
		}
	}
	return sets
}

// appliedFiles returns the plain manifests that a case names, if it has no error.
func (c fixture) appliedFiles() []txtar.File {
	mayFail := func(expectation string) bool {
		return strings.Contains(expectation, "error")
	}
	// A Kustomization in the input says for itself which variables are filled in, and Argo CD fills in none.
	if c.header["allow"] != nil || slices.ContainsFunc(c.header["expect"], mayFail) || strings.Contains(c.text, "kustomize.toolkit.fluxcd.io") ||
		strings.Contains(c.text, "argoproj.io/v1alpha1") {
		return nil
	}
	args, files := strings.Fields(c.args()), txtar.Parse([]byte(c.text)).Files
	if slices.ContainsFunc(files, func(file txtar.File) bool {
		return slices.Contains([]string{"kustomization.yaml", "Chart.yaml", ".slipway.yaml"}, path.Base(file.Name))
	}) {
		return nil
	}
	return slices.DeleteFunc(files, func(file txtar.File) bool {
		top, _, _ := strings.Cut(file.Name, "/")
		at := max(slices.Index(args, file.Name), slices.Index(args, top))
		return path.Ext(file.Name) != ".yaml" || at < 0 || at > 0 && slices.Contains([]string{"--cluster", "--schemas", "--policy"}, args[at-1])
	})
}

// The variable may well hold the value that it replaces, so no error can be certain.
func TestAVariableInPlaceOfAValueAddsNoError(t *testing.T) {
	random, tried := rand.New(rand.NewPCG(1, 3)), 0
	for _, c := range fixtures(t) {
		for _, file := range c.appliedFiles() {
			t.Run(c.name+"/"+file.Name, func(t *testing.T) {
				c.enter(t)
				writeFile(t, "flux-hint.yaml", usesSubstitution)
				for _, values := range replacements(plainValues(string(file.Data))) {
					if !*everyValue && random.IntN(4) > 0 {
						continue
					}
					writeFile(t, file.Name, withVariable(string(file.Data), values))
					tried++
					for _, f := range lintJSON(t, c.args()).Findings {
						if f.Severity == "error" {
							t.Errorf("a variable for %d of %q, from line %d on, gives %s: %s", len(values), values[0].Value, values[0].Line, f, f.Message)
						}
					}
				}
			})
		}
	}
	if tried < 100 {
		t.Errorf("only %d values were tried", tried)
	}
}

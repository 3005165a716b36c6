package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// customKind is one kind at one API version, over all the releases of its project that have it.
type customKind struct {
	project       project
	plural, scope string
	first, last   string
	// newest is the schema of the last release, and widest accepts what any of them does.
	newest, widest *crdSchema
}

// generateCatalog writes the kinds of the projects, and their schemas with equal parts stored once.
func generateCatalog() error {
	kinds := map[string]*customKind{}
	kubernetes := newSource(releases[len(releases)-1])
	for _, p := range projects {
		for _, version := range p.releases {
			if err := addRelease(kinds, p, version, kubernetes); err != nil {
				return fmt.Errorf("%s@%s: %w", p.module, version, err)
			}
		}
	}
	rows, parts := []string{"# apiVersion\tkind\tresource\tscope\tproject\tfirst release\tlast release\tcaveats\tnewest schema\twidest schema"}, map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(kinds)) {
		k := kinds[key]
		rows = append(rows, strings.Join([]string{
			key, k.plural, k.scope, k.project.name, k.first, k.last, k.project.caveats(), share(k.newest, parts).Ref, share(k.widest, parts).Ref,
		}, "\t"))
	}
	var table strings.Builder
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		table.WriteString(name + "\t" + parts[name] + "\n")
	}
	return errors.Join(
		os.WriteFile("../catalog/kinds.tsv", []byte(strings.Join(rows, "\n")+"\n"), 0o644),
		os.WriteFile("../catalog/schemas.tsv", []byte(table.String()), 0o644),
	)
}

func addRelease(kinds map[string]*customKind, p project, version string, kubernetes *source) error {
	module, err := openModule(p.module, version)
	if err != nil {
		return err
	}
	c := &converter{source: newSource(kubernetes.release), project: p, done: map[*goType]*crdSchema{}, unread: map[string]bool{}}
	c.module, c.folders, c.packages = module, kubernetes.folders, maps.Clone(kubernetes.packages)
	count := 0
	for _, pattern := range p.packages {
		pattern, group, _ := strings.Cut(pattern, "=")
		folders, err := filepath.Glob(filepath.Join(module.folder, pattern))
		if err != nil {
			return err
		}
		for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return !apiVersionName.MatchString(filepath.Base(folder)) }) {
			pkg, err := c.load(p.module + filepath.ToSlash(strings.TrimPrefix(folder, module.folder)))
			if err != nil {
				return err
			}
			count += c.addKinds(kinds, pkg, cmp.Or(group, pkg.tags.text("groupName")), version)
		}
	}
	if count == 0 {
		return errors.New("it declares no kind")
	}
	for importPath, pkg := range c.packages {
		if owner, _ := moduleOf(importPath); slices.Contains(kubernetesModules, owner) {
			kubernetes.packages[importPath] = pkg
		}
	}
	fmt.Printf("%s@%s: %d kinds\n", p.module, version, count)
	for _, reason := range slices.Sorted(maps.Keys(c.unread)) {
		fmt.Println("  left open:", reason)
	}
	return nil
}

var apiVersionName = regexp.MustCompile(`^v\d+((alpha|beta)\d*)?$`)

func (c *converter) addKinds(kinds map[string]*customKind, pkg *goPackage, group, release string) (count int) {
	if group == "" || pkg.tags.marks("kubebuilder:skip") {
		return 0
	}
	for _, name := range slices.Sorted(maps.Keys(pkg.types)) {
		t := pkg.types[name]
		if !ast.IsExported(name) || slices.Contains(c.project.without, name) || !isKind(t.kindTags) {
			continue
		}
		root := *c.ofType(t)
		if root.Properties["kind"] == nil || root.Properties["metadata"] == nil || !root.Properties["metadata"].IsOpen {
			continue
		}
		// The server has its own rules for the metadata, and nobody applies a status.
		root.Properties = maps.Clone(root.Properties)
		root.Properties["metadata"], root.Properties["status"] = &crdSchema{Type: "object"}, anyValue()
		root.Required = slices.DeleteFunc(slices.Clone(root.Required), func(name string) bool { return name == "metadata" || name == "status" })
		key := group + "/" + path.Base(pkg.path) + "\t" + name
		earlier := cmp.Or(kinds[key], &customKind{first: release})
		kinds[key] = &customKind{
			project: c.project, first: earlier.first, last: release, newest: &root, widest: union(earlier.widest, &root),
			plural: cmp.Or(t.kindTags.resource("path"), c.project.plurals[name], pluralOf(name)), scope: scopeOf(isNamespaced(t.kindTags)),
		}
		count++
	}
	return count
}

func isKind(markers tags) bool {
	return !markers.marks("kubebuilder:skipversion", "kubebuilder:unservedversion") && markers.text("kubebuilder:object:root") != "false" &&
		markers.marks("kubebuilder:object:root", "genclient", "k8s:deepcopy-gen:interfaces")
}

func isNamespaced(markers tags) bool {
	scope := markers.resource("scope")
	return scope != "Cluster" && (scope != "" || !markers.has("genclient:nonNamespaced"))
}

var (
	endsInY        = regexp.MustCompile(`[^aeiou]y$`)
	endsInSibilant = regexp.MustCompile(`(ss|us|x|ch|sh)$`)
)

func pluralOf(kind string) string {
	switch name := strings.ToLower(kind); {
	case endsInY.MatchString(name):
		return name[:len(name)-1] + "ies"
	case endsInSibilant.MatchString(name):
		return name + "es"
	default:
		return strings.TrimSuffix(name, "s") + "s"
	}
}

// share puts each schema with fields or many facts into parts, named by its content, and returns what stands for s.
func share(s *crdSchema, parts map[string]string) *crdSchema {
	if s == nil {
		return nil
	}
	shared := *s
	shared.Items, shared.Values, shared.Properties = share(s.Items, parts), share(s.Values, parts), map[string]*crdSchema{}
	for name, field := range s.Properties {
		shared.Properties[name] = share(field, parts)
	}
	text, err := json.Marshal(shared)
	if err != nil {
		panic(err) // It holds only what JSON can.
	}
	const worthSharing, nameLength = 100, 10
	if len(s.Properties) == 0 && len(text) < worthSharing {
		return &shared
	}
	digest := sha256.Sum256(text)
	name := strings.ToLower(base32.StdEncoding.EncodeToString(digest[:])[:nameLength])
	parts[name] = string(text)
	return &crdSchema{Ref: name}
}

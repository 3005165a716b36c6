package manifest

import (
	"regexp"
	"strings"
	"sync"
)

// Dialect names whose way of reading a file to follow.
type Dialect int

// The readers differ on booleans, duplicate keys, separators and encodings.
const (
	Kubectl Dialect = iota
	Kustomize
	Helm
)

// File is what one file holds.
type File struct {
	// Objects has the items of a List in its place, and lacks what the applier drops without a word.
	Objects  []*Object
	Problems []Problem
	// LooksLikeManifest is true when the file is plainly meant for a cluster, even if it is broken,
	// and when it is past a limit.
	LooksLikeManifest bool
}

// Document is one YAML or JSON document of any shape, such as a patch or a kustomization.
type Document struct {
	Root   Value
	Origin Origin
}

// Parse returns the documents of a file that are not empty, and the faults in its text.
func Parse(name string, data []byte, dialect Dialect) ([]Document, []Problem) {
	r := newReader(name, data, dialect)
	var documents []Document
	for content, origin := range r.documents() {
		documents = append(documents, Document{Root: NewValue(content), Origin: origin})
	}
	return documents, r.problems
}

// Read returns the objects in the file called name. It reads on after a fault where it can.
func Read(name string, data []byte, dialect Dialect) *File {
	c := collector{reader: newReader(name, data, dialect)}
	for content, origin := range c.documents() {
		c.addDocument(content, origin)
	}
	return &File{
		Objects: c.objects, Problems: c.problems,
		LooksLikeManifest: c.meant || c.overLimit || c.unparsed && spellsManifest(c.file.String()),
	}
}

var topKeys = sync.OnceValues(func() (yaml, json *regexp.Regexp) {
	return regexp.MustCompile(`(?m)^(apiVersion|kind|metadata):`), regexp.MustCompile(`"(apiVersion|kind|metadata)"\s*:`)
})

// spellsManifest judges text that does not parse by the keys that begin every object.
func spellsManifest(text string) bool {
	pattern, json := topKeys()
	needed := 2
	if looksLikeJSON(text) {
		// Nothing tells how deep these keys lie.
		pattern, needed = json, 3
	}
	found := map[string]bool{}
	for _, match := range pattern.FindAllStringSubmatch(strings.ReplaceAll(text[:min(len(text), 1<<20)], "\x00", ""), -1) {
		found[match[1]] = true
	}
	return len(found) >= needed
}

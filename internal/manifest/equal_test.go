package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

var (
	corpus = flag.String("corpus", "", "a folder of real manifests to hold equal to the libraries")
	seeds  = flag.Int("seeds", 1500, "how many random documents each property test tries")
)

var seedTexts = []string{
	configMap, configMap + "---\n" + configMap, "a: &x {b: [1, 'c', \"d\"]}\ne:\n  <<: *x\n  f: |+\n    g\n\n", "- a\n- - b\n  - c: >-\n      d\n      e\n",
	"{\"a\": [1.0, \"\\/\"]}\n{\"b\": null}", "{\"a\": 1}\n---\nb: 2", "? a\n: !!str 1\n...\nb", "a: \"x\\\n  y\"\n--- # c\n---\nb: 0x1F\r\n", "\ufeffa:\t1\n----\n", "a: {{ b }}",
}

// checkParser holds the fast parser to both libraries, and reports whether it took the text.
func checkParser(t *testing.T, text string) bool {
	t.Helper()
	p := parseOrdinary(text, nil)
	if p.declined || len(p.tree) == 0 {
		if content, err := libraryContent(text); !p.declined && (content != nil || err != nil) {
			t.Fatalf("%q is taken for empty, but the library gives %v, %v", text, content, err)
		}
		return !p.declined
	}
	unusual, err := parseUnusual(text)
	sameNode := func(a, b node) bool {
		return a.kind == b.kind && a.text == b.text && a.next == b.next && a.link == b.link &&
			(a.start == b.start || a.text == "" || strings.Contains(text, "&"))
	}
	if err != nil || !slices.EqualFunc(p.tree, unusual, sameNode) {
		t.Fatalf("%q\nparses to %v\nbut kustomize's library gives %v, %v", text, p.tree, unusual, err)
	}
	for dialect, library := range map[Dialect]func(string) (any, error){Kubectl: libraryContent, Kustomize: kustomizeContent} {
		b := builder{tree: p.tree, text: text, dialect: dialect, budget: &budget{}}
		got := b.value(0)
		// kustomize resolves merge keys and annotations itself, not through its library.
		ownWay := dialect == Kustomize && (strings.Contains(text, "<<") || strings.Contains(text, "annotations"))
		if ownWay || b.faults != nil || b.overLimit != nil || b.budget.aliasValues > fewAliasValues || hasCollision(&b) {
			continue
		}
		if want, err := library(text); (err != nil || !reflect.DeepEqual(got, want)) && (dialect == Kubectl || hasTextKeysOnly(p.tree, &b)) {
			t.Fatalf("%q in dialect %d: %v\n%s", text, dialect, err, cmp.Diff(want, got))
		}
	}
	return true
}

// hasCollision tells where the library keeps one of two keys at random.
func hasCollision(b *builder) bool {
	spelled := map[string]node{}
	for i := range b.tree {
		if b.tree[i].kind != mappingNode {
			continue
		}
		for key := range b.tree.entries(int32(i)) {
			name, _ := b.tree.keyName(key, Kubectl)
			n := b.tree[b.tree.follow(key)]
			_, typed := resolve(name, Kubectl)
			if other, ok := spelled[name]; ok && (typed || name == ".nan") && (other.text != n.text || other.kind != n.kind || name == ".nan") {
				return true
			}
			spelled[name] = n
		}
	}
	return false
}

func hasTextKeysOnly(t tree, b *builder) bool {
	if t[0].kind == mappingNode {
		for key := range t.entries(0) {
			if _, ok := t.keyName(key, Kustomize); !ok {
				return false
			}
		}
	}
	return b.duplicates == nil
}

func kustomizeContent(text string) (content any, err error) {
	if err := yaml.Unmarshal([]byte(text), &content); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	content = nil
	err = kubejson.Unmarshal(encoded, &content)
	return content, err
}

// kubectlDocuments reads a file with the decoder that kubectl uses.
func kubectlDocuments(data []byte) (documents []any, refused bool) {
	decoder := kubeyaml.NewYAMLOrJSONDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(unicode.UTF8.NewDecoder())), 4096)
	for {
		var raw json.RawMessage
		var content any
		if err := decoder.Decode(&raw); err != nil {
			return documents, !errors.Is(err, io.EOF)
		}
		if len(raw) == 0 {
			continue
		}
		// What is sent has been through JSON twice, which makes 2 of 2.0.
		err := kubejson.Unmarshal(raw, &content)
		if sent, _ := json.Marshal(content); err != nil || kubejson.Unmarshal(sent, &content) != nil {
			return documents, true
		}
		if content != nil {
			documents = append(documents, content)
		}
	}
}

// checkFile holds Parse to kubectl's decoder: the same verdict, and the same documents before any fault.
func checkFile(t *testing.T, data []byte) {
	t.Helper()
	documents, problems := Parse("app.yaml", data, Kubectl)
	has := func(rule ruleid.ID) bool {
		return slices.ContainsFunc(problems, func(p Problem) bool { return p.Rule == rule })
	}
	// Runs of bad bytes are replaced one by one here, to keep the columns.
	if text, _ := source.Decode(data); has(ruleid.LimitExceeded) || source.IsBinary(text) || strings.ToValidUTF8(text, "") != text {
		return
	}
	want, refused := kubectlDocuments(data)
	// kubectl's decoder cannot turn from JSON to YAML within four bytes of the end, which is not imitated.
	if refused && !has(ruleid.YAMLSyntax) && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && bytes.Contains(data[max(0, len(bytes.TrimRight(data, " \r\n"))-8):], []byte("}")) {
		return
	}
	if refused != has(ruleid.YAMLSyntax) || len(documents) < len(want) || !refused && len(documents) > len(want) {
		t.Fatalf("%.2000q: kubectl reads %d documents, refused: %v; got %d and %v", data, len(want), refused, len(documents), problems)
	}
	for i := range want {
		if got := documents[i].Root.Data(); !reflect.DeepEqual(want[i], got) && !has(ruleid.DuplicateKey) && !bytes.Contains(data, []byte("<<")) {
			t.Fatalf("%.2000q: document %d: %s", data, i, cmp.Diff(want[i], got))
		}
	}
}

func TestFastParserEqualsTheLibraries(t *testing.T) {
	taken := 0
	for seed := range *seeds {
		a := newAuthor(seed)
		text := a.document()
		if checkParser(t, text) {
			taken++
		}
		checkParser(t, a.damage(text))
		checkParser(t, strings.TrimSuffix(text, "\n"))
	}
	if taken < *seeds/2 {
		t.Errorf("the fast parser took only %d of %d documents", taken, *seeds)
	}
}

func TestFilesAreSplitAsKubectlSplitsThem(t *testing.T) {
	for seed := range *seeds {
		a := newAuthor(seed)
		var text string
		for range 1 + a.IntN(6) {
			text += a.pick("a: 1\n", "b: |\n  x", "---\n", "---", "--- # c\n", "---#c\n", "--- a\n", "...\n", "\n", "# c\n", `{"a": 1}`, "{a: 1}\n", " ", "\r\n", "null\n", "[2]")
		}
		checkFile(t, []byte(text))
		checkFile(t, []byte(a.damage(a.document())))
	}
}

func TestCorpusEqualsTheLibraries(t *testing.T) {
	if *corpus == "" {
		t.Skip("give -corpus FOLDER")
	}
	files, documents, taken := 0, 0, 0
	err := filepath.WalkDir(*corpus, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) {
			return err
		}
		data, err := os.ReadFile(name)
		files++
		checkFile(t, data)
		checkPositions(t, data)
		text := newReader(name, data, Kubectl).file.String()
		for next := range split(text, Kubectl) {
			if documents++; next.isJSON || checkParser(t, text[next.start:next.end]) {
				taken++
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d files, %d documents, %d of them read without the YAML library", files, documents, taken)
}

func addSeeds(f *testing.F) {
	for _, text := range seedTexts {
		f.Add(text)
	}
	for seed := range 10 {
		f.Add(newAuthor(seed).document())
	}
}

func FuzzParser(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) { checkParser(t, text) })
}

func FuzzSplit(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) { checkFile(t, []byte(text)) })
}

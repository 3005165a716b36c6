package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	kubeyaml "sigs.k8s.io/yaml"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"

func named(name string) string { return strings.Replace(configMap, "name: a", "name: "+name, 1) }

func inline(name string) string {
	return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "` + name + `"}}`
}

func list(kind string, items ...string) string {
	return "apiVersion: v1\nkind: " + kind + "\nitems:\n- " + strings.Join(items, "\n- ") + "\n"
}

func utf16(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return encoded
}

// summary names each object, in brackets if it is unreached, and then each problem, with ! if it is refused.
func summary(file *File) string {
	var parts []string
	for _, object := range file.Objects {
		if !object.Unreached.IsZero() {
			parts = append(parts, "("+object.Name()+")")
		} else {
			parts = append(parts, object.Name())
		}
	}
	for _, problem := range file.Problems {
		parts = append(parts, fmt.Sprintf("%s%s:%d", map[bool]string{true: "!"}[problem.Refused], problem.Rule, problem.At.Line))
	}
	return strings.Join(parts, " ")
}

func TestRead(t *testing.T) {
	two, then := named("a")+"---\n"+named("b"), "---\n"+named("z")
	for name, test := range map[string]struct {
		text    string
		dialect Dialect
		want    string
	}{
		"UTF-16LE":                   {utf16(two, unicode.LittleEndian, unicode.UseBOM), Kubectl, "a b"},
		"UTF-16BE JSON":              {utf16(inline("a"), unicode.BigEndian, unicode.UseBOM), Kubectl, "a"},
		"UTF-16 under kustomize":     {utf16(two, unicode.LittleEndian, unicode.UseBOM), Kustomize, "a object-dropped:6"},
		"UTF-16 without a mark":      {utf16(two, unicode.LittleEndian, unicode.IgnoreBOM), Kubectl, "!yaml-syntax:1"},
		"Latin-1":                    {configMap + "# Z\xfcrich\n", Kubectl, "a"},
		"Latin-1 under kustomize":    {configMap + "# Z\xfcrich\n", Kustomize, "!yaml-syntax:5"},
		"lone carriage returns":      {strings.ReplaceAll(two, "\n", "\r"), Kubectl, "a object-dropped:1"},
		"binary":                     {"\x89PNG\r\n\x1a\n\x00\x00", Kubectl, "!yaml-syntax:1"},
		"faults in three documents":  {two + "  x: y: z\n---\nkind: Pod\n" + then + "kind: ConfigMap\n", Kubectl, "a (z) !yaml-syntax:10 !not-an-object:12 duplicate-key:18"},
		"bad separator":              {two + "----\n" + named("c"), Kubectl, "a (b) (c) !yaml-syntax:10"},
		"unindented certificate":     {configMap + "data:\n  c: |\n-----BEGIN X-----\nabc\n" + then, Kubectl, "(a) (z) !yaml-syntax:7"},
		"unclosed quote":             {configMap + "data:\n  a: \"x\n  b: y\n  c: z\n", Kubectl, "!yaml-syntax:6"},
		"missing colon":              {configMap + "data:\n  a: x\n  b\n\n  c: z\n", Kubectl, "!yaml-syntax:7"},
		"bad indent":                 {configMap + "data:\n    a: x\n  b: y\n", Kubectl, "!yaml-syntax:7"},
		"bad indent under kustomize": {configMap + "data:\n    a: x\n  b: y\n", Kustomize, "!yaml-syntax:7"},
		"alias across documents":     {configMap + "data: &d {}\n" + then + "data: *d\n", Kubectl, "a !yaml-syntax:11"},
		"merge of a scalar":          {configMap + "data:\n  <<: x\n", Kubectl, "!yaml-syntax:6"},
		"anchor that holds itself":   {configMap + "data: &d {a: *d}\n", Kustomize, "!limit-exceeded:5"},
		"infinity that is replaced":  {configMap + "data: {a: .inf, a: b}\n", Kubectl, "a duplicate-key:5"},
		"indented start":             {" apiVersion: v1\n kind: Pod\n metadata: {name: a}\nspec: {}\n", Kubectl, "a object-dropped:4"},
		"comment after the end":      {configMap + "...\n# end\n", Kubectl, "a"},
		"broken JSON":                {"{\n\"a\": 1\n\"b\": 2\n}", Kubectl, "!yaml-syntax:3"},
		"JSON, then a separator":     {inline("a") + "\n" + inline("b") + "\n" + then, Kubectl, "a b !yaml-syntax:3"},
		"joined JSON":                {inline("a") + inline("b"), Kustomize, "a object-dropped:1"},
		"List with a bare item":      {list("List", inline("a"), "{}") + then, Kubectl, "(a) (z) !not-an-object:5"},
		"List with a null item":      {list("List", "null", inline("a")), Kubectl, "(a) !not-an-object:4"},
		"List with null items":       {"apiVersion: v1\nkind: List\nitems:\n" + then, Kubectl, "(z) !not-an-object:3"},
		"typed List with a bad item": {list("ConfigMapList", inline("a"), "kind: ConfigMap") + then, Kubectl, "a z !not-an-object:5"},
		"List in a List":             {list("List", inline("a"), "{apiVersion: v1, kind: List, items: []}") + then, Kubectl, "(a) z !not-an-object:5"},
		"kind that ends in List":     {"apiVersion: example.com/v1\nkind: AllowList\nmetadata: {name: a}\n", Kubectl, "a"},
		"null items":                 {configMap + "items:\n" + then, Kubectl, "z object-dropped:5"},
		"items that are no list":     {configMap + "items: {a: b}\n" + then, Kubectl, "z !not-an-object:5"},
		"empty kind":                 {"apiVersion: v1\nkind: ''\n" + then, Kubectl, "z !not-an-object:2"},
		"numeric apiVersion":         {"kind: Pod\napiVersion: 1\n" + then, Kubectl, "(z) !not-an-object:2"},
		"numeric annotation key":     {configMap + "  annotations: {80: .inf}\n", Kustomize, "a"},
		"rendered":                   {"\n  " + named("a") + "---" + named("b") + "--- # c\n---\n", Helm, "a b"},
		"rendered, with a fault":     {"a: b: c\n" + then, Helm, "z !yaml-syntax:1"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := summary(Read("app.yaml", []byte(test.text), test.dialect)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSyntaxProblemsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\n" + configMap:             "1: a Markdown code fence",
		"// settings\n" + configMap:         "1: // does not start a comment",
		"apiVersion:\u00a0v1\nkind: Pod\n":  "1: a non-breaking space",
		configMap + "data:\u00a0{}\nb: c\n": "5: a non-breaking space",
		configMap + "<<<<<<< HEAD\nb: c\n":  "5: a merge conflict marker",
		configMap + "\tnamespace: b\n":      "5: a tab",
	} {
		problems := Read("app.yaml", []byte(text), Kubectl).Problems
		if len(problems) != 1 || !strings.HasPrefix(fmt.Sprintf("%d: %s", problems[0].At.Line, problems[0].Message), want) {
			t.Errorf("%q: got %+v", text, problems)
		}
	}
}

func TestProblemsQuoteNoValue(t *testing.T) {
	for _, value := range []string{"*hunter2", "!!int hunter2", "{{ hunter2 }}", "{[hunter2]: x}", "hunter2: x", `"hunter2\q"`, "{~: hunter2}", "x\n  p: hunter2", "x\n--- hunter2"} {
		for _, dialect := range []Dialect{Kubectl, Helm} {
			problems := Read("app.yaml", []byte("apiVersion: v1\nkind: Secret\nstringData:\n  p: "+value+"\n"), dialect).Problems
			if len(problems) == 0 || strings.Contains(fmt.Sprintf("%+v", problems), "hunter2") {
				t.Errorf("%q: %+v", value, problems)
			}
		}
	}
}

func TestLooksLikeManifest(t *testing.T) {
	for text, want := range map[string]bool{
		configMap:                                true,
		configMap + "  a: b: c\n":                true,
		"apiversion: v1\nkind: Pod\n":            true,
		"kind: Pod\nmetadata: {name: a}\n":       true,
		"[" + inline("a") + "]":                  true,
		strings.TrimSuffix(inline("a"), "}"):     true,
		"":                                       false,
		"on: push\njobs: {}\n":                   false,
		"apiVersion: v2\nname: chart\n":          false,
		"kind: pipeline\nsteps: []\n":            false,
		"- op: remove\n  path: /spec\n":          false,
		"a: {{ b }}\nextra:\n  - kind: Secret\n": false,
	} {
		if got := Read("app.yaml", []byte(text), Kubectl).LooksLikeManifest; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func (a *author) data(depth int) any {
	switch shape := a.IntN(7); {
	case shape < 2 && depth > 0:
		mapping := map[string]any{}
		for range a.IntN(4) {
			mapping[strings.Trim(a.key(), "<")] = a.data(depth - 1)
		}
		return mapping
	case shape == 2 && depth > 0:
		return []any{a.data(depth - 1), a.data(depth - 1)}
	case shape == 3:
		return []any{nil, true, int64(a.IntN(99)), 0.25}[a.IntN(4)]
	}
	return a.pick("a", "yes", "0755", "two words", "zürich", "a: b", "# c", "")
}

func TestSpellingChangesNoContent(t *testing.T) {
	for seed := range *seeds / 5 {
		a := newAuthor(seed)
		want := map[string]any{"apiVersion": "v1", "kind": "Thing", "metadata": map[string]any{"name": "a"}, "spec": a.data(4)}
		var fields []string
		for _, key := range slices.Sorted(maps.Keys(want)) {
			field, _ := kubeyaml.Marshal(map[string]any{key: want[key]})
			fields = append(fields, string(field))
		}
		plain := strings.Join(fields, "")
		a.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
		compact, _ := json.Marshal(want)
		indented, _ := json.MarshalIndent(want, "", "\t")
		for name, text := range map[string]string{
			"plain": plain, "key order": strings.Join(fields, ""), "comments": strings.ReplaceAll(plain, "\n", " # a\n# b\n"),
			"CRLF": strings.ReplaceAll(plain, "\n", "\r\n"), "BOM": "\ufeff" + plain, "UTF-16": utf16(plain, unicode.BigEndian, unicode.UseBOM),
			"JSON": string(compact), "indented JSON": string(indented),
		} {
			for _, dialect := range []Dialect{Kubectl, Kustomize, Helm} {
				file := Read("app.yaml", []byte(text), dialect)
				if summary(file) != "a" {
					t.Fatalf("%s in dialect %d: %q gives %+v", name, dialect, text, file.Problems)
				}
				if diff := cmp.Diff(want, file.Objects[0].Content); diff != "" {
					t.Fatalf("%s in dialect %d: %q: %s", name, dialect, text, diff)
				}
			}
		}
	}
}

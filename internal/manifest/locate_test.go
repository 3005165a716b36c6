package manifest

import (
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/source"
)

// textAt returns the text that a position covers.
func textAt(t *testing.T, text *source.Text, at source.Position) string {
	t.Helper()
	if at.Line < 1 || at.Column < 1 || at.EndColumn <= at.Column {
		t.Fatalf("%+v is no stretch of %.2000q", at, text)
	}
	line, _ := text.Line(at.Line)
	chars := []rune(line)
	if at.Column > len(chars)+1 {
		t.Fatalf("%+v lies outside %.2000q", at, text)
	}
	return string(chars[at.Column-1 : min(at.EndColumn-1, len(chars))])
}

func decoded(data []byte) *source.Text {
	text, _ := source.Decode(data)
	return source.NewText("app.yaml", text)
}

func TestLocate(t *testing.T) {
	const merged = "base: &b {mode: base, tier: web}\ndata:\n  mode: own\n  <<: *b\ncopy: *b\n"
	type place struct {
		line       int
		key, value string
		exact      bool
	}
	for name, test := range map[string]struct {
		text    string
		dialect Dialect
		path    Path
		want    place
	}{
		"plain":            {"a:\n  b: two words # c\n", Kubectl, NewPath("a", "b"), place{2, "b", "two words", true}},
		"wide characters":  {"a: {ü: 日本, 'b': \"é\"}\n", Kubectl, NewPath("a", "b"), place{1, "'b'", `"é"`, true}},
		"second document":  {"\ufeffa: 1\r\n---\r\nb: 2\r\n", Kubectl, NewPath("b"), place{3, "b", "2", true}},
		"item":             {"a:\n- x\n- name: y\n", Kubectl, NewPath("a").Index(1), place{3, "name", "name", true}},
		"missing field":    {"a:\n  b: 1\n", Kubectl, NewPath("a", "c", "d"), place{1, "a", "a", false}},
		"missing item":     {"a: [1]\n", Kubectl, NewPath("a").Index(1), place{1, "a", "a", false}},
		"whole object":     {"# c\n\nkind: x\n", Kubectl, nil, place{3, "kind", "kind", true}},
		"value below":      {"a:\n  text\n", Kubectl, NewPath("a"), place{1, "a", "a", true}},
		"no value":         {"a:\nb: 1\n", Kubectl, NewPath("a"), place{1, "a", "a", true}},
		"block scalar":     {"a: |-\n  text\n", Kubectl, NewPath("a"), place{1, "a", "|-", true}},
		"converted key":    {"a: 1\nyes: 2\n", Kubectl, NewPath("true"), place{2, "yes", "2", true}},
		"last duplicate":   {"a: 1\na: 2\n", Kubectl, NewPath("a"), place{2, "a", "2", true}},
		"merge wins":       {merged, Kubectl, NewPath("data", "mode"), place{1, "mode", "base", true}},
		"own key wins":     {merged, Kustomize, NewPath("data", "mode"), place{3, "mode", "own", true}},
		"alias":            {merged, Kubectl, NewPath("copy"), place{5, "copy", "*b", true}},
		"through an alias": {merged, Kubectl, NewPath("copy", "tier"), place{1, "tier", "web", true}},
		"JSON":             {"{\n\t\"a\": [1, {\"b\": \"\\\"\"}]\n}", Kubectl, NewPath("a").Index(1).Key("b"), place{2, `"b"`, `"\""`, true}},
		"JSON on a line":   {`{"a": 1} {"b": 22}`, Kubectl, NewPath("b"), place{1, `"b"`, "22", true}},
		"tag":              {"a: 1\nü:\t!!str &x 80\n", Kubectl, NewPath("ü"), place{2, "ü", "80", true}},
		"line separator":   {"a: 'x\u2028y'\nb: 2\n", Kubectl, NewPath("b"), place{2, "b", "2", true}},
		"rendered":         {"a: 1\n---b: 2\n", Helm, NewPath("b"), place{2, "b", "2", true}},
	} {
		t.Run(name, func(t *testing.T) {
			documents, _ := Parse("app.yaml", []byte(test.text), test.dialect)
			at, text := documents[len(documents)-1].Origin.Locate(test.path), decoded([]byte(test.text))
			if got := (place{at.Key.Line, textAt(t, text, at.Key), textAt(t, text, at.Value), at.Exact}); got != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestALargeDocumentIsParsedOnceForAllItsFindings(t *testing.T) {
	file := Read("app.yaml", []byte("apiVersion: v1\nkind: List\nitems:\n"+strings.Repeat("- {apiVersion: v1, kind: Secret}\n", 1000)), Kubectl)
	document := file.Objects[0].Origin.(listed).list.(*written)
	if document.kept != nil {
		t.Fatal("a tree is kept before any position is asked for")
	}
	file.Objects[0].Locate(nil)
	kept := document.kept
	if line := file.Objects[999].Locate(NewPath("kind")).Key.Line; line != 1003 || kept == nil || document.kept != kept {
		t.Errorf("line %d; the tree was kept: %v", line, kept != nil && document.kept == kept)
	}
}

// checkPositions demands a place in the file for every problem, and its own key for every field.
func checkPositions(t *testing.T, data []byte) {
	t.Helper()
	text := decoded(data)
	for _, dialect := range []Dialect{Kubectl, Kustomize, Helm} {
		for _, problem := range Read("app.yaml", data, dialect).Problems {
			textAt(t, text, problem.At)
		}
		documents, _ := Parse("app.yaml", data, dialect)
		for _, document := range documents {
			// Where the libraries differ, or a tag changes a key, the parent's place must do.
			ordinary := !parseOrdinary(document.Origin.(*written).text(), nil).declined
			left := 300
			checkFields(t, text, document, document.Root, ordinary, &left)
		}
	}
}

func checkFields(t *testing.T, text *source.Text, document Document, field Value, ordinary bool, left *int) {
	t.Helper()
	if *left--; *left < 0 {
		return
	}
	path := field.Path()
	place := document.Origin.Locate(path)
	key := textAt(t, text, place.Key)
	if textAt(t, text, place.Value); ordinary && !place.Exact {
		t.Fatalf("%s is not found in %.2000q", path, text)
	}
	if last := len(path) - 1; ordinary && last >= 0 && strings.HasPrefix(path[last].Key, "k") && !strings.ContainsAny(key, `"'`) && key != path[last].Key && !strings.ContainsRune(path[last].Key, '\ufffd') {
		t.Fatalf("%s is placed at %q in %.2000q", path, key, text)
	}
	for _, item := range field.Items() {
		checkFields(t, text, document, item, ordinary, left)
	}
	for _, name := range field.Keys() {
		checkFields(t, text, document, field.Key(name), ordinary, left)
	}
}

func TestEveryFieldHasItsPlace(t *testing.T) {
	for seed := range *seeds / 5 {
		a := newAuthor(seed)
		text := a.document()
		checkPositions(t, []byte(text))
		checkPositions(t, []byte(a.damage(text)))
	}
}

func FuzzPositions(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) { checkPositions(t, []byte(text)) })
}

// FuzzPaths asks for paths that may lead nowhere: each byte of steps is an index or a key.
func FuzzPaths(f *testing.F) {
	for _, text := range seedTexts {
		f.Add(text, "ab1")
		f.Add(text, "1/c")
	}
	f.Fuzz(func(t *testing.T, text, steps string) {
		var path Path
		for _, step := range steps {
			if step <= '9' {
				path = path.Index(int(step - '0'))
			} else {
				path = path.Child(string(step))
			}
		}
		documents, _ := Parse("app.yaml", []byte(text), Kubectl)
		for _, document := range documents {
			field, place := document.Root.At(path), document.Origin.Locate(path)
			textAt(t, decoded([]byte(text)), place.Key)
			if found := field.Path(); found.String() != path.String() || !found.HasPrefix(path) {
				t.Fatalf("%s comes back as %s", path, found)
			}
			if field.Exists() && !place.Exact && !parseOrdinary(text, nil).declined {
				t.Fatalf("%s exists, but is not found in %q", path, text)
			}
		}
	})
}

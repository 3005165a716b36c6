package settings

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/workdir"
)

func load(t *testing.T, text string) (workdir.Dir, *File, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(FileName, []byte("version: 1\n"+text), 0o600); err != nil {
		t.Fatal(err)
	}
	here, err := workdir.Current()
	if err != nil {
		t.Fatal(err)
	}
	file, err := Load(source.Disk().Files(), FileName)
	return here, file, err
}

func combined(t *testing.T, text string, flags Scope) *Settings {
	t.Helper()
	here, file, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	settings, err := Combine(here, []*File{file}, flags, Run{})
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		pattern Pattern
		name    string
		want    bool
	}{
		{"prod", "prod", true},
		{"prod", "apps/prod/web.yaml", true},
		{"prod/", "apps/prod", true},
		{"prod", "production", false},
		{"./prod", "apps/prod", false},
		{"/prod", "prod/web.yaml", true},
		{"*.tmpl.yaml", "a/b.tmpl.yaml", true},
		{"apps/*/prod", "apps/web/prod/x", true},
		{"apps/*/prod", "apps/a/b/prod", false},
		{"apps/**/prod", "apps/a/b/prod", true},
		{"apps/prod", "apps", false},
		{"{dev,test}", "test", true},
		{".", "any/thing", true},
		{"base", "../base", false},
		{"../base", "../base/web.yaml", true},
	} {
		if got := test.pattern.matches(test.name); got != test.want {
			t.Errorf("%q matches %q: %t", test.pattern, test.name, got)
		}
	}
}

func TestLayers(t *testing.T) {
	settings := combined(t, `kube-version: 1.34
namespace: shop
set: [a=1]
assume: {namespaces: [one]}
overrides:
  - {paths: prod, kube-version: 1.31, namespace: live, assume: {namespaces: [two]}}
  - {paths: prod/eu, kube-version: 1.30}
  - {paths: legacy, rules: {quota: off}}
`, Scope{Namespace: "flag", Set: List[string]{"a=2"}})
	for path, want := range map[string]string{"dev": "1.34", "prod/us": "1.31", "prod/eu": "1.30"} {
		if got := settings.For(path); got.Version().String() != want || got.Namespace != "flag" || !slices.Equal(got.Set, List[string]{"a=1", "a=2"}) {
			t.Errorf("%s: %+v", path, got.Scope)
		}
	}
	if got := settings.For("prod").Assume.Namespaces; !slices.Equal(got, List[string]{"one", "two"}) {
		t.Errorf("prod assumes %q", got)
	}
	if settings.For("legacy").ID != settings.For("dev").ID || settings.For("prod").ID == settings.For("dev").ID {
		t.Error("profiles must differ exactly where more than levels do")
	}
}

func TestLevels(t *testing.T) {
	quota, root, tag := Rule{"quota", "admission", ""}, Rule{"root", "policy", "security"}, Rule{"tag", "policy", "reliability"}
	for _, test := range []struct {
		file  string
		flags Levels
		want  [3]Level
	}{
		{"{}", nil, [3]Level{On, Off, Off}},
		{"{security: on, admission: note}", nil, [3]Level{"note", On, Off}},
		{"{all: error, root: off}", nil, [3]Level{"error", Off, "error"}},
		{"{root: error}", Levels{"all": On}, [3]Level{On, "error", On}},
		{"{root: error}", Levels{"all": Off, "tag": On}, [3]Level{Off, Off, On}},
	} {
		profile := combined(t, "rules: "+test.file, Scope{Rules: test.flags}).For(".")
		if got := [3]Level{profile.Level(quota), profile.Level(root), profile.Level(tag)}; got != test.want {
			t.Errorf("%s under %v: %q, want %q", test.file, test.flags, got, test.want)
		}
	}
}

func TestOverrideCanTurnARuleOnForOneFile(t *testing.T) {
	root := Rule{"root", "policy", "security"}
	settings := combined(t, "overrides: [{paths: web.yaml, rules: {security: on}}]", Scope{})
	if !settings.MayReport(".", root) || settings.For(".", "web.yaml").Level(root) != On || settings.For(".", "db.yaml").Level(root) != Off {
		t.Error("the rule must run, and report only in that file")
	}
}

func TestLoadRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"values: ../outside.yaml":                        "leads outside the repository",
		"overrides: [{paths: a, cluster: ../outside}]":   "leads outside the repository",
		"baseline: ../outside.json":                      "leads outside the repository",
		"exclude: '" + strings.Repeat("{a,b}", 20) + "'": "limit of 1000 patterns",
		"#" + strings.Repeat("x", maxFileSize):           "limit of 1 MiB",
	} {
		if _, _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v, want %q", text, err, want)
		}
	}
}

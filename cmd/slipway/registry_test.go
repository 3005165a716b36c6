package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/render/fielddoc"
	"github.com/slipway-lint/slipway/internal/ruledoc"
	"github.com/slipway-lint/slipway/internal/settings"
)

func builtInFamilies(t *testing.T) []*analyzers.Analyzer {
	t.Helper()
	families, err := loadAnalyzers(nil, nil)
	must(t, err)
	return families
}

func TestEveryRuleIsDocumentedAndItsExamplesHold(t *testing.T) {
	taken := map[string]bool{settings.AllRules: true}
	for _, family := range builtInFamilies(t) {
		taken[family.Name] = true
		for _, rule := range family.Rules {
			t.Run(rule.Name, func(t *testing.T) {
				if taken[rule.Name] || !regexp.MustCompile(`^[a-z]+(-[a-z0-9]+)*$`).MatchString(rule.Name) {
					t.Error("the name is taken, or is not lower-case words with hyphens")
				}
				if rule.Severity.Rank() == 0 || slices.Contains([]string{rule.Summary, rule.Why, rule.Remedy, rule.Example.Failing, rule.Example.Mended}, "") {
					t.Fatal("a rule needs a severity, a summary, a why, a remedy and both examples")
				}
				isOwn := func(f jsonFinding) bool { return f.Rule == rule.Name }
				if found := lintExample(t, rule, rule.Example.Failing); !slices.ContainsFunc(found, isOwn) {
					t.Errorf("the failing example gives only %v", found)
				}
				for _, f := range lintExample(t, rule, rule.Example.Mended) {
					if isOwn(f) || f.Severity == "error" {
						t.Errorf("the mended example gives %v: %s", f, f.Message)
					}
				}
			})
			taken[rule.Name] = true
		}
	}
}

func lintExample(t *testing.T, rule *analyzers.Rule, example string) []jsonFinding {
	t.Helper()
	enter(t, "")
	for _, file := range ruledoc.Files(example) {
		if name, target, isLink := strings.Cut(file.Name, " -> "); !isLink {
			writeFile(t, file.Name, string(file.Data))
		} else if os.Symlink(target, name) != nil {
			t.Skip("links cannot be made here")
		}
	}
	return lintJSON(t, strings.TrimPrefix(ruledoc.Command(rule), "slipway lint")).Findings
}

func TestGeneratedFiles(t *testing.T) {
	var schema strings.Builder
	must(t, settings.WriteJSONSchema(&schema))
	for name, want := range map[string]string{
		"docs/rules.md":             ruledoc.Reference(builtInFamilies(t)),
		"docs/controllers.md":       fielddoc.Reference(),
		"docs/settings.schema.json": schema.String(),
	} {
		path := filepath.Join(projectRoot, name)
		if *update {
			must(t, os.WriteFile(path, []byte(want), 0o644))
		}
		if readFile(t, path) != want {
			t.Errorf("%s is stale; run: go test ./cmd/slipway -run TestGeneratedFiles -update", name)
		}
	}
}

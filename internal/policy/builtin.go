package policy

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/slipway-lint/slipway/rules"
)

// helperPackages are the packages below data.slipway that have a file in lib.
var helperPackages = []string{"lib", "bundle"}

var builtInRules = sync.OnceValues(readBuiltInRules)

// readBuiltInRules reads the headers of the embedded rules. Each is parsed and compiled only if it is evaluated.
func readBuiltInRules() ([]*rule, error) {
	entries, err := rules.Files.ReadDir(".")
	if err != nil {
		return nil, err
	}
	var all []*rule
	for _, entry := range entries {
		if entry.IsDir() || isTestFile(entry.Name()) {
			continue
		}
		r, err := builtInRule(entry.Name())
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	for _, r := range all {
		if r.Pack == "" {
			r.Family = "reference"
		}
	}
	slices.SortStableFunc(all, func(a, b *rule) int { return strings.Compare(a.Pack, b.Pack) })
	return all, nil
}

func builtInRule(name string) (*rule, error) {
	data, err := fs.ReadFile(rules.Files, name)
	if err != nil {
		return nil, err
	}
	text := string(data)
	r, err := readHeader(path.Join("rules", name), text).describe(scopeObject, scopeBundle, scopeImages, scopeControllers)
	if err != nil {
		return nil, err
	}
	r.query = sync.OnceValues(func() (rego.PreparedEvalQuery, error) { return compileBuiltIn(r, text) })
	return r, nil
}

func compileBuiltIn(r *rule, text string) (rego.PreparedEvalQuery, error) {
	texts := map[string]string{r.at.File: text}
	all := text
	for _, name := range helperPackages {
		if !strings.Contains(text, "import data.slipway."+name) {
			continue
		}
		helpers, err := fs.ReadFile(rules.Files, "lib/"+name+".rego")
		if err != nil {
			return rego.PreparedEvalQuery{}, err
		}
		texts[name], all = string(helpers), all+string(helpers)
	}
	// Declaring every function to the compiler takes longer than compiling a rule.
	allowed := capabilities(func(builtin *ast.Builtin) bool {
		return builtin.Infix != "" || strings.HasPrefix(builtin.Name, "internal.") || strings.Contains(all, builtin.Name+"(")
	})
	modules := map[string]*ast.Module{}
	for name, text := range texts {
		module, err := ast.ParseModuleWithOpts(name, text, ast.ParserOptions{RegoVersion: ast.RegoV1, Capabilities: allowed})
		if err != nil {
			return rego.PreparedEvalQuery{}, err
		}
		modules[name] = module
	}
	// The rules' tests have made these checks.
	compiler := ast.NewCompiler().WithCapabilities(allowed).
		WithSkipStages(ast.StageCheckTypes, ast.StageCheckRecursion, ast.StageCheckRuleConflicts, ast.StageBuildRequiredCapabilities)
	if compiler.Compile(modules); compiler.Failed() {
		return rego.PreparedEvalQuery{}, compiler.Errors
	}
	return prepare(compiler, "data."+r.packageName+".report")
}

package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/slipway-lint/slipway/internal/source"
)

// userPackage is the modules of one package, in the order of their files' names.
type userPackage struct {
	name    string
	modules []*ast.Module
}

// declared is a rule, and the query that gives its results.
type declared struct {
	*rule
	text string
}

// userRules compiles the policies at paths, all together, and returns their rules.
func userRules(files *source.Files, paths []string, within limits) ([]*rule, error) {
	l, err := load(files, paths, isTestFile)
	if err != nil {
		return nil, err
	}
	compiler := newUserCompiler()
	if err := compileWithin(compiler, l.modules, within); err != nil {
		return nil, explain(paths[0], err)
	}
	found, err := l.declarations(compiler)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("the policies in %s would check nothing: they have no deny, violation or warn rule, and no package %sNAME",
			strings.Join(paths, ", "), rulePrefix)
	}
	store, words := l.store(), sync.OnceValue(l.vocabulary)
	var all []*rule
	for _, d := range found {
		query, err := prepare(compiler, d.text, rego.Store(store), parseConfig().Func)
		if err != nil {
			return nil, explain(d.at.String(), err)
		}
		d.words, d.query = words, func() (rego.PreparedEvalQuery, error) { return query, nil }
		all = append(all, d.rule)
	}
	return all, nil
}

func (l *library) declarations(compiler *ast.Compiler) ([]declared, error) {
	var all []declared
	for _, p := range l.packages() {
		declare := p.conftestRules
		if strings.HasPrefix(p.name, rulePrefix) {
			declare = p.ownRule
		}
		found, err := declare(l, compiler)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (l *library) packages() []userPackage {
	byName := map[string][]*ast.Module{}
	for _, file := range slices.Sorted(maps.Keys(l.modules)) {
		name := strings.TrimPrefix(l.modules[file].Package.Path.String(), "data.")
		byName[name] = append(byName[name], l.modules[file])
	}
	var all []userPackage
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, userPackage{name, byName[name]})
	}
	return all
}

// header returns that of the file with the package's METADATA, or else of its first.
func (p userPackage) header(l *library) header {
	i := slices.IndexFunc(p.modules, func(module *ast.Module) bool {
		return slices.ContainsFunc(module.Annotations, func(a *ast.Annotations) bool { return a.Scope == "package" })
	})
	file := p.modules[max(i, 0)].Package.Location.File
	h := readHeader(file, l.texts[file])
	h.packageName = p.name
	return h
}

// compiled returns the definitions of one of the package's rules.
func (p userPackage) compiled(compiler *ast.Compiler, name string) []*ast.Rule {
	return compiler.GetRulesExact(p.modules[0].Package.Path.Append(ast.StringTerm(name)))
}

func (p userPackage) ownRule(l *library, compiler *ast.Compiler) ([]declared, error) {
	r, err := p.header(l).describe(scopeObject, scopeBundle)
	if err != nil {
		return nil, err
	}
	if reports := p.compiled(compiler, "report"); len(reports) == 0 || reports[0].Head.RuleKind() != ast.MultiValue {
		return nil, fmt.Errorf("%v: the package %s needs a rule of the form \"report contains RESULT if { ... }\"", r.at, p.name)
	}
	return []declared{{r, "data." + p.name + ".report"}}, nil
}

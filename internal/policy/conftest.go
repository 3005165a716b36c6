package policy

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/resolver"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/types"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

var conftestName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(deny|violation|warn)((?:_[a-zA-Z0-9]+)*)$`)
})

// conftestRules returns the package's deny, violation and warn rules.
func (p userPackage) conftestRules(l *library, compiler *ast.Compiler) ([]declared, error) {
	var all []declared
	seen := map[string]bool{}
	like := rule{scope: p.conftestScope(), packageName: p.name, at: p.header(l).at}
	for _, module := range p.modules {
		for _, written := range module.Rules {
			ref := written.Head.Ref()
			name := ref[0].String()
			switch {
			case !conftestName().MatchString(name) || len(written.Head.Args) > 0:
			case len(ref) > 1 && ast.BooleanTerm(true).Equal(written.Head.Value):
				return nil, fmt.Errorf("%s:%d: %s[...] if makes an object, not a set of messages; write \"%[3]s contains ... if\"",
					written.Location.File, written.Location.Row, name)
			case len(ref) == 1 && !seen[name] && !p.lends(compiler, name):
				seen[name] = true
				all = append(all, p.conftestRule(like, written, len(p.compiled(compiler, "exception")) > 0))
			}
		}
	}
	return all, nil
}

func (p userPackage) conftestRule(r rule, written *ast.Rule, hasExceptions bool) declared {
	parts := conftestName().FindStringSubmatch(written.Head.Ref()[0].String())
	r.Rule = analyzers.Rule{
		Name: p.name + "." + parts[0], Severity: finding.Error,
		Summary: fmt.Sprintf("The conftest rule %s in %s.", parts[0], written.Location.File),
	}
	if parts[1] == "warn" {
		r.Severity = finding.Warning
	}
	query := "data." + r.Name
	if hasExceptions {
		query = fmt.Sprintf("[1 | data.%s.exception[_][_] == %q] == []; %s", p.name, strings.TrimPrefix(parts[2], "_"), query)
	}
	return declared{&r, query}
}

// lends reports whether another package uses a rule, and so decides what becomes of its results.
func (p userPackage) lends(compiler *ast.Compiler, name string) bool {
	for _, definition := range p.compiled(compiler, name) {
		for dependent := range compiler.Graph.Dependents(definition) {
			if user, ok := dependent.(*ast.Rule); ok && p.name != "main" && !user.Module.Package.Equal(definition.Module.Package) {
				return true
			}
		}
	}
	return false
}

// conftestScope tells a policy that was written for --combine: it reads contents, and no field of input.
func (p userPackage) conftestScope() scope {
	var readsContents, readsField bool
	for _, module := range p.modules {
		ast.WalkRefs(module, func(ref ast.Ref) bool {
			if len(ref) > 1 && ref[0].Equal(ast.InputRootDocument) {
				_, named := ref[1].Value.(ast.String)
				readsField = readsField || named
			}
			readsContents = readsContents || slices.ContainsFunc(ref, ast.StringTerm("contents").Equal)
			return false
		})
	}
	if readsContents && !readsField {
		return scopeCombined
	}
	return scopeDocument
}

var conftestFile = sync.OnceValue(func() ast.Ref { return ast.MustParseRef("data.conftest.file") })

// fileResolver gives data.conftest.file, and finds the object's file only for a policy that asks.
type fileResolver struct{ object *manifest.Object }

func (f fileResolver) Eval(context.Context, resolver.Input) (resolver.Result, error) {
	file, err := filepath.Abs(fileOf(f.object))
	return resolver.Result{Value: mapping(
		field("name", ast.StringTerm(filepath.Base(file))), field("dir", ast.StringTerm(filepath.Dir(file))),
	).Value}, err
}

func fileOf(object *manifest.Object) string { return object.Locate(nil).Key.File }

// parseConfig is conftest's function of that name, with which its tests write their inputs in YAML.
var parseConfig = sync.OnceValue(func() *tester.Builtin {
	function := &rego.Function{Name: "parse_config", Decl: types.NewFunction(types.Args(types.S, types.S), types.A)}
	return &tester.Builtin{
		Decl: &ast.Builtin{Name: function.Name, Decl: function.Decl},
		Func: rego.Function2(function, func(call rego.BuiltinContext, format, text *ast.Term) (*ast.Term, error) {
			if m, ok := call.Context.Value(meterKey{}).(*meter); ok && !parser.with(admitsAliases).allows(m, []*ast.Term{text}) {
				return nil, rego.NewHaltError(errStopped)
			}
			documents, problems := manifest.Parse(function.Name, []byte(textOf(text)), manifest.Kubectl)
			if len(problems) > 0 || !format.Equal(ast.StringTerm("yaml")) && !format.Equal(ast.StringTerm("json")) {
				return nil, errors.New("it reads only well-formed yaml and json")
			}
			if len(documents) == 1 {
				return termOf(documents[0].Root.Data()), nil
			}
			return listOf(documents, func(_ int, d manifest.Document) *ast.Term { return termOf(d.Root.Data()) }), nil
		}),
	}
})

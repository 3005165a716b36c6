package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
)

// impure are the functions that reach the network or the clock, though OPA need not mark them so.
var impure = []string{
	ast.JSONMatchSchema.Name, ast.JSONSchemaVerify.Name,
	ast.CryptoX509ParseAndVerifyCertificates.Name, ast.CryptoX509ParseAndVerifyCertificatesWithOptions.Name,
}

// conftestOnly are the functions by which conftest's own policies read files.
var conftestOnly = []string{"parse_config_file", "parse_combined_config_files"}

func isPure(builtin *ast.Builtin) bool {
	return !builtin.Nondeterministic && !slices.Contains(impure, builtin.Name)
}

// capabilities allows no host, and those of the pure functions that are wanted.
func capabilities(wanted func(*ast.Builtin) bool) *ast.Capabilities {
	allowed := &ast.Capabilities{AllowNet: []string{}, Features: ast.Features}
	for _, builtin := range ast.Builtins {
		if isPure(builtin) && wanted(builtin) {
			allowed.Builtins = append(allowed.Builtins, builtin)
		}
	}
	return allowed
}

// newUserCompiler returns a compiler for Rego v0 and v1. It erases calls of print.
func newUserCompiler() *ast.Compiler {
	allowed := ast.CapabilitiesForThisVersion(ast.CapabilitiesRegoVersion(ast.RegoV0))
	allowed.Features, allowed.AllowNet = slices.Concat(allowed.Features, ast.Features), []string{}
	allowed.Builtins = append(slices.DeleteFunc(allowed.Builtins, func(builtin *ast.Builtin) bool { return !isPure(builtin) }), parseConfig().Decl)
	return ast.NewCompiler().WithCapabilities(allowed)
}

// compileWithin gives up on a policy whose types take too long to work out.
func compileWithin(compiler *ast.Compiler, modules map[string]*ast.Module, within limits) error {
	g := newGuard(within, make(pool))
	defer close(g.pool)
	_, err := g.evaluate(context.Background(), 0, func(context.Context, *meter) ([]any, error) {
		if compiler.Compile(modules); compiler.Failed() {
			return nil, compiler.Errors
		}
		return nil, checkLiterals(compiler)
	})
	return err
}

// parse reads a module as Rego v1, or else as v0.
func parse(name, text string) (*ast.Module, error) {
	module, err := ast.ParseModuleWithOpts(name, text, ast.ParserOptions{RegoVersion: ast.RegoV1, ProcessAnnotation: true})
	if err == nil {
		return module, nil
	}
	module, oldErr := ast.ParseModuleWithOpts(name, text, ast.ParserOptions{RegoVersion: ast.RegoV0, ProcessAnnotation: true})
	if oldErr != nil {
		return nil, explain(name, err)
	}
	return module, nil
}

func prepare(compiler *ast.Compiler, query string, options ...func(*rego.Rego)) (rego.PreparedEvalQuery, error) {
	options = append(options, rego.Compiler(compiler), rego.Capabilities(compiler.Capabilities()), rego.Query(query))
	return rego.New(options...).PrepareForEval(context.Background())
}

// explain puts the first of OPA's errors on one line, after its file and line. at stands in for a missing place.
func explain(at string, err error) error {
	faults, _ := errors.AsType[ast.Errors](err)
	if fault, ok := errors.AsType[*ast.Error](err); ok {
		faults = ast.Errors{fault}
	}
	if len(faults) == 0 {
		return fmt.Errorf("%s: the policy does not compile: %w", at, err)
	}
	if place := faults[0].Location; place != nil && place.File != "" {
		at = fmt.Sprintf("%s:%d", place.File, max(place.Row, 1))
	}
	message := faults[0].Message
	if name, ok := strings.CutPrefix(message, "undefined function "); ok && (ast.BuiltinMap[name] != nil || slices.Contains(conftestOnly, name)) {
		message = name + " is not available, since a policy may not depend on the network, files, the environment, the clock or chance"
	}
	if len(faults) > 1 {
		message += fmt.Sprintf(" (and %d more)", len(faults)-1)
	}
	return fmt.Errorf("%s: the policy does not compile: %s", at, message)
}

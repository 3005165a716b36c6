package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/slipway-lint/slipway/internal/admission"
)

// templates evaluates the Rego of Gatekeeper's templates, each under the limits of a user's policy.
type templates struct {
	within     limits
	evaluators pool
	compiled   map[string]*compiledTemplate
}

type compiledTemplate struct {
	query rego.PreparedEvalQuery
	guard *guard
	err   error
}

// NewTemplates returns an evaluator of their Rego. It is for one goroutine, and is closed after use.
func NewTemplates() admission.Rego {
	return &templates{within: defaultLimits, evaluators: make(pool), compiled: map[string]*compiledTemplate{}}
}

// Close ends its goroutines.
func (t *templates) Close() { close(t.evaluators) }

// Violations implements admission.Rego.
func (t *templates) Violations(ctx context.Context, modules []string, input map[string]any) ([]string, error) {
	key := strings.Join(modules, "\x00")
	if t.compiled[key] == nil {
		t.compiled[key] = &compiledTemplate{guard: newGuard(t.within, t.evaluators)}
		t.compiled[key].query, t.compiled[key].err = t.compile(modules)
	}
	compiled := t.compiled[key]
	results, err := compiled.evaluate(ctx, input)
	if limit, ok := errors.AsType[*limitError](err); ok {
		return nil, fmt.Errorf("%w: %w", admission.ErrLimit, limit)
	}
	var messages []string
	for _, result := range results {
		fields, _ := result.(map[string]any)
		if message, ok := fields["msg"].(string); ok {
			messages = append(messages, strings.Join(strings.Fields(message), " "))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(messages))), err
}

func (t *templates) compile(texts []string) (query rego.PreparedEvalQuery, err error) {
	modules, readsInventory := map[string]*ast.Module{}, false
	for i, text := range texts {
		name := strconv.Itoa(i)
		if modules[name], err = parseTemplate(name, text); err != nil {
			return query, errors.New("its Rego does not parse")
		}
		ast.WalkRefs(modules[name], func(ref ast.Ref) bool {
			readsInventory = readsInventory || ref.HasPrefix(ast.DefaultRootRef) && (len(ref) == 1 || ref[1].Equal(ast.StringTerm("inventory")))
			return false
		})
	}
	if readsInventory {
		return query, errors.New("its Rego reads the cluster's other objects")
	}
	compiler := newUserCompiler()
	err = compileWithin(compiler, modules, t.within)
	if faults, ok := errors.AsType[ast.Errors](err); ok && len(faults) > 0 {
		return query, fmt.Errorf("its Rego does not compile offline: %s", faults[0].Message)
	} else if err != nil {
		return query, err
	}
	return prepare(compiler, modules["0"].Package.Path.String()+".violation")
}

// parseTemplate tries Gatekeeper's default version of Rego first. It reads no annotations, as Gatekeeper does not.
func parseTemplate(name, text string) (*ast.Module, error) {
	module, err := ast.ParseModuleWithOpts(name, text, ast.ParserOptions{RegoVersion: ast.RegoV0})
	if err != nil {
		return ast.ParseModuleWithOpts(name, text, ast.ParserOptions{RegoVersion: ast.RegoV1})
	}
	return module, nil
}

func (t *compiledTemplate) evaluate(ctx context.Context, input map[string]any) ([]any, error) {
	if t.err != nil {
		return nil, t.err
	}
	t.guard.expect(1)
	results, err := t.guard.evaluate(ctx, 1, func(ctx context.Context, m *meter) ([]any, error) {
		set, err := t.query.Eval(ctx, rego.EvalParsedInput(termOf(input).Value), rego.EvalMetrics(metrics.NoOp()), rego.EvalExternalCancel(m), rego.EvalGenerateJSON(m.toJSON))
		if len(set) == 0 {
			return nil, err
		}
		results, _ := set[0].Expressions[0].Value.([]any)
		return results, err
	})
	if _, isLimit := errors.AsType[*limitError](err); err != nil && !isLimit {
		// The evaluator's words may hold a part of the input.
		err = errors.New("its Rego ends in an error")
	}
	return results, err
}

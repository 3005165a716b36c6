package policy

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/source"
)

// scope says what one evaluation of a rule is given.
type scope string

const (
	scopeObject scope = "object"
	scopeBundle scope = "bundle"
	// The rules that are on by default get facts in place of objects, which is far less to convert.
	scopeImages      scope = "images"
	scopeControllers scope = "controllers"
	// A conftest policy gets a bare object, or the list that --combine makes.
	scopeDocument scope = "document"
	scopeCombined scope = "combined"
)

// anyWorkload stands, among a rule's kinds, for all that make pods.
const anyWorkload = "workloads"

// rule is a Rego rule whose results become findings.
type rule struct {
	analyzers.Rule
	scope scope
	// kinds are those that it is given. None means all.
	kinds       []string
	packageName string
	// at is the package's declaration.
	at source.Position
	// words are those of a user's policies and data. It is nil for a built-in rule.
	words func() vocabulary
	// query compiles the rule when it is first needed. Its last expression gives the results.
	query func() (rego.PreparedEvalQuery, error)
}

func (r *rule) isBuiltIn() bool { return r.words == nil }

func (r *rule) isConftest() bool { return r.scope == scopeDocument || r.scope == scopeCombined }

// names reports whether the rule is given an item.
func (r *rule) names(item *cluster.Item) bool {
	return len(r.kinds) == 0 || slices.ContainsFunc(r.kinds, func(named string) bool {
		if group, kind, ok := strings.Cut(named, "/"); ok {
			return kind == item.Kind && (group == item.Group || group == "core" && item.Group == "")
		}
		return named == item.Kind || named == anyWorkload && item.Pods != nil
	})
}

// judge returns the rule's findings on one input.
func (r *rule) judge(ctx context.Context, in *input, g *guard) ([]placed, error) {
	query, err := r.query()
	if err != nil {
		return nil, err
	}
	options := []rego.EvalOption{rego.EvalParsedInput(in.value), rego.EvalMetrics(metrics.NoOp())}
	if r.scope == scopeDocument {
		options = append(options, rego.EvalResolver(conftestFile(), fileResolver{in.places[0][0].step.Object}))
	}
	results, err := g.evaluate(ctx, len(in.places), func(ctx context.Context, m *meter) ([]any, error) {
		set, err := query.Eval(ctx, append(options, rego.EvalExternalCancel(m), rego.EvalGenerateJSON(m.toJSON))...)
		if len(set) == 0 {
			return nil, err
		}
		results, _ := set[0].Expressions[len(set[0].Expressions)-1].Value.([]any)
		return results, err
	})
	if err == nil {
		var findings []placed
		if findings, err = r.findings(results, in); err == nil {
			return findings, nil
		}
	}
	return nil, r.failure(err, in)
}

// failure says where a rule went wrong, and on what.
func (r *rule) failure(err error, in *input) error {
	at, cause := r.at.String(), err.Error()
	if fault, ok := errors.AsType[*topdown.Error](err); ok && fault.Location != nil {
		at, cause = fmt.Sprintf("%s:%d", fault.Location.File, fault.Location.Row), fault.Message
	}
	first := in.places[0][0].step
	subject := "the bundle " + first.Run.Bundle.Name
	if r.scope == scopeObject || r.scope == scopeDocument {
		subject = first.Item.String()
	}
	return fmt.Errorf("%s: the rule %s fails on %s: %s", at, r.Name, subject, cause)
}

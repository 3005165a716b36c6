package admission

import (
	"context"
	"regexp"

	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/cel/environment"
)

// undecidable finds what an expression reads that only the live request can tell.
var undecidable = regexp.MustCompile(`\b(userInfo|authorizer|namespaceObject\.metadata\.annotations)\b`)

// allowsAll stands for the authorizer: an applier is taken to have the rights for its work.
type allowsAll struct{}

func (allowsAll) Authorize(context.Context, authorizer.Attributes) (authorizer.Decision, string, error) {
	return authorizer.DecisionAllow, "", nil
}

func baseEnvironment() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
}

func (a account) compile(compiler cel.ConditionCompiler, expressions []cel.ExpressionAccessor, variables cel.OptionalVariableDeclarations) cel.ConditionEvaluator {
	return meteredEvaluator{compiler.CompileCondition(expressions, variables, environment.StoredExpressions), a}
}

func (a account) compileConditions(compiler cel.ConditionCompiler, conditions []registration.MatchCondition,
	variables cel.OptionalVariableDeclarations, onFailure *registration.FailurePolicyType,
) matchconditions.Matcher {
	if len(conditions) == 0 {
		return nil
	}
	expressions := make([]cel.ExpressionAccessor, len(conditions))
	for i := range conditions {
		expressions[i] = (*matchconditions.MatchCondition)(&conditions[i])
	}
	return matchconditions.NewMatcher(a.compile(compiler, expressions, variables), onFailure, "", "", "")
}

func anyUndecidable(conditions []registration.MatchCondition) bool {
	for _, condition := range conditions {
		if undecidable.MatchString(condition.Expression) {
			return true
		}
	}
	return false
}

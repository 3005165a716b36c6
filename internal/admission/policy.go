package admission

import (
	"context"
	"slices"
	"strings"
	"sync"

	registration "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Policy is a ValidatingAdmissionPolicy under one of its bindings.
type Policy struct {
	Filter *Filter
	// Denies is false for a binding that only warns.
	Denies bool
	// Parameters is set for a policy that takes them.
	Parameters *Parameters

	meter       *Meter
	bound       *Filter
	undecidable bool
	validator   func() validating.Validator
}

// Parameters says which objects a binding hands to its policy.
type Parameters struct {
	Kind schema.GroupKind
	// Namespace is empty for that of the request, and Name for all that Selector matches.
	Namespace, Name string
	Selector        labels.Selector
	// Required is true when a request is denied for want of them.
	Required bool
}

// ParsePolicy returns a policy under a binding, or nil if the pair can have no effect on a request.
func ParsePolicy(policyObject, bindingObject *manifest.Object, meter *Meter) *Policy {
	var policy registration.ValidatingAdmissionPolicySpec
	var binding registration.ValidatingAdmissionPolicyBindingSpec
	converter := runtime.DefaultUnstructuredConverter
	if converter.FromUnstructured(policyObject.Get("spec").Map(), &policy) != nil || policy.MatchConstraints == nil ||
		converter.FromUnstructured(bindingObject.Get("spec").Map(), &binding) != nil {
		return nil
	}
	parsed := &Policy{
		Filter:      newFilter(*policy.MatchConstraints),
		Denies:      slices.Contains(binding.ValidationActions, registration.Deny),
		Parameters:  parseParameters(policy, binding.ParamRef),
		meter:       meter,
		undecidable: anyUndecidable(policy.MatchConditions) || slices.ContainsFunc(expressionsOf(policy), undecidable.MatchString),
		validator:   sync.OnceValue(func() validating.Validator { return compilePolicy(policy, account{meter, policyObject}) }),
	}
	if binding.MatchResources != nil {
		parsed.bound = newFilter(*binding.MatchResources)
	}
	if !parsed.Denies && !slices.Contains(binding.ValidationActions, registration.Warn) {
		return nil
	}
	return parsed
}

func expressionsOf(policy registration.ValidatingAdmissionPolicySpec) []string {
	var expressions []string
	for _, variable := range policy.Variables {
		expressions = append(expressions, variable.Expression)
	}
	for _, validation := range policy.Validations {
		expressions = append(expressions, validation.Expression)
	}
	return expressions
}

func parseParameters(policy registration.ValidatingAdmissionPolicySpec, reference *registration.ParamRef) *Parameters {
	if policy.ParamKind == nil || reference == nil {
		return nil
	}
	failsClosed := policy.FailurePolicy == nil || *policy.FailurePolicy == registration.Fail
	action := reference.ParameterNotFoundAction
	return &Parameters{
		Kind:      schema.FromAPIVersionAndKind(policy.ParamKind.APIVersion, policy.ParamKind.Kind).GroupKind(),
		Namespace: reference.Namespace, Name: reference.Name, Selector: parseSelector(reference.Selector),
		Required: failsClosed && action != nil && *action == registration.DenyAction,
	}
}

func compilePolicy(policy registration.ValidatingAdmissionPolicySpec, costs account) validating.Validator {
	compiler, err := cel.NewCompositedCompiler(baseEnvironment())
	if err != nil {
		return validating.NewValidator(nil, nil, nil, nil, policy.FailurePolicy, err)
	}
	declared := cel.OptionalVariableDeclarations{HasParams: policy.ParamKind != nil, HasAuthorizer: true}
	for _, variable := range policy.Variables {
		compiler.CompileAndStoreVariable(&validating.Variable{Name: variable.Name, Expression: variable.Expression}, declared, environment.StoredExpressions)
	}
	// A message expression could quote a Secret's values, so only the fixed messages are used.
	var checks []cel.ExpressionAccessor
	for _, validation := range policy.Validations {
		checks = append(checks, &validating.ValidationCondition{Expression: validation.Expression, Message: validation.Message})
	}
	nothing := compiler.CompileCondition(nil, declared, environment.StoredExpressions)
	return validating.NewValidator(costs.compile(compiler, checks, declared),
		costs.compileConditions(compiler, policy.MatchConditions, declared, policy.FailurePolicy), nothing, nothing, policy.FailurePolicy, nil)
}

// Takes reports whether the policy and its binding both select a request.
func (p *Policy) Takes(request *Request) Match {
	// No policy can lock policies out. Webhook configurations have no such shelter from them.
	if request.Kind.Group == registration.GroupName && strings.Contains(request.Kind.Kind, "AdmissionPolicy") {
		return No
	}
	matches, converted := p.Filter.match(request)
	if matches && p.bound != nil {
		matches, _ = p.bound.match(request)
	}
	switch {
	case !matches:
		return No
	case converted || p.undecidable:
		return Maybe
	}
	return Yes
}

// Objections evaluates the policy with one parameter object, which may be nil, and returns why it
// denies the request. A request whose object is not known in whole meets none.
func (p *Policy) Objections(ctx context.Context, request *Request, parameters runtime.Object) []string {
	versioned, whole := request.versioned()
	if !whole || p.meter.Culprit() != nil {
		return nil
	}
	result := p.validator().Validate(ctx, request.Resource, versioned, parameters, request.namespace(), celconfig.RuntimeCELCostBudget, allowsAll{})
	var objections []string
	for _, decision := range result.Decisions {
		switch {
		case decision.Action != validating.ActionDeny:
		case decision.Evaluation == validating.EvalError && (request.Kind.Kind == "Secret" || p.Parameters != nil && p.Parameters.Kind.Kind == "Secret"):
			objections = append(objections, "an expression ends in an error")
		default:
			objections = append(objections, strings.Join(strings.Fields(decision.Message), " "))
		}
	}
	return objections
}

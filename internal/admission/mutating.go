package admission

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	admissionv1 "k8s.io/api/admission/v1"
	registration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/mutating/patch"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// maxRequestBytes is the server's limit on a request, and on what a JSON patch may copy.
const maxRequestBytes = 3 << 20

// Mutation is a MutatingAdmissionPolicy under one of its bindings. It takes requests as a Policy does.
type Mutation struct {
	Policy
	// Repeats is true when it runs again after a later one has changed the object.
	Repeats bool

	failsClosed, merges bool
	compiled            func() mutator
}

type mutator struct {
	compiler   *cel.CompositedCompiler
	conditions matchconditions.Matcher
	patchers   []patch.Patcher
}

// ParseMutation returns a policy under a binding, or nil if either does not decode.
func ParseMutation(policyObject, bindingObject *manifest.Object, meter *Meter) *Mutation {
	var policy registration.MutatingAdmissionPolicySpec
	var binding registration.MutatingAdmissionPolicyBindingSpec
	converter := runtime.DefaultUnstructuredConverter
	if converter.FromUnstructured(policyObject.Get("spec").Map(), &policy) != nil || policy.MatchConstraints == nil ||
		converter.FromUnstructured(bindingObject.Get("spec").Map(), &binding) != nil {
		return nil
	}
	parsed := &Mutation{
		Policy: Policy{
			Filter: newFilter(*policy.MatchConstraints), meter: meter, undecidable: readsUndecidable(policyObject.Get("spec")),
			Parameters: parseParameters(registration.ValidatingAdmissionPolicySpec{ParamKind: policy.ParamKind, FailurePolicy: policy.FailurePolicy}, binding.ParamRef),
		},
		Repeats:     policy.ReinvocationPolicy == registration.IfNeededReinvocationPolicy,
		failsClosed: policy.FailurePolicy == nil || *policy.FailurePolicy == registration.Fail,
		merges:      slices.ContainsFunc(policy.Mutations, func(m registration.Mutation) bool { return m.ApplyConfiguration != nil }),
		compiled:    sync.OnceValue(func() mutator { return compileMutation(policy, account{meter, policyObject}) }),
	}
	if binding.MatchResources != nil {
		parsed.bound = newFilter(*binding.MatchResources)
	}
	return parsed
}

func readsUndecidable(value manifest.Value) bool {
	return undecidable.MatchString(value.Text()) || slices.ContainsFunc(value.Items(), readsUndecidable) ||
		slices.ContainsFunc(value.Keys(), func(key string) bool { return readsUndecidable(value.Get(key)) })
}

var limitCopies = sync.OnceFunc(func() { jsonpatch.AccumulatedCopySizeLimit = maxRequestBytes })

func compileMutation(policy registration.MutatingAdmissionPolicySpec, costs account) mutator {
	limitCopies()
	compiler, err := cel.NewCompositedCompiler(baseEnvironment())
	if err != nil {
		return mutator{}
	}
	declared := cel.OptionalVariableDeclarations{HasParams: policy.ParamKind != nil, HasAuthorizer: true}
	for _, variable := range policy.Variables {
		compiler.CompileAndStoreVariable(&validating.Variable{Name: variable.Name, Expression: variable.Expression}, declared, environment.StoredExpressions)
	}
	compiled := mutator{compiler: compiler, conditions: costs.compileConditions(compiler, policy.MatchConditions, declared, policy.FailurePolicy)}
	declared.HasPatchTypes = true
	evaluator := func(expression cel.ExpressionAccessor) cel.MutatingEvaluator {
		return meteredMutator{compiler.CompileMutatingEvaluator(expression, declared, environment.StoredExpressions), costs}
	}
	for _, mutation := range policy.Mutations {
		if written := mutation.JSONPatch; written != nil {
			compiled.patchers = append(compiled.patchers, patch.NewJSONPatcher(evaluator(&patch.JSONPatchCondition{Expression: written.Expression})))
		} else if written := mutation.ApplyConfiguration; written != nil {
			compiled.patchers = append(compiled.patchers, patch.NewApplyConfigurationPatcher(evaluator(&patch.ApplyConfigurationCondition{Expression: written.Expression})))
		}
	}
	return compiled
}

type meteredMutator struct {
	cel.MutatingEvaluator
	account account
}

func (e meteredMutator) ForInput(ctx context.Context, attributes *admission.VersionedAttributes, request *admissionv1.AdmissionRequest,
	bindings cel.OptionalVariableBindings, namespace *corev1.Namespace, budget int64,
) (cel.EvaluationResult, int64, error) {
	result, left, err := e.MutatingEvaluator.ForInput(ctx, attributes, request, bindings, namespace, budget)
	if left >= 0 || err != nil && strings.Contains(err.Error(), "cost budget") {
		e.account.charge(e.account.owner, budget-left)
	}
	return result, left, err
}

// IsExactFor is false where a merge would need the list keys of a custom kind. Such lists are replaced whole.
func (m *Mutation) IsExactFor(request *Request) bool {
	return !m.merges || scheme.Scheme.Recognizes(request.Kind)
}

var builtInTypes = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(scheme.Scheme) })

// Apply returns an object as the policy leaves it with one parameter object, which may be nil, or
// why it denies the request. It does not change the content.
func (m *Mutation) Apply(ctx context.Context, request *Request, content map[string]any, parameters runtime.Object) (result map[string]any, err error) {
	defer func() {
		// The server's patchers expect more of an object than a refused one gives.
		if recover() != nil {
			result, err = content, nil
		}
	}()
	versioned, whole := request.versioned()
	compiled := m.compiled()
	if !whole || m.meter.Culprit() != nil || compiled.compiler == nil {
		return content, nil
	}
	ctx = compiled.compiler.CreateContext(ctx)
	versioned.UpdateObject(&unstructured.Unstructured{Object: content})
	if compiled.conditions != nil {
		if match := compiled.conditions.Match(ctx, versioned, parameters, allowsAll{}); !match.Matches {
			return content, m.failure(request, match.Error)
		}
	}
	types := managedfields.NewDeducedTypeConverter()
	if m.merges && m.IsExactFor(request) {
		types = builtInTypes()
	}
	for _, patcher := range compiled.patchers {
		patched, err := patcher.Patch(ctx, patch.Request{
			MatchedResource: request.Resource, VersionedAttributes: versioned, ObjectInterfaces: admission.NewObjectInterfacesFromScheme(scheme.Scheme),
			OptionalVariables: cel.OptionalVariableBindings{VersionedParams: parameters, Authorizer: allowsAll{}}, Namespace: request.namespace(), TypeConverter: types,
		}, celconfig.RuntimeCELCostBudget)
		if err == nil {
			content, err = normalize(patched, content)
		}
		if err = m.failure(request, err); err != nil {
			return nil, err
		}
		versioned.UpdateObject(&unstructured.Unstructured{Object: content})
	}
	return content, nil
}

// normalize returns an object as JSON decodes it, or else the earlier content and why not.
func normalize(object runtime.Object, earlier map[string]any) (map[string]any, error) {
	text, err := json.Marshal(object)
	if len(text) > maxRequestBytes {
		err = errors.New("the object grows past the server's limit on size")
	}
	var content map[string]any
	if err != nil || json.Unmarshal(text, &content) != nil {
		return earlier, err
	}
	return content, nil
}

func (m *Mutation) failure(request *Request, err error) error {
	switch {
	case err == nil || !m.failsClosed:
		return nil
	case request.Kind.Kind == "Secret" || m.Parameters != nil && m.Parameters.Kind.Kind == "Secret":
		return errors.New("a mutation ends in an error")
	}
	return err
}

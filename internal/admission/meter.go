package admission

import (
	"context"
	"sync"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// The server bounds the cost of CEL for each request. These bound it for a whole run, in the same
// units: ordinary expressions stay within the allowance, and never draw on the reserve.
const (
	CostReserve   = 20_000_000
	CostAllowance = 2_000
)

// Meter adds up what the expressions of policies and webhooks cost. It is safe for concurrent use.
type Meter struct {
	guard   sync.Mutex
	drawn   int64
	culprit *manifest.Object
}

// Culprit returns the object whose expression used the reserve up, after which none is evaluated, or nil.
func (m *Meter) Culprit() *manifest.Object {
	m.guard.Lock()
	defer m.guard.Unlock()
	return m.culprit
}

func (m *Meter) charge(owner *manifest.Object, cost int64) {
	m.guard.Lock()
	defer m.guard.Unlock()
	if m.drawn += max(0, cost-CostAllowance); m.drawn > CostReserve && m.culprit == nil {
		m.culprit = owner
	}
}

// account is the meter as one object's expressions draw on it.
type account struct {
	*Meter
	owner *manifest.Object
}

type meteredEvaluator struct {
	cel.ConditionEvaluator
	account account
}

func (e meteredEvaluator) ForInput(ctx context.Context, attributes *admission.VersionedAttributes, request *admissionv1.AdmissionRequest,
	bindings cel.OptionalVariableBindings, namespace *corev1.Namespace, budget int64,
) ([]cel.EvaluationResult, int64, error) {
	results, left, err := e.ConditionEvaluator.ForInput(ctx, attributes, request, bindings, namespace, budget)
	e.account.charge(e.account.owner, budget-left)
	return results, left, err
}

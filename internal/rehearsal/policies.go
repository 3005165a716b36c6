package rehearsal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// boundPolicy is a ValidatingAdmissionPolicy under one binding, during one run.
type boundPolicy struct {
	*admission.Policy
	policy, binding Source
}

func (r *Run) gatherPolicies() {
	bindings := r.admissionConfigurations(cluster.KindPolicyBinding)
	if len(bindings) == 0 {
		return
	}
	latest := map[cluster.ID]Source{}
	for _, source := range slices.Concat(r.admissionConfigurations(cluster.KindPolicy), bindings) {
		latest[source.Item.ID] = source
	}
	for _, binding := range bindings {
		name := binding.Item.Object.Get("spec", "policyName").Text()
		policy, ok := latest[cluster.ID{Group: cluster.GroupAdmission, Kind: cluster.KindPolicy, Name: name}]
		if !ok || latest[binding.Item.ID].Item != binding.Item {
			continue
		}
		if parsed := admission.ParsePolicy(policy.Item.Object, binding.Item.Object, &r.rehearsal.costs); parsed != nil {
			r.policies.Add(parsed.Filter, &boundPolicy{parsed, policy, binding})
		}
	}
}

// isInForceAt reports whether a source is in force at a step, and whether it only just came to be.
func (s Source) isInForceAt(at *Step) (inForce, isNew bool) {
	if s.Timing != Own || s.Step.isLeftAsItIs() {
		return true, false
	}
	if !s.Step.Precedes(at) || s.Step.Outcome != Applied {
		return false, false
	}
	return true, s.Step.Existing == nil && s.Step.Phase == at.Phase
}

func (s *Step) allPolicyDenials(ctx context.Context) []Denial {
	var denials []Denial
	for _, w := range s.writes {
		for _, denial := range append(w.denials, s.policyDenials(ctx, w.Request)...) {
			if denial.Of = w.of; w.of == OfPods {
				s.doubtAbsentPods(&denial)
			}
			denials = append(denials, denial)
		}
	}
	return denials
}

func (s *Step) policyDenials(ctx context.Context, request *admission.Request) []Denial {
	// A workload's pods are made again and again, so a policy that comes later still meets them.
	recurs := request.Kind.Kind == cluster.KindPod && !s.Item.Is(cluster.KindPod)
	var denials []Denial
	for _, bound := range s.Run.policies.Candidates(request) {
		policyThere, policyNew := bound.policy.isInForceAt(s)
		bindingThere, bindingNew := bound.binding.isInForceAt(s)
		match := bound.Takes(request)
		if match == admission.No || !recurs && (!policyThere || !bindingThere) {
			continue
		}
		denial := s.evaluate(ctx, bound, request)
		switch {
		case denial.Reason == "":
			continue
		case match == admission.Maybe:
			denial.doubt(finding.UnknownValue, "the policy reads what only the live request can tell")
		case request.Unknown.Namespace || bound.policy.Item.IsPartlyUnknown("spec") || bound.binding.Item.IsPartlyUnknown("spec"):
			denial.doubt(finding.UnknownValue, "a variable stands in the policy, its binding or the namespace")
		case !policyThere || !bindingThere:
			denial.doubt(finding.Race, "the policy is applied later, so the first pods may get through; their replacements will not")
		case policyNew || bindingNew:
			denial.doubt(finding.Race, "the policy is applied just before it, and takes about a second to come into force")
		}
		denials = append(denials, denial)
	}
	return denials
}

func (s *Step) evaluate(ctx context.Context, bound *boundPolicy, request *admission.Request) Denial {
	policy := bound.policy.Item
	denial := Denial{
		Rule: ruleid.AdmissionPolicy, Advises: !bound.Denies, Item: policy, Field: policy.Object.Get("spec", "validations"),
		By: fmt.Sprintf("ValidatingAdmissionPolicy %s, under binding %s,", policy.Name, bound.binding.Item.Name),
	}
	parameters := []runtime.Object{nil}
	if wanted := bound.Parameters; wanted != nil {
		if parameters = s.parameters(wanted, request.Namespace); len(parameters) == 0 && wanted.Required {
			denial.Advises, denial.Reason = false, "the binding finds no "+wanted.Kind.Kind+" for its parameters, and denies without one"
			if !s.Run.Target.Complete {
				denial.doubt(finding.UnknownCluster, "the cluster may hold one")
			}
		}
	}
	for _, parameter := range parameters {
		if objections := bound.Objections(ctx, request, parameter); len(objections) > 0 {
			denial.Reason = strings.Join(objections, "; ")
		}
	}
	return denial
}

// parameters returns the objects that a binding hands to its policy.
func (s *Step) parameters(wanted *admission.Parameters, namespace string) []runtime.Object {
	namespaces := []string{wanted.Namespace}
	if wanted.Namespace == "" && namespace != "" {
		namespaces = append(namespaces, namespace)
	}
	var parameters []runtime.Object
	for _, namespace := range namespaces {
		for _, source := range s.Run.inForce(cluster.NewID(wanted.Kind, namespace, "")) {
			item := source.Item
			if there, _ := source.isInForceAt(s); !there && source.Step.Existing == nil {
				continue
			}
			if wanted.Name == item.Name || wanted.Name == "" && wanted.Selector.Matches(labels.Set(item.Object.Labels())) {
				object := s.Run.defaulted(item, source.Step)()
				if object == nil {
					object = &unstructured.Unstructured{Object: item.Object.Content}
				}
				parameters = append(parameters, object)
			}
		}
	}
	return parameters
}

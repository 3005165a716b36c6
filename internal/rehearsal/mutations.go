package rehearsal

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/apiserver/plugins"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// write is a request that a step leads to, as validating admission sees it.
type write struct {
	*admission.Request
	// of is the Denial.Of for it.
	of string
	// doubts say why its object may not be as the server sees it.
	doubts finding.Doubts
	// changedBy is the last policy that has changed its object, or nil.
	changedBy *boundMutation
	denials   []Denial
}

// boundMutation is a MutatingAdmissionPolicy under one binding, during one run.
type boundMutation struct {
	*admission.Mutation
	policy, binding Source
}

func (r *Run) gatherMutations() (all []boundMutation) {
	bindings := r.policiesOf(schema.GroupKind{Group: cluster.GroupAdmission, Kind: "MutatingAdmissionPolicyBinding"}, "")
	if len(bindings) == 0 {
		return nil
	}
	policies := map[string]Source{}
	for _, policy := range r.policiesOf(schema.GroupKind{Group: cluster.GroupAdmission, Kind: "MutatingAdmissionPolicy"}, "") {
		policies[policy.Item.Name] = policy
	}
	for _, binding := range bindings {
		policy, ok := policies[binding.Item.Object.Get("spec", "policyName").Text()]
		if !ok {
			continue
		}
		if parsed := r.rehearsal.parsed.mutations.Get([2]*cluster.Item{policy.Item, binding.Item}, func() *admission.Mutation {
			return admission.ParseMutation(policy.Item.Object, binding.Item.Object, &r.rehearsal.costs)
		}); parsed != nil {
			all = append(all, boundMutation{parsed, policy, binding})
		}
	}
	slices.SortStableFunc(all, func(a, b boundMutation) int { return strings.Compare(a.policy.Item.Name, b.policy.Item.Name) })
	return all
}

// mutate works out the step's writes, if its cluster has any policy to look at them.
func (s *Step) mutate(ctx context.Context) {
	r := s.Run
	if s.Skipped || r.policies.Empty() && len(r.engines.mutations)+len(r.engines.constraints)+len(r.engines.unevaluated) == 0 {
		return
	}
	if request := s.request(); request != nil {
		s.writes = append(s.writes, &write{Request: request})
	}
	if s.Item.Pods != nil && !s.Item.Custom {
		for _, request := range r.podRequests(s.Item, s) {
			s.writes = append(s.writes, &write{Request: request, of: OfPods})
		}
	}
	for _, w := range s.writes {
		if written := w.Object; w.isNewPod() {
			w.Object = sync.OnceValue(func() runtime.Object { return s.withLimitDefaults(written()) })
		}
		if w.Object != nil {
			s.applyMutations(ctx, w)
		}
	}
}

func (w *write) isNewPod() bool {
	return w.Kind.GroupKind() == schema.GroupKind{Kind: cluster.KindPod} && !w.Update
}

// withLimitDefaults does what the server does to a pod before any policy sees it.
func (s *Step) withLimitDefaults(object runtime.Object) runtime.Object {
	pod, ok := object.(*corev1.Pod)
	if !ok {
		return object
	}
	for _, source := range s.Run.inForce(cluster.CoreID(cluster.KindLimitRange, s.Namespace, "")) {
		if source.appliesTo(s, charge{of: s.podSubject()}) {
			// The quota rule reports what goes wrong here.
			_ = plugins.ApplyLimitDefaults(decodeInto[corev1.LimitRange](source.Item.Object.Content), pod)
		}
	}
	return pod
}

func (s *Step) applyMutations(ctx context.Context, w *write) {
	var before, content map[string]any
	// seen is the object as each policy left it.
	seen := map[*boundMutation]map[string]any{}
	for round := range 2 {
		for i := range s.Run.engines.mutations {
			bound := &s.Run.engines.mutations[i]
			if round > 0 && (!bound.Repeats || seen[bound] == nil || reflect.DeepEqual(seen[bound], content)) {
				continue
			}
			doubts, mayMeet := s.meets(w, bound.policy, bound.binding)
			match := bound.Takes(w.Request)
			if !mayMeet || match == admission.No || w.Object() == nil {
				continue
			}
			if match == admission.Maybe || !bound.IsExactFor(w.Request) {
				doubts = doubts.With(finding.UnknownValue, "what "+bound.policy.Item.String()+" does cannot be told in whole offline")
			}
			if before == nil {
				before = w.Content(w.Object())
				content = before
			}
			content = s.applyMutation(ctx, w, bound, content, doubts)
			seen[bound] = content
		}
	}
	if w.changedBy != nil {
		s.adopt(w, before, content)
	}
}

func (s *Step) applyMutation(ctx context.Context, w *write, bound *boundMutation, content map[string]any, doubts finding.Doubts) map[string]any {
	parameters := []runtime.Object{nil}
	if wanted := bound.Parameters; wanted != nil {
		if parameters = s.parameters(wanted, w.Namespace); len(parameters) == 0 && !s.Run.Target.Complete {
			w.doubts = w.doubts.And(mayBeChangedBy(bound.policy.Item.String()))
		} else if len(parameters) == 0 && wanted.Required {
			w.denyBy(bound, doubts, "the binding finds no "+wanted.Kind.Kind+" for its parameters, and denies without one")
		}
	}
	for _, parameter := range parameters {
		switch after, err := bound.Apply(ctx, w.Request, content, parameter); {
		case err != nil && w.isNewPod() && mayNeedPlugins(err):
			w.doubts = w.doubts.And(mayBeChangedBy(bound.policy.Item.String()))
		case err != nil:
			w.denyBy(bound, doubts, err.Error())
		case !reflect.DeepEqual(after, content):
			content, w.changedBy, w.doubts = after, bound, w.doubts.And(doubts)
			w.Labels = manifest.NewValue(content).Get("metadata", "labels").TextMap()
		}
	}
	return content
}

// mayNeedPlugins reports whether an error is about a field that the server's own plugins give each pod.
func mayNeedPlugins(err error) bool {
	return slices.ContainsFunc([]string{"volume", "tolerations", "priority", "preemptionPolicy", "imagePullSecrets"}, func(field string) bool {
		return strings.Contains(err.Error(), field)
	})
}

func (w *write) denyBy(bound *boundMutation, doubts finding.Doubts, reason string) {
	policy := bound.policy.Item
	w.denials = append(w.denials, Denial{
		Rule: ruleid.AdmissionPolicy, Of: w.of, Item: policy, Field: policy.Object.Get("spec", "mutations"), Doubts: doubts,
		By: fmt.Sprintf("%s, under binding %s,", policy, bound.binding.Item.Name), Reason: fmt.Sprintf("%.300s", strings.Join(strings.Fields(reason), " ")),
	})
}

// adopt has the server judge a write as the policies have left it.
func (s *Step) adopt(w *write, before, after map[string]any) {
	request, verdict, server := s.serverRequest(), s.Verdict, s.Run.Target.Server
	if w.of == OfPods {
		request = apiserver.Request{Object: &manifest.Object{Content: before}, Namespace: s.Namespace, Mode: apiserver.Create}
		verdict = server.Judge(request)
	}
	mutated := *request.Object
	mutated.Content = withChanges(mutated.Content, before, after)
	request.Object = &mutated
	w.Object = sync.OnceValue(func() runtime.Object { return server.Defaulted(request) })
	now := server.Judge(request).Findings
	isAmong := func(findings []finding.Finding, found finding.Finding) bool {
		return slices.ContainsFunc(findings, func(other finding.Finding) bool {
			return other.Rule == found.Rule && other.Field.String() == found.Field.String()
		})
	}
	for _, found := range now {
		if found.Effect == finding.Refused && found.Rule != ruleid.UnknownField && (w.of == OfPods || !verdict.Refused) && !isAmong(verdict.Findings, found) {
			w.denyBy(w.changedBy, w.doubts.And(found.Doubts), "as it leaves the object, "+found.Message)
			break
		}
	}
	if w.of == "" {
		// What does not decode is refused before any policy sees it.
		s.reviseVerdict(slices.DeleteFunc(slices.Clone(verdict.Findings), func(found finding.Finding) bool {
			return (found.Rule == ruleid.MissingField || found.Rule == ruleid.InvalidValue) && !isAmong(now, found)
		}))
	}
}

// withChanges returns what is written, with the changes that lead from before to after. Those two have defaults that it lacks.
func withChanges(written, before, after map[string]any) map[string]any {
	changed := map[string]any{}
	maps.Copy(changed, written)
	for key := range before {
		if _, stays := after[key]; !stays {
			delete(changed, key)
		}
	}
	for key, value := range after {
		was, wasMap := before[key].(map[string]any)
		switch is, isMap := value.(map[string]any); {
		case reflect.DeepEqual(value, before[key]):
		case isMap && wasMap:
			own, _ := written[key].(map[string]any)
			changed[key] = withChanges(own, was, is)
		default:
			changed[key] = value
		}
	}
	return changed
}

// mutatedPod returns a copy of the step's pod if a policy has changed it, or else nil.
func (s *Step) mutatedPod() *corev1.Pod {
	for _, w := range s.writes {
		if w.changedBy != nil && w.isNewPod() {
			pod, _ := w.Object().(*corev1.Pod)
			return pod.DeepCopy()
		}
	}
	return nil
}

// mutationDoubts returns why what a denial is about may have been changed first.
func (s *Step) mutationDoubts(denial Denial) (doubts finding.Doubts) {
	for _, w := range s.writes {
		if w.of == denial.Of && w.Object != nil && !denial.IsUnevaluated {
			doubts = doubts.And(w.doubts)
		}
	}
	return doubts
}

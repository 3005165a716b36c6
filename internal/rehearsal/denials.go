package rehearsal

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Force is how sure a denial is to take effect.
type Force int

// Advises is for a policy that only warns.
const (
	Advises Force = iota
	MayRefuse
	Refuses
)

// OfPods is the Denial.Of of a workload's pods.
const OfPods = "the pods"

// Denial is a refusal by the server's own admission.
type Denial struct {
	Rule  ruleid.ID
	Force Force
	// Of is what is refused, and empty for the step's object itself.
	Of string
	// By names who refuses, and Item and Field say where that is set up.
	By    string
	Item  *cluster.Item
	Field manifest.Value
	// At is the field of the step's object to edit, where the denial is about one.
	At manifest.Value
	// Reason is what the server says.
	Reason string
	// Doubt says why it may not happen.
	Doubt string
}

func (d *Denial) doubt(why string) {
	if d.Force == Refuses {
		d.Force, d.Doubt = MayRefuse, why
	}
}

func (s *Step) deny(denial Denial) {
	if len(s.Object.Unresolved) > 0 {
		denial.doubt("some of the object's values are not known offline")
	}
	s.Denials = append(s.Denials, denial)
	switch {
	case denial.Force == Advises:
	case denial.Of == "":
		s.hinder(denial.Rule, denial.Force == Refuses)
	case s.Awaited && denial.Force == Refuses:
		s.stall.raise(denial.Rule, true)
	}
}

// admit passes the object, and the pods that it makes, through the server's own admission.
func (s *Step) admit(ctx context.Context) {
	r := s.Run
	denials := s.resizeDenials()
	if !r.policies.Empty() {
		denials = append(denials, s.allPolicyDenials(ctx)...)
	}
	if s.Namespace != "" {
		view := r.namespaceAt(s.Namespace, s)
		denials = slices.Concat(denials, s.securityDenials(view), s.resourceDenials(view))
	}
	for _, denial := range denials {
		if hook := s.mutator(ctx, denial); hook != nil {
			denial.doubt(hook.Name + " may change it first")
		}
		s.deny(denial)
	}
}

// mutator returns a working webhook that may mend what a denial is about.
func (s *Step) mutator(ctx context.Context, denial Denial) *Hook {
	request := s.Run.creation(s.Item, s)
	if denial.Of == OfPods {
		requests := s.Run.podRequests(s.Item, s)
		request = requests[len(requests)-1]
	}
	for _, hook := range s.Run.webhooks.Candidates(request) {
		if hook.Source.Item.Is(cluster.KindMutatingWebhooks) && hook.Backend.Fault == Sound && hook.isActiveAt(s) &&
			hook.Webhook.Takes(ctx, request) != admission.No {
			return hook
		}
	}
	return nil
}

// podSubject returns the Denial.Of for the step's pods.
func (s *Step) podSubject() string {
	if s.Item.Is(cluster.KindPod) {
		return ""
	}
	return OfPods
}

// pod returns one of the step's pods, or nil if it makes none that can be judged.
func (s *Step) pod() *corev1.Pod {
	if s.Item.Pods == nil || s.Item.Custom {
		return nil
	}
	return podOf(s.Item)
}

func (s *Step) securityDenials(view *namespaceView) []Denial {
	levels := []admission.Level{view.security.Enforced, view.security.Warned}
	if !slices.ContainsFunc(levels, admission.Level.Restricts) {
		return nil
	}
	pod := s.pod()
	for i, level := range levels {
		if pod == nil || !level.Restricts() {
			continue
		}
		if reason := level.Violations(pod); reason != "" {
			denial := Denial{
				Rule: ruleid.PodSecurity, Force: []Force{Refuses, Advises}[i], Of: s.podSubject(), Reason: reason,
				By:   fmt.Sprintf("the Pod Security level %q of namespace %s", level.Level, s.Namespace),
				Item: view.item, Field: view.item.Object.Get("metadata", "labels").Key(level.Label),
			}
			if view.doubtful {
				denial.doubt("the namespace's labels come from another bundle")
			}
			s.doubtIdlePods(&denial)
			return []Denial{denial}
		}
	}
	return nil
}

func (s *Step) doubtIdlePods(denial *Denial) {
	if s.Item.Pods != nil && s.Item.Pods.Count == 0 {
		denial.doubt("it runs no pods as it stands")
	}
}

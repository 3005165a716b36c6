package rehearsal

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// OfPods is the Denial.Of of a workload's pods.
const OfPods = "the pods"

// Denial is a refusal by the server's own admission.
type Denial struct {
	Rule ruleid.ID
	// Advises is true for a policy that only warns.
	Advises bool
	// IsUnevaluated is true for one that takes the request, and whose answer is not known. Reason then says why.
	IsUnevaluated bool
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
	Doubts finding.Doubts
	// Subject is set where many objects are refused for one cause, and share a finding.
	Subject string
}

func (d *Denial) doubt(kind finding.DoubtKind, reason string) { d.Doubts = d.Doubts.With(kind, reason) }

func mayBeChangedBy(webhook string) finding.Doubts {
	return finding.Doubts{{Kind: finding.MutatingWebhook, Reason: webhook + " may change it first"}}
}

func (s *Step) deny(denial Denial) {
	if len(s.Object.Unknown) > 0 {
		denial.doubt(finding.UnknownValue, "some of the object's values are not known offline")
	}
	s.Denials = append(s.Denials, denial)
	switch {
	case denial.Advises:
	case denial.Of == "":
		s.hinder(denial.Rule, denial.Doubts)
	case s.Awaited && isCertain(denial.Doubts):
		s.stall.raise(denial.Rule, nil)
	}
}

// admit passes the object, and the pods that it makes, through the server's own admission.
func (s *Step) admit(ctx context.Context) {
	r := s.Run
	defer func() { s.writes = nil }()
	denials := slices.Concat(s.resizeDenials(), s.noteUnevaluated(), s.allPolicyDenials(ctx), s.constraintDenials(ctx))
	if s.Namespace != "" {
		view := r.namespaceAt(s.Namespace, s)
		denials = slices.Concat(denials, s.securityDenials(view), s.resourceDenials(view))
	}
	for _, denial := range denials {
		denial.Doubts = denial.Doubts.And(s.mutationDoubts(denial))
		if webhook := s.mutator(ctx, denial); webhook != nil {
			denial.Doubts = denial.Doubts.And(mayBeChangedBy(webhook.Name))
		}
		s.deny(denial)
	}
}

// mutator returns a working webhook that may mend what a denial is about.
func (s *Step) mutator(ctx context.Context, denial Denial) *Webhook {
	request := s.Run.creation(s.Item, s)
	if denial.Of == OfPods {
		requests := s.Run.podRequests(s.Item, s)
		request = requests[len(requests)-1]
	}
	for _, webhook := range s.Run.admitters.Candidates(request) {
		if webhook.Source.Item.Is(cluster.KindMutatingWebhooks) && webhook.Backend.Fault == Sound && webhook.isActiveAt(s) &&
			webhook.Admission.Takes(ctx, request) != admission.No {
			return webhook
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
	if mutated := s.mutatedPod(); mutated != nil {
		return mutated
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
				Rule: ruleid.PodSecurity, Advises: i > 0, Of: s.podSubject(), Reason: reason,
				By:   fmt.Sprintf("the Pod Security level %q of namespace %s", level.Level, s.Namespace),
				Item: view.item, Field: view.item.Object.Get("metadata", "labels").Key(level.Label),
			}
			if view.doubtful {
				denial.doubt(finding.UnorderedBundle, "the namespace's labels come from another bundle")
			}
			s.doubtAbsentPods(&denial)
			return []Denial{denial}
		}
	}
	return nil
}

func (s *Step) doubtAbsentPods(denial *Denial) {
	if s.Item.Pods != nil && s.Item.Pods.Count == 0 {
		denial.doubt(finding.NoPods, "it runs no pods as it stands")
	}
}

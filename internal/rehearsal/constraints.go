package rehearsal

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// boundConstraint is one of Gatekeeper's, with its template.
type boundConstraint struct {
	*admission.Template
	template, constraint Source
	denies               bool
}

func (r *Run) gatherConstraints() (all []boundConstraint) {
	for _, template := range r.policiesOf(admission.TemplateKind, cluster.AnyNamespace) {
		object := template.Item.Object
		parsed := r.rehearsal.parsed.templates.Get(template.Item, func() *admission.Template { return admission.ParseTemplate(object, &r.rehearsal.costs) })
		kind := schema.GroupKind{Group: admission.GroupConstraints, Kind: object.Get("spec", "crd", "spec", "names", "kind").Text()}
		for _, constraint := range r.policiesOf(kind, cluster.AnyNamespace) {
			if action := admission.ConstraintAction(constraint.Item.Object); action == "deny" || action == "warn" {
				all = append(all, boundConstraint{parsed, template, constraint, action == "deny"})
			}
		}
	}
	return all
}

// mostMessages is how many of one constraint's violations are told.
const mostMessages = 3

func (s *Step) constraintDenials(ctx context.Context) (denials []Denial) {
	for _, w := range s.writes {
		if len(s.Run.engines.constraints) == 0 || w.Object == nil {
			continue
		}
		exemptions, isExempt := s.gatekeeperExempts(ctx, w.Request)
		for _, bound := range s.Run.engines.constraints {
			constraint := bound.constraint.Item
			doubts, mayMeet := s.meets(w, bound.template, bound.constraint)
			if isExempt || !mayMeet || !admission.ConstraintTakes(constraint.Object, w.Request) {
				continue
			}
			switch messages, err := bound.Objections(ctx, s.Run.rehearsal.parsed.rego, constraint.Object, w.Request); {
			case err != nil:
				note := notEvaluated(bound.template.Item, w, err.Error())
				if errors.Is(err, admission.ErrLimit) {
					note.Rule = ruleid.LimitExceeded
				}
				denials = append(denials, note)
			case len(messages) > 0:
				denial := Denial{
					Rule: ruleid.AdmissionPolicy, Advises: !bound.denies, Of: w.of, Doubts: doubts.And(exemptions),
					By: "the Gatekeeper constraint " + constraint.String(), Item: constraint, Field: constraint.Object.Get("metadata", "name"),
					Reason: strings.Join(messages[:min(len(messages), mostMessages)], "; "),
				}
				if bound.ReadsUser {
					denial.doubt(finding.UnknownValue, "the template reads what only the live request can tell")
				}
				if w.of == OfPods {
					s.doubtAbsentPods(&denial)
				}
				denials = append(denials, denial)
			}
		}
	}
	return denials
}

// gatekeeperExempts reports whether a request never reaches Gatekeeper's constraints, or else why it may not.
func (s *Step) gatekeeperExempts(ctx context.Context, request *admission.Request) (finding.Doubts, bool) {
	r := s.Run
	if slices.ContainsFunc(r.policiesOf(admission.GatekeeperConfigKind, cluster.AnyNamespace), func(config Source) bool {
		return request.Namespace != "" && admission.ConfigExempts(config.Item.Object, request.Namespace)
	}) {
		return nil, true
	}
	for _, source := range r.policiesOf(schema.GroupKind{Group: cluster.GroupAdmission, Kind: cluster.KindValidatingWebhooks}, "") {
		for _, webhook := range r.rehearsal.webhooksAsWritten(source.Item) {
			if webhook.Name == admission.GatekeeperWebhook {
				// Of a namespace that the input does not show, the name is all that is known.
				known := *request
				known.NamespaceUnknown = false
				return r.ClusterDoubts(), webhook.Takes(ctx, &known) == admission.No
			}
		}
	}
	if _, isIgnored := request.NamespaceLabels["admission.gatekeeper.sh/ignore"]; isIgnored || request.Namespace == "gatekeeper-system" {
		return nil, true
	}
	if request.Namespace == cluster.SystemNamespace {
		return r.ClusterDoubts().With(finding.Inferred, "Gatekeeper is commonly installed to pass over kube-system"), false
	}
	return r.ClusterDoubts(), false
}

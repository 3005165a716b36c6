package rehearsal

import (
	"context"
	"strings"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
)

// findDefaulter returns the name of a mutating webhook that is meant for the step's custom kind, and
// that may be registered by its turn. An operator's webhook runs before the schema is checked, and
// commonly fills in required fields.
func (s *Step) findDefaulter(ctx context.Context) string {
	kind := cluster.ID{Group: cluster.GroupAdmission, Kind: cluster.KindMutatingWebhooks}.GroupKind()
	for _, index := range s.Run.Indexes() {
		for _, item := range index.OfKind(kind, "") {
			if s.Run.sourceOf(cluster.Supply{Item: item}).standingAt(s.Index) == Late {
				continue
			}
			for _, webhook := range s.Run.rehearsal.webhooksAsWritten(item) {
				if s.isMeantBy(ctx, webhook) {
					return webhook.Name
				}
			}
		}
	}
	return ""
}

// isMeantBy goes by the name of a webhook that ships without rules, for its backend to write.
func (s *Step) isMeantBy(ctx context.Context, webhook *admission.Webhook) bool {
	resource := s.Item.Resource.GroupResource()
	if !webhook.HasRules() {
		return strings.HasSuffix(webhook.Name, "."+resource.Group)
	}
	if !webhook.Names(resource) {
		return false
	}
	request := s.request()
	return request == nil || webhook.Takes(ctx, request) != admission.No
}

// webhooksAsWritten also serves for a configuration that no run has gathered, being only in the input.
func (h *shared) webhooksAsWritten(configuration *cluster.Item) []*admission.Webhook {
	webhooks, ok := h.written[configuration]
	if !ok {
		webhooks = admission.ParseWebhooks(configuration.Object, nil, &h.costs)
		h.written[configuration] = webhooks
	}
	return webhooks
}

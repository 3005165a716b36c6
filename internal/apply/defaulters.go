package apply

import (
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// defaulter returns the name of a mutating webhook that is meant for the step's custom kind, and
// that may be registered by its turn. An operator's webhook runs before the schema is checked, and
// commonly fills in required fields.
func (s *Step) defaulter() string {
	kind := cluster.ID{Group: cluster.GroupAdmission, Kind: cluster.KindMutatingWebhooks}.GroupKind()
	for _, index := range s.Run.Indexes() {
		for _, item := range index.OfKind(kind, "") {
			if source := s.Run.sourceOf(cluster.Supply{Item: item}); source.Timing == After || source.Timing == Own && !source.Step.Precedes(s) {
				continue
			}
			if webhooks := item.Object.Get("webhooks").Items(); slices.ContainsFunc(webhooks, s.isMeantBy) {
				return webhooks[slices.IndexFunc(webhooks, s.isMeantBy)].Get("name").Text()
			}
		}
	}
	return ""
}

// isMeantBy goes by the name of a webhook that ships without rules, for its backend to write.
func (s *Step) isMeantBy(webhook manifest.Value) bool {
	resource, rules := s.Item.Resource, webhook.Get("rules").Items()
	if len(rules) == 0 {
		return strings.HasSuffix(webhook.Get("name").Text(), "."+resource.Group)
	}
	return slices.ContainsFunc(rules, func(rule manifest.Value) bool {
		return slices.Contains(rule.Get("apiGroups").Texts(), resource.Group) &&
			slices.ContainsFunc(rule.Get("resources").Texts(), func(name string) bool {
				return name == resource.Resource || name == "*" || name == "*/*"
			})
	})
}

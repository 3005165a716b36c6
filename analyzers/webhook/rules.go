package webhook

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/sample"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const needyBackend = sample.Backend + sample.ReadsSettings + sample.Next

var cycleRule = &analyzers.Rule{
	Name:     ruleid.WebhookCycle.Name,
	Severity: finding.Error,
	Summary:  "A fail-closed webhook guards something that its own backend needs to start.",
	Why: "While the backend is down, the server refuses the very pod, ConfigMap, Secret or Lease that would bring it up, " +
		"and no retry helps. The loop may pass through several webhooks. It is an error when it closes during this apply, " +
		"and a warning when it closes at a restart or a reinstall, or rests on rules that are only inferred.",
	Remedy: "Leave the backend's namespace out with a namespaceSelector, or let the webhook fail open. " +
		"To free a cluster that is stuck, delete the webhook configuration, let the backend start, and apply again.",
	Example: analyzers.Example{
		Args:    sample.EmptyCluster,
		Failing: needyBackend + sample.Webhook + sample.Next + sample.ConfigMap,
		Mended:  needyBackend + sample.Webhook + sample.SparesShop + sample.Next + sample.ConfigMap,
	},
}

var backendRule = &analyzers.Rule{
	Name:     ruleid.WebhookBackend.Name,
	Severity: finding.Error,
	Summary:  "A webhook, a conversion webhook or an APIService has no Service, no such port or no pods behind it, or the server cannot reach or trust them.",
	Why: "The server accepts the registration without trying it. Later it refuses every request that needs the backend, " +
		"in any namespace and from any user. A configuration that an uninstall left behind does the same. " +
		"So does a Certificate that lacks the Service's name, a CA that is injected from an object which does not exist, " +
		"and a NetworkPolicy that lets only pods in.",
	Remedy: "Point the reference at a Service and port that lead to the backend's pods, or delete the leftover registration.",
	Example: analyzers.Example{
		Args:    sample.EmptyCluster,
		Failing: sample.Namespace + sample.Next + sample.Deployment + sample.Next + sample.Webhook + sample.SparesShop,
		Mended:  sample.Backend + sample.Next + sample.Webhook + sample.SparesShop,
	},
}

package api

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const (
	budget = `
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: web
`
	betaBudget   = "apiVersion: policy/v1beta1" + budget
	stableBudget = "apiVersion: policy/v1" + budget
)

var removedRule = &analyzers.Rule{
	Name:     ruleid.APIRemoved.Name,
	Severity: finding.Error,
	Summary:  "An object has an API version that the target no longer serves.",
	Why: "Kubernetes drops an alpha or beta version some releases after its successor arrives. From then on the apply fails " +
		"with \"no matches for kind\", although objects that were stored earlier keep working.",
	Remedy: "Move the object to the version that the finding names, with the changes of shape that it lists. " +
		"A few kinds, such as PodSecurityPolicy, have no successor and must go.",
	Example: analyzers.Example{Args: "--kube-version 1.25", Failing: betaBudget, Mended: stableBudget},
}

var deprecatedRule = &analyzers.Rule{
	Name:     ruleid.APIDeprecated.Name,
	Severity: finding.Warning,
	Summary:  "An object has an API version that a later release refuses.",
	Why: "The apply works on the target, and fails once the cluster is upgraded to the release that the finding names. " +
		"A kind that is deprecated with no removal planned, such as Endpoints, gets a note.",
	Remedy:  "Move the object to the version that the finding names, before the upgrade.",
	Example: analyzers.Example{Args: "--kube-version 1.24", Failing: betaBudget, Mended: stableBudget},
}

var unavailableRule = &analyzers.Rule{
	Name:     ruleid.APIUnavailable.Name,
	Severity: finding.Error,
	Summary:  "An object has an API version that the target does not serve yet, or not by default.",
	Why: "The version came with a later release, or it is one that the API server must be told to serve: every alpha version, " +
		"and the beta versions added since 1.24. The apply fails with \"no matches for kind\".",
	Remedy: "Use the version that the target serves, or give the cluster's real release with --kube-version, " +
		"or start the API server with the flags that the finding names.",
	Example: analyzers.Example{Args: "--kube-version 1.20", Failing: stableBudget, Mended: betaBudget},
}

var unknownKindRule = &analyzers.Rule{
	Name:     ruleid.UnknownKind.Name,
	Severity: finding.Error,
	Summary:  "An object's kind is neither built in nor defined by any CRD in the input.",
	Why: "The apply fails with \"no matches for kind\". A mistyped built-in kind or apiVersion, or a built-in kind in the wrong " +
		"group, is always an error. A custom resource whose CRD is nowhere in the input is a warning, once for each API group, " +
		"because the cluster may hold the CRD; with --cluster it is known not to, and that is an error.",
	Remedy: "Correct the apiVersion or kind. For a custom resource, apply its CRD first, or show that the cluster has it " +
		"with --cluster or --schemas.",
	Example: analyzers.Example{
		Failing: "apiVersion: v1\nkind: Configmap\nmetadata:\n  name: settings\n",
		Mended:  "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n",
	},
}

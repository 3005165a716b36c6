package reference

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/sample"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const workload = sample.Namespace + sample.Next + sample.Deployment

var missingRule = &analyzers.Rule{
	Name:     ruleid.ReferenceMissing.Name,
	Severity: finding.Error,
	Summary:  "An object names a ConfigMap, Secret, key, claim, ServiceAccount, role or other object that nothing provides.",
	Why: "The apply succeeds, and the pods are refused or wait for ever. It is an error when the cluster is known and pods " +
		"depend on it. It is a warning when the cluster is unknown, when an operator or a chart in the input may make the object, " +
		"and when the reference does no harm while it dangles.",
	Remedy: "Add the object, correct the name, or mark the reference optional. " +
		"If the cluster has the object, show that with --cluster or under assume in the settings.",
	Example: analyzers.Example{
		Args:    sample.EmptyCluster,
		Failing: workload + sample.ReadsSettings,
		Mended:  workload + sample.ReadsSettings + sample.Next + sample.ConfigMap,
	},
}

var selectorRule = &analyzers.Rule{
	Name:     ruleid.SelectorUnmatched.Name,
	Severity: finding.Warning,
	Summary:  "A Service or a PodDisruptionBudget selects no pods, or a monitor selects nothing.",
	Why:      "The server accepts any selector. A Service that matches nothing has no endpoints, and every connection to it fails.",
	Remedy:   "Make the selector match the labels of the pod template, which are not those of the workload itself.",
	Example: analyzers.Example{
		Failing: workload + sample.Next + sample.ServiceHead + "  selector: {app: website}\n  ports:\n  - port: 443\n",
		Mended:  workload + sample.Next + sample.Service,
	},
}

var portRule = &analyzers.Rule{
	Name:     ruleid.PortMismatch.Name,
	Severity: finding.Warning,
	Summary:  "A Service targets a port name that its pods lack, an Ingress or route names a port that its Service lacks, or a probe one that its container lacks.",
	Why:      "Nothing checks a port across two objects, so the apply succeeds and the traffic goes nowhere.",
	Remedy:   "Use a name or number that the other object has. A numeric targetPort needs no entry in the container.",
	Example: analyzers.Example{
		Failing: workload + sample.Next + sample.Service + "    targetPort: https\n",
		Mended:  workload + sample.Next + sample.Service + "    targetPort: 8443\n",
	},
}

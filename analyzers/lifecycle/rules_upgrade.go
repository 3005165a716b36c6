package lifecycle

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/sample"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const editedByHand = held + sample.ConfigMap + `  managedFields:
  - manager: kubectl-edit
    operation: Update
    fieldsV1: {"f:data": {"f:mode": {}}}
data: {mode: slow}
`

var conflictRule = &analyzers.Rule{
	Name:     ruleid.FieldConflict.Name,
	Severity: finding.Error,
	Summary:  "A server-side apply changes a field that another manager owns.",
	Why: "The server records who set each field, and refuses to let another applier change it without force. " +
		"Helm 4 and kubectl apply --server-side do not force; Flux and Argo CD do. The usual field is spec.replicas, which an autoscaler takes over.",
	Remedy: "Leave the field out of the manifest, or take it over with --force-conflicts.",
	Example: analyzers.Example{
		Args:    "--applier server-side --cluster cluster.yaml app.yaml",
		Failing: editedByHand + applied + sample.ConfigMap + "data: {mode: fast}\n",
		Mended:  editedByHand + applied + sample.ConfigMap + "data: {theme: dark}\n",
	},
}

const (
	shopChart = "-- chart/Chart.yaml --\napiVersion: v2\nname: shop\nversion: 1.0.0\n"
	claimHead = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n"
	claimSpec = "spec:\n  accessModes: [ReadWriteOnce]\n  resources: {requests: {storage: 1Gi}}\n"
	ownClaim  = held + claimHead + `  name: files
  namespace: default
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: default}
` + claimSpec + shopChart + "-- chart/templates/claim.yaml --\n" + claimHead
)

var dataLossRule = &analyzers.Rule{
	Name:     ruleid.DataLoss.Name,
	Severity: finding.Warning,
	Summary:  "A change deletes a claim, a volume, a namespace or a CRD.",
	Why: "Helm, and Flux or Argo CD with pruning, delete what leaves their manifests, and a new name is such a leaving. " +
		"A claim takes its data along, a namespace all that is in it, and a CRD every object of its kind. It is judged against --base and --cluster.",
	Remedy: "Keep the name, or mark the object to be kept in a change of its own, which must be applied first.",
	Example: analyzers.Example{
		Args:    "--cluster cluster.yaml chart",
		Failing: ownClaim + "  name: uploads\n" + claimSpec,
		Mended:  ownClaim + "  name: files\n" + claimSpec,
	},
}

const (
	metricsHead = shopChart + "-- chart/templates/backend.yaml --\n" + sample.Service + sample.Next + sample.Deployment + `-- chart/templates/api.yaml --
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.metrics.example.com
`
	metricsSpec = `spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {namespace: shop, name: web}
`
)

var uninstallRule = &analyzers.Rule{
	Name:     ruleid.UninstallOrder.Name,
	Severity: finding.Warning,
	Summary:  "A deletion hangs, or leaves behind what blocks the next install.",
	Why: "An object with a finalizer stays until its operator lets it go, so it hangs if the operator is deleted in the same sweep. " +
		"A fail-closed webhook or an APIService that is kept while its backend goes refuses what comes after. `slipway plan --uninstall` shows the order.",
	Remedy: "Delete resources before their operator, and webhooks with their backend.",
	Example: analyzers.Example{
		Args:    "-n shop chart",
		Failing: metricsHead + "  annotations: {helm.sh/resource-policy: keep}\n" + metricsSpec,
		Mended:  metricsHead + metricsSpec,
	},
}

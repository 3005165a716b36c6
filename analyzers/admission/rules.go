package admission

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/sample"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const underBaseline = sample.Namespace + "  labels:\n    pod-security.kubernetes.io/enforce: baseline\n" + sample.Next + sample.Deployment

var podSecurityRule = &analyzers.Rule{
	Name:     ruleid.PodSecurity.Name,
	Severity: finding.Error,
	Summary:  "Pods break the Pod Security level of their namespace.",
	Why: "The server accepts the Deployment and refuses each of its pods, so the apply succeeds and nothing runs. " +
		"A level that only warns gives a note.",
	Remedy:  "Change the pod to fit the level, or give the namespace a level that fits the pod.",
	Example: analyzers.Example{Failing: underBaseline + "      hostNetwork: true\n", Mended: underBaseline},
}

const underPolicy = `-- cluster.yaml --
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: owned
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}
  validations:
  - expression: "'team' in object.metadata.labels"
    message: every namespace names its team
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: owned
spec:
  policyName: owned
  validationActions: [Deny]
-- app.yaml --
` + sample.Namespace

var policyRule = &analyzers.Rule{
	Name:     ruleid.AdmissionPolicy.Name,
	Severity: finding.Error,
	Summary:  "An admission policy or a Gatekeeper constraint denies an object or its pods.",
	Why: "slipway evaluates each bound policy of the cluster and of the input as the server does. An expression that ends " +
		"in an error denies too, unless the policy fails open. A binding that only warns gives a note. " +
		"Mutating policies run first. A Kyverno policy is only matched, and gets a note.",
	Remedy:  "Change the object to satisfy the policy, or narrow the policy or its binding.",
	Example: analyzers.Example{Args: "--cluster cluster.yaml app.yaml", Failing: underPolicy, Mended: underPolicy + "  labels: {team: sales}\n"},
}

const underQuota = sample.Namespace + sample.Next + `apiVersion: v1
kind: ResourceQuota
metadata:
  name: budget
  namespace: shop
spec:
  hard: {requests.cpu: "2"}
` + sample.Next + sample.Deployment + "        resources:\n"

var quotaRule = &analyzers.Rule{
	Name:     ruleid.Quota.Name,
	Severity: finding.Error,
	Summary:  "A ResourceQuota or a LimitRange refuses an object, its pods or its claims.",
	Why: "Quotas and limits are checked when the pods are created, after the apply has succeeded. " +
		"A quota on CPU or memory also refuses every pod that does not state its own.",
	Remedy: "Set requests and limits that fit, run fewer replicas, or raise the quota or the limit.",
	Example: analyzers.Example{
		Failing: underQuota + "          requests: {cpu: \"4\"}\n",
		Mended:  underQuota + "          requests: {cpu: 500m}\n",
	},
}

const asTenant = `-- clusters/prod/shop.yaml --
` + sample.Namespace + sample.Next + `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop, namespace: shop}
spec:
  interval: 10m
  prune: true
  path: ./shop
  serviceAccountName: default
  sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: deployer, namespace: shop}
subjects:
- {kind: ServiceAccount, name: default, namespace: shop}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
`

const tenantFolder = "-- shop/settings.yaml --\n" + sample.ConfigMap

var forbiddenRule = &analyzers.Rule{
	Name:     ruleid.ApplierForbidden.Name,
	Severity: finding.Error,
	Summary:  "The declared applier may not apply an object: its account's RBAC or its AppProject rules that out.",
	Why: "Flux applies as the ServiceAccount in serviceAccountName, which needs the right to create and patch each object, and " +
		"can grant no more than it holds. Argo CD syncs only the sources, destinations and kinds that the Application's project allows.",
	Remedy: "Give the account or the project that right, or have another one apply the object.",
	Example: analyzers.Example{
		Failing: asTenant + "  name: view\n" + tenantFolder,
		Mended:  asTenant + "  name: edit\n" + tenantFolder,
	},
}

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
	Summary:  "A ValidatingAdmissionPolicy denies an object or its pods.",
	Why: "slipway evaluates each bound policy of the cluster and of the input as the server does. An expression that ends " +
		"in an error denies too, unless the policy fails open. A binding that only warns gives a note.",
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

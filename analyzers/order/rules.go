package order

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/sample"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

var namespaceMissingRule = &analyzers.Rule{
	Name:     ruleid.NamespaceMissing.Name,
	Severity: finding.Error,
	Summary:  "An object goes into a namespace that nothing creates.",
	Why: "The server refuses every object of a namespace that does not exist, on every try. " +
		"Without --cluster the namespace may exist already, so the finding is a warning.",
	Remedy:  "Add the Namespace to the manifests. If the cluster has it, show that with --cluster or under assume in the settings.",
	Example: analyzers.Example{Args: sample.EmptyCluster, Failing: sample.ConfigMap, Mended: sample.Namespace + sample.Next + sample.ConfigMap},
}

var namespaceOrderRule = &analyzers.Rule{
	Name:     ruleid.NamespaceOrder.Name,
	Severity: finding.Error,
	Summary:  "An object is applied before its namespace.",
	Why: "kubectl sends files in the order of their names and documents in the order of the file, and sorts nothing by kind. " +
		"The first apply fails in part, and the second succeeds.",
	Remedy: "Put the Namespace first, for example in a file whose name sorts first, or build with kustomize, which sorts it there.",
	Example: analyzers.Example{
		Args:    sample.EmptyCluster,
		Failing: sample.ConfigMap + sample.Next + sample.Namespace,
		Mended:  sample.Namespace + sample.Next + sample.ConfigMap,
	},
}

const (
	definition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: carts.shop.example.com
spec:
  group: shop.example.com
  scope: Cluster
  names: {kind: Cart, plural: carts}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object}
`
	customResource = `apiVersion: shop.example.com/v1
kind: Cart
metadata:
  name: first
`
)

var crdOrderRule = &analyzers.Rule{
	Name:     ruleid.CRDOrder.Name,
	Severity: finding.Error,
	Summary:  "A custom resource is applied before its CRD is served.",
	Why: "kubectl apply and Helm look up every kind before their first write, so a CRD in the same apply is too late " +
		"even when it comes first. kubectl succeeds at the second try; Helm never does.",
	Remedy: "Apply the CRDs in a step of their own and wait until they are established. In a chart, put them in the crds folder.",
	Example: analyzers.Example{
		Args:    sample.EmptyCluster + " first.yaml second.yaml",
		Failing: "-- first.yaml --\n" + sample.Namespace + "-- second.yaml --\n" + definition + sample.Next + customResource,
		Mended:  "-- first.yaml --\n" + definition + "-- second.yaml --\n" + customResource,
	},
}

const guardedConfigMap = `apiVersion: v1
kind: ConfigMap
metadata:
  name: prices
`

var webhookOrderRule = &analyzers.Rule{
	Name:     ruleid.WebhookOrder.Name,
	Severity: finding.Warning,
	Summary:  "An object is sent to a fail-closed webhook whose backend cannot be ready yet.",
	Why: "A webhook is in force about a second after it is registered, and its pods need far longer. Until they are ready, " +
		"the server refuses all that the webhook matches. It is an error when the backend is not even applied by then.",
	Remedy: "Apply the object in a later step, after waiting for the backend, or register the webhook after the object.",
	Example: analyzers.Example{
		Args:    sample.EmptyCluster,
		Failing: sample.Backend + sample.Next + sample.Webhook + sample.SparesShop + sample.Next + guardedConfigMap,
		Mended:  sample.Backend + sample.Next + guardedConfigMap + sample.Next + sample.Webhook + sample.SparesShop,
	},
}

const (
	account = `apiVersion: v1
kind: ServiceAccount
metadata:
  name: probe
`
	pod = `apiVersion: v1
kind: Pod
metadata:
  name: probe
spec:
  serviceAccountName: probe
  containers:
  - name: probe
    image: registry.example.com/probe:1.0
`
)

var dependencyOrderRule = &analyzers.Rule{
	Name:     ruleid.DependencyOrder.Name,
	Severity: finding.Error,
	Summary:  "Something that an object needs is applied too late for it.",
	Why: "Controllers retry, so a Deployment may come before its Secret. Nothing retries a bare Pod, and an applier that " +
		"waits for a Helm hook, a sync wave or a Flux dependency never gets to what comes after it.",
	Remedy:  "Move what is needed ahead: in the file, by hook weight, by sync wave, or by dependsOn.",
	Example: analyzers.Example{Args: sample.EmptyCluster, Failing: pod + sample.Next + account, Mended: account + sample.Next + pod},
}

var partialInstallRule = &analyzers.Rule{
	Name:     ruleid.PartialInstall.Name,
	Severity: finding.Warning,
	Summary:  "An applier stops at a refusal, and leaves workloads running without their webhooks, policies or RBAC.",
	Why: "The pods look healthy, so the install is taken for finished. Yet nothing is defaulted, validated or permitted " +
		"by the objects that were never sent, and the faults show up far from their cause.",
	Remedy: "Mend the refusal that stops the install; it has a finding of its own.",
	Example: analyzers.Example{
		Args:    sample.EmptyCluster + " --applier fail-fast",
		Failing: sample.Backend + sample.Next + customResource + sample.Next + sample.Webhook + sample.SparesShop,
		Mended:  sample.Backend + sample.Next + sample.Webhook + sample.SparesShop,
	},
}

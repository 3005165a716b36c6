//go:build conformance

package conformance

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator makes the documents of one bundle. Every name ends in the bundle's own suffix, so that
// bundles can share a server.
type generator struct {
	random *rand.Rand
	suffix string
	// port is the first of the node ports that this bundle may use.
	port      int
	documents []string
	count     int
}

func choose[T any](g *generator, choices ...T) T { return pick(g.random, choices) }

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *generator) add(format string, arguments ...any) {
	g.documents = append(g.documents, strings.ReplaceAll(fmt.Sprintf(format, arguments...), "@", g.suffix))
}

func (g *generator) metadata(namespace string) string {
	g.count++
	return fmt.Sprintf("metadata: {name: item%d@, namespace: %s, labels: {%s}}", g.count, namespace, choose(g, "", "tier: edge", "tier: core"))
}

func (g *generator) namespace() string { return choose(g, "shop@", "shop@", "infra@") }

// orderedBundle returns documents that all apply in some order.
func (g *generator) orderedBundle() {
	g.add("{apiVersion: v1, kind: Namespace, metadata: {name: shop@}}")
	g.add("{apiVersion: v1, kind: Namespace, metadata: {name: infra@}}")
	g.definition()
	for range 1 + g.random.IntN(2) {
		g.podWithNeeds(g.namespace(), 100)
	}
	for range 2 + g.random.IntN(3) {
		g.ordinary(g.namespace())
	}
	g.shuffle(len(g.documents) * 2)
}

// mixedBundle returns documents that meet every kind of obstacle.
func (g *generator) mixedBundle() {
	for _, name := range []string{"shop@", "infra@"} {
		labels := choose(g, "", "guard: lax", "guard: strict", "pod-security.kubernetes.io/enforce: baseline", "pod-security.kubernetes.io/enforce: restricted")
		g.add("{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s}}}", name, labels)
	}
	if g.chance(30) {
		g.budget()
	}
	if g.chance(35) {
		g.definition()
	}
	for range g.random.IntN(3) {
		g.webhook()
	}
	if g.chance(35) {
		g.policy()
	}
	for range 1 + g.random.IntN(3) {
		g.podWithNeeds(g.namespace(), 80)
	}
	for range 3 + g.random.IntN(4) {
		g.ordinary(choose(g, g.namespace(), g.namespace(), g.namespace(), "default", "absent@"))
	}
	g.shuffle(g.random.IntN(4))
}

func (g *generator) shuffle(swaps int) {
	for range swaps {
		i, j := g.random.IntN(len(g.documents)), g.random.IntN(len(g.documents))
		g.documents[i], g.documents[j] = g.documents[j], g.documents[i]
	}
}

func (g *generator) definition() {
	g.add(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: carts.g@.example.com},
  spec: {group: g@.example.com, scope: Namespaced, names: {kind: Cart, plural: carts},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`)
	g.add("{apiVersion: g@.example.com/v1, kind: Cart, %s}", g.metadata(g.namespace()))
}

func (g *generator) podSpec(more string) string {
	security := "securityContext: {allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}},"
	resources := choose(g, "", "resources: {requests: {cpu: 100m}},", "resources: {limits: {cpu: 700m}},", "resources: {requests: {cpu: 2}},")
	return fmt.Sprintf("spec: {%s %s containers: [{%s %s name: main, image: registry.example.com/app:1.0}]}",
		more, choose(g, "", "", "", "hostPID: true,"), choose(g, security, security, ""), resources)
}

// podWithNeeds adds a bare Pod, and with some chance each object that it needs.
func (g *generator) podWithNeeds(namespace string, provided int) {
	id, more := len(g.documents), ""
	for _, need := range [][2]string{
		{"serviceAccountName", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s, namespace: " + namespace + "}}"},
		{"priorityClassName", "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: 10}"},
		{"runtimeClassName", "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: %s}, handler: runc}"},
	} {
		if name := fmt.Sprintf("need%d@", id); g.chance(35) {
			if more += need[0] + ": " + name + ","; g.chance(provided) {
				g.add(need[1], name)
			}
		}
	}
	g.add("{apiVersion: v1, kind: Pod, %s, %s}", g.metadata(namespace), g.podSpec(more))
}

func (g *generator) ordinary(namespace string) {
	metadata := g.metadata(namespace)
	switch g.random.IntN(5) {
	case 0:
		g.add("{apiVersion: v1, kind: ConfigMap, %s, data: {mode: fast}}", metadata)
	case 1:
		g.add("{apiVersion: v1, kind: Secret, %s, stringData: {key: value}}", metadata)
	case 2:
		g.add("{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, %s, rules: []}", metadata)
	case 3:
		port := ""
		if g.port > 0 {
			port = fmt.Sprintf("nodePort: %d,", g.port+g.random.IntN(2))
		}
		g.add("{apiVersion: v1, kind: Service, %s, spec: {type: NodePort, ports: [{%s port: 80}]}}", metadata, port)
	default:
		// With no replicas, so that no controller races the bare Pods for a quota.
		g.add("{apiVersion: apps/v1, kind: Deployment, %s, spec: {replicas: 0, selector: {matchLabels: {app: idle}}, template: {metadata: {labels: {app: idle}}, %s}}}",
			metadata, g.podSpec(""))
	}
}

func (g *generator) budget() {
	if g.chance(60) {
		g.add("{apiVersion: v1, kind: LimitRange, metadata: {name: limits@, namespace: shop@}, spec: {limits: [{type: Container, %s}]}}",
			choose(g, "max: {cpu: 1}", "default: {cpu: 500m}", "min: {cpu: 200m}"))
	}
	g.add("{apiVersion: v1, kind: ResourceQuota, metadata: {name: budget@, namespace: shop@}, spec: {hard: {%s}}}",
		choose(g, "requests.cpu: 1", "pods: 1", "secrets: 0", "configmaps: 1", "services.nodeports: 1", "count/deployments.apps: 1", "limits.cpu: 4"))
}

func (g *generator) rule() string {
	target := choose(g, [2]string{`""`, "pods"}, [2]string{`""`, "configmaps"}, [2]string{`""`, "secrets, serviceaccounts"}, [2]string{`""`, "namespaces"},
		[2]string{`""`, `"pods/*"`}, [2]string{"apps", "deployments"}, [2]string{"rbac.authorization.k8s.io", `"*"`}, [2]string{`""`, "services"},
		[2]string{"admissionregistration.k8s.io", `"*"`}, [2]string{"scheduling.k8s.io, node.k8s.io, apiextensions.k8s.io", `"*"`})
	return fmt.Sprintf("{apiGroups: [%s], resources: [%s], apiVersions: [%s], operations: [%s], scope: %s}",
		target[0], target[1], choose(g, "v1", `"*"`, "v1beta1"), choose(g, "CREATE", `"*"`, "CREATE, UPDATE", "UPDATE"), choose(g, `"*"`, `"*"`, "Namespaced", "Cluster"))
}

func (g *generator) selectors() string {
	return choose(g, "", "", "namespaceSelector: {matchLabels: {guard: strict}},", "namespaceSelector: {matchExpressions: [{key: guard, operator: DoesNotExist}]},",
		"namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [infra@]}]},") +
		choose(g, "", "", "objectSelector: {matchLabels: {tier: edge}},", "objectSelector: {matchExpressions: [{key: tier, operator: NotIn, values: [core]}]},")
}

func (g *generator) webhook() {
	name := fmt.Sprintf("gate%d@", len(g.documents))
	if g.chance(70) {
		g.add("{apiVersion: v1, kind: Service, metadata: {name: %s, namespace: infra@}, spec: {selector: {app: %[1]s}, ports: [{port: 443}]}}", name)
	}
	conditions := ""
	if g.chance(25) {
		conditions = fmt.Sprintf("matchConditions: [{name: only, expression: %q}],", choose(g, "object.metadata.name.startsWith('item')", "request.namespace != 'shop@'"))
	}
	g.add(`{apiVersion: admissionregistration.k8s.io/v1, kind: %s, metadata: {name: %s},
  webhooks: [{%s %s %s name: gate.example.com, admissionReviewVersions: [v1], sideEffects: None,
    clientConfig: {service: {name: %[2]s, namespace: infra@}}, rules: [%[6]s]}]}`,
		choose(g, "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"), name, g.selectors(), choose(g, "", "", "failurePolicy: Ignore,"), conditions, g.rule())
}

func (g *generator) policy() {
	expression := choose(g, "has(object.metadata.labels) && 'tier' in object.metadata.labels", "object.metadata.labels.tier == 'edge'",
		"object.kind != 'Pod' || object.spec.containers.all(c, c.imagePullPolicy == 'IfNotPresent' && has(c.securityContext))")
	g.add(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: house@},
  spec: {%s matchConstraints: {%s resourceRules: [%s]}, validations: [{expression: %q}]}}`, choose(g, "", "failurePolicy: Ignore,"), g.selectors(), g.rule(), expression)
	g.add(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: house@},
  spec: {policyName: house@, validationActions: [%s]}}`, choose(g, "Deny", "Deny", "Warn"))
}

// text opens with a comment, since kubectl takes a file that opens with a brace for JSON.
func (g *generator) text() []byte {
	return []byte("# generated\n" + strings.Join(g.documents, "\n---\n") + "\n")
}

// Package sample holds the manifests that the rules' examples are put together from.
package sample

// EmptyCluster is the flag for an example that needs the cluster to be known.
const EmptyCluster = "--cluster empty"

// Next parts two documents.
const Next = "---\n"

// Namespace is the namespace shop. More metadata may follow it.
const Namespace = `apiVersion: v1
kind: Namespace
metadata:
  name: shop
`

// ConfigMap is the settings of shop.
const ConfigMap = `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
`

// Deployment runs web in shop. More of its container or pod spec may follow it.
const Deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: registry.example.com/web:1.0
`

// ReadsSettings follows Deployment, and makes its container need ConfigMap.
const ReadsSettings = `        envFrom:
        - configMapRef: {name: settings}
`

// ServiceHead opens the Service web, up to its spec's fields.
const ServiceHead = `apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
spec:
`

// Service leads from port 443 to the pods of Deployment.
const Service = ServiceHead + `  selector: {app: web}
  ports:
  - port: 443
`

// Webhook sends every new ConfigMap to Service.
const Webhook = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: shop
webhooks:
- name: check.shop.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig:
    service: {namespace: shop, name: web}
  rules:
  - apiGroups: [""]
    apiVersions: [v1]
    operations: [CREATE]
    resources: [configmaps]
`

// SparesShop follows Webhook, and leaves its own namespace out.
const SparesShop = `  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [shop]}
`

// Backend is all that Webhook needs to answer.
const Backend = Namespace + Next + Service + Next + Deployment

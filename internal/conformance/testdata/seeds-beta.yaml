# Versions that only older servers have.
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: beta}
spec:
  backend: {serviceName: web, servicePort: 80}
  tls: [{hosts: [shop.example.com], secretName: shop-tls}]
  rules: [{host: shop.example.com, http: {paths: [{path: /api, backend: {serviceName: api, servicePort: http}}]}}]
---
{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: older}, spec: {rules: [{http: {paths: [{backend: {serviceName: api, servicePort: 80}}]}}]}}
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: beta}
spec: {schedule: "0 3 * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: run, image: registry.example.com/run:1}]}}}}}
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: first-beta}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 4
  metrics:
  - {type: Resource, resource: {name: cpu, targetAverageUtilization: 60}}
  - {type: Pods, pods: {metricName: requests, targetAverageValue: "10"}}
  - {type: Object, object: {target: {apiVersion: v1, kind: Service, name: web}, metricName: hits, targetValue: 1k}}
  - {type: External, external: {metricName: backlog, targetValue: "30"}}
---
apiVersion: autoscaling/v2beta2
kind: HorizontalPodAutoscaler
metadata: {name: second-beta}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 4
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]
---
{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: beta}, spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: RoleBinding
metadata: {name: beta}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: web}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata: {name: beta}
webhooks:
- name: inject.example.com
  clientConfig: {service: {namespace: inject, name: inject}}
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
kind: PriorityLevelConfiguration
metadata: {name: beta}
spec: {type: Limited, limited: {assuredConcurrencyShares: 5, limitResponse: {type: Reject}}}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: gates.farm.example.com}
spec:
  group: farm.example.com
  version: v1
  scope: Namespaced
  names: {kind: Gate, plural: gates}
  subresources: {status: {}}
  additionalPrinterColumns: [{name: Width, type: integer, JSONPath: .spec.width}]
  validation: {openAPIV3Schema: {properties: {spec: {required: [width], properties: {width: {type: integer, minimum: 1}, bars: {type: array}}}}}}

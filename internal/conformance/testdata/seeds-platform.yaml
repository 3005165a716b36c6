apiVersion: v1
kind: Service
metadata: {name: edge, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.0/24}}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  healthCheckNodePort: 30990
  loadBalancerSourceRanges: [192.0.2.0/24]
  loadBalancerIP: 192.0.2.10
  externalIPs: [192.0.2.11]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  selector: {app: gateway}
  ports: [{name: https, port: 443, targetPort: https, nodePort: 30443}, {name: http, port: 80, targetPort: 8080, protocol: TCP}]
---
apiVersion: v1
kind: Service
metadata: {name: classed}
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/internal
  allocateLoadBalancerNodePorts: false
  internalTrafficPolicy: Local
  ipFamilyPolicy: PreferDualStack
  ipFamilies: [IPv4]
  selector: {app: gateway}
  ports: [{name: dns, port: 53, protocol: UDP, appProtocol: example.com/dns}]
---
{apiVersion: v1, kind: Service, metadata: {name: nodes}, spec: {type: NodePort, selector: {app: agent}, ports: [{name: a, port: 80}, {name: b, port: 81}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: peers}, spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: broker}, ports: [{port: 4369}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: bare}, spec: {clusterIP: None}}
---
{apiVersion: v1, kind: Service, metadata: {name: near}, spec: {type: ClusterIP, trafficDistribution: PreferClose, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: outside}, spec: {type: ExternalName, externalName: db.example.com}}
---
apiVersion: v1
kind: Endpoints
metadata: {name: outside}
subsets:
- addresses: [{ip: 192.0.2.20, hostname: first, nodeName: node-1}]
  notReadyAddresses: [{ip: 192.0.2.21}]
  ports: [{name: sql, port: 5432, protocol: TCP}, {name: metrics, port: 9187}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: outside-1, labels: {kubernetes.io/service-name: outside}}
addressType: IPv4
endpoints: [{addresses: [192.0.2.20], hostname: first, nodeName: node-1, zone: west, conditions: {ready: true}, hints: {forZones: [{name: west}]}}]
ports: [{name: sql, port: 5432, protocol: TCP, appProtocol: postgres}]
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: named}, addressType: FQDN, endpoints: [{addresses: [db.example.com]}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: edge, annotations: {example.com/redirect: "true"}}
spec:
  ingressClassName: edge
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: errors}}
  tls: [{hosts: [shop.example.com, "*.example.com"], secretName: edge-tls}]
  rules:
  - host: "*.example.com"
    http:
      paths:
      - {path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}
      - {path: /old, pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge}
spec: {controller: example.com/edge, parameters: {apiGroup: example.com, kind: EdgeSettings, name: main, scope: Namespace, namespace: edge}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: broker}
spec:
  podSelector: {matchExpressions: [{key: app, operator: In, values: [broker]}]}
  policyTypes: [Ingress, Egress]
  ingress:
  - from: [{namespaceSelector: {matchExpressions: [{key: team, operator: In, values: [web]}]}, podSelector: {matchLabels: {app: gateway}}}]
    ports: [{port: amqp, protocol: TCP}]
  egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 53, protocol: UDP}]}]
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: range}, spec: {podSelector: {}, egress: [{ports: [{port: 8000, endPort: 8100}]}]}}
---
{apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: more}, spec: {cidrs: [10.97.0.0/24]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {app.conf: "a = 1"}, binaryData: {logo: aGVsbG8=}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: fixed}, immutable: true, data: {mode: fast}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, type: kubernetes.io/basic-auth, immutable: true, stringData: {username: app}, data: {password: ZXhhbXBsZQ==}}
---
{apiVersion: v1, kind: Secret, metadata: {name: ssh}, type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: example}}
---
{apiVersion: v1, kind: Secret, metadata: {name: pull}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths":{}}'}}
---
{apiVersion: v1, kind: Secret, metadata: {name: token, annotations: {kubernetes.io/service-account.name: gateway}}, type: kubernetes.io/service-account-token}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: gateway}, automountServiceAccountToken: false, secrets: [{name: token}], imagePullSecrets: [{name: pull}]}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: web}}, spec: {finalizers: [kubernetes]}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-1}, spec: {podCIDR: 10.244.0.0/24, taints: [{key: dedicated, value: web, effect: NoSchedule}]}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: batch}
spec:
  hard: {pods: 10, requests.cpu: "4", limits.memory: 8Gi}
  scopes: [Terminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [low]}]}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: counts}, spec: {hard: {count/jobs.batch: "5", requests.storage: 1Ti, services.nodeports: "0"}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds}
spec:
  limits:
  - {type: Pod, max: {cpu: "4"}, min: {cpu: 10m}, maxLimitRequestRatio: {cpu: "4"}}
  - {type: Container, default: {memory: 256Mi}, defaultRequest: {memory: 128Mi}, max: {memory: 1Gi}}
  - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 50Gi}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: restored}
spec:
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  storageClassName: fast
  selector: {matchExpressions: [{key: tier, operator: In, values: [gold]}]}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
  resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: of-1-29}
spec:
  accessModes: [ReadWriteOncePod]
  volumeAttributesClassName: gold
  dataSourceRef: {apiGroup: example.com, kind: Dump, name: nightly}
  resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  capacity: {storage: 100Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Retain
  storageClassName: local
  local: {path: /mnt/disk}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: driven}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteMany]
  mountOptions: [noatime]
  claimRef: {namespace: default, name: restored}
  csi:
    driver: disks.example.com
    volumeHandle: disk-7
    nodeStageSecretRef: {name: disks, namespace: storage}
    controllerExpandSecretRef: {name: disks, namespace: storage}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi}
spec: {capacity: {storage: 5Gi}, accessModes: [ReadOnlyMany], iscsi: {targetPortal: "192.0.2.9:3260", iqn: "iqn.2001-04.com.example:disk1", lun: 1}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disks.example.com
parameters: {type: ssd}
reclaimPolicy: Retain
allowVolumeExpansion: true
volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [west, east]}]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disks.example.com}
spec:
  attachRequired: false
  podInfoOnMount: true
  fsGroupPolicy: File
  storageCapacity: true
  volumeLifecycleModes: [Persistent, Ephemeral]
  tokenRequests: [{audience: vault, expirationSeconds: 3600}]
---
{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: west}, storageClassName: fast, capacity: 1Ti, nodeTopology: {matchLabels: {zone: west}}}
---
{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: gold}, driverName: disks.example.com, parameters: {iops: "9000"}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: watcher}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/watch: "true"}, matchExpressions: [{key: tier, operator: In, values: [edge]}]}]}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}, {apiGroups: [""], resources: [pods/log], resourceNames: [web], verbs: [get]}]
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "app:reader"}, rules: [{apiGroups: [apps], resources: ["*"], verbs: [list]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "app:reader"}
subjects: [{kind: User, name: dana, apiGroup: rbac.authorization.k8s.io}, {kind: Group, name: staff}, {kind: ServiceAccount, name: gateway}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: watchers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: watcher}
subjects: [{kind: ServiceAccount, name: gateway, namespace: default}]
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000, preemptionPolicy: Never, description: edge}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandboxed}
handler: runsc
overhead: {podFixed: {cpu: 100m}}
scheduling: {nodeSelector: {sandbox: "true"}, tolerations: [{key: sandbox, operator: Exists}]}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}, spec: {holderIdentity: a, leaseDurationSeconds: 15, leaseTransitions: 1, renewTime: "2025-01-31T09:30:00.000000Z"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
- name: guard.example.com
  admissionReviewVersions: [v1]
  sideEffects: NoneOnDryRun
  failurePolicy: Ignore
  matchPolicy: Exact
  timeoutSeconds: 5
  clientConfig: {service: {namespace: guard, name: guard, path: /check, port: 8443}, caBundle: aGVsbG8=}
  namespaceSelector: {matchExpressions: [{key: guard, operator: NotIn, values: [never]}]}
  objectSelector: {matchLabels: {guard: always}}
  rules: [{operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments, deployments/scale], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: of-1-29}
webhooks:
- name: inject.example.com
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: None
  reinvocationPolicy: IfNeeded
  clientConfig: {url: "https://inject.example.com/pods"}
  matchConditions: [{name: not-nodes, expression: "!('system:nodes' in request.userInfo.groups)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: images}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
    excludeResourceRules: [{operations: ["*"], apiGroups: [""], apiVersions: [v1], resources: [pods], resourceNames: [debug]}]
  matchConditions: [{name: labelled, expression: has(object.metadata.labels)}]
  variables: [{name: images, expression: "object.spec.containers.map(c, c.image)"}]
  validations: [{expression: "variables.images.all(i, i.contains(':'))", reason: Forbidden, messageExpression: "'untagged in ' + object.metadata.name"}]
  auditAnnotations: [{key: count, valueExpression: string(size(variables.images))}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: images}
spec:
  policyName: images
  validationActions: [Warn, Audit]
  paramRef: {selector: {matchLabels: {policy: images}}, namespace: default, parameterNotFoundAction: Allow}
  matchResources: {namespaceSelector: {matchLabels: {team: web}}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.stats.example.com}
spec: {group: stats.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10, caBundle: aGVsbG8=, service: {namespace: stats, name: stats, port: 443}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: agents}
spec:
  priorityLevelConfiguration: {name: agents}
  matchingPrecedence: 900
  distinguisherMethod: {type: ByUser}
  rules:
  - subjects: [{kind: ServiceAccount, serviceAccount: {name: "*", namespace: agents}}, {kind: Group, group: {name: agents}}]
    resourceRules: [{verbs: [list], apiGroups: [""], resources: [pods], namespaces: ["*"]}]
    nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz/*]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: agents}
spec: {type: Limited, limited: {nominalConcurrencyShares: 5, lendablePercent: 50, limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}}}}
---
{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu}, spec: {selectors: [{cel: {expression: "device.driver == 'gpu.example.com'"}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one-gpu}
spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: ExactCount, count: 1}}]}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ponds.farm.example.com}
spec:
  group: farm.example.com
  scope: Cluster
  names: {kind: Pond, listKind: PondList, plural: ponds, singular: pond, shortNames: [pd], categories: [farm]}
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: farm, name: convert, path: /convert}}}}
  versions:
  - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.fish, statusReplicasPath: .status.fish}}
    additionalPrinterColumns: [{name: Fish, type: integer, format: int32, jsonPath: .spec.fish}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [fish]
            properties:
              fish: {type: integer, minimum: 0, default: 1}
              name: {type: string, pattern: "^[a-z]+$", enum: [carp, pike], nullable: true}
              depth: {x-kubernetes-int-or-string: true}
              tags: {type: object, additionalProperties: {type: string}, x-kubernetes-map-type: atomic}
              pump: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              inlets:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: {type: object, required: [name], properties: {name: {type: string}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: barns.farm.example.com}
spec:
  group: farm.example.com
  scope: Namespaced
  names: {kind: Barn, plural: barns}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: self.least <= self.most, message: least is above most}]
            properties:
              least: {type: integer}
              most: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
              stalls:
                type: array
                maxItems: 100
                items: {type: string, maxLength: 63}
                x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]
---
apiVersion: farm.example.com/v1
kind: Field
metadata: {name: north, labels: {farm: hill}}
spec:
  crop: wheat
  plots: 4
  area: 2.5
  sown: "2025-03-01"
  owner: {name: hill, contact: office@example.com}
  wells: [{name: east, depth: 30}, {name: west, address: 192.0.2.4}]
  seasons: [spring, autumn]
  limits: {water: 500, feed: 2t}
  notes: {anything: [1, {goes: here}]}
  shed: {apiVersion: v1, kind: ConfigMap, metadata: {name: shed, labels: {farm: hill}}, data: {door: open}}
status: {phase: Growing}

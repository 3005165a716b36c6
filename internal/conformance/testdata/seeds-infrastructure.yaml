# Valid network, storage and control objects that use the less common features.
apiVersion: v1
kind: Service
metadata: {name: public, annotations: {service.kubernetes.io/topology-mode: Auto}}
spec:
  type: LoadBalancer
  loadBalancerClass: example.com/metal
  allocateLoadBalancerNodePorts: false
  externalTrafficPolicy: Local
  internalTrafficPolicy: Local
  healthCheckNodePort: 32100
  ipFamilyPolicy: PreferDualStack
  ipFamilies: [IPv4]
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  selector: {app: dns}
  ports: [{name: tcp, port: 53, appProtocol: example.com/dns}, {name: udp, port: 53, protocol: UDP, targetPort: dns}]
---
apiVersion: v1
kind: Service
metadata: {name: pinned}
spec:
  type: NodePort
  clusterIP: 10.96.0.77
  clusterIPs: [10.96.0.77]
  externalIPs: [198.51.100.4]
  ports: [{name: web, port: 80, nodePort: 30080}, {name: quic, port: 80, protocol: UDP, nodePort: 30080}]
---
apiVersion: v1
kind: Service
metadata: {name: legacy-balancer, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "192.0.2.0/24, 198.51.100.0/24"}}
spec: {type: LoadBalancer, loadBalancerIP: 192.0.2.80, ports: [{port: 443}]}
---
apiVersion: v1
kind: Service
metadata: {name: peers}
spec: {clusterIP: None, ipFamilyPolicy: SingleStack, selector: {app: broker}}
---
apiVersion: v1
kind: Service
metadata: {name: nearby}
spec: {trafficDistribution: PreferClose, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: ledger}
spec: {type: ExternalName, externalName: ledger.example.com., ports: [{port: 5432}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: ledger-six}
addressType: IPv6
ports: [{name: sql, port: 5432, protocol: TCP, appProtocol: postgresql}]
endpoints:
- {addresses: ["2001:db8::7"], hostname: ledger-0, nodeName: node-1, zone: west-a, hints: {forZones: [{name: west-a}]}, conditions: {serving: true}, targetRef: {kind: Pod, name: ledger-0}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: ledger-named}
addressType: FQDN
endpoints: [{addresses: [ledger.example.com]}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: media}
spec:
  podSelector: {matchExpressions: [{key: app, operator: NotIn, values: [batch]}]}
  policyTypes: [Egress]
  egress:
  - to: [{ipBlock: {cidr: "2001:db8::/32", except: ["2001:db8:1::/48"]}}, {ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8]}}]
    ports: [{protocol: UDP, port: 16384, endPort: 32767}, {port: metrics}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: assets}
spec:
  defaultBackend: {resource: {apiGroup: storage.example.com, kind: Bucket, name: assets}}
  tls: [{hosts: ["*.example.com"], secretName: wildcard}]
  rules: [{host: "*.example.com", http: {paths: [{path: "/v(1|2)", pathType: ImplementationSpecific, backend: {service: {name: api, port: {name: http}}}}]}}]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: inner}
spec: {controller: example.com/ingress, parameters: {apiGroup: example.com, kind: Settings, name: inner, scope: Namespace, namespace: edge}}
---
apiVersion: v1
kind: Secret
metadata: {name: deploy-key}
type: kubernetes.io/ssh-auth
immutable: true
stringData: {ssh-privatekey: placeholder}
---
apiVersion: v1
kind: Secret
metadata: {name: robot-token, annotations: {kubernetes.io/service-account.name: robot}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: Secret
metadata: {name: old-registry}
type: kubernetes.io/dockercfg
stringData: {.dockercfg: '{"example.com": {}}'}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: icons}
immutable: true
data: {index.txt: dot}
binaryData: {dot.gif: R0lGODlh}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: nvme-1}
spec:
  capacity: {storage: 1Ti}
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  persistentVolumeReclaimPolicy: Delete
  local: {path: /dev/nvme1n1}
  claimRef: {namespace: default, name: log-broker-1}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: imported}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadOnlyMany]
  mountOptions: [noatime]
  csi:
    driver: disk.example.com
    volumeHandle: disk-1
    nodeStageSecretRef: {name: stage, namespace: storage}
    nodeExpandSecretRef: {name: grow, namespace: storage}
    controllerExpandSecretRef: {name: grow, namespace: storage}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: restored}
spec:
  accessModes: [ReadWriteOnce]
  volumeName: imported
  dataSource: {kind: PersistentVolumeClaim, name: original}
  resources: {requests: {storage: 10Gi}, limits: {storage: 20Gi}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: populated}
spec:
  accessModes: [ReadWriteOncePod]
  volumeAttributesClassName: gold
  dataSourceRef: {apiGroup: example.com, kind: Dump, name: monday}
  resources: {requests: {storage: 10Gi}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: zonal}
provisioner: disk.example.com
reclaimPolicy: Retain
allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [west-a, west-b]}]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: vault.example.com}
spec: {attachRequired: false, podInfoOnMount: true, fsGroupPolicy: File, requiresRepublish: true, volumeLifecycleModes: [Ephemeral, Persistent], tokenRequests: [{audience: vault, expirationSeconds: 900}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: urgent}
spec:
  hard: {pods: "10", requests.cpu: "8", limits.memory: 16Gi}
  scopes: [NotTerminating, NotBestEffort]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [urgent]}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds}
spec:
  limits:
  - {type: Pod, max: {cpu: "4"}, min: {cpu: 100m}, maxLimitRequestRatio: {cpu: "4"}}
  - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 1Ti}}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: micro-vm}
handler: kata
overhead: {podFixed: {cpu: 250m, memory: 120Mi}}
scheduling: {nodeSelector: {example.com/kata: "true"}, tolerations: [{key: kata, operator: Exists, effect: NoSchedule}]}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: robots}
spec:
  matchingPrecedence: 900
  priorityLevelConfiguration: {name: robots}
  distinguisherMethod: {type: ByNamespace}
  rules:
  - subjects: [{kind: ServiceAccount, serviceAccount: {name: "*", namespace: ci}}, {kind: Group, group: {name: robots}}]
    resourceRules: [{verbs: [list, watch], apiGroups: [""], resources: [pods], namespaces: [ci]}]
    nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz/*]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: robots}
spec:
  type: Limited
  limited: {nominalConcurrencyShares: 10, lendablePercent: 50, borrowingLimitPercent: 100, limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
kind: PriorityLevelConfiguration
metadata: {name: guests}
spec: {type: Limited, limited: {assuredConcurrencyShares: 5, limitResponse: {type: Reject}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: signed-images}
webhooks:
- name: images.example.com
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: NoneOnDryRun
  matchPolicy: Exact
  clientConfig: {url: "https://images.example.com:8443/check"}
  objectSelector: {matchExpressions: [{key: signed, operator: NotIn, values: [skip]}]}
  rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: [pods, pods/ephemeralcontainers], scope: "*"}]
  matchConditions:
  - {name: not-nodes, expression: '!("system:nodes" in request.userInfo.groups)'}
  - {name: example.com/no-breakglass, expression: '!authorizer.group("example.com").resource("images").check("skip").allowed()'}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: registries}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [builds]}]
    excludeResourceRules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [builds], resourceNames: [debug]}]
  variables: [{name: images, expression: "object.spec.steps.map(s, s.image)"}]
  validations: [{expression: "variables.images.all(i, i.startsWith(params.data.prefix))", messageExpression: "'use ' + string(params.data.prefix)", reason: Forbidden}]
  auditAnnotations: [{key: count, valueExpression: string(size(variables.images))}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: registries}
spec: {policyName: registries, validationActions: [Warn, Audit], paramRef: {selector: {matchLabels: {use: registries}}, namespace: policy, parameterNotFoundAction: Deny}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "example:watchers"}
aggregationRule: {clusterRoleSelectors: [{matchExpressions: [{key: example.com/watch, operator: In, values: ["true"]}]}]}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: two-gpus}
spec:
  devices:
    requests: [{name: gpus, exactly: {deviceClassName: gpu.example.com, allocationMode: ExactCount, count: 2, selectors: [{cel: {expression: 'device.driver == "gpu.example.com"'}}]}}]
    constraints: [{requests: [gpus], matchAttribute: example.com/numa}]
    config: [{requests: [gpus], opaque: {driver: gpu.example.com, parameters: {sharing: none}}}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: barns.estate.example.com}
spec:
  group: estate.example.com
  scope: Cluster
  names: {kind: Barn, listKind: BarnList, plural: barns, singular: barn, categories: [estate]}
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: convert, namespace: estate, path: /convert, port: 9443}}}}
  versions:
  - {name: v1beta1, served: true, storage: false, deprecated: true, deprecationWarning: use v1, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - name: v1
    served: true
    storage: true
    additionalPrinterColumns: [{name: Built, type: date, format: date-time, priority: 1, jsonPath: .spec.built}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 30}}}
          spec:
            type: object
            x-kubernetes-validations: [{rule: "self.doors.all(d, d.width <= self.width)", message: a door is too wide}]
            properties:
              built: {type: string, format: date-time, default: "2030-01-01T00:00:00Z"}
              width: {type: integer, format: int32, minimum: 1, default: 10}
              size: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: "^[0-9]+m?$"}
              tags: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string, enum: [red, grey]}}
              doors:
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [side]
                items: {type: object, properties: {side: {type: string, default: north}, width: {type: integer}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gates.estate.example.com}
spec:
  group: estate.example.com
  scope: Namespaced
  names: {kind: Gate, plural: gates}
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
            properties: {load: {type: string, maxLength: 20}, side: {type: string, maxLength: 10}}
            x-kubernetes-validations:
            - {rule: isQuantity(self.load), messageExpression: "'no load on the ' + self.side", reason: FieldValueForbidden, fieldPath: .load}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: robot}
spec:
  signerName: example.com/robots
  expirationSeconds: 86400
  usages: [digital signature, client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUE1FTUNBUUF3RURFT01Bd0dBMVVFQXd3RmNtOWliM1F3S2pBRkJnTXJaWEFESVFBSkkvYzA0RGl1eXpIKwpsVUxkRnp6MlRNRFlaWEh1andRWEZPVHBQRmYyeEtBQU1BVUdBeXRsY0FOQkFLdElmR2JPNDdDbitpUzY4UU0rCm9meWFxbCtSbE5TL3hyMnBBakFKWXR4SFRjYlErSGlXQVVHZEFCcnRoYjdzNFZPMGtQT0tBK1VKNndkeVNxZEMKcWc4PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K

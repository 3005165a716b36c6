# Valid workloads that use the less common features. Some need a recent server.
apiVersion: batch/v1
kind: Job
metadata: {name: shard-export}
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 4
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: export, operator: In, values: [3, 42]}}
    - {action: Count, onPodConditions: [{type: DisruptionTarget}]}
  template:
    spec:
      restartPolicy: Never
      subdomain: shards
      containers:
      - name: export
        image: example.com/export:2
        env:
        - {name: SHARD, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}}}
        - {name: HEAP, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: trainer}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  suspend: true
  managedBy: kueue.x-k8s.io/multikueue
  successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}
  template:
    spec:
      restartPolicy: OnFailure
      resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
      containers: [{name: train, image: example.com/train:1, resources: {claims: [{name: gpu}]}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: adopted}
spec:
  manualSelector: true
  completionMode: Indexed
  completions: 3
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  selector: {matchLabels: {run: adopted}}
  template:
    metadata: {labels: {run: adopted}}
    spec: {restartPolicy: Never, activeDeadlineSeconds: 300, containers: [{name: run, image: example.com/run:1}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: invoices}
spec:
  schedule: "*/15 6-18 * * MON-FRI"
  timeZone: America/Sao_Paulo
  concurrencyPolicy: Replace
  startingDeadlineSeconds: 120
  jobTemplate:
    metadata: {labels: {app: invoices}, annotations: {example.com/team: billing}}
    spec:
      completionMode: Indexed
      completions: 2
      parallelism: 2
      template:
        spec:
          restartPolicy: OnFailure
          hostAliases: [{ip: 192.0.2.7, hostnames: [ledger.internal]}]
          imagePullSecrets: [{name: registry}]
          containers: [{name: send, image: example.com/send:1, terminationMessagePolicy: FallbackToLogsOnError, envFrom: [{prefix: MAIL_, secretRef: {name: mail, optional: true}}]}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: broker}
spec:
  serviceName: broker-peers
  replicas: 3
  minReadySeconds: 10
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 1}}
  selector: {matchExpressions: [{key: app, operator: In, values: [broker]}]}
  template:
    metadata: {labels: {app: broker}}
    spec:
      containers:
      - name: broker
        image: example.com/broker:3
        volumeDevices: [{name: log, devicePath: /dev/xvda}]
        volumeMounts: [{name: state, mountPath: /state, subPathExpr: $(POD)}]
  volumeClaimTemplates:
  - metadata: {name: log, labels: {role: log}}
    spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 50Gi}}}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: state}
    spec:
      accessModes: [ReadWriteOnce]
      dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
      resources: {requests: {storage: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: spread}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: spread}}
  template:
    metadata: {labels: {app: spread}}
    spec:
      schedulerName: packer
      readinessGates: [{conditionType: target-health.example.com/web}]
      tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}, {key: pool, operator: Equal, value: spot}]
      topologySpreadConstraints:
      - {maxSkew: 1, minDomains: 3, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [pod-template-hash], nodeTaintsPolicy: Honor, nodeAffinityPolicy: Ignore, labelSelector: {matchLabels: {app: spread}}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: example.com/cores, operator: Gt, values: ["4"]}]
            - matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}]
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, namespaces: [cache], namespaceSelector: {matchLabels: {tier: data}}, labelSelector: {matchExpressions: [{key: app, operator: In, values: [cache]}]}}
      containers: [{name: web, image: example.com/web:1, livenessProbe: {grpc: {port: 9000, service: health}, terminationGracePeriodSeconds: 5}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: hardened}
spec:
  selector: {matchLabels: {app: hardened}}
  template:
    metadata: {labels: {app: hardened}}
    spec:
      hostUsers: false
      resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2", memory: 2Gi}}
      securityContext: {appArmorProfile: {type: Localhost, localhostProfile: web}, supplementalGroups: [4000], supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive}
      volumes: [{name: model, image: {reference: example.com/model:1, pullPolicy: IfNotPresent}}]
      containers:
      - name: web
        image: example.com/web:1
        resources: {requests: {cpu: 500m, memory: 256Mi}, limits: {memory: 1Gi}}
        securityContext: {procMount: Unmasked}
        lifecycle: {stopSignal: SIGQUIT}
        volumeMounts: [{name: model, mountPath: /model, readOnly: true, recursiveReadOnly: IfPossible}]
---
apiVersion: v1
kind: Pod
metadata: {name: resizable}
spec:
  terminationGracePeriodSeconds: 40
  schedulingGates: [{name: example.com/quota}]
  affinity:
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 50, podAffinityTerm: {topologyKey: zone, matchLabelKeys: [release], mismatchLabelKeys: [tenant], labelSelector: {matchLabels: {app: web}}}}
  initContainers: [{name: proxy, image: example.com/proxy:1, restartPolicy: Always, readinessProbe: {tcpSocket: {port: 15021}}, lifecycle: {preStop: {sleep: {seconds: 5}}}}]
  containers:
  - name: web
    image: example.com/web:1
    resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: RestartContainer}]
    lifecycle: {preStop: {sleep: {seconds: 15}}, postStart: {httpGet: {path: /warm, port: 8080, scheme: HTTPS}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: packet-router
  annotations: {container.apparmor.security.beta.kubernetes.io/router: localhost/router, seccomp.security.alpha.kubernetes.io/pod: runtime/default, controller.kubernetes.io/pod-deletion-cost: "100"}
spec:
  os: {name: linux}
  hostname: router
  subdomain: edge
  setHostnameAsFQDN: true
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53, "2001:db8::53"], searches: [edge.svc.cluster.local], options: [{name: ndots, value: "2"}, {name: edns0}]}
  securityContext: {fsGroup: 2000, fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: RuntimeDefault}, seLinuxOptions: {level: "s0:c1,c2"}, sysctls: [{name: net.ipv4.ip_local_port_range, value: 1024 65000}]}
  volumes: [{name: pages, emptyDir: {medium: HugePages-2Mi}}]
  containers:
  - name: router
    image: example.com/router:1
    ports: [{containerPort: 3868, protocol: SCTP, hostPort: 3868, hostIP: 192.0.2.1}]
    resources: {limits: {hugepages-2Mi: 128Mi, memory: 1Gi, example.com/sriov: 2}, requests: {hugepages-2Mi: 128Mi, memory: 1Gi, example.com/sriov: 2}}
    securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [IPC_LOCK]}, seccompProfile: {type: Localhost, localhostProfile: profiles/router.json}}
    volumeMounts: [{name: pages, mountPath: /hugepages}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: windows-agent}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      os: {name: windows}
      hostNetwork: true
      nodeSelector: {kubernetes.io/os: windows}
      securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: agents}}
      volumes: [{name: logs, hostPath: {path: 'C:\var\log', type: DirectoryOrCreate}}]
      initContainers: [{name: setup, image: example.com/agent:1, ports: [{containerPort: 9181, hostPort: 9181}]}]
      containers: [{name: agent, image: example.com/agent:1, ports: [{containerPort: 9182, hostPort: 9182}], volumeMounts: [{name: logs, mountPath: 'C:\logs'}]}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: archive}
spec:
  selector: {matchLabels: {app: archive}}
  template:
    metadata: {labels: {app: archive}}
    spec:
      containers: [{name: archive, image: example.com/archive:1, volumeMounts: [{name: identity, mountPath: /id}, {name: scratch, mountPath: /scratch, subPath: a/b}]}]
      volumes:
      - name: identity
        projected:
          defaultMode: 288
          sources:
          - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
          - configMap: {name: roots, items: [{key: ca.crt, path: ca.crt, mode: 256}]}
          - secret: {name: client, items: [{key: key, path: tls/key}]}
          - downwardAPI: {items: [{path: cpu, resourceFieldRef: {containerName: archive, resource: limits.cpu, divisor: 1m}}]}
      - name: scratch
        ephemeral: {volumeClaimTemplate: {metadata: {labels: {use: scratch}}, spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 5Gi}}}}}
      - {name: vault, csi: {driver: secrets-store.csi.k8s.io, readOnly: true, volumeAttributes: {secretProviderClass: vault}, nodePublishSecretRef: {name: vault-login}}}
      - {name: san, iscsi: {targetPortal: "192.0.2.9:3260", iqn: "iqn.2001-04.com.example:disk1", lun: 0, chapAuthSession: true, secretRef: {name: chap}, initiatorName: "iqn.2001-04.com.example:node"}}
      - {name: ceph, rbd: {monitors: ["192.0.2.10:6789"], image: archive}}
      - {name: share, azureFile: {secretName: azure, shareName: archive}}
      - {name: fibre, fc: {targetWWNs: [500a0982991b8dc5], lun: 2}}
      - {name: disk, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: consumer}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: broker}
  minReplicas: 1
  maxReplicas: 9
  metrics:
  - {type: ContainerResource, containerResource: {name: memory, container: broker, target: {type: AverageValue, averageValue: 500Mi}}}
  - {type: External, external: {metric: {name: lag, selector: {matchLabels: {topic: orders}}}, target: {type: Value, value: "100"}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: front}
spec:
  scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: front}
  maxReplicas: 30
  metrics:
  - {type: Object, object: {describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: front}, metric: {name: hits}, target: {type: Value, value: 2k}}}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 0, selectPolicy: Max, policies: [{type: Pods, value: 4, periodSeconds: 15}]}
    scaleDown: {selectPolicy: Disabled}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: broker}
spec: {maxUnavailable: 34%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchExpressions: [{key: app, operator: In, values: [broker]}]}}
---
apiVersion: farm.example.com/v1
kind: Harvest
metadata: {name: autumn, labels: {season: autumn}}
spec:
  id: 6f1c2a44-0d0b-4b5e-9a55-2d5a7c1e9b10
  starts: "2030-09-01T06:00:00Z"
  pause: 90m
  network: 192.0.2.0/24
  host: barn.example.com
  report: https://example.com/report
  seal: c2VhbA==
  tonnes: 12
  moisture: 0.14
  spare: 10%
  storage: 4Gi
  destination: {silo: {number: 4}}
  crews: [{name: north, shift: Day, size: 3}, {name: north, shift: Night}]
  lanes: [1, 2]
  prices: {wheat: {amount: 210, currency: EUR}}
  grid: [[1, 2], [3]]
  remark: dry
  extra: {mode: fast, anything: {goes: [1]}}
  notice: {apiVersion: v1, kind: ConfigMap, metadata: {name: notice, labels: {a: b}}, data: {text: hello}}

# Valid objects for the mutator. One that the server under test refuses is compared, and not mutated.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {app: gateway}
  annotations: {example.com/owner: edge}
  finalizers: [example.com/drain]
  ownerReferences: [{apiVersion: example.com/v1, kind: Stack, name: edge, uid: 6f1c2a44-0d0b-4b5e-9a55-2d5a7c1e9b10, controller: true}]
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 120
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 10%}}
  selector:
    matchLabels: {app: gateway}
    matchExpressions: [{key: tier, operator: In, values: [edge]}]
  template:
    metadata:
      labels: {app: gateway, tier: edge}
      annotations: {controller.kubernetes.io/pod-deletion-cost: "10"}
    spec:
      serviceAccountName: gateway
      priorityClassName: high
      runtimeClassName: sandboxed
      schedulerName: default-scheduler
      hostname: gateway
      subdomain: edge
      terminationGracePeriodSeconds: 45
      dnsPolicy: None
      dnsConfig: {nameservers: [192.0.2.53], searches: [edge.svc.cluster.local], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 192.0.2.7, hostnames: [legacy.example.com]}]
      readinessGates: [{conditionType: example.com/registered}]
      securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 2000, sysctls: [{name: net.core.somaxconn, value: "1024"}]}
      containers:
      - name: proxy
        image: registry.example.com/proxy:1.4
        imagePullPolicy: Always
        terminationMessagePolicy: FallbackToLogsOnError
        ports: [{name: https, containerPort: 8443, hostPort: 443, hostIP: 192.0.2.1}, {containerPort: 8443, protocol: UDP}]
        env:
        - {name: NODE, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: spec.nodeName}}}
        - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}
        - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: gateway, key: token}}}
        envFrom: [{prefix: GW_, configMapRef: {name: gateway}}]
        resources:
          requests: {cpu: 100m, memory: 64Mi, ephemeral-storage: 1Gi}
          limits: {memory: 128Mi, hugepages-2Mi: 4Mi, example.com/card: 1}
        lifecycle:
          postStart: {httpGet: {path: /warm, port: https, scheme: HTTPS, httpHeaders: [{name: X-Warm, value: "1"}]}}
          preStop: {exec: {command: [drain]}}
        livenessProbe: {tcpSocket: {port: 8443}, periodSeconds: 5, successThreshold: 1}
        securityContext: {privileged: false, allowPrivilegeEscalation: false, capabilities: {add: [NET_BIND_SERVICE]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: spread}
spec:
  selector: {matchLabels: {app: spread}}
  template:
    metadata: {labels: {app: spread}}
    spec:
      nodeSelector: {kubernetes.io/arch: arm64}
      tolerations:
      - {key: dedicated, operator: Equal, value: web, effect: NoSchedule}
      - {key: example.com/flaky, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: spread}}}
      - maxSkew: 2
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchExpressions: [{key: app, operator: In, values: [spread]}]}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: pool, operator: NotIn, values: [spot]}, {key: cores, operator: Gt, values: ["4"]}]
            - matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 10, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, namespaces: [cache], labelSelector: {matchExpressions: [{key: app, operator: In, values: [cache]}]}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 50, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: spread}}}}
      containers: [{name: app, image: registry.example.com/app:1}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: of-1-25}
spec:
  selector: {matchLabels: {app: recent}}
  template:
    metadata: {labels: {app: recent}}
    spec:
      os: {name: linux}
      hostUsers: false
      setHostnameAsFQDN: false
      preemptionPolicy: Never
      securityContext: {fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: Localhost, localhostProfile: profiles/app.json}}
      topologySpreadConstraints:
      - maxSkew: 1
        minDomains: 2
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        nodeAffinityPolicy: Honor
        nodeTaintsPolicy: Ignore
        matchLabelKeys: [pod-template-hash]
        labelSelector: {matchLabels: {app: recent}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: {matchLabels: {app: recent}}, namespaceSelector: {matchExpressions: [{key: team, operator: In, values: [web]}]}}
      volumes:
      - name: scratch
        ephemeral:
          volumeClaimTemplate:
            metadata: {labels: {use: scratch}}
            spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}
      containers:
      - name: app
        image: registry.example.com/app:1
        startupProbe: {grpc: {port: 9000, service: health}, failureThreshold: 30, terminationGracePeriodSeconds: 5}
        readinessProbe: {grpc: {port: 9000}}
        securityContext: {procMount: Default, seccompProfile: {type: RuntimeDefault}, seLinuxOptions: {level: "s0:c1"}}
        volumeMounts: [{name: scratch, mountPath: /scratch}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: of-1-29}
spec:
  selector: {matchLabels: {app: recent}}
  template:
    metadata: {labels: {app: recent}}
    spec:
      schedulingGates: [{name: example.com/quota}]
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, labelSelector: {matchLabels: {app: db}}, matchLabelKeys: [release], mismatchLabelKeys: [tenant]}
      initContainers:
      - name: sidecar
        image: registry.example.com/sidecar:1
        restartPolicy: Always
        readinessProbe: {httpGet: {port: 15021}}
        lifecycle: {preStop: {exec: {command: [drain]}}}
        ports: [{containerPort: 15021}]
      - {name: setup, image: registry.example.com/setup:1}
      containers:
      - name: app
        image: registry.example.com/app:1
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: RestartContainer}]
        lifecycle: {preStop: {sleep: {seconds: 10}}}
---
apiVersion: v1
kind: Pod
metadata: {name: of-1-34}
spec:
  hostnameOverride: worker.example.com
  resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "2", memory: 2Gi}}
  resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
  securityContext: {appArmorProfile: {type: Localhost, localhostProfile: worker}, supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive}
  volumes: [{name: host, hostPath: {path: /mnt}}, {name: spare, emptyDir: {}}]
  containers:
  - name: worker
    image: registry.example.com/worker:1
    resources: {claims: [{name: gpu}], requests: {cpu: 500m}, limits: {memory: 1Gi}}
    volumeMounts: [{name: host, mountPath: /mnt, readOnly: true, recursiveReadOnly: Enabled}]
---
apiVersion: v1
kind: Pod
metadata:
  name: volumes
  annotations: {container.apparmor.security.beta.kubernetes.io/app: runtime/default}
spec:
  restartPolicy: OnFailure
  activeDeadlineSeconds: 600
  shareProcessNamespace: true
  imagePullSecrets: [{name: registry}]
  volumes:
  - {name: memory, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
  - {name: socket, hostPath: {path: /run/app.sock, type: Socket}}
  - {name: keys, secret: {secretName: keys, defaultMode: 256, items: [{key: id, path: ssh/id, mode: 256}]}}
  - {name: share, nfs: {server: nfs.example.com, path: /share}}
  - {name: block, persistentVolumeClaim: {claimName: block}}
  - {name: vault, csi: {driver: secrets.example.com, readOnly: true, volumeAttributes: {class: app}, nodePublishSecretRef: {name: vault}}}
  - name: facts
    downwardAPI:
      items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}, {path: cpu, resourceFieldRef: {containerName: app, resource: limits.cpu, divisor: 1m}}]
  - name: bundle
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
      - configMap: {name: roots, items: [{key: ca.crt, path: ca.crt}]}
      - secret: {name: client, items: [{key: tls.key, path: tls.key}]}
      - downwardAPI: {items: [{path: namespace, fieldRef: {fieldPath: metadata.namespace}}]}
  containers:
  - name: app
    image: registry.example.com/app:1
    securityContext: {privileged: true}
    volumeDevices: [{name: block, devicePath: /dev/xvda}]
    volumeMounts:
    - {name: memory, mountPath: /cache, subPathExpr: $(POD)}
    - {name: socket, mountPath: /run/app.sock, mountPropagation: Bidirectional}
    - {name: keys, mountPath: /keys, subPath: ssh}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: broker}
spec:
  serviceName: broker
  replicas: 3
  podManagementPolicy: Parallel
  revisionHistoryLimit: 3
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  selector: {matchLabels: {app: broker}}
  template:
    metadata: {labels: {app: broker}, annotations: {example.com/scrape: "true"}}
    spec:
      restartPolicy: Always
      volumes: [{name: settings, configMap: {name: broker}}]
      containers:
      - name: broker
        image: registry.example.com/broker:3
        ports: [{name: amqp, containerPort: 5672}]
        env: [{name: MODE, value: cluster}]
        volumeMounts: [{name: data, mountPath: /data}, {name: logs, mountPath: /logs}, {name: settings, mountPath: /etc/broker}]
  volumeClaimTemplates:
  - {metadata: {name: data, labels: {app: broker}}, spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 8Gi}}}}
  - {metadata: {name: logs}, spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: {storage: 1Gi}}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: of-1-29}
spec:
  serviceName: shards
  minReadySeconds: 10
  ordinals: {start: 1}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  updateStrategy: {rollingUpdate: {maxUnavailable: 2}}
  selector: {matchLabels: {app: shards}}
  template: {metadata: {labels: {app: shards}}, spec: {containers: [{name: shard, image: registry.example.com/shard:1}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 25%}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      hostPID: true
      hostIPC: false
      dnsPolicy: ClusterFirstWithHostNet
      tolerations: [{operator: Exists}]
      containers:
      - {name: agent, image: registry.example.com/agent:1, ports: [{containerPort: 9100, hostPort: 9100}, {containerPort: 9101}]}
      - {name: relay, image: registry.example.com/relay:1, ports: [{containerPort: 9102}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: windows}
spec:
  updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: windows}}
  template:
    metadata: {labels: {app: windows}}
    spec:
      os: {name: windows}
      hostNetwork: true
      securityContext: {windowsOptions: {hostProcess: true, runAsUserName: NT AUTHORITY\SYSTEM, gmsaCredentialSpecName: web}}
      containers: [{name: agent, image: registry.example.com/agent:1}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: cache}
spec:
  replicas: 1
  selector: {matchExpressions: [{key: app, operator: Exists}, {key: track, operator: NotIn, values: [canary]}]}
  template: {metadata: {labels: {app: cache}}, spec: {containers: [{name: cache, image: registry.example.com/cache:1}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy}
spec:
  replicas: 2
  selector: {app: legacy}
  template: {metadata: {labels: {app: legacy}}, spec: {containers: [{name: app, image: registry.example.com/app:1}]}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: runner}
template: {metadata: {labels: {app: runner}}, spec: {containers: [{name: runner, image: registry.example.com/runner:1}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: import}
spec:
  parallelism: 2
  completions: 4
  backoffLimit: 3
  activeDeadlineSeconds: 900
  ttlSecondsAfterFinished: 60
  template:
    metadata: {labels: {app: import}}
    spec: {restartPolicy: OnFailure, containers: [{name: import, image: registry.example.com/import:1, args: [--all]}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  manualSelector: true
  suspend: true
  completionMode: Indexed
  completions: 3
  selector: {matchLabels: {run: manual}}
  template:
    metadata: {labels: {run: manual}}
    spec: {restartPolicy: Never, nodeSelector: {pool: batch}, containers: [{name: run, image: registry.example.com/run:1, resources: {limits: {cpu: 1}}}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: of-1-29}
spec:
  completionMode: Indexed
  completions: 10
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: run, operator: In, values: [3, 42]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template: {spec: {restartPolicy: Never, containers: [{name: run, image: registry.example.com/run:1}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: of-1-31}
spec:
  completionMode: Indexed
  completions: 5
  managedBy: example.com/queue
  successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 1}]}
  template: {spec: {restartPolicy: Never, containers: [{name: run, image: registry.example.com/run:1}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "*/15 6-18 * * MON-FRI"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 120
  successfulJobsHistoryLimit: 1
  jobTemplate:
    metadata: {labels: {app: report}}
    spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: report, image: registry.example.com/report:1}]}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: zoned}
spec:
  schedule: "@daily"
  timeZone: Europe/Lisbon
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: report, image: registry.example.com/report:1}]}}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: gateway}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  minReplicas: 2
  maxReplicas: 9
  metrics:
  - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 200Mi}}}
  - {type: Pods, pods: {metric: {name: requests, selector: {matchLabels: {verb: get}}}, target: {type: AverageValue, averageValue: "10"}}}
  - type: Object
    object: {describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: edge}, metric: {name: hits}, target: {type: Value, value: 2k}}
  - {type: External, external: {metric: {name: backlog}, target: {type: Value, value: "30"}}}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 0, selectPolicy: Max, policies: [{type: Percent, value: 100, periodSeconds: 15}]}
    scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: by-container}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: broker}
  maxReplicas: 5
  metrics: [{type: ContainerResource, containerResource: {name: cpu, container: broker, target: {type: Utilization, averageUtilization: 70}}}]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: simple}
spec: {scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: legacy}, minReplicas: 1, maxReplicas: 3, targetCPUUtilizationPercentage: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gateway}
spec: {maxUnavailable: 20%, selector: {matchLabels: {app: gateway}, matchExpressions: [{key: tier, operator: In, values: [edge]}]}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: of-1-29}
spec: {minAvailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {}}

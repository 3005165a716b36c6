# Objects on which releases disagree, or might. They are sent as they are, and never mutated.
{apiVersion: v1, kind: Pod, metadata: {name: env-name}, spec: {containers: [{name: c, image: app, env: [{name: "1 x", value: a}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: env-prefix}, spec: {containers: [{name: c, image: app, envFrom: [{prefix: "a b", secretRef: {name: s}}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: host-ips}, spec: {containers: [{name: c, image: app, env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.hostIPs}}}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: huge-pages-env}, spec: {containers: [{name: c, image: app, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi}}}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: huge-pages-part}, spec: {containers: [{name: c, image: app, resources: {limits: {cpu: 1, hugepages-2Mi: 3Mi}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: search-underscore}, spec: {dnsConfig: {searches: [_x.example.com]}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: search-root}, spec: {dnsConfig: {searches: ["."]}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: search-dot}, spec: {dnsConfig: {searches: [example.com.]}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: searches-many}, spec: {dnsConfig: {searches: [a, b, c, d, e, f, g]}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: nameserver-zeros}, spec: {dnsConfig: {nameservers: [010.0.0.1]}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: alias-mapped}, spec: {hostAliases: [{ip: "::ffff:10.0.0.1", hostnames: [a]}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: sleep-zero}, spec: {containers: [{name: c, image: app, lifecycle: {preStop: {sleep: {seconds: 0}}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: sleep}, spec: {containers: [{name: c, image: app, lifecycle: {preStop: {sleep: {seconds: 5}}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: grpc}, spec: {containers: [{name: c, image: app, livenessProbe: {grpc: {port: 1}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: probe-grace}, spec: {containers: [{name: c, image: app, readinessProbe: {tcpSocket: {port: 1}, terminationGracePeriodSeconds: 5}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: restart-container}, spec: {containers: [{name: c, image: app, restartPolicy: Always}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: restart-init}, spec: {initContainers: [{name: i, image: app, restartPolicy: Never}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: resize-init}, spec: {initContainers: [{name: i, image: app, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: resize-init-restart}, spec: {initContainers: [{name: i, image: app, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: sysctl-slash}, spec: {securityContext: {sysctls: [{name: net/core/somaxconn, value: "1"}]}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: sysctl-host-network}, spec: {hostNetwork: true, securityContext: {sysctls: [{name: net.core.somaxconn, value: "1"}]}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: sysctl-host-ipc}, spec: {hostIPC: true, securityContext: {sysctls: [{name: kernel.shmmax, value: "1"}]}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: sys-admin}, spec: {containers: [{name: c, image: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [SYS_ADMIN]}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: cap-sys-admin}, spec: {containers: [{name: c, image: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: unmasked}, spec: {containers: [{name: c, image: app, securityContext: {procMount: Unmasked}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: mount-option}, spec: {securityContext: {seLinuxChangePolicy: MountOption}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: users-and-devices}, spec: {hostUsers: false, volumes: [{name: v, persistentVolumeClaim: {claimName: v}}], containers: [{name: c, image: app, volumeDevices: [{name: v, devicePath: /dev/v}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: users-and-network}, spec: {hostUsers: false, hostNetwork: true, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: token-path}, spec: {volumes: [{name: v, projected: {sources: [{serviceAccountToken: {path: ../t}}]}}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: two-projections}, spec: {volumes: [{name: v, projected: {sources: [{secret: {name: a}, configMap: {name: b}}]}}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: image-volume}, spec: {volumes: [{name: v, image: {reference: data}}], containers: [{name: c, image: app, volumeMounts: [{name: v, mountPath: /v}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: image-volume-unmounted}, spec: {volumes: [{name: v, image: {}}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: trust-bundle}, spec: {volumes: [{name: v, projected: {sources: [{clusterTrustBundle: {name: a, path: ""}}]}}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: git-volume}, spec: {volumes: [{name: v, gitRepo: {repository: r}}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: env-file}, spec: {volumes: [{name: v, emptyDir: {}}], containers: [{name: c, image: app, env: [{name: A, valueFrom: {fileKeyRef: {volumeName: v, path: e, key: A}}}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: affinity-value}, spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, labelSelector: {matchExpressions: [{key: a, operator: In, values: ["b c"]}]}}]}}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: node-affinity-value}, spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: ["b c"]}]}]}}}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: spread-value}, spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchExpressions: [{key: a, operator: In, values: ["b c"]}]}}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: spread-label}, spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: "b c"}}}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: spread-keys}, spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: spread-keys-alone}, spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a]}], containers: [{name: c, image: app}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: spread-keys}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}], containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: affinity-keys}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}]}}, containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: min-domains}, spec: {topologySpreadConstraints: [{maxSkew: 1, minDomains: 0, topologyKey: z, whenUnsatisfiable: DoNotSchedule}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: negative-grace}, spec: {terminationGracePeriodSeconds: -1, containers: [{name: c, image: app}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: negative-grace}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {terminationGracePeriodSeconds: -1, containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: two-accounts}, spec: {serviceAccountName: a, serviceAccount: b, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: toleration-gt}, spec: {tolerations: [{key: a, operator: Gt, value: "1"}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: deletion-cost, annotations: {controller.kubernetes.io/pod-deletion-cost: high}}, spec: {containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: apparmor-mismatch, annotations: {container.apparmor.security.beta.kubernetes.io/c: runtime/default}}, spec: {securityContext: {appArmorProfile: {type: Unconfined}}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: seccomp-empty}, spec: {securityContext: {seccompProfile: {type: Localhost, localhostProfile: ""}}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: pod-huge-pages}, spec: {resources: {limits: {cpu: 1, hugepages-2Mi: 2Mi}}, containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: pod-below-container}, spec: {resources: {limits: {cpu: 1}}, containers: [{name: c, image: app, resources: {limits: {cpu: 2}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: pod-request-only}, spec: {resources: {requests: {cpu: 1}}, containers: [{name: c, image: app, resources: {limits: {cpu: 2}}}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: host-port-init}, spec: {hostNetwork: true, initContainers: [{name: i, image: app, ports: [{containerPort: 1, hostPort: 2}]}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: owner-version, ownerReferences: [{apiVersion: a/b/c, kind: K, name: o, uid: u}]}, spec: {containers: [{name: c, image: app}]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: padded-image}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app "}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: host-port}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {hostNetwork: true, containers: [{name: c, image: "app", ports: [{containerPort: 1, hostPort: 2}]}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: host-ports-clash}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {hostNetwork: true, containers: [{name: c, image: "app", ports: [{containerPort: 1}, {containerPort: 1}]}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: gated-node}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {nodeName: n1, schedulingGates: [{name: g}], containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: apparmor-stranger}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}, annotations: {container.apparmor.security.beta.kubernetes.io/d: runtime/default}}, spec: {containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: gce-disk}, spec: {replicas: 2, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v, gcePersistentDisk: {pdName: d}}], containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: gce-disk}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {volumes: [{name: v, gcePersistentDisk: {pdName: d}}], containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: debugged}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {ephemeralContainers: [{name: d, image: app}], containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: dotted.name}, spec: {serviceName: s, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: service-name}, spec: {serviceName: Bad_Name, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: no-service}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: no-image}, spec: {serviceName: s, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: ""}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: deadline}, spec: {serviceName: s, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {activeDeadlineSeconds: 5, containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: no-modes}, spec: {serviceName: s, volumeClaimTemplates: [{metadata: {name: d}, spec: {resources: {requests: {storage: 1Gi}}}}], selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: unnamed-claim}, spec: {serviceName: s, volumeClaimTemplates: [{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}], selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: env-name}, spec: {serviceName: s, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app", env: [{name: "1 x"}]}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: recreate}, spec: {serviceName: s, updateStrategy: {type: Recreate}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: no-unavailable}, spec: {serviceName: s, updateStrategy: {rollingUpdate: {maxUnavailable: 0}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: no-unavailable}, spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "app"}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: dotted.name}, spec: {completionMode: Indexed, completions: 2, template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: indexed-endless}, spec: {completionMode: Indexed, parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: own-name-label}, spec: {template: {metadata: {labels: {job-name: other}}, spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: own-prefixed-label}, spec: {template: {metadata: {labels: {batch.kubernetes.io/job-name: other}}, spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: own-selector}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: replacement}, spec: {podReplacementPolicy: Never, template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: zone-in-schedule}, spec: {schedule: "TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: unknown-zone}, spec: {schedule: "@daily", timeZone: Mars/Base, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: lowercase-zone}, spec: {schedule: "@daily", timeZone: Local, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: every}, spec: {schedule: "@every 1h", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}, spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: 9lives}, spec: {ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: mixed}, spec: {type: LoadBalancer, ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: same-zone}, spec: {trafficDistribution: PreferSameZone, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: low-node-port}, spec: {type: NodePort, ports: [{port: 80, nodePort: 8080}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: shared-node-port}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30080, protocol: UDP}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: twin-node-port}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 80, nodePort: 30080, protocol: UDP}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: external-policy}, spec: {externalTrafficPolicy: Local, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: external-ips-policy}, spec: {externalTrafficPolicy: Local, externalIPs: [192.0.2.1], ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: kubelet-port}, spec: {type: LoadBalancer, ports: [{port: 10250}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: source-range}, spec: {type: LoadBalancer, loadBalancerSourceRanges: [" 10.0.0.1/8"], ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: headless-balancer}, spec: {type: LoadBalancer, clusterIP: None, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: named-families}, spec: {type: ExternalName, externalName: a.example.com, ipFamilies: [IPv4]}}
---
{apiVersion: v1, kind: Service, metadata: {name: named-policy}, spec: {type: ExternalName, externalName: a.example.com, internalTrafficPolicy: Local}}
---
{apiVersion: v1, kind: Service, metadata: {name: ips-alone}, spec: {clusterIPs: [None], ports: [{port: 80}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: both-classes, annotations: {kubernetes.io/ingress.class: a}}, spec: {ingressClassName: a, defaultBackend: {service: {name: a, port: {number: 1}}}}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: other-classes, annotations: {kubernetes.io/ingress.class: b}}, spec: {ingressClassName: a, defaultBackend: {service: {name: a, port: {number: 1}}}}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: digit-backend}, spec: {defaultBackend: {service: {name: 9a, port: {number: 1}}}}}
---
{apiVersion: networking.k8s.io/v1beta1, kind: Ingress, metadata: {name: secret-name}, spec: {backend: {serviceName: a, servicePort: 1}, tls: [{secretName: Bad_Name}]}}
---
{apiVersion: networking.k8s.io/v1beta1, kind: Ingress, metadata: {name: wildcard-rule}, spec: {rules: [{host: "*.example.com", http: {paths: [{path: relative, backend: {serviceName: a, servicePort: 1}}]}}]}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: host-bits}, spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: 10.0.0.1/8}}]}]}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: whole-except}, spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}}]}]}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: selector-value}, spec: {podSelector: {matchExpressions: [{key: a, operator: In, values: ["b c"]}]}}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: three-types}, spec: {podSelector: {}, policyTypes: [Ingress, Ingress, Egress]}}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: loopback}, addressType: IPv4, endpoints: [{addresses: [127.0.0.1]}]}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: long-address}, addressType: IPv6, endpoints: [{addresses: ["fd00:0:0::1"]}]}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: one-pod}, spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: source-kind}, spec: {accessModes: [ReadWriteOnce], dataSourceRef: {kind: Dump, name: d}, resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: source-group}, spec: {accessModes: [ReadWriteOnce], dataSourceRef: {apiGroup: Bad_Group, kind: Dump, name: d}, resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: source-namespace}, spec: {accessModes: [ReadWriteOnce], dataSourceRef: {apiGroup: example.com, kind: Dump, name: d, namespace: other}, resources: {requests: {storage: 1Gi}}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: dotted-secret}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: d, volumeHandle: h, nodePublishSecretRef: {name: a.b, namespace: n1}}}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: affinity-value}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], local: {path: /a}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: ["b c"]}]}]}}}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: attributes-scope}, spec: {hard: {requests.storage: 1Gi}, scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: Exists}]}}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: affinity-scope}, spec: {hard: {pods: 1}, scopes: [CrossNamespacePodAffinity]}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: no-group}, spec: {scaleTargetRef: {apiVersion: v1, kind: Deployment, name: a}, maxReplicas: 2}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: three-parts}, spec: {scaleTargetRef: {apiVersion: a/b/c, kind: Deployment, name: a}, maxReplicas: 2}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: to-zero}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, minReplicas: 0, metrics: [{type: External, external: {metric: {name: m}, target: {type: Value, value: 1}}}]}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: no-policies}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, behavior: {scaleUp: {policies: []}}}}
---
{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: no-shares}, spec: {type: Limited, limited: {nominalConcurrencyShares: 0, limitResponse: {type: Reject}}}}
---
{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: also-exempt}, spec: {type: Exempt}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a.static.k8s.io}, webhooks: []}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: selector-value}, aggregationRule: {clusterRoleSelectors: [{matchExpressions: [{key: a, operator: In, values: ["b c"]}]}]}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: selector-value}, spec: {selector: {matchExpressions: [{key: a, operator: In, values: ["b c"]}]}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: bad-level, labels: {pod-security.kubernetes.io/enforce: strict}}, spec: {}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: bad-level-version, labels: {pod-security.kubernetes.io/enforce-version: "1.25"}}, spec: {}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: system-own}, value: 1}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: bare-finalizer, finalizers: [cleanup]}, data: {}}
---
{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: open}, spec: {runAsUser: {rule: RunAsAny}, seLinux: {rule: RunAsAny}, fsGroup: {rule: RunAsAny}, supplementalGroups: {rule: RunAsAny}, volumes: ["*"]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: quantities.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: quantities}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isQuantity(self)"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: optionals.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: optionals}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "optional.of(self).hasValue()"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: sets.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: sets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "sets.contains([self], ['a'])"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: addresses.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: addresses}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isIP(self)"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ranges.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: ranges}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isCIDR(self)"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: formats.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: formats}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "!format.dns1123Label().validate(self).hasValue()"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: versions.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: versions}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isSemver(self)"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pairs.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: pairs}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "[self].all(i, v, i == 0)"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: urls.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: urls}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "isURL(self)"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: formatted.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: formatted}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "'%s'.format([self]) != ''"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: quoted.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: quoted}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "strings.quote(self) != ''"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: sorted.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: sorted}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "[self].sort() == [self]"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: flattened.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: flattened}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "[[self]].flatten() == [self]"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: literals.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: literals}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "[1, 'a'].size() > 0"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: patterns.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: patterns}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "self.matches('(')"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: durations.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: durations}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "duration('1x') > duration('1s')"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: joined.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: joined}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, maxLength: 40, x-kubernetes-validations: [{rule: "[self].join(',') != ''"}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: selfless.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: selfless}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string, x-kubernetes-validations: [{rule: "true", optionalOldSelf: true}]}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: intsets.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: intsets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object, properties: {a: {type: string}}}}}}}}]}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: costly.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Edge, plural: costly}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: array, items: {type: string}, x-kubernetes-validations: [{rule: "self.all(a, a.contains('x'))"}]}}}}}]}}
---
{apiVersion: v1, kind: ReplicationController, metadata: {name: prefixed, generateName: Bad_}, spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: app}]}}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: owned-twice, ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: u, controller: true}, {apiVersion: v1, kind: Pod, name: a, uid: u, controller: true}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: restart-misspelt}, spec: {initContainers: [{name: i, image: app, restartPolicy: always}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: restart-unknown}, spec: {containers: [{name: c, image: app, restartPolicy: Sometimes}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: image-mount}, spec: {volumes: [{name: v, image: {reference: app}}], containers: [{name: c, image: app, volumeMounts: [{name: v, mountPath: ""}]}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: image-and-more}, spec: {volumes: [{name: V_, image: {reference: app}, nfs: {}}], containers: [{name: c, image: app}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: image-beside}, spec: {volumes: [{name: v, image: {reference: app}}, {name: w}], containers: [{name: c, image: app, volumeMounts: [{name: w, mountPath: ""}]}]}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: nameless-source}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: app}]}}, volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: ""}}}]}}
---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: capital-domain}, spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpu}}], constraints: [{matchAttribute: Example.com/numa}]}}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: bigs.example.com}, spec: {group: example.com, scope: Cluster, names: {kind: Big, plural: bigs}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, format: int32, minimum: 1.5, default: 2147483648}}}}}]}}
---
{apiVersion: farm.example.com/v1, kind: Harvest, metadata: {name: past-int32}, spec: {crews: [{name: a}], tonnes: 2147483648}}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: zone-slashes}, spec: {schedule: "@daily", timeZone: America//Lima, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: app}]}}}}}}

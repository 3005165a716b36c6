ServiceMonitor.*monitoring.coreos.com:
  makes-more: never
  selects:
  - kind: Service
    selector: spec.selector
    namespaces: spec.namespaceSelector.matchNames.*
    all-namespaces: spec.namespaceSelector.any
    ports: spec.endpoints.*.port
  needs:
  - each: [spec.endpoints.*.basicAuth.*, spec.endpoints.*.bearerTokenSecret, spec.endpoints.*.authorization.credentials, spec.endpoints.*.tlsConfig.keySecret, spec.endpoints.*.tlsConfig.*.secret]
    unless: .optional
    kind: Secret
    name: <.name>
    key: <.key>
    relation: scrapes with

PodMonitor.*monitoring.coreos.com:
  makes-more: never
  selects:
  - kind: Pod
    selector: spec.selector
    namespaces: spec.namespaceSelector.matchNames.*
    all-namespaces: spec.namespaceSelector.any
    ports: spec.podMetricsEndpoints.*.port

ServiceMonitor.*monitoring.*:
  makes-more: never
  texts:
  - {each: spec.endpoints.*, when: .path=/federate, at: .params.*.*, language: promql-selector}

PodMonitor.monitoring.rhobs:
  makes-more: never

PrometheusRule.*:
  makes-more: never

PrometheusRule.monitoring.coreos.com:
  texts:
  - {at: spec.groups.*.rules.*.expr, language: promql}
  - {each: spec.groups.*.rules.*, when: .alert, at: [.labels.*, .annotations.*], language: alert-template}

Probe.monitoring.coreos.com:
  makes-more: never

ScrapeConfig.monitoring.coreos.com:
  makes-more: never
  texts:
  - {when: spec.metricsPath=/federate, at: spec.params.*.*, language: promql-selector}

AlertmanagerConfig.monitoring.coreos.com:
  makes-more: never
  needs:
  - {each: spec.receivers.*.*.*.*, when: .key, unless: .optional, kind: Secret, name: <.name>, key: <.key>, relation: notifies with}

Prometheus.monitoring.coreos.com:
  needs:
  - {kind: ServiceAccount, name: <spec.serviceAccountName>, relation: runs as}
  - {each: spec.secrets.*, kind: Secret, name: <.>, relation: mounts}
  - {each: spec.configMaps.*, kind: ConfigMap, name: <.>, relation: mounts}
  - {each: spec.additionalScrapeConfigs, unless: .optional, kind: Secret, name: <.name>, key: <.key>, relation: takes scrape jobs from}
  makes:
  - {kind: Service, name: prometheus-operated}

Alertmanager.monitoring.coreos.com:
  needs:
  - {kind: ServiceAccount, name: <spec.serviceAccountName>, relation: runs as}
  - {each: spec.secrets.*, kind: Secret, name: <.>, relation: mounts}
  - {each: spec.configMaps.*, kind: ConfigMap, name: <.>, relation: mounts}
  makes:
  - {kind: Service, name: alertmanager-operated}

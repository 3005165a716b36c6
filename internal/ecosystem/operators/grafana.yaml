Grafana?*.grafana.integreatly.org:
  makes-more: never

GrafanaDashboard.grafana.integreatly.org:
  needs:
  - {each: spec.configMapRef, unless: .optional, kind: ConfigMap, name: <.name>, key: <.key>, relation: takes its JSON from}
  - {kind: GrafanaFolder, group: grafana.integreatly.org, name: <spec.folderRef>, relation: goes into}

GrafanaDatasource.grafana.integreatly.org:
  needs:
  - {each: spec.valuesFrom.*.valueFrom.secretKeyRef, unless: .optional, kind: Secret, name: <.name>, key: <.key>, relation: takes a value from}

Grafana.grafana.integreatly.org:
  makes-more: rarely
  pods: spec.deployment.spec.template
  makes:
  - {kind: Service, name: <metadata.name>-service}
  - {kind: Service, name: <metadata.name>-alerting}
  - {kind: ServiceAccount, name: <metadata.name>-sa}
  - {kind: Secret, name: <metadata.name>-admin-credentials}
  - {kind: ConfigMap, name: <metadata.name>-ini}
  - {kind: ConfigMap, name: <metadata.name>-plugins}
  - {when: spec.persistentVolumeClaim, kind: PersistentVolumeClaim, name: <metadata.name>-pvc}

ScaledObject.keda.sh:
  makes-more: never
  needs:
  - {each: spec.scaleTargetRef, kind: [<.kind>, Deployment], group: [<.apiVersion>, apps], name: <.name>, relation: scales}
  - &authentication
    each: spec.triggers.*.authenticationRef
    kind: [<.kind>, TriggerAuthentication]
    group: keda.sh
    name: <.name>
    relation: authenticates by

ScaledJob.keda.sh:
  pods: spec.jobTargetRef.template
  needs:
  - *authentication

TriggerAuthentication.keda.sh:
  makes-more: never
  needs:
  - {each: spec.secretTargetRef.*, kind: Secret, name: <.name>, key: <.key>, relation: authenticates with}
  - {each: spec.configMapTargetRef.*, kind: ConfigMap, name: <.name>, key: <.key>, relation: reads}

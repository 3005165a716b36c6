Service.serving.knative.dev:
  makes:
  - {kind: Service, name: <metadata.name>}

DomainMapping.serving.knative.dev:
  needs:
  - {each: spec.ref, kind: <.kind>, group: <.apiVersion>, name: <.name>, relation: routes to}

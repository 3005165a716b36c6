VerticalPodAutoscaler.autoscaling.k8s.io:
  makes-more: never
  needs:
  - {each: spec.targetRef, kind: <.kind>, group: [<.apiVersion>, apps], name: <.name>, relation: scales}

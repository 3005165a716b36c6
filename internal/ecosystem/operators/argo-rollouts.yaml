Rollout.argoproj.io:
  needs:
  - each: [spec.strategy.*.activeService, spec.strategy.*.previewService, spec.strategy.*.stableService, spec.strategy.*.canaryService]
    kind: Service
    name: <.>
    relation: shifts the traffic of
  - {each: spec.workloadRef, kind: <.kind>, group: <.apiVersion>, name: <.name>, relation: takes its pods from}
  - {each: spec.strategy.**.templates.*, unless: .clusterScope, kind: AnalysisTemplate, group: argoproj.io, name: <.templateName>, relation: is judged by}

ConstraintTemplate.templates.gatekeeper.sh:
  makes-more: never
  defines:
  - {group: constraints.gatekeeper.sh, kind: <spec.crd.spec.names.kind>}
  texts:
  - {at: [spec.targets.*.rego, spec.targets.*.libs.*, spec.targets.*.code.*.source.rego, spec.targets.*.code.*.source.libs.*], language: rego}
  - {at: [spec.targets.*.code.*.source.*.*.expression, spec.targets.*.code.*.source.*.*.messageExpression], language: cel}

"*.constraints.gatekeeper.sh":
  cluster-scoped: true
  makes-more: never

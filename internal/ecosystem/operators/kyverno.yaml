# A name or a namespace with a variable in it may turn out to be any.
"*Policy.kyverno.io":
  makes:
  - {each: spec.rules.*.generate, kind: <.kind>, group: <.apiVersion>, namespace: <.namespace>, name: <.name>}

"*Policy.policies.kyverno.io":
  texts:
  - {at: [spec.validations.*.expression, spec.validations.*.messageExpression, spec.variables.*.expression, spec.matchConditions.*.expression], language: cel}

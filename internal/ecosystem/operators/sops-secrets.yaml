SopsSecret.isindir.github.com:
  makes:
  - {each: spec.secretTemplates.*, kind: Secret, name: <.name>}

VaultSecret.ricoberger.de:
  makes:
  - {kind: Secret, name: <metadata.name>}

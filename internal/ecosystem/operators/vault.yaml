Vault*Secret.secrets.hashicorp.com:
  makes:
  - {kind: Secret, name: [<spec.destination.name>, <metadata.name>]}

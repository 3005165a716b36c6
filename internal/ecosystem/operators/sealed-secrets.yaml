"*.bitnami.com":
  makes-more: never

SealedSecret.bitnami.com:
  makes:
  - kind: Secret
    name: <metadata.name>
    keys:
    - names: [<spec.encryptedData>, <spec.template.data>]

SecretProviderClass.secrets-store.csi.x-k8s.io:
  makes:
  - each: spec.secretObjects.*
    kind: Secret
    name: <.secretName>
    keys:
    - names: <.data.*.key>

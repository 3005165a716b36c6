ObjectBucketClaim.objectbucket.io:
  makes-more: never
  makes:
  - {kind: Secret, name: <metadata.name>}
  - {kind: ConfigMap, name: <metadata.name>}

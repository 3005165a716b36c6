OnePasswordItem.onepassword.com:
  makes:
  - {kind: Secret, name: <metadata.name>}

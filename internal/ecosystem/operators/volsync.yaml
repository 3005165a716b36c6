ReplicationSource.volsync.backube:
  needs:
  - {kind: PersistentVolumeClaim, name: <spec.sourcePVC>, relation: backs up}
  - {kind: Secret, name: <spec.restic.repository>, relation: reaches its repository with}

ReplicationDestination.volsync.backube:
  needs:
  - {kind: Secret, name: <spec.restic.repository>, relation: reaches its repository with}

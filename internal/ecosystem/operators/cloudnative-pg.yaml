Cluster.postgresql.cnpg.io:
  makes-more: rarely
  needs:
  - {each: spec.bootstrap.*.secret, kind: Secret, name: <.name>, relation: takes its owner's password from}
  - {when: spec.enableSuperuserAccess, kind: Secret, name: <spec.superuserSecret.name>, relation: takes its superuser's password from}
  - {each: spec.managed.roles.*.passwordSecret, kind: Secret, name: <.name>, relation: takes a role's password from}
  - {each: spec.backup.barmanObjectStore.*.*, when: .key, kind: Secret, name: <.name>, key: <.key>, relation: backs up with}
  - {each: [spec.storage, spec.walStorage], kind: StorageClass, group: storage.k8s.io, name: <.storageClass>, relation: asks for storage of}
  makes:
  - {kind: Service, name: <metadata.name>-rw}
  - {unless: spec.managed.services.disabledDefaultServices.*=ro, kind: Service, name: <metadata.name>-ro}
  - {unless: spec.managed.services.disabledDefaultServices.*=r, kind: Service, name: <metadata.name>-r}
  - {each: spec.managed.services.additional.*, kind: Service, name: <.serviceTemplate.metadata.name>}
  - unless: spec.bootstrap.*.secret.name
    kind: Secret
    name: <metadata.name>-app
    keys: &credentials
    - names: [username, user, password, pgpass, dbname, host, port, uri, jdbc-uri, fqdn-uri, fqdn-jdbc-uri]
  - {when: spec.enableSuperuserAccess, unless: spec.superuserSecret.name, kind: Secret, name: <metadata.name>-superuser, keys: *credentials}
  - {kind: Secret, name: <metadata.name>-ca}
  - {kind: Secret, name: <metadata.name>-server}
  - {kind: Secret, name: <metadata.name>-replication}
  - {kind: ServiceAccount, name: <metadata.name>}

Pooler.postgresql.cnpg.io:
  needs: &cluster
  - {kind: Cluster, group: postgresql.cnpg.io, name: <spec.cluster.name>, relation: belongs to}
  makes:
  - {kind: Service, name: <metadata.name>}

"*Backup.postgresql.cnpg.io":
  makes-more: never
  needs: *cluster

Database.postgresql.cnpg.io:
  makes-more: never
  needs: *cluster

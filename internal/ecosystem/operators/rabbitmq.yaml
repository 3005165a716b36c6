RabbitmqCluster.rabbitmq.com:
  makes:
  - {kind: Service, name: <metadata.name>}
  - {kind: Service, name: <metadata.name>-nodes}
  - {kind: Secret, name: <metadata.name>-default-user}

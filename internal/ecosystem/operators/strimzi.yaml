Kafka.kafka.strimzi.io:
  makes:
  - {kind: Service, name: <metadata.name>-kafka-bootstrap}
  - {kind: Service, name: <metadata.name>-kafka-brokers}
  - {kind: Secret, name: <metadata.name>-cluster-ca-cert}
  - {kind: Secret, name: <metadata.name>-clients-ca-cert}

KafkaUser.kafka.strimzi.io:
  makes:
  - {when: spec.authentication.type=tls|scram-sha-512, kind: Secret, name: <metadata.name>}

KafkaTopic.kafka.strimzi.io:
  makes-more: never

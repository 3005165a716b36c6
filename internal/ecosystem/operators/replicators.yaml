# Reflector, kubed and kubernetes-replicator copy what is annotated for them into other namespaces.
Secret: &copied
  makes:
  - {when: "metadata.annotations[reflector.v1.k8s.emberstack.com/reflection-auto-enabled]", kind: <kind>, namespace: "*", name: <metadata.name>}
  - {when: "metadata.annotations[kubed.appscode.com/sync]", kind: <kind>, namespace: "*", name: <metadata.name>}
  - {when: "metadata.annotations[replicator.v1.mittwald.de/replicate-to]", kind: <kind>, namespace: "*", name: <metadata.name>}
  - {when: "metadata.annotations[replicator.v1.mittwald.de/replicate-to-matching]", kind: <kind>, namespace: "*", name: <metadata.name>}

ConfigMap: *copied

Certificate.cert-manager.io:
  makes:
  - {when: "spec.secretTemplate.annotations[reflector.v1.k8s.emberstack.com/reflection-auto-enabled]", kind: Secret, namespace: "*", name: <spec.secretName>}
  - {when: "spec.secretTemplate.annotations[replicator.v1.mittwald.de/replicate-to]", kind: Secret, namespace: "*", name: <spec.secretName>}

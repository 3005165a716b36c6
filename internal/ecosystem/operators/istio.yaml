"*.networking.istio.io":
  makes-more: never

"*.security.istio.io":
  makes-more: never

VirtualService.networking.istio.io:
  needs:
  - {each: spec.gateways.*, unless: .=mesh, kind: Gateway, group: networking.istio.io, name: <.>, form: namespace/name, relation: attaches to}
  - each: [spec.http.*.route.*.destination, spec.tls.*.route.*.destination, spec.tcp.*.route.*.destination, spec.http.*.mirror]
    kind: Service
    name: <.host>
    form: host
    port: .port.number
    relation: routes to

# To the mesh, such a host is as good as a Service.
ServiceEntry.networking.istio.io:
  makes:
  - {each: spec.hosts.*, kind: Service, name: <.>, form: host}

Deployment.apps:
  makes:
  - {when: spec.template.metadata.labels.app=istiod, kind: ConfigMap, namespace: "*", name: istio-ca-root-cert}

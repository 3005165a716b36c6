package apiserver

import (
	"testing"

	"github.com/slipway-lint/slipway/schemas"
)

// No recorded server stands on both sides of these changes, so the releases are those of Kubernetes' source.
func TestValidationChangesInItsOwnRelease(t *testing.T) {
	disk := workload("DaemonSet", "", "volumes: [{name: d, gcePersistentDisk: {pdName: d}}], "+oneContainer)
	local := object("v1", "Service", "spec: {externalIPs: [192.0.2.1], externalTrafficPolicy: Local, ports: [{port: 80}]}")
	class := "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, annotations: {kubernetes.io/ingress.class: a}}, " +
		"spec: {ingressClassName: a, defaultBackend: {service: {name: web, port: {number: 80}}}}}"
	volume := object("v1", "PersistentVolume", "spec: {capacity: {storage: 1}, accessModes: [ReadWriteOnce], "+
		"csi: {driver: d, volumeHandle: h, nodePublishSecretRef: {name: a.b, namespace: c}}}")
	budget := object("policy/v1", "PodDisruptionBudget", "spec: {selector: {matchExpressions: [{key: a, operator: In, values: [a b]}]}}")
	for name, c := range map[string]struct {
		object           string
		refuses, accepts schemas.Version
	}{
		"a disk that pods share":            {disk, 28, 29},
		"a traffic policy for external IPs": {local, 28, 29},
		"an ingress class given twice":      {class, 26, 27},
		"a dot in a driver's Secret":        {volume, 26, 27},
		"a selector's value":                {budget, 26, 25},
	} {
		request := Request{Object: parse(t, c.object)}
		if verdict := New(c.refuses, nil).Judge(request); !verdict.Refused {
			t.Errorf("%s: %s accepts it", name, c.refuses)
		}
		if verdict := New(c.accepts, nil).Judge(request); verdict.Refused {
			t.Errorf("%s: %s refuses it: %v", name, c.accepts, messages(verdict))
		}
	}
}

package pod

import (
	"strings"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/sample"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const nonRoot = sample.Namespace + sample.Next + sample.Deployment + "        securityContext:\n          runAsNonRoot: true\n"

// CannotStartRule documents pod-cannot-start.
var CannotStartRule = &analyzers.Rule{
	Name:     ruleid.PodCannotStart.Name,
	Severity: finding.Error,
	Summary:  "The server accepts a pod that the kubelet or the scheduler never starts.",
	Why: "The server does not parse an image's name, compare a claim with its volume, or look for a node. " +
		"The apply succeeds, and the pod stays Pending, or waits with a reason such as InvalidImageName or CreateContainerConfigError. " +
		"Nodes are compared only where --cluster shows them.",
	Remedy:  "Change the field that the finding names.",
	Example: analyzers.Example{Failing: nonRoot + "          runAsUser: 0\n", Mended: nonRoot + "          runAsUser: 1000\n"},
}

const mountsClaim = sample.Namespace + sample.Next + `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: shop
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
` + sample.Next + sample.Deployment + `        volumeMounts:
        - {name: data, mountPath: /data}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
`

// ContentionRule documents volume-contention.
var ContentionRule = &analyzers.Rule{
	Name:     ruleid.VolumeContention.Name,
	Severity: finding.Warning,
	Pack:     "reliability",
	Summary:  "A rollout, or several replicas, need a single-writer claim twice.",
	Why: "A ReadWriteOnce volume attaches to one node at a time, and a ReadWriteOncePod volume to one pod. " +
		"A second pod waits for it, and a rolling update keeps the old pod until the new one is ready.",
	Remedy: "Use the Recreate strategy with one replica, a StatefulSet with a claim template, or a ReadWriteMany claim.",
	Example: analyzers.Example{
		Failing: mountsClaim,
		Mended:  strings.Replace(mountsClaim, "  selector:\n", "  strategy: {type: Recreate}\n  selector:\n", 1),
	},
}

//go:build siblings

package apiserver

// k8s.io/kubernetes requires its sibling modules at v0.0.0, which does not exist, so `go list -m all`
// fails unless go.mod raises each. This file is never built. It keeps `go mod tidy` from dropping
// the siblings that the product does not import.
import (
	_ "k8s.io/cloud-provider/credentialconfig"
	_ "k8s.io/cluster-bootstrap"
	_ "k8s.io/cri-api"
	_ "k8s.io/cri-client/pkg/util"
	_ "k8s.io/cri-streaming"
	_ "k8s.io/csi-translation-lib"
	_ "k8s.io/externaljwt"
	_ "k8s.io/kube-controller-manager"
	_ "k8s.io/kube-proxy"
	_ "k8s.io/metrics"
	_ "k8s.io/mount-utils"
	_ "k8s.io/sample-apiserver/pkg/apis/wardle"
)

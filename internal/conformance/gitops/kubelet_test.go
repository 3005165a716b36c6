//go:build conformance && linux

package gitops

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

type pod struct {
	header `json:",inline"`
	Spec   corev1.PodSpec   `json:"spec"`
	Status corev1.PodStatus `json:"status"`
}

// need is a ConfigMap or a Secret, or with a key, that key of it.
type need struct{ kind, namespace, name, key string }

// needs covers the ways in which the generated pods read ConfigMaps and Secrets.
func (p pod) needs() []need {
	var needs []need
	add := func(kind, name, key string, optional *bool) {
		if !ptr.Deref(optional, false) {
			needs = append(needs, need{kind, p.Metadata.Namespace, name, key})
		}
	}
	for _, container := range p.Spec.Containers {
		for _, from := range container.EnvFrom {
			if ref := from.ConfigMapRef; ref != nil {
				add("ConfigMap", ref.Name, "", ref.Optional)
			}
		}
		for _, variable := range container.Env {
			if ref := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{}).SecretKeyRef; ref != nil {
				add("Secret", ref.Name, ref.Key, ref.Optional)
			}
		}
	}
	return needs
}

func (c *cluster) provisions() map[need]bool {
	held := map[need]bool{}
	for _, kind := range []string{"ConfigMap", "Secret"} {
		for _, item := range list[struct {
			Metadata metav1.ObjectMeta `json:"metadata"`
			Data     map[string]string `json:"data"`
		}](c, "v1", kind) {
			held[need{kind, item.Metadata.Namespace, item.Metadata.Name, ""}] = true
			for key := range item.Data {
				held[need{kind, item.Metadata.Namespace, item.Metadata.Name, key}] = true
			}
		}
	}
	return held
}

// playKubelet starts each pod that has what it needs, and reports the others.
func (c *cluster) playKubelet() []report {
	var reports []report
	held := c.provisions()
pods:
	for _, p := range list[pod](c, "v1", "Pod") {
		if p.Status.Phase != corev1.PodPending {
			continue
		}
		for _, n := range p.needs() {
			if !held[n] {
				reports = append(reports, report{p.Metadata.Namespace, stuck, fmt.Sprintf("a pod lacks %s %s %s", n.kind, n.name, n.key)})
				continue pods
			}
		}
		status := `status: {phase: Succeeded}`
		if p.Spec.RestartPolicy == corev1.RestartPolicyAlways {
			status = `status: {phase: Running, conditions: [{type: Ready, status: "True"}]}`
		}
		if err := c.patch(p.header, parse(status), "status"); !apierrors.IsNotFound(err) {
			must(c.t, err)
		}
	}
	return reports
}

// playStorage gives each claim a volume.
func (c *cluster) playStorage() {
	for _, claim := range list[corev1.PersistentVolumeClaim](c, "v1", "PersistentVolumeClaim") {
		if claim.Spec.VolumeName != "" {
			continue
		}
		volume := newObject("for-"+string(claim.UID), "v1", "PersistentVolume", fmt.Sprintf(`spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce],
  hostPath: {path: /none}, claimRef: {namespace: %s, name: %s, uid: "%s"}}`, claim.Namespace, claim.Name, claim.UID))
		if err := c.create(volume); !apierrors.IsAlreadyExists(err) {
			must(c.t, err)
		}
	}
}

// idleWorkloads reports those whose pods have not started, or were never admitted.
func (c *cluster) idleWorkloads() []report {
	type workload struct {
		header `json:",inline"`
		Spec   struct {
			Replicas *int `json:"replicas"`
		} `json:"spec"`
		Status struct {
			ReadyReplicas int         `json:"readyReplicas"`
			Succeeded     int         `json:"succeeded"`
			Conditions    []condition `json:"conditions"`
		} `json:"status"`
	}
	var reports []report
	for _, w := range append(list[workload](c, "apps/v1", "Deployment"), list[workload](c, "batch/v1", "Job")...) {
		if w.Status.ReadyReplicas+w.Status.Succeeded < ptr.Deref(w.Spec.Replicas, 1) {
			reports = append(reports, report{w.Metadata.Namespace, stuck, fmt.Sprintf("%s does not run %s", w.header, conditionOf(w.Status.Conditions, "ReplicaFailure").Message)})
		}
	}
	return reports
}

type condition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

func conditionOf(conditions []condition, name string) condition {
	for _, c := range conditions {
		if c.Type == name {
			return c
		}
	}
	return condition{}
}

package pod

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func (w workload) checkContention() {
	if w.Pods.Count == 0 || w.Pods.Finite || w.IsPartlyUnknown("spec", "replicas") || w.IsPartlyUnknown("spec", "strategy") {
		return
	}
	for _, volume := range w.Pods.Spec().Get("volumes").Items() {
		claim := w.claimOf(volume)
		if claim == nil {
			continue
		}
		modes := claim.Object.Get("spec", "accessModes")
		isOnePod := slices.Contains(modes.Texts(), string(corev1.ReadWriteOncePod))
		if !isOnePod && (!slices.Equal(modes.Texts(), []string{string(corev1.ReadWriteOnce)}) || w.staysOnOneNode() || w.needsNoAttachment(claim)) {
			continue
		}
		found := finding.Finding{
			Rule: ruleid.VolumeContention, Effect: finding.FailsLater,
			Related: []finding.Related{phrase.Related(claim, modes, "the claim's access mode")},
		}
		where := " on another node"
		if isOnePod {
			where = ""
		}
		switch {
		case w.Pods.Count > 1 || w.Is("DaemonSet"):
			found.Message = fmt.Sprintf("the pods of %s share the %s claim %s, so a second pod%s never starts", w.ID, modes.Texts()[0], claim.Name, where)
			found.Remedy = "Run one replica, give each its own claim with a StatefulSet, or use a ReadWriteMany claim."
		case w.keepsOldPodInRollout():
			found.Message = fmt.Sprintf("%s starts a new pod before it stops the one that holds the %s claim %s, so a rollout%s hangs", w.ID, modes.Texts()[0], claim.Name, where)
			found.Remedy = "Set strategy.type to Recreate."
		default:
			continue
		}
		w.report(phrase.At(w.Item, volume.Get("persistentVolumeClaim", "claimName"), found))
	}
}

func (w workload) staysOnOneNode() bool {
	spec := w.Pods.Spec()
	return spec.Get("nodeName").Exists() || spec.Get("nodeSelector").Key(corev1.LabelHostname).Exists() ||
		slices.ContainsFunc(spec.Get("affinity", "podAffinity", required).Items(), func(term manifest.Value) bool {
			return term.Get("topologyKey").Text() == corev1.LabelHostname
		})
}

// needsNoAttachment is true of a volume that draws all its pods to one node, or that any node can mount.
func (w workload) needsNoAttachment(claim *cluster.Item) bool {
	volume := w.volumeOf(claim)
	return volume != nil && slices.ContainsFunc([]string{"local", "hostPath", "nfs"}, func(source string) bool { return volume.Object.Get("spec", source).Exists() })
}

// volumeOf returns the volume in the input that a claim names, or nil.
func (w workload) volumeOf(claim *cluster.Item) *cluster.Item {
	return w.step.Run.Nearest(cluster.CoreID(kindVolume, "", claim.Object.Get("spec", "volumeName").Text()))
}

// keepsOldPodInRollout rounds as the Deployment controller does for one replica.
func (w workload) keepsOldPodInRollout() bool {
	strategy := w.Object.Get("spec", "strategy")
	if !w.Is("Deployment") || strategy.Get("type").Text() == "Recreate" {
		return false
	}
	ofOne := func(name string, roundsUp bool) int {
		amount := intstr.FromString("25%")
		if field := strategy.Get("rollingUpdate", name); field.Exists() {
			amount = intstr.Parse(fmt.Sprint(field.Data()))
		}
		// The server refuses an amount that does not parse.
		count, _ := intstr.GetScaledValueFromIntOrPercent(&amount, 1, roundsUp)
		return count
	}
	return ofOne("maxUnavailable", false) == 0 && ofOne("maxSurge", true) > 0
}

package pod

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	storage "k8s.io/component-helpers/storage/volume"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const kindVolume = "PersistentVolume"

// binder pairs the claims of a run with the volumes that they name, as the volume controller does.
type binder struct {
	run    *rehearsal.Run
	report func(finding.Finding)
	// takers holds the first claim that can bind each volume.
	takers map[string]*cluster.Item
}

func newBinder(run *rehearsal.Run, report func(finding.Finding)) *binder {
	return &binder{run: run, report: report, takers: map[string]*cluster.Item{}}
}

func (b *binder) check(step *rehearsal.Step) {
	claim := step.Item
	name := claim.Object.Get("spec", "volumeName")
	if name.Text() == "" || !claim.Knows(name) || claim.HasUnknownName() || step.Verdict.Refused ||
		step.Existing != nil && step.Existing.Object.Get("status", "phase").Text() == string(corev1.ClaimBound) {
		return
	}
	id := cluster.CoreID(kindVolume, "", name.Text())
	volume := b.run.Nearest(id)
	if volume == nil {
		b.checkAbsent(claim, name, id)
		return
	}
	field, reason := b.obstacle(claim, volume)
	if reason == "" {
		b.takers[volume.Name] = claim
		return
	}
	found := finding.Finding{
		Rule: ruleid.PodCannotStart, Effect: b.effectOfPending(claim),
		Message: fmt.Sprintf("%s cannot bind %s, which %s, so it stays Pending and no pod that mounts it starts", claim.ID, volume.ID, reason),
		Remedy:  "Make the claim and the volume agree, or name another volume.",
		Related: []finding.Related{phrase.Related(volume, volume.Object.Get("spec"), "the volume")},
	}
	if other := b.run.StepOf(volume); other != nil && other.Run != b.run && !b.run.Follows(other.Run) {
		found.Doubts = found.Doubts.With(finding.UnorderedBundle, "the volume comes from another bundle")
	}
	b.report(phrase.At(claim, field, found))
}

// checkAbsent speaks only where the cluster is known or a volume has a similar name, as most volumes are made outside of manifests.
func (b *binder) checkAbsent(claim *cluster.Item, name manifest.Value, id cluster.ID) {
	for _, index := range b.run.Indexes() {
		for range index.Supplies(id) {
			return
		}
	}
	lookup, hint := b.run.Lookup(id), phrase.Nearest(b.run.Indexes(), id)
	if lookup.Presence == cluster.Present || b.run.Bundle.Incomplete || lookup.Presence == cluster.Unknown && hint == "" {
		return
	}
	b.report(phrase.At(claim, name, finding.Finding{
		Rule: ruleid.ReferenceMissing, Effect: b.effectOfPending(claim), Doubts: slices.Concat(lookup.Doubts, b.run.CreatorOf(id).Doubts()),
		Message: fmt.Sprintf("%s names %s, which nothing creates, so it stays Pending%s", claim.ID, id, phrase.Unless(lookup.Doubts, nil)),
		Remedy:  hint + "Add the volume, or correct the name.",
	}))
}

func (b *binder) effectOfPending(claim *cluster.Item) finding.Effect {
	for _, index := range b.run.Indexes() {
		for _, user := range index.Workloads(claim.Namespace) {
			if user.Pods.Count > 0 && slices.ContainsFunc(user.Pods.Spec().Get("volumes").Items(), func(volume manifest.Value) bool {
				return volume.Get("persistentVolumeClaim", "claimName").Text() == claim.Name
			}) {
				return finding.NeverRuns
			}
		}
	}
	return finding.DoesNothing
}

// obstacle returns the field of the claim that the volume does not meet, and what the volume does instead.
func (b *binder) obstacle(claimItem, volumeItem *cluster.Item) (field manifest.Value, reason string) {
	claim, isClaim := decode[corev1.PersistentVolumeClaim](claimItem, claimItem.Object.Root())
	volume, isVolume := decode[corev1.PersistentVolume](volumeItem, volumeItem.Object.Root())
	spec := claimItem.Object.Get("spec")
	if !isClaim || !isVolume {
		return spec, ""
	}
	// A volume that is reserved for the claim is bound without any comparison.
	if owner := volume.Spec.ClaimRef; owner != nil {
		if owner.Name != claimItem.Name || owner.Namespace != claimItem.Namespace && (claim.Namespace != "" || !b.run.Bundle.NamespaceGuessed) {
			return spec.Get("volumeName"), fmt.Sprintf("is reserved for the claim %s/%s", owner.Namespace, owner.Name)
		}
		return spec, ""
	}
	offered := storage.GetPersistentVolumeClass(volume)
	wanted, isKnown := b.classOf(claim)
	switch taker := b.takers[volume.Name]; {
	case volume.Spec.Capacity.Storage().Cmp(*claim.Spec.Resources.Requests.Storage()) < 0:
		return spec.Get("resources", "requests").Key("storage"), "holds only " + volume.Spec.Capacity.Storage().String()
	case isKnown && wanted != offered:
		return spec.Get("storageClassName"), fmt.Sprintf("has the storage class %q and not %q", offered, wanted)
	case storage.CheckVolumeModeMismatches(&claim.Spec, &volume.Spec):
		return spec.Get("volumeMode"), "has another volumeMode"
	case !storage.CheckAccessModes(claim, volume):
		return spec.Get("accessModes"), "offers only " + phrase.List(volumeItem.Object.Get("spec", "accessModes").Texts())
	case taker != nil && taker.ID != claimItem.ID:
		return spec.Get("volumeName"), "goes to " + taker.String()
	}
	return spec, ""
}

// classOf returns a claim's storage class, which is the cluster's default if it names none.
func (b *binder) classOf(claim *corev1.PersistentVolumeClaim) (class string, isKnown bool) {
	if _, isAnnotated := claim.Annotations[corev1.BetaStorageClassAnnotation]; isAnnotated || claim.Spec.StorageClassName != nil {
		return storage.GetPersistentVolumeClaimClass(claim), true
	}
	for _, index := range b.run.Indexes() {
		for _, item := range index.OfKind(schema.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}, "") {
			if item.Object.Annotation("storageclass.kubernetes.io/is-default-class") != "true" {
				continue
			}
			// Whether it is there in time, and which of two is the newer, is not known.
			if b.run.StepOf(item) != nil || class != "" && class != item.Name {
				return "", false
			}
			class = item.Name
		}
	}
	return class, b.run.Target.Complete
}

// claimOf returns the claim in the input behind a volume of the pods, or nil.
func (w workload) claimOf(volume manifest.Value) *cluster.Item {
	name := volume.Get("persistentVolumeClaim", "claimName")
	// A StatefulSet's claim template takes the place of a volume of the same name.
	isReplaced := slices.ContainsFunc(w.Object.Get("spec", "volumeClaimTemplates").Items(), func(template manifest.Value) bool {
		return template.Get("metadata", "name").Text() == volume.Get("name").Text()
	})
	if name.Text() == "" || !w.Knows(name) || isReplaced {
		return nil
	}
	return w.step.Run.Nearest(cluster.CoreID(cluster.KindClaim, w.Namespace, name.Text()))
}

// checkVolumeModes reports a block device that is mounted, and a file system that is used as a device.
func (w workload) checkVolumeModes() {
	modes := map[string]string{}
	note := func(name manifest.Value, holder *cluster.Item, spec manifest.Value) {
		if mode := spec.Get("volumeMode"); holder.Knows(mode) {
			modes[name.Text()] = cmp.Or(mode.Text(), string(corev1.PersistentVolumeFilesystem))
		}
	}
	for _, volume := range w.Pods.Spec().Get("volumes").Items() {
		if claim := w.claimOf(volume); claim != nil {
			note(volume.Get("name"), claim, claim.Object.Get("spec"))
		} else if spec := volume.Get("ephemeral", "volumeClaimTemplate", "spec"); spec.Exists() {
			note(volume.Get("name"), w.Item, spec)
		}
	}
	for _, template := range w.Object.Get("spec", "volumeClaimTemplates").Items() {
		note(template.Get("metadata", "name"), w.Item, template.Get("spec"))
	}
	for _, container := range w.Pods.Containers() {
		for list, refused := range map[string]corev1.PersistentVolumeMode{"volumeMounts": corev1.PersistentVolumeBlock, "volumeDevices": corev1.PersistentVolumeFilesystem} {
			for _, use := range container.Get(list).Items() {
				if name := use.Get("name"); modes[name.Text()] == string(refused) {
					w.stuck(name, finding.Finding{
						Message: fmt.Sprintf("the volume %q has the volumeMode %s and is listed in %s, so the kubelet never sets it up for %s", name.Text(), refused, list, w.ID),
						Remedy:  "List a Block claim in volumeDevices, and a Filesystem claim in volumeMounts.",
					})
				}
			}
		}
	}
}

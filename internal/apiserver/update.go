package apiserver

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// ratchetingSince is the release from which an update may keep what a CRD's schema no longer allows.
const ratchetingSince = 30

// update is an apply to an object that exists, as the server's validation gets it.
type update struct {
	object, old runtime.Object
	// errs are those that the server raises before it validates.
	errs field.ErrorList
	// removalsKnown is false where nothing says which fields the last apply set, and this one removes.
	removalsKnown bool
}

// planUpdate returns nil where there is no update, or too little is known of the existing object.
func (t *trial) planUpdate() *update {
	if !t.request.isUpdate() {
		return nil
	}
	sender := newTrial(t.server, t.request, t.kind)
	sender.keepsNulls = true
	sent := sender.screen(t.request.Object.Content)
	old := t.storedObject(sent)
	if old == nil {
		return nil
	}
	previous := t.previouslyApplied()
	merged, err := t.merge(previous, sent, old)
	if err != nil {
		if previous != nil && len(t.unknown) == 0 {
			t.keyless = t.missingMergeKey(err)
		}
		return nil
	}
	object, err := t.decodeSent(merged)
	if err != nil {
		return nil
	}
	planned := &update{object: object, old: old, removalsKnown: previous != nil || t.request.Mode == Replace}
	t.keepIdentity(object, old)
	t.defaultHostPorts(object)
	switch typed := object.(type) {
	case *core.Service:
		planned.errs = t.inOwnRange(allocate(typed, old.(*core.Service)))
	case *core.Pod:
		readmit(typed, old.(*core.Pod))
	}
	t.kind.strategy.PrepareForUpdate(t.kind.context, object, old)
	return planned
}

func (t *trial) keepIdentity(object, old runtime.Object) {
	to, errTo := meta.Accessor(object)
	from, errFrom := meta.Accessor(old)
	if errTo != nil || errFrom != nil {
		return
	}
	to.SetName(from.GetName())
	to.SetNamespace(from.GetNamespace())
	to.SetUID(from.GetUID())
	to.SetResourceVersion(from.GetResourceVersion())
	to.SetGeneration(from.GetGeneration())
	to.SetCreationTimestamp(from.GetCreationTimestamp())
	to.SetDeletionTimestamp(from.GetDeletionTimestamp())
	to.SetDeletionGracePeriodSeconds(from.GetDeletionGracePeriodSeconds())
	to.SetManagedFields(nil)
	t.dropRepeatedOwners(to)
}

// readmit gives a pod back the tolerations that admission adds on every write.
func readmit(pod, old *core.Pod) {
	admit(pod)
	for _, toleration := range old.Spec.Tolerations {
		has := slices.ContainsFunc(pod.Spec.Tolerations, func(own core.Toleration) bool { return own.Key == toleration.Key })
		if !has && strings.HasPrefix(toleration.Key, "node.kubernetes.io/") {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, toleration)
		}
	}
}

// validateUpdate tells the faults of the object itself, which createErrors has too, from those that
// the existing object causes.
func (t *trial) validateUpdate(planned *update, createErrors field.ErrorList) {
	errs := slices.Concat(planned.errs, t.updateErrors(planned.object, planned.old))
	var inherited field.ErrorList
	if len(errs) > 0 {
		// What is wrong with the existing object as it stands comes of the way that it was saved.
		inherited = t.updateErrors(planned.old.DeepCopyObject(), planned.old)
	}
	errs = append(errs, t.removedUpdateValidationErrors(planned.object, planned.old)...)
	ofOld := t.removedValidationErrors(planned.old)
	for _, err := range t.removedValidationErrors(planned.object) {
		if !hasError(ofOld, err) {
			errs = append(errs, err)
		}
	}
	var own, caused field.ErrorList
	for _, err := range errs {
		switch {
		case hasError(createErrors, err):
			own = append(own, err)
		case !hasError(inherited, err):
			caused = append(caused, err)
		}
	}
	t.addErrors(own)
	t.addConflicts(caused, planned)
}

func (t *trial) updateErrors(object, old runtime.Object) field.ErrorList {
	errs := append(rest.ValidateUpdate(t.kind.context, object, old, t.kind.strategy), t.podSecurityLabelErrors(object)...)
	if _, isCustom := t.kind.codec.(customCodec); isCustom && t.kind.release < ratchetingSince {
		errs = append(errs, t.kind.strategy.Validate(t.kind.context, object)...)
	}
	return orderVolumeErrors(errs, object)
}

// hasError disregards list indexes, which a merge can shift.
func hasError(errs field.ErrorList, wanted *field.Error) bool {
	return slices.ContainsFunc(errs, func(err *field.Error) bool {
		return err.Type == wanted.Type && err.Detail == wanted.Detail && withoutIndexes(err.Field) == withoutIndexes(wanted.Field)
	})
}

// mutableFields are the changes to pass over when the server blames a whole spec.
var mutableFields = map[string]string{
	"StatefulSet":           `^spec\.(replicas|ordinals|template|updateStrategy|revisionHistoryLimit|persistentVolumeClaimRetentionPolicy|minReadySeconds)`,
	"PersistentVolumeClaim": `^spec\.(resources\.requests|volumeAttributesClassName)`,
	"PersistentVolume":      `^spec\.(capacity|accessModes|persistentVolumeReclaimPolicy|storageClassName|mountOptions|claimRef)`,
	"Pod":                   `^spec\.(\w+\[\d+\]\.image$|tolerations|activeDeadlineSeconds|schedulingGates)`,
}

// addConflicts reports each error at the field whose change brings it about.
func (t *trial) addConflicts(errs field.ErrorList, planned *update) {
	if len(errs) == 0 {
		return
	}
	before, _ := t.kind.contentOf(planned.old)
	after, _ := t.kind.contentOf(planned.object)
	old, merged := (&manifest.Object{Content: before}).Root(), (&manifest.Object{Content: after}).Root()
	var told []manifest.Path
	for _, err := range errs[:min(len(errs), maxFaults)] {
		blamed, _ := t.resolve(err.Field)
		if strings.HasPrefix(err.Field, "spec.clusterIPs") && !t.written(blamed).Exists() {
			blamed = manifest.NewPath("spec", "clusterIP")
		}
		changes := t.changesUnder(old.At(blamed), merged.At(blamed))
		known := slices.DeleteFunc(slices.Clone(changes), t.isUnknown)
		excuse := t.addedValidationOf(err)
		if len(known) == 0 && (len(changes) > 0 || t.isUnknown(blamed)) || excuse != nil && !excuse.barren || isSkippedRules(err) {
			continue
		}
		found := t.conflict(objection{Error: err, path: blamed}, known, old, merged)
		if isLeftOver := len(changes) == 0 && !t.written(blamed).Exists(); isLeftOver && !planned.removalsKnown {
			found = found.doubted(finding.UnknownValue, "it is not known who set the field")
			found.problem += "; the server refuses the update unless the applier itself set that field"
		}
		if !slices.ContainsFunc(told, func(path manifest.Path) bool { return samePath(path, found.path) }) {
			told = append(told, found.path)
			t.add(found)
		}
	}
}

func (t *trial) conflict(found objection, changes []manifest.Path, old, merged manifest.Value) fault {
	made := fault{
		rule: ruleid.ImmutableField, path: found.path,
		problem: nameOf(found.path) + " does not fit the object in the cluster",
		remedy:  "Keep the value that the cluster holds, give the object a new name, or, if nothing in it must be kept, delete it before the apply.",
	}
	if len(changes) > 0 {
		const mostConflicting = 20
		made.path, made.conflicting = changes[0], changes[1:min(len(changes), mostConflicting)]
		made.problem = nameOf(made.path) + " " + t.describeChange(made.path, old.At(made.path).Data(), merged.At(made.path).Data())
	} else if !t.written(found.path).Exists() {
		made.problem = nameOf(found.path) + " is left over from the object in the cluster"
		made.remedy = "Remove that field from the object in the cluster, or delete the object before the apply."
	}
	// A pod's reason goes on with a diff.
	found.Detail, _, _ = strings.Cut(found.Detail, "\n")
	reason := cmp.Or(t.detailOf(found), strings.ToLower(found.Type.String()))
	if reason == "field is immutable" {
		made.problem += fmt.Sprintf(", but %s is immutable", nameOf(found.path))
	} else {
		made.problem += ": " + reason
	}
	return made
}

func (t *trial) describeChange(path manifest.Path, before, after any) string {
	switch {
	case before == nil:
		return "is added to the object in the cluster"
	case after == nil:
		return "is removed from the object in the cluster"
	case before == allocatedIPv4 || before == allocatedIPv6:
		return "changes from the address that the cluster allocated to " + quote(after)
	case isScalar(before) && isScalar(after) && !t.isSecret(path):
		return fmt.Sprintf("changes from %s in the cluster to %s", quote(before), quote(after))
	}
	return "differs from the object in the cluster"
}

// changesUnder returns the paths at which two values differ, with those that are written first.
func (t *trial) changesUnder(before, after manifest.Value) []manifest.Path {
	changes := differences(before, after)
	if mutable, ok := mutableFields[t.kind.gvk.Kind]; ok && len(before.Path()) == 1 {
		fixed := slices.DeleteFunc(slices.Clone(changes), func(path manifest.Path) bool { return pattern(mutable).MatchString(path.String()) })
		if len(fixed) > 0 {
			changes = fixed
		}
	}
	var written, others []manifest.Path
	for _, path := range changes {
		if t.written(path).Exists() {
			written = append(written, t.marked(path))
		} else {
			others = append(others, t.marked(path))
		}
	}
	return append(written, others...)
}

func differences(before, after manifest.Value) []manifest.Path {
	var paths []manifest.Path
	oldItems, newItems := before.Items(), after.Items()
	switch {
	case reflect.DeepEqual(before.Data(), after.Data()):
	case before.Map() != nil && after.Map() != nil:
		keys := maps.Clone(before.Map())
		maps.Copy(keys, after.Map())
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			paths = append(paths, differences(before.Get(key), after.Get(key))...)
		}
	case len(oldItems) > 0 && len(oldItems) == len(newItems):
		for i := range oldItems {
			paths = append(paths, differences(oldItems[i], newItems[i])...)
		}
	default:
		paths = append(paths, after.Path())
	}
	return paths
}

// checkPreconditions reports a manifest that still names the uid or revision of an earlier object.
func (t *trial) checkPreconditions() {
	if !t.request.isUpdate() {
		return
	}
	for _, name := range []string{"resourceVersion", "uid"} {
		path := manifest.NewPath("metadata", name)
		sent, held := t.written(path).Text(), t.request.Existing.Root().At(path).Text()
		if sent == "" || sent == held || name == "resourceVersion" && sent == "0" {
			continue
		}
		found := fault{
			rule: ruleid.ImmutableField, path: path, remedy: "Remove the field: the server sets it.",
			problem: fmt.Sprintf("%s is not that of the object in the cluster, %s", t.subject(path, sent), quote(held)),
		}
		if held == "" {
			found = found.doubted(finding.UnknownValue, "the cluster's copy does not show the field")
			found.problem = t.subject(path, sent) + " makes the apply fail unless the object in the cluster has the very same"
		}
		t.addUnlessUnknown(found)
	}
}

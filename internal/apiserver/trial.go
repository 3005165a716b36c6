package apiserver

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/kubernetes/pkg/apis/core"
	podsecurity "k8s.io/pod-security-admission/api"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const (
	// placeholderUID stands for the one that the server draws, so that verdicts do not vary.
	placeholderUID = "00000000-0000-4000-8000-000000000000"
	// strictDecodingSince is the release from which kubectl leaves the schema to the server.
	strictDecodingSince = 25
	// maxFaults bounds the findings on one object, and so the work on one that is made of faults.
	maxFaults = 1000
)

// trial is the judging of one request.
type trial struct {
	server  *Server
	request Request
	kind    *endpoint
	faults  []fault
	// unknown are the fields whose values cannot be known offline, or were taken out.
	unknown []unknownValue
	// keyless is the merge key whose absence stops a client-side apply from making its patch.
	keyless manifest.Path
	// dropped are the list items that a feature gate takes out. They stay, so that paths fit.
	dropped []manifest.Path
	// checksRequired is true where the applier asks for a schema's required fields, and unwritten
	// are those that it would miss.
	checksRequired bool
	unwritten      []manifest.Path
	failsToDecode  bool
	// keepsNulls is true for an update, where a null removes a field.
	keepsNulls bool
}

func newTrial(server *Server, request Request, kind *endpoint) *trial {
	t := &trial{server: server, request: request, kind: kind}
	t.checksRequired = kind.release < strictDecodingSince && request.Mode != ServerSide && !request.Lenient
	for _, path := range request.Object.Unknown {
		t.unknown = append(t.unknown, unknownValue{path: path})
	}
	return t
}

func (t *trial) run() []fault {
	fits := t.checkRequest()
	t.checkPreconditions()
	if t.kind.shape != nil && fits && t.checkOverruns() {
		t.validate(t.screen(t.request.Object.Content))
		t.addUnwritten()
	}
	return t.sortedFaults()
}

// validate takes screened content through the server's create or update.
func (t *trial) validate(content map[string]any) {
	defer func() {
		// A server answers a panic in its validation with an internal error.
		if recover() != nil && len(t.unknown) == 0 {
			t.add(fault{
				rule: ruleid.InvalidValue, problem: "Kubernetes' validation crashes on this object",
				remedy: "Look for an empty list item, or a field that lacks the one that goes with it.",
			})
		}
	}()
	object, err := t.decodeSent(content)
	if err != nil {
		t.addDecodeError(err)
		return
	}
	if t.kind.strategy == nil {
		return
	}
	t.checkExpressions(content)
	errs := t.createErrors(object)
	if len(errs) > 0 {
		t.markNewFieldsUnknown(content)
		t.countOverrun(errs)
	}
	if planned := t.planUpdate(); planned != nil {
		t.validateUpdate(planned, errs)
		object = planned.object
	} else {
		t.addErrors(errs)
	}
	if len(errs) == 0 {
		t.addWarnings(t.kind.strategy.WarningsOnCreate(t.kind.context, object))
	}
	t.checkTemplates(object)
	t.addKeyless()
}

// addDecodeError reports what screening cannot see: the schemas nested in a CRD. For another kind
// the error means only that a field's Go type has changed since the target release.
func (t *trial) addDecodeError(err error) {
	if failure, ok := errors.AsType[*decodeError](err); ok && t.kind.gvk.GroupKind() == crdKind {
		t.undecodable(fault{rule: ruleid.WrongType, path: failure.path, problem: failure.Error(), remedy: "Write it as JSON Schema defines it."})
	}
}

// prepare does to a new object what the server does before it validates.
func (t *trial) prepare(object runtime.Object) field.ErrorList {
	t.identify(object)
	t.defaultHostPorts(object)
	var errs field.ErrorList
	switch typed := object.(type) {
	case *core.Service:
		errs = t.inOwnRange(allocate(typed, nil))
	case *core.Pod:
		admit(typed)
	}
	t.kind.strategy.PrepareForCreate(t.kind.context, object)
	return errs
}

func (t *trial) identify(object runtime.Object) {
	accessor, err := meta.Accessor(object)
	if err != nil {
		return
	}
	rest.WipeObjectMetaSystemFields(accessor)
	accessor.SetUID(placeholderUID)
	accessor.SetResourceVersion("")
	accessor.SetManagedFields(nil)
	accessor.SetCreationTimestamp(metav1.NewTime(time.Unix(1, 0).UTC()))
	accessor.SetNamespace(t.namespace())
	t.dropRepeatedOwners(accessor)
	if prefix := accessor.GetGenerateName(); accessor.GetName() == "" && prefix != "" {
		accessor.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx")
	}
}

func (t *trial) dropRepeatedOwners(object metav1.Object) {
	const dropsSince = 20
	owners := object.GetOwnerReferences()
	if len(owners) < 2 || t.kind.release < dropsSince {
		return
	}
	byUID := map[types.UID]metav1.OwnerReference{}
	object.SetOwnerReferences(slices.DeleteFunc(owners, func(owner metav1.OwnerReference) bool {
		earlier, seen := byUID[owner.UID]
		byUID[owner.UID] = owner
		return seen && reflect.DeepEqual(earlier, owner)
	}))
}

func (t *trial) namespace() string {
	switch {
	case t.kind.strategy == nil:
		return t.request.Namespace
	case t.kind.strategy.NamespaceScoped():
		return cmp.Or(t.request.Namespace, t.request.Object.Namespace(), metav1.NamespaceDefault)
	}
	return ""
}

func (t *trial) createErrors(object runtime.Object) field.ErrorList {
	errs := t.prepare(object)
	if crd, ok := object.(*apiextensions.CustomResourceDefinition); ok && t.kind.gvk.Version == "v1beta1" {
		return t.betaCRDErrors(crd)
	}
	errs = append(errs, t.podSecurityLabelErrors(object)...)
	errs = append(errs, rest.ValidateCreate(t.kind.context, object, t.kind.strategy)...)
	return append(orderVolumeErrors(errs, object), t.removedValidationErrors(object)...)
}

// podSecurityLabelErrors is the one check of admission that hangs on nothing but the object.
func (t *trial) podSecurityLabelErrors(object runtime.Object) field.ErrorList {
	const podSecuritySince = 23
	namespace, ok := object.(*core.Namespace)
	if !ok || t.kind.release < podSecuritySince {
		return nil
	}
	_, errs := podsecurity.PolicyToEvaluate(namespace.Labels, podsecurity.Policy{})
	return errs
}

func (t *trial) defaulted() (result runtime.Object) {
	defer func() {
		if recover() != nil {
			result = nil
		}
	}()
	object, err := t.kind.codec.decode(t.screen(t.request.Object.Content))
	if err != nil || t.failsToDecode {
		return nil
	}
	if t.kind.strategy == nil {
		t.identify(object)
	} else if update := t.planUpdate(); update != nil {
		object = update.object
	} else {
		t.prepare(object)
	}
	if result, err = t.kind.codec.encode(object); err != nil {
		return nil
	}
	return result
}

func (t *trial) add(found fault) {
	if !t.isFull() {
		t.faults = append(t.faults, found)
	}
}

func (t *trial) isFull() bool { return len(t.faults) > maxFaults }

func (t *trial) addUnlessUnknown(found fault) {
	if !t.request.Object.IsUnknown(found.path) {
		t.add(found)
	}
}

func (t *trial) undecodable(found fault) {
	t.failsToDecode = t.failsToDecode || !t.request.Object.IsUnknown(found.path)
	t.addUnlessUnknown(found)
}

// addUnwritten reports the required fields that the server's validation has not spoken of.
func (t *trial) addUnwritten() {
	for _, path := range t.unwritten {
		told := slices.ContainsFunc(t.faults, func(f fault) bool { return f.outcome == refused && f.path.HasPrefix(path) })
		if !told && !t.isUnknown(path) {
			t.add(fault{
				rule: ruleid.MissingField, path: path, remedy: fmt.Sprintf("Add %s.", lastKey(path)),
				problem: fmt.Sprintf("%s is missing, and the schema of Kubernetes %s requires it", nameOf(path), t.kind.release),
			})
		}
	}
}

// sortedFaults returns one fault for each field and rule, in an order that does not vary.
func (t *trial) sortedFaults() []fault {
	if t.isFull() {
		worst := slices.MinFunc(t.faults, func(a, b fault) int { return cmp.Compare(a.outcome, b.outcome) })
		return []fault{{
			rule: ruleid.LimitExceeded, outcome: min(worst.outcome, unjudged), remedy: "Check that its apiVersion and kind are the ones that were meant.",
			problem: fmt.Sprintf("this %s is past the limit of %d faults in one object, so they are not listed", t.kind.gvk.Kind, maxFaults),
		}}
	}
	slices.SortFunc(t.faults, func(a, b fault) int {
		return cmp.Or(strings.Compare(a.path.String(), b.path.String()), cmp.Compare(a.outcome, b.outcome), strings.Compare(a.problem, b.problem))
	})
	return slices.CompactFunc(t.faults, func(a, b fault) bool { return a.problem == b.problem && samePath(a.path, b.path) })
}

func (t *trial) written(path manifest.Path) manifest.Value { return t.request.Object.Root().At(path) }

// isSecret reports whether the value at path must stay out of messages.
func (t *trial) isSecret(path manifest.Path) bool {
	if t.kind.gvk.Kind == "Secret" {
		isName := len(path) > 1 && path[0].Key == "metadata" && path[1].Key != "annotations"
		return !isName
	}
	// Custom kinds embed Secrets, or copy their layout.
	return slices.ContainsFunc(path, func(step manifest.Segment) bool {
		return step.Key == "stringData" || step.Key == "data" && t.kind.gvk.Kind != "ConfigMap"
	})
}

// subject names a field and quotes its value, if that may be shown.
func (t *trial) subject(path manifest.Path, value any) string {
	if !isScalar(value) || t.isSecret(path) {
		return nameOf(path)
	}
	return nameOf(path) + " " + quote(value)
}

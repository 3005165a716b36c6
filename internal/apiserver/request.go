package apiserver

import (
	"encoding/json"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const (
	maxRequestBytes = 3 << 20
	// maxStoredBytes is etcd's default limit on one request.
	maxStoredBytes = 3 << 19
	// worstEscape is how many bytes of JSON one byte of a string can become.
	worstEscape = 6
)

// checkRequest reports what fails before the server decodes the object, and whether to go on.
func (t *trial) checkRequest() bool {
	object := t.request.Object
	t.checkName()
	if t.request.Mode == ServerSide {
		t.checkServerFields()
	}
	if t.kind.gvk.GroupKind() == crdKind && countRules(object.Content) > maxRules {
		t.add(fault{
			rule: ruleid.LimitExceeded, outcome: unjudged, remedy: "Split the CRD, or merge its rules.",
			problem: fmt.Sprintf("this CRD is past the limit of %d CEL rules, so neither it nor its resources are judged", maxRules),
		})
		return false
	}
	return roughSize(object.Content)*worstEscape < apivalidation.TotalAnnotationSizeLimitB/2 || t.checkSize()
}

// checkName reports an object that the applier has no name to send under.
func (t *trial) checkName() {
	metadata := t.request.Object.Get("metadata")
	name, prefix := metadata.Get("name"), metadata.Get("generateName")
	switch {
	case name.Exists() && name.Data() != "":
	case prefix.Text() != "" && t.request.Mode != Create && !t.request.GeneratesNames:
		t.add(t.ofApplier(fault{
			rule: ruleid.MissingField, path: prefix.Path(), onKey: true,
			problem: "metadata.name is missing, and an apply cannot use generateName",
			remedy:  "Give the object a name, or send it with kubectl create (--applier create).",
		}))
	case !prefix.Exists() && t.kind.gvk.Kind == "LimitRange" && t.request.Mode != Create:
		// The server would name a LimitRange. For any other kind, its validation misses the name.
		t.addUnlessUnknown(fault{rule: ruleid.MissingField, path: name.Path(), problem: "metadata.name is missing", remedy: "Add metadata.name."})
	}
}

// ofApplier weakens a fault that another applier would not meet, if the applier is only a guess.
func (t *trial) ofApplier(found fault) fault {
	if t.request.ApplierGuessed && found.outcome == refused {
		found = found.doubted(finding.GuessedApplier, "nothing says who applies it")
		found.problem += "; kubectl apply fails on it"
		found.subject = "client-side apply and " + found.path.String()
	}
	return found
}

func (t *trial) checkSize() bool {
	applied, annotations := t.lastApplied()
	size := len(applied)
	if t.request.Mode == ClientSide {
		t.checkLastApplied(size, annotations)
	}
	_, isTyped := t.kind.codec.(typedCodec)
	limit, holder := maxRequestBytes, "a request"
	if storedAsJSON := !isTyped || t.kind.gvk.GroupKind() == crdKind; storedAsJSON && size <= maxRequestBytes {
		limit, holder = maxStoredBytes, "etcd"
	}
	if size > limit && len(t.request.Object.Unknown) == 0 {
		t.add(fault{
			rule: ruleid.InvalidValue, remedy: "Split the object, or keep the bulk of its data elsewhere.",
			problem: fmt.Sprintf("the object is %d bytes of JSON, and %s takes %d at most", size, holder, limit),
		})
	}
	return size <= maxRequestBytes
}

func (t *trial) checkLastApplied(size int, annotations map[string]any) {
	own := 0
	for key, value := range annotations {
		text, _ := value.(string)
		own += len(key) + len(text)
	}
	total := own + len(corev1.LastAppliedConfigAnnotation) + size
	if limit := apivalidation.TotalAnnotationSizeLimitB; total > limit && own <= limit {
		found := fault{
			rule: ruleid.InvalidValue, path: manifest.NewPath("metadata", "annotations"),
			problem: fmt.Sprintf("client-side apply copies the object into the last-applied annotation, "+
				"which makes metadata.annotations %d bytes long where %d is the limit", total, limit),
			remedy: "Apply it server-side (kubectl apply --server-side and --applier server-side; in Argo CD, ServerSideApply=true), or make it smaller.",
		}
		if len(t.request.Object.Unknown) > 0 {
			found = found.doubted(finding.UnknownValue, "some of its values are not known offline")
		}
		t.add(t.ofApplier(found))
	}
}

// lastApplied returns the text that kubectl saves of an object, and the object's other annotations.
func (t *trial) lastApplied() (text []byte, annotations map[string]any) {
	content, metadata := maps.Clone(t.request.Object.Content), map[string]any{}
	annotations = map[string]any{}
	maps.Copy(metadata, t.request.Object.Get("metadata").Map())
	maps.Copy(annotations, t.request.Object.Get("metadata", "annotations").Map())
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	delete(metadata, "namespace")
	if namespace := t.namespace(); namespace != "" {
		metadata["namespace"] = namespace
	}
	content["metadata"], metadata["annotations"] = metadata, annotations
	// Only a number that JSON cannot write fails here, and reading has refused that.
	text, _ = json.Marshal(content)
	return append(text, '\n'), annotations
}

// roughSize is the length of data as JSON, but for escapes, and never less.
func roughSize(data any) int {
	const punctuation = 4
	size := punctuation
	switch data := data.(type) {
	case map[string]any:
		for key, value := range data {
			size += len(key) + roughSize(value)
		}
	case []any:
		for _, item := range data {
			size += roughSize(item)
		}
	case string:
		size += len(data)
	}
	return size
}

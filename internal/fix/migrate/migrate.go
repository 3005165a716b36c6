// Package migrate knows what it takes to move an object to a later API version and keep its behaviour.
package migrate

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Migration is the move of one written object between two API versions.
type Migration struct {
	From, To schema.GroupVersionKind
	// Written is the object as its file has it, and Built what each bundle makes of it.
	Written manifest.Value
	Built   []manifest.Value
}

// Steps are the changes to one document.
type Steps struct {
	Changes []edit.Change
	// Caveat is what a person should check afterwards, if anything.
	Caveat string
}

// OfObject returns the steps for the written object or a built one. The error says why there are none.
func (m Migration) OfObject(object manifest.Value) (Steps, error) { return m.steps(object, false) }

// OfPatch returns the steps for a strategic merge patch to the object.
func (m Migration) OfPatch(patch manifest.Value) (Steps, error) { return m.steps(patch, true) }

func (m Migration) steps(top manifest.Value, isPatch bool) (Steps, error) {
	r := &reshaper{Migration: m, top: top, spec: top.Get("spec"), isPatch: isPatch}
	r.change(edit.Set{Path: manifest.NewPath("apiVersion"), Text: m.To.GroupVersion().String()})
	err := r.reshape()
	return r.Steps, err
}

// reshaper gathers the steps for one document.
type reshaper struct {
	Migration
	Steps
	top, spec manifest.Value
	isPatch   bool
}

// sameShape holds the kinds whose fields and defaults are the same in all their versions.
var sameShape = []string{
	"APIService", "CSIDriver", "CSINode", "CSIStorageCapacity", "ClusterRole", "ClusterTrustBundle", "ControllerRevision",
	"CronJob", "FlowSchema", "IPAddress", "IngressClass", "Lease", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
	"NetworkPolicy", "PodSecurityPolicy", "PriorityClass", "Role", "ServiceCIDR", "StorageClass", "ValidatingAdmissionPolicy",
	"ValidatingAdmissionPolicyBinding", "VolumeAttachment", "VolumeAttributesClass",
}

var errShapeDiffers = errors.New("the two versions differ in ways that take a person's decision")

func (r *reshaper) reshape() error {
	switch r.From.Kind {
	case "Deployment", "DaemonSet", "ReplicaSet", "StatefulSet":
		return r.workload()
	case "Ingress":
		return r.ingress()
	case "HorizontalPodAutoscaler":
		return r.autoscaler()
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return r.webhooks()
	case "RoleBinding", "ClusterRoleBinding":
		return r.binding()
	case "PodDisruptionBudget":
		r.disruptionBudget()
	case "PriorityLevelConfiguration":
		return r.priorityLevel()
	case "RuntimeClass":
		return refuseIf(r.From.Version == "v1alpha1")
	case "EndpointSlice":
		return refuseIf(slices.ContainsFunc(r.top.Get("endpoints").Items(), func(e manifest.Value) bool { return e.Get("topology").Exists() }))
	case "CustomResourceDefinition":
		return errors.New("v1 drops every field that the schema does not list, so the schema takes a person's review")
	default:
		return refuseIf(!slices.Contains(sameShape, r.From.Kind))
	}
	return nil
}

func refuseIf(differs bool) error {
	if differs {
		return errShapeDiffers
	}
	return nil
}

func (r *reshaper) change(change edit.Change) { r.Changes = append(r.Changes, change) }

// drop removes a field that the new version lacks.
func (r *reshaper) drop(mapping manifest.Value, key string) {
	if _, written := mapping.Map()[key]; written {
		r.change(edit.Remove{Path: mapping.Get(key).Path()})
	}
}

// fill writes out those of the defaults that a mapping lacks.
func (r *reshaper) fill(mapping manifest.Value, defaults edit.Fields) {
	if mapping.Map() == nil {
		return
	}
	var missing edit.Fields
	for _, field := range defaults {
		if value := mapping.Get(field.Key); !value.Exists() {
			r.drop(mapping, field.Key)
			missing = append(missing, field)
		} else if nested, ok := field.Value.(edit.Fields); ok {
			r.fill(value, nested)
		}
	}
	if len(missing) > 0 {
		r.change(edit.Add{Path: mapping.Path(), Fields: missing})
	}
}

// nest gathers fields of a mapping under a new key. Those that are not written are left out.
func (r *reshaper) nest(mapping manifest.Value, key string, fields edit.Fields) {
	fields = slices.DeleteFunc(fields, func(field edit.Field) bool {
		old, moves := field.Value.(edit.Moved)
		return moves && !mapping.Get(string(old)).Exists()
	})
	if len(fields) > 0 {
		r.change(edit.Nest{Path: mapping.Path(), Field: edit.Field{Key: key, Value: fields}})
	}
}

// one returns a mapping of one field.
func one(key string, value any) edit.Fields { return edit.Fields{{Key: key, Value: value}} }

func moved(key, old string) edit.Fields { return one(key, edit.Moved(old)) }

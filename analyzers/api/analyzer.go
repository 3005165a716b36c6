// Package api reports objects whose kind the target release does not serve, or soon will not.
package api

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/schemas"
)

// Analyzer reports the api rules.
var Analyzer = &analyzers.Analyzer{
	Name:  "api",
	Rules: []*analyzers.Rule{removedRule, deprecatedRule, unavailableRule, unknownKindRule},
	Run:   run,
}

var (
	apiVersionField = manifest.Path{{Key: "apiVersion"}}
	kindField       = manifest.Path{{Key: "kind"}}
)

// use is a kind sent to a release. All objects that share one have the same fault, or none.
type use struct {
	schema.GroupVersionKind
	// apiVersion is as written, which a malformed one's group and version do not keep.
	apiVersion string
	target     schemas.Version
}

func run(pass *analyzers.Pass) error {
	faults := map[use]*finding.Finding{}
	for _, run := range pass.Rehearsal.Runs {
		for _, step := range run.Steps {
			object := step.Object
			if !hasKnownType(object) {
				continue
			}
			for _, found := range customFaults(step) {
				pass.Report(run, found)
			}
			u := use{object.GVK(), object.APIVersion(), run.Target.Version}
			fault, judged := faults[u]
			if !judged {
				fault = u.fault()
				faults[u] = fault
			}
			if fault != nil && !step.IsProvided() {
				found := fault.On(object, fault.Field)
				found.Namespace = step.Namespace
				pass.Report(run, found)
			}
		}
	}
	return nil
}

func hasKnownType(object *manifest.Object) bool {
	return object.APIVersion() != "" && object.Kind() != "" &&
		!object.IsUnknown(apiVersionField) && !object.IsUnknown(kindField)
}

// fault returns the finding for a use, with its field but not yet its object, or nil.
func (u use) fault() *finding.Finding {
	switch schemas.For(u.target).Standing(u.GroupVersionKind) {
	case schemas.Removed:
		return u.removed()
	case schemas.Deprecated:
		return u.deprecated()
	case schemas.NotYet:
		return u.notYet()
	case schemas.Off:
		return u.off()
	case schemas.Unknown:
		if !schemas.CouldBeCustom(u.GroupVersionKind) {
			return u.unknown()
		}
	case schemas.Served:
	}
	return nil
}

func (u use) String() string { return u.apiVersion + " " + u.Kind }

func refusal(rule ruleid.ID, message string) *finding.Finding {
	return &finding.Finding{Rule: rule, Effect: finding.Refused, Cure: finding.CureEdit, Field: apiVersionField, Message: message}
}

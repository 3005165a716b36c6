package helm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// HookAnnotation lists the events at which Helm creates an object.
const HookAnnotation = "helm.sh/hook"

var knownEvents = []string{
	"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-rollback", "post-rollback",
	"pre-delete", "post-delete", "test", "test-success",
}

// HookEvents returns the events of a hook as Helm reads them, and nil for any other object.
func HookEvents(object *manifest.Object) []string {
	if _, isHook := object.Get("metadata", "annotations").Map()[HookAnnotation]; !isHook {
		return nil
	}
	events := strings.Split(strings.ToLower(object.Annotation(HookAnnotation)), ",")
	for i, event := range events {
		events[i] = strings.TrimSpace(event)
	}
	return events
}

// dropsForHook reports an object that Helm leaves out, since it does not know one of its events.
func (r *Result) dropsForHook(object *manifest.Object) bool {
	field, events := manifest.NewPath("metadata", "annotations").Key(HookAnnotation), HookEvents(object)
	at := slices.IndexFunc(events, func(event string) bool { return !slices.Contains(knownEvents, event) })
	if at < 0 || object.IsUnknown(field) || strings.Contains(events[at], "${") {
		return false
	}
	found := finding.Finding{
		Rule: ruleid.ObjectDropped, Effect: finding.DoesNothing,
		Message: fmt.Sprintf("Helm knows no hook %q, so it leaves out %s %q altogether", events[at], object.Kind(), object.Name()),
		Remedy:  "The events are " + strings.Join(knownEvents[:len(knownEvents)-1], ", ") + ", parted by commas.",
	}
	switch hint := suggest.DidYouMean(events[at], knownEvents); {
	case events[at] == "crd-install":
		found.Remedy = "Only Helm 2 had that hook. CRDs belong in the crds folder."
		if len(r.CRDs) > 0 {
			// The chart serves Helm 2 as well.
			found.Effect = finding.Advice
		}
	case hint != "":
		found.Message += "; " + hint
	}
	r.Findings = append(r.Findings, found.On(object, field))
	return true
}

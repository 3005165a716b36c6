package api

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/schemas"
)

func (u use) history() schemas.History {
	history, _ := schemas.HistoryOf(u.GroupVersionKind)
	return history
}

func (u use) removed() *finding.Finding {
	found := refusal(ruleid.APIRemoved, fmt.Sprintf("%s was removed in Kubernetes %s", u, u.history().Removed))
	if u.target != u.history().Removed {
		found.Message += fmt.Sprintf(", so %s refuses it", u.target)
	} else {
		found.Message += ", which refuses it"
	}
	if !u.offerReplacement(found) {
		found.Remedy = u.successor()
	}
	return found
}

func (u use) deprecated() *finding.Finding {
	history := u.history()
	found := &finding.Finding{Rule: ruleid.APIDeprecated, Effect: finding.FailsLater, Field: apiVersionField}
	found.Message = fmt.Sprintf("%s has been deprecated since Kubernetes %s", u, history.Deprecated)
	if history.Removed == 0 {
		found.Effect = finding.Advice
		found.Message += ", but no removal is planned"
	} else {
		found.Message += fmt.Sprintf(" and is refused from %s on", history.Removed)
	}
	if !u.offerReplacement(found) {
		found.Remedy = u.successor()
	}
	return found
}

func (u use) notYet() *finding.Finding {
	history := u.history()
	found := refusal(ruleid.APIUnavailable, fmt.Sprintf("%s arrives in Kubernetes %s, so %s refuses it", u, history.Introduced, u.target))
	later := fmt.Sprintf("If the cluster runs %s or later, say so with --kube-version.", history.Introduced)
	if history.FirstServed == 0 {
		later = fmt.Sprintf("Even %s serves it only when it is switched on.", history.Introduced)
	}
	u.offerReplacement(found)
	found.Remedy = strings.TrimSpace(found.Remedy + "\n" + later)
	return found
}

func (u use) off() *finding.Finding {
	found := refusal(ruleid.APIUnavailable, fmt.Sprintf("%s is off by default in Kubernetes %s, so it is refused", u, u.target))
	if !u.offerReplacement(found) {
		found.Remedy = u.successor()
	}
	found.Remedy += "\n" + switchOn(u.GroupVersionKind)
	return found
}

// offerReplacement completes a finding with the version that the target serves, if there is one.
func (u use) offerReplacement(found *finding.Finding) bool {
	replacement, ok := schemas.For(u.target).Replacement(u.GroupVersionKind)
	if !ok {
		return false
	}
	apiVersion := replacement.GroupVersion().String()
	found.Message += "; use " + apiVersion
	found.Remedy = fmt.Sprintf("Change apiVersion to %s, which %s serves.", apiVersion, u.target)
	if !schemas.Follows(replacement, u.GroupVersionKind) {
		found.Remedy += " It is an earlier version, whose fields may differ."
		return true
	}
	found.Repair = &finding.Repair{Kind: finding.MigrateAPI, Text: apiVersion}
	if change := changeOfShape(u.GroupVersionKind, replacement); change != "" {
		found.Remedy += " " + change
	}
	return true
}

// successor says what there is for a kind that the target serves at no other version.
func (u use) successor() string {
	if advice := withoutSuccessor[u.Kind]; advice != "" {
		return advice
	}
	for later := u.target + 1; later <= schemas.Newest(); later++ {
		if replacement, ok := schemas.For(later).Replacement(u.GroupVersionKind); ok {
			return fmt.Sprintf("Kubernetes %s is the first to serve %s by default: move to it with that upgrade.", later, describe(replacement))
		}
	}
	for _, kind := range schemas.For(u.target).Kinds() {
		if schemas.Follows(kind.GroupVersionKind, u.GroupVersionKind) {
			return fmt.Sprintf("Kubernetes %s has the later %s, which is off by default.", u.target, describe(kind.GroupVersionKind))
		}
	}
	return fmt.Sprintf("Leave the object out: no release up to %s serves another version of it by default.", schemas.Newest())
}

func describe(gvk schema.GroupVersionKind) string {
	return gvk.GroupVersion().String() + " " + gvk.Kind
}

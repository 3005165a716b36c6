package pod

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

const (
	osLabel  = corev1.LabelOSStable
	required = "requiredDuringSchedulingIgnoredDuringExecution"
	// mostExpressions bounds those of one term that are compared with each other.
	mostExpressions = 100
)

// checkPlacement reports demands that no node could meet, and whether there was one.
func (w workload) checkPlacement() bool {
	spec := w.Pods.Spec()
	selector, terms := spec.Get("nodeSelector"), spec.Get("affinity", "nodeAffinity", required, "nodeSelectorTerms")
	if w.Object.IsPartlyUnknown(selector) || w.Object.IsPartlyUnknown(terms) {
		return false
	}
	if own, wanted := spec.Get("os", "name"), selector.Key(osLabel); own.Text() != "" && wanted.Text() != "" && w.Knows(own) && own.Text() != wanted.Text() {
		w.stuck(wanted, finding.Finding{
			Message: fmt.Sprintf("the pods of %s are for %s and are sent to %s nodes, whose kubelet rejects them", w.ID, own.Text(), wanted.Text()),
			Remedy:  "Make os.name and the node selector agree.",
		})
		return true
	}
	// A DaemonSet that fits no node is a way to switch it off.
	labels := selector.TextMap()
	if w.Is("DaemonSet") || len(terms.Items()) == 0 || slices.ContainsFunc(terms.Items(), func(term manifest.Value) bool { return canHold(term, labels) }) {
		return false
	}
	w.stuck(terms, finding.Finding{
		Message: fmt.Sprintf("no node can meet the node affinity of %s, so its pods stay Pending", w.ID),
		Remedy:  "The node selector and all expressions of one term must hold together, and an empty term matches nothing. Put alternatives in terms of their own.",
	})
	return true
}

// canHold reports whether some node could have the labels and meet the term.
func canHold(term manifest.Value, labels map[string]string) bool {
	expressions := term.Get("matchExpressions").Items()
	if len(expressions) == 0 || len(expressions) > mostExpressions {
		return len(expressions) > 0 || len(term.Get("matchFields").Items()) > 0
	}
	for _, expression := range expressions {
		key := expression.Get("key").Text()
		// A label is absent, or has one of the values that are named, or any other.
		candidates := []*string{nil, new("\x00")}
		for _, other := range expressions {
			for _, value := range other.Get("values").Texts() {
				candidates = append(candidates, &value)
			}
		}
		if value, isFixed := labels[key]; isFixed {
			candidates = []*string{&value}
		}
		if !slices.ContainsFunc(candidates, func(value *string) bool {
			return !slices.ContainsFunc(expressions, func(other manifest.Value) bool { return other.Get("key").Text() == key && excludes(other, value) })
		}) {
			return false
		}
	}
	return true
}

// excludes reports whether an expression rules out a label's value, which is nil for an absent label.
func excludes(expression manifest.Value, value *string) bool {
	values := expression.Get("values").Texts()
	isListed := value != nil && slices.Contains(values, *value)
	switch corev1.NodeSelectorOperator(expression.Get("operator").Text()) {
	case corev1.NodeSelectorOpIn:
		return !isListed && len(values) > 0
	case corev1.NodeSelectorOpNotIn:
		return isListed
	case corev1.NodeSelectorOpDoesNotExist:
		return value != nil
	default:
		return value == nil
	}
}

package migrate

import (
	"errors"
	"math"
	"slices"

	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// unlimited is how extensions/v1beta1 says that there is no deadline, and no end to the history.
const unlimited = int64(math.MaxInt32)

func (r *reshaper) workload() error {
	r.drop(r.spec, "rollbackTo")
	r.drop(r.spec, "templateGeneration")
	if r.isPatch {
		r.clearRollingUpdate()
		return nil
	}
	var defaults edit.Fields
	labels := r.podLabels()
	if r.From.Version == "v1beta1" {
		defaults = r.rolloutDefaults()
		if len(labels) > 0 && !slices.ContainsFunc(r.Built, hasLabels) {
			r.fill(r.top.Get("metadata"), one("labels", labels))
		}
	}
	// kustomize's commonLabels make a selector by themselves. It is the live one, and cannot change.
	if lacksSelector(r.top) && slices.ContainsFunc(r.Built, lacksSelector) {
		if len(labels) == 0 {
			return errors.New("its pod template has no labels of its own to make spec.selector from")
		}
		if len(labels) < len(r.spec.Get("template", "metadata", "labels").Map()) {
			r.Caveat = "its selector leaves out the pod labels that an overlay adds; check that it still tells its pods from others"
		}
		defaults = append(defaults, one("selector", one("matchLabels", labels))...)
	}
	r.fill(r.spec, defaults)
	return nil
}

func lacksSelector(object manifest.Value) bool { return !object.Get("spec", "selector").Exists() }

func hasLabels(object manifest.Value) bool { return len(object.Get("metadata", "labels").Map()) > 0 }

// podLabels returns those labels of the pod template that the written object has too.
func (r *reshaper) podLabels() edit.Fields {
	var labels edit.Fields
	for _, key := range r.Written.Get("spec", "template", "metadata", "labels").Keys() {
		if text, ok := r.spec.Get("template", "metadata", "labels", key).Data().(string); ok {
			labels = append(labels, one(key, text)...)
		}
	}
	return labels
}

func (r *reshaper) rolloutDefaults() edit.Fields {
	switch {
	case r.From.Kind == "ReplicaSet":
		return nil
	case r.From.Kind != "Deployment":
		return one("updateStrategy", one("type", "OnDelete"))
	case r.From.Group == "apps":
		return one("revisionHistoryLimit", int64(2))
	}
	defaults := slices.Concat(one("progressDeadlineSeconds", unlimited), one("revisionHistoryLimit", unlimited))
	if isRecreated(r.top) {
		return defaults
	}
	return append(defaults, one("strategy", one("rollingUpdate", slices.Concat(one("maxSurge", int64(1)), one("maxUnavailable", int64(1)))))...)
}

func isRecreated(deployment manifest.Value) bool {
	return deployment.Get("spec", "strategy", "type").Text() == "Recreate"
}

// clearRollingUpdate makes a patch to Recreate take back the defaults that its base is given.
func (r *reshaper) clearRollingUpdate() {
	strategy := r.spec.Get("strategy")
	_, cleared := strategy.Map()["rollingUpdate"]
	if r.From.Group == "extensions" && isRecreated(r.top) && !isRecreated(r.Written) && !cleared && !strategy.Get("$patch").Exists() {
		r.change(edit.Add{Path: strategy.Path(), Fields: one("rollingUpdate", nil)})
	}
}

// disruptionBudget keeps an empty selector matching no pod, which v1 says by leaving it out.
func (r *reshaper) disruptionBudget() {
	if !r.isPatch && hasEmptySelector(r.top) && slices.ContainsFunc(r.Built, hasEmptySelector) {
		r.drop(r.spec, "selector")
		r.Caveat = "its empty selector matched no pod and would match all in policy/v1, so it is left out; the budget still protects nothing"
	}
}

func hasEmptySelector(budget manifest.Value) bool {
	selector := budget.Get("spec", "selector")
	return selector.Map() != nil && len(selector.Get("matchLabels").Map())+len(selector.Get("matchExpressions").Items()) == 0
}

package migrate

import (
	"errors"
	"slices"

	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// goal is a field in which v2beta1 gives a metric's goal, with the type and the key that it becomes.
type goal struct{ old, targetType, key string }

var goals = []goal{
	{"targetAverageUtilization", "Utilization", "averageUtilization"},
	{"targetAverageValue", "AverageValue", "averageValue"},
	{"averageValue", "AverageValue", "averageValue"},
	{"targetValue", "Value", "value"},
}

func (r *reshaper) autoscaler() error {
	if r.From.Version != "v2beta1" {
		return refuseIf(r.From.Version != "v2beta2")
	}
	// v2beta1 has no field for the scaling behaviour, and keeps it here.
	if r.top.Get("metadata", "annotations", "autoscaling.alpha.kubernetes.io/behavior").Exists() {
		return errors.New("its behavior annotation must be rewritten as spec.behavior")
	}
	for _, metric := range r.spec.Get("metrics").Items() {
		for _, kind := range []string{"resource", "containerResource", "pods", "object", "external"} {
			if err := r.metricSource(kind, metric.Get(kind)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reshaper) metricSource(kind string, source manifest.Value) error {
	if !source.Exists() {
		return nil
	}
	given := slices.DeleteFunc(slices.Clone(goals), func(g goal) bool { return !source.Get(g.old).Exists() })
	// An object's targetValue is required even where averageValue overrides it.
	if len(given) == 0 && !r.isPatch || len(given) > 1 && kind != "object" {
		return errors.New("a metric does not have exactly one goal")
	}
	if target := source.Get("target"); kind == "object" && target.Exists() {
		r.change(edit.Rename{Path: target.Path(), Key: "describedObject"})
	}
	r.nest(source, "metric", slices.Concat(moved("name", "metricName"), moved("selector", "selector"), moved("selector", "metricSelector")))
	if len(given) == 0 {
		return nil
	}
	target := one("type", given[0].targetType)
	for _, g := range given {
		target = append(target, moved(g.key, g.old)...)
	}
	r.nest(source, "target", target)
	return nil
}

package reference

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// selectorOf returns the labels by which an item picks pods, and the field that holds them.
func selectorOf(item *cluster.Item) (map[string]string, manifest.Value) {
	switch {
	case item.Is(cluster.KindService):
		return cluster.Selector(item), item.Object.Get("spec", "selector")
	case item.Is("PodDisruptionBudget") && len(item.Object.Unknown) == 0:
		field := item.Object.Get("spec", "selector", "matchLabels")
		return field.TextMap(), field
	}
	return nil, manifest.Value{}
}

func reportSelector(step *rehearsal.Step, report func(finding.Finding)) {
	selector, field := selectorOf(step.Item)
	if len(selector) == 0 {
		return
	}
	run, item := step.Run, step.Item
	if selected := run.Selected(item.Namespace, selector); len(selected) > 0 {
		reportTargetPorts(step, selected, report)
		return
	}
	near := nearestWorkload(run, item, selector)
	if !item.KnowsNamespace() || mayBeSelectedLater(run, item, near, selector) {
		return
	}
	found := finding.Finding{
		Rule: ruleid.SelectorUnmatched, Effect: finding.DoesNothing,
		Message: fmt.Sprintf("%s selects %s, which no pod in the input has, so it leads nowhere", item.ID, labels.Set(selector)),
		Remedy:  "Make the selector match the labels of a pod template in the same namespace.",
	}
	if near != nil {
		lacking := near.Lacks(selector)
		found.Remedy = fmt.Sprintf("The pods of %s %s differ in %s. A selector sees the labels of the pod template, not those of the workload.",
			near.Kind, near.Name, phrase.List(lacking))
		found.Related = []finding.Related{phrase.Related(near, near.Pods.Template.Get("metadata", "labels"), "the labels of the nearest pods")}
		field = field.Key(lacking[0])
	}
	report(phrase.At(item, field, found))
}

// nearestWorkload returns the workload of the bundle that a selector was most likely meant for, or nil.
func nearestWorkload(run *rehearsal.Run, item *cluster.Item, selector map[string]string) *cluster.Item {
	own := run.Indexes()[0]
	for _, kind := range []string{"Deployment", "StatefulSet", "DaemonSet"} {
		if namesake := own.Last(cluster.ID{Group: "apps", Kind: kind, Namespace: item.Namespace, Name: item.Name}); namesake != nil && namesake.Pods != nil {
			return namesake
		}
	}
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		labelled := own.Labelled(item.Namespace, key, selector[key])
		for _, workload := range labelled[:min(len(labelled), phrase.MostCompared)] {
			if len(workload.Lacks(selector)) == 1 {
				return workload
			}
		}
	}
	return nil
}

// mayBeSelectedLater reports whether pods that no manifest shows, or labels that pods give
// themselves, may satisfy a selector.
func mayBeSelectedLater(run *rehearsal.Run, item, near *cluster.Item, selector map[string]string) bool {
	if near != nil {
		// A namesake whose label has another value shows a slip, whatever else may run there.
		if _, differs := near.Pods.Labels[near.Lacks(selector)[0]]; differs && near.Name == item.Name {
			return false
		}
	}
	creator := run.PodCreator(item.Namespace)
	return item.Namespace == cluster.SystemNamespace || creator != nil && creator.Likely
}

func reportTargetPorts(step *rehearsal.Step, selected []*cluster.Item, report func(finding.Finding)) {
	service := step.Item
	for _, port := range service.Object.Get("spec", "ports").Items() {
		target := port.Get("targetPort")
		if target.Text() == "" || !service.Knows(target) ||
			slices.ContainsFunc(selected, func(workload *cluster.Item) bool { return workload.Pods.Serves(port) }) {
			continue
		}
		workload := selected[0]
		remedy := "Give a container port that name, or target the port's number."
		if names := workload.Pods.PortsFor(port); len(names) > 0 {
			remedy += " The pods have " + phrase.List(names) + "."
		}
		report(phrase.At(service, target, finding.Finding{
			Rule: ruleid.PortMismatch, Effect: finding.DoesNothing, Remedy: remedy,
			Message: fmt.Sprintf("%s targets a %s port named %q, which its pods do not have, so that port gets no endpoints", service.ID, cluster.Protocol(port), target.Text()),
			Related: []finding.Related{phrase.Related(workload, workload.Pods.Spec().Get("containers"), "the containers of "+workload.String())},
		}))
	}
}

func reportRoutes(step *rehearsal.Step, report func(finding.Finding)) {
	routes := cluster.Routes(step.Item)
	for _, need := range step.Needs {
		if need.Port.Exists() && need.Kind == cluster.KindService {
			routes = append(routes, cluster.Route{Service: need.ID, Name: need.Field, Port: need.Port})
		}
	}
	for _, route := range routes {
		service := step.Run.Nearest(route.Service)
		if service == nil || cluster.IsExternal(service) || !route.Port.Exists() || !step.Item.Knows(route.Port) {
			continue
		}
		number, _ := route.Port.Int()
		if _, ok := cluster.ServicePort(service, number, route.Port.Text()); !ok {
			report(phrase.At(step.Item, route.Port, finding.Finding{
				Rule: ruleid.PortMismatch, Effect: finding.DoesNothing,
				Message: fmt.Sprintf("%s routes to port %v, which %s does not have, so those requests fail", step.Item.ID, route.Port.Data(), service.ID),
				Remedy:  "Name the Service's port, by its port number or its name; the targetPort does not count.",
				Related: []finding.Related{phrase.Related(service, service.Object.Get("spec", "ports"), "the Service's ports")},
			}))
		}
	}
}

package reference

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// mostSelectable bounds the objects that one selector is held against. Past it, nothing is said.
const mostSelectable = 1000

// selection is the Services or pods that a custom resource, such as a ServiceMonitor, picks by their labels.
type selection struct {
	*rehearsal.Step
	kind       string
	field      manifest.Value
	selector   labels.Selector
	namespaces []string
}

func reportSelections(step *rehearsal.Step, report func(finding.Finding)) {
	for _, written := range step.Item.Traits().Selects {
		for _, place := range step.Item.Top().Within(written.Scope) {
			s, ok := newSelection(step, place, written)
			if !ok {
				continue
			}
			candidates := s.candidates(step.Run.Indexes(), s.namespaces...)
			if len(candidates) > mostSelectable || slices.ContainsFunc(candidates, s.hasUnknownLabels) {
				continue
			}
			if picked := slices.DeleteFunc(slices.Clone(candidates), func(item *cluster.Item) bool { return !s.picks(item) }); len(picked) > 0 {
				s.reportPorts(place.All(written.Ports), picked, report)
			} else {
				s.reportUnmatched(report)
			}
		}
	}
}

func newSelection(step *rehearsal.Step, place ecosystem.Place, written ecosystem.Selection) (s selection, ok bool) {
	s = selection{Step: step, kind: string(written.Kind), field: place.First(written.Selector)}
	looksEverywhere, isKnown := place.Holds(written.AllNamespaces)
	for _, namespace := range place.All(written.Namespaces) {
		s.namespaces, isKnown = append(s.namespaces, namespace.Text()), isKnown && step.Item.Knows(namespace)
	}
	if looksEverywhere || s.namespaces == nil && step.Namespace == "" {
		s.namespaces = []string{cluster.AnyNamespace}
	} else if s.namespaces == nil {
		s.namespaces = []string{step.Namespace}
	}
	if s.selector = parseSelector(s.field); s.field.Get("matchLabels").Exists() {
		s.field = s.field.Get("matchLabels")
	}
	return s, isKnown && !place.IsUncertain && s.selector != nil && !s.selector.Empty() && step.Item.KnowsNamespace() &&
		!step.Object.IsPartlyUnknown(place.First(written.Selector)) && len(s.namespaces) <= phrase.MostCompared
}

// parseSelector reads a label selector or a plain mapping of labels. It returns nil for one that is not valid.
func parseSelector(field manifest.Value) labels.Selector {
	written := metav1.LabelSelector{MatchLabels: field.TextMap()}
	if written.MatchLabels == nil || len(written.MatchLabels) < len(field.Map()) {
		if runtime.DefaultUnstructuredConverter.FromUnstructured(field.Map(), &written) != nil {
			return nil
		}
	}
	selector, err := metav1.LabelSelectorAsSelector(&written)
	if err != nil {
		return nil
	}
	return selector
}

func (s selection) candidates(indexes []*cluster.Index, namespaces ...string) (items []*cluster.Item) {
	for _, index := range indexes {
		for _, namespace := range namespaces {
			if s.kind == cluster.KindPod {
				items = append(items, index.Workloads(namespace)...)
			} else {
				items = append(items, index.OfKind(schema.GroupKind{Kind: s.kind}, namespace)...)
			}
		}
	}
	return items
}

func (s selection) labelsOf(item *cluster.Item) manifest.Value {
	if s.kind == cluster.KindPod {
		return item.Pods.Template.Get("metadata", "labels")
	}
	return item.Object.Get("metadata", "labels")
}

func (s selection) hasUnknownLabels(item *cluster.Item) bool {
	return item.Object.IsPartlyUnknown(s.labelsOf(item))
}

func (s selection) picks(item *cluster.Item) bool { return len(s.lacks(item)) == 0 }

// lacks returns what the selector asks and an item's labels do not satisfy.
func (s selection) lacks(item *cluster.Item) []labels.Requirement {
	set := labels.Set(s.labelsOf(item).TextMap())
	requirements, _ := s.selector.Requirements()
	return slices.DeleteFunc(slices.Clone(requirements), func(r labels.Requirement) bool {
		return r.Matches(set) || !set.Has(r.Key()) && s.isLabelledLater(item, r.Key())
	})
}

// isLabelledLater reports whether a controller or the applier may put a label on what an item stands for.
func (s selection) isLabelledLater(item *cluster.Item, key string) bool {
	if s.kind == cluster.KindPod {
		return item.Custom || len(item.Lacks(map[string]string{key: ""})) == 0
	}
	return slices.Contains([]string{"app.kubernetes.io/managed-by", "helm.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/name", "argocd.argoproj.io/instance"}, key)
}

func (s selection) portsOf(item *cluster.Item) (names []manifest.Value) {
	holders := []manifest.Value{item.Object.Get("spec")}
	if s.kind == cluster.KindPod {
		holders = item.Pods.Containers()
	}
	for _, holder := range holders {
		for _, port := range holder.Get("ports").Items() {
			names = append(names, port.Get("name"))
		}
	}
	return names
}

func (s selection) reportPorts(wanted []manifest.Value, picked []*cluster.Item, report func(finding.Finding)) {
	var names []string
	for _, item := range picked {
		for _, name := range s.portsOf(item) {
			if !item.Knows(name) {
				return
			}
			if name.Text() != "" {
				names = append(names, name.Text())
			}
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, port := range wanted {
		// A mesh adds its own container to each pod.
		if port.Text() == "" || !s.Item.Knows(port) || slices.Contains(names, port.Text()) || slices.Contains(injectedPorts, port.Text()) {
			continue
		}
		found := finding.Finding{
			Rule: ruleid.PortMismatch, Effect: finding.DoesNothing,
			Message: fmt.Sprintf("%s names the port %q, which no %s that it selects has, so that entry leads nowhere", s.Item.ID, port.Text(), s.kind),
			Remedy:  phrase.Sentence(suggest.DidYouMean(port.Text(), names)) + fmt.Sprintf("Give the name of one of the %s's ports; a number does not count.", s.kind),
			Related: []finding.Related{phrase.Related(picked[0], phrase.Name(picked[0]), "it selects "+picked[0].String())},
		}
		if len(names) > 0 {
			found.Remedy += " The names are " + phrase.List(names) + "."
		}
		if s.Run.Indexes()[0].Last(picked[0].ID) == nil {
			// It may well be meant for others, of which only one is in sight.
			found.Doubts = s.supplierDoubts()
		}
		report(phrase.At(s.Item, port, found))
	}
}

var injectedPorts = []string{"http-envoy-prom", "linkerd-admin"}

// supplierDoubts say what may well make the objects that the selector is meant for.
func (s selection) supplierDoubts() finding.Doubts {
	doubt := func(supplier string) finding.Doubts {
		return finding.Doubts{{Kind: finding.UnseenSupplier, Reason: supplier + " may well supply it"}}
	}
	for _, namespace := range s.namespaces {
		for _, creator := range []*rehearsal.PossibleCreator{s.Run.PodCreator(namespace), s.Run.CreatorOf(cluster.CoreID(s.kind, namespace, ""))} {
			if creator != nil && (creator.Likely || !s.Run.Target.Complete) {
				return doubt(creator.Name)
			}
		}
		if namespace == cluster.SystemNamespace || !s.Run.Target.Complete && (namespace == cluster.AnyNamespace || len(s.candidates(s.Run.Indexes()[:1], namespace)) == 0) {
			return doubt("something that is installed apart")
		}
	}
	return nil
}

func (s selection) reportUnmatched(report func(finding.Finding)) {
	found := finding.Finding{
		Rule: ruleid.SelectorUnmatched, Effect: finding.DoesNothing,
		Message: fmt.Sprintf("%s selects %s, which no %s in the input has, so it leads nowhere", s.Item.ID, s.selector, s.kind),
		Remedy:  fmt.Sprintf("Make the selector match the labels of a %s in the namespaces that it looks in.", s.kind),
	}
	own, field := s.Run.Indexes()[:1], s.field
	everywhere, here := s.candidates(own, cluster.AnyNamespace), s.candidates(own, s.namespaces...)
	if len(everywhere) > mostSelectable {
		return
	}
	if at := slices.IndexFunc(everywhere, s.picks); at >= 0 {
		near := everywhere[at]
		if isNamespaceGuessed(s.Run, near) || isNamespaceGuessed(s.Run, s.Item) {
			return
		}
		found.Message = fmt.Sprintf("%s selects %s, but does not look in the namespace of %s, so it leads nowhere", s.Item.ID, s.selector, near.ID)
		found.Related = []finding.Related{phrase.Related(near, phrase.Name(near), near.String())}
	} else if at := slices.IndexFunc(here, s.isMeantFor); at >= 0 {
		near := here[at]
		key := s.lacks(near)[0].Key()
		found.Remedy = fmt.Sprintf("%s differs in the label %s. The selector sees a Service's own labels, and those of a workload's pod template.", near, key)
		found.Related = []finding.Related{phrase.Related(near, s.labelsOf(near), "the labels of "+near.String())}
		if field.Key(key).Exists() {
			field = field.Key(key)
		}
	} else if found.Doubts = s.supplierDoubts(); found.Doubts != nil {
		return
	}
	report(phrase.At(s.Item, field, found))
}

// isMeantFor reports whether a selector that does not pick an item nearly does.
func (s selection) isMeantFor(item *cluster.Item) bool {
	if item.Name == s.Item.Name || s.kind == cluster.KindService && s.selector.Matches(labels.Set(cluster.Selector(item))) && len(cluster.Selector(item)) > 0 {
		return true
	}
	lacking := s.lacks(item)
	return len(lacking) == 1 && len(suggest.Nearest(s.labelsOf(item).Key(lacking[0].Key()).Text(), lacking[0].ValuesUnsorted())) > 0
}

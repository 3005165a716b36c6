package cluster

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Pods describes the pods that an object makes.
type Pods struct {
	// Template holds their metadata and spec. For a Pod it is the object itself.
	Template manifest.Value
	Labels   map[string]string
	// Count is how many run at once.
	Count int64
	// Finite is true for pods that run to an end.
	Finite bool
	// Between are the objects that controllers make on the way to the pods.
	Between []schema.GroupVersionKind

	words     []Word
	wordsOnce sync.Once
}

type workloadKind struct {
	template []string
	finite   bool
	between  []schema.GroupVersionKind
}

var (
	specTemplate = []string{"spec", "template"}
	revisions    = []schema.GroupVersionKind{{Group: "apps", Version: "v1", Kind: "ControllerRevision"}}

	workloadKinds = map[string]workloadKind{
		KindPod:                 {},
		"ReplicationController": {template: specTemplate},
		"ReplicaSet":            {template: specTemplate},
		"Deployment":            {template: specTemplate, between: []schema.GroupVersionKind{{Group: "apps", Version: "v1", Kind: "ReplicaSet"}}},
		"StatefulSet":           {template: specTemplate, between: revisions},
		"DaemonSet":             {template: specTemplate, between: revisions},
		"Job":                   {template: specTemplate, finite: true},
		"CronJob": {
			template: []string{"spec", "jobTemplate", "spec", "template"}, finite: true,
			between: []schema.GroupVersionKind{{Group: "batch", Version: "v1", Kind: "Job"}},
		},
	}
)

func podsOf(item *Item) *Pods {
	kind, ok := workloadKinds[item.Kind]
	if item.Custom {
		// Rollouts, Knative Services and their like carry a pod template where a Deployment does.
		kind, ok = workloadKind{template: specTemplate}, true
	}
	if !ok {
		return nil
	}
	template := item.Object.Get(kind.template...)
	if !template.Get("spec", "containers").Exists() {
		return nil
	}
	pods := &Pods{
		Template: template, Labels: template.Get("metadata", "labels").TextMap(),
		Count: 1, Finite: kind.finite, Between: kind.between,
	}
	spec := item.Object.Get("spec")
	if replicas, ok := spec.Get("replicas").Int(); ok {
		pods.Count = replicas
	}
	if spec.Get("suspend").Bool() {
		pods.Count = 0
	}
	return pods
}

// Spec returns the pods' spec.
func (p *Pods) Spec() manifest.Value { return p.Template.Get("spec") }

// Containers returns the init containers, then the others.
func (p *Pods) Containers() []manifest.Value {
	spec := p.Spec()
	return append(spec.Get("initContainers").Items(), spec.Get("containers").Items()...)
}

// PortsFor returns the names of the containers' ports that have the protocol of a Service's port.
func (p *Pods) PortsFor(servicePort manifest.Value) []string {
	var names []string
	for _, container := range p.Containers() {
		for _, port := range container.Get("ports").Items() {
			if name := port.Get("name").Text(); name != "" && Protocol(port) == Protocol(servicePort) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Serves reports whether the pods have the named port that a Service's port targets.
func (p *Pods) Serves(servicePort manifest.Value) bool {
	return slices.Contains(p.PortsFor(servicePort), servicePort.Get("targetPort").Text())
}

// Protocol returns that of a port.
func Protocol(port manifest.Value) string { return cmp.Or(port.Get("protocol").Text(), "TCP") }

func (p *Pods) accountField() manifest.Value {
	if name := p.Spec().Get("serviceAccountName"); name.Text() != "" {
		return name
	}
	return p.Spec().Get("serviceAccount")
}

// Account returns the ServiceAccount that an item's pods run as.
func (i *Item) Account() ID {
	return CoreID(KindServiceAccount, i.Namespace, cmp.Or(i.Pods.accountField().Text(), defaultAccount))
}

// Word is a name in a container's command, arguments or environment.
type Word struct {
	Text  string
	Field manifest.Value
}

// Words returns all that the containers are told at start, cut into what could be objects' names.
func (p *Pods) Words() []Word {
	p.wordsOnce.Do(func() { p.words = p.findWords() })
	return p.words
}

func (p *Pods) findWords() (words []Word) {
	for _, container := range p.Containers() {
		fields := append(container.Get("command").Items(), container.Get("args").Items()...)
		for _, variable := range container.Get("env").Items() {
			fields = append(fields, variable.Get("value"))
		}
		for _, field := range fields {
			for _, text := range strings.FieldsFunc(field.Text(), partsNames) {
				words = append(words, Word{text, field})
			}
		}
	}
	return words
}

func partsNames(r rune) bool { return strings.ContainsRune(" \t\n=,/\"';", r) }

// controllerLabels are put on pods by their controllers, so no template shows them.
var controllerLabels = []string{
	"pod-template-hash", "controller-revision-hash", "pod-template-generation", "rollouts-pod-template-hash",
	"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index",
	"job-name", "controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/controller-uid",
	"batch.kubernetes.io/job-completion-index",
}

// Lacks returns the keys of a selector that the item's pods do not satisfy, sorted.
func (i *Item) Lacks(selector map[string]string) []string {
	var keys []string
	for key, value := range selector {
		if label, ok := i.Pods.Labels[key]; ok && label == value || !ok && slices.Contains(controllerLabels, key) {
			continue
		}
		if len(i.Object.Unknown) == 0 || !i.Object.IsUnknown(i.Pods.Template.Get("metadata", "labels").Key(key).Path()) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

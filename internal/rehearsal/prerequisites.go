package rehearsal

import (
	"slices"
	"strings"

	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
)

// Link is one edge on the way from a webhook to something that its backend needs.
type Link struct {
	From, Relation, To string
	// Item and Field are where the edge is written.
	Item  *cluster.Item
	Field manifest.Value
}

// Prerequisite is a write that must succeed before a backend can answer.
type Prerequisite struct {
	// Chain leads from the webhook to what is written.
	Chain []Link
	// Item is the manifest that is written, or that a controller acts on.
	Item *cluster.Item
	// Step is the one at which it is written, and nil if that has happened before the run.
	Step *Step
	// ByController is true when a controller writes it, and not the applier.
	ByController bool
	// Recurs is true when it is written again each time a pod starts.
	Recurs bool
	// Inferred is true when only the usual conduct of such programs says that it is needed.
	Inferred bool

	request *admission.Request
}

// Name describes what is written.
func (p *Prerequisite) Name() string { return p.Chain[len(p.Chain)-1].To }

func extend(chain []Link, relation, to string, item *cluster.Item, field manifest.Value) []Link {
	link := Link{Relation: relation, To: to, Item: item, Field: field}
	if len(chain) > 0 {
		link.From = chain[len(chain)-1].To
	}
	return append(slices.Clip(chain), link)
}

func serviceChain(webhook *Webhook, service *cluster.Item) []Link {
	return []Link{{webhook.Name, "calls", service.String(), webhook.Source.Item, webhook.Reference.Get("name")}}
}

func selectionChain(webhook *Webhook, service, workload *cluster.Item) []Link {
	return extend(serviceChain(webhook, service), "selects the pods of", workload.String(), service, service.Object.Get("spec", "selector"))
}

// pendingStep returns the first step of this run or a later one that provides an object, unless
// it is there before.
func (r *Run) pendingStep(id cluster.ID) *Step {
	if answer := r.find(0, id, nil); answer.Standing == Late && (answer.Source.Timing == Own || !answer.Elsewhere) {
		return answer.Source.Step
	}
	return nil
}

// written returns the prerequisite that an item be applied.
func (r *Run) written(item *cluster.Item, chain []Link) *Prerequisite {
	step := r.pendingStep(item.ID)
	return &Prerequisite{Chain: chain, Item: item, Step: step, request: r.creation(item, step)}
}

func (r *Run) servicePrerequisites(webhook *Webhook, service *cluster.Item) []*Prerequisite {
	chain := serviceChain(webhook, service)
	own := r.written(service, chain)
	slice := cluster.ID{Group: "discovery.k8s.io", Kind: "EndpointSlice", Namespace: service.Namespace}
	prerequisites := []*Prerequisite{own, {
		Chain: extend(chain, "finds its pods through", "the EndpointSlices of "+service.Name, service, service.Object.Get("spec", "selector")),
		Item:  service, Step: own.Step, ByController: true, request: r.madeRequest(slice, service.Object.Labels(), own.Step),
	}}
	if namespace := r.Nearest(cluster.NamespaceID(service.Namespace)); namespace != nil && !cluster.IsBuiltIn(namespace.ID) {
		chain = extend(chain, "lives in", namespace.String(), service, service.Object.Get("metadata", "namespace"))
		prerequisites = append(prerequisites, r.written(namespace, chain))
	}
	return prerequisites
}

// rootCertificatesSince is the first release whose pods all mount kube-root-ca.crt.
const rootCertificatesSince schemas.Version = 21

func (r *Run) podPrerequisites(workload *cluster.Item, chain []Link) []*Prerequisite {
	own := r.written(workload, chain)
	var needed []*Prerequisite
	// A pod is created once all that the server checks for it is there.
	created := own.Step
	for _, need := range r.startNeeds(workload) {
		found := r.neededFor(workload, need, chain)
		needed = append(needed, found...)
		if last := lastStep(found); need.Effect >= cluster.RefusesPods && created != nil && last != nil && created.Precedes(last) {
			created = last
		}
	}
	prerequisites := []*Prerequisite{own}
	made := func(request *admission.Request, relation, name string, recurs bool) *Prerequisite {
		prerequisite := &Prerequisite{
			Chain: extend(chain, relation, name+" of "+workload.Name, workload, workload.Pods.Template), Item: workload,
			Step: created, ByController: true, Recurs: recurs, request: request,
		}
		prerequisites = append(prerequisites, prerequisite)
		return prerequisite
	}
	for _, request := range slices.Backward(r.podRequests(workload, created)) {
		made(request, "needs", "the "+request.Kind.Kind+"s", request.Kind.Kind == cluster.KindPod)
	}
	pod := cluster.CoreID(cluster.KindPod, workload.Namespace, "")
	binding, status := r.madeRequest(pod, nil, created), r.madeRequest(pod, workload.Pods.Labels, created)
	binding.Subresource, binding.Kind.Kind = "binding", "Binding"
	status.Subresource, status.Update, status.OldLabels = "status", true, status.Labels
	binding.User = &user.DefaultInfo{Name: user.KubeScheduler, Groups: []string{user.AllAuthenticated}}
	status.User = &user.DefaultInfo{Name: "system:node:node", Groups: []string{user.NodesGroup, user.AllAuthenticated}}
	made(binding, "needs", "the scheduling of the Pods", true)
	made(status, "needs", "the status of the Pods", true)
	if lease := (cluster.ID{Group: "coordination.k8s.io", Kind: "Lease", Namespace: workload.Namespace}); r.electsLeader(workload, lease) {
		for _, update := range []bool{false, true} {
			request := r.madeRequest(lease, nil, created)
			request.Update, request.User = update, accountUser(workload.Account())
			made(request, "elects a leader with", "the Lease", true).Inferred = true
		}
	}
	return append(prerequisites, needed...)
}

func (r *Run) electsLeader(workload *cluster.Item, lease cluster.ID) bool {
	for _, word := range workload.Pods.Words() {
		if flag := strings.ToLower(word.Text); strings.HasPrefix(flag, "-") && strings.Contains(flag, "leader") && strings.Contains(flag, "elect") {
			return !strings.HasSuffix(word.Field.Text(), "=false")
		}
	}
	// A right to everything says nothing about Leases.
	return r.Allows(workload, lease, "update") && !r.Allows(workload, cluster.ID{Group: "*", Kind: "*", Namespace: lease.Namespace}, "update")
}

// startNeeds returns all that a workload's pods cannot start without, with what they read through the API.
func (r *Run) startNeeds(workload *cluster.Item) []cluster.Need {
	needs := slices.DeleteFunc(cluster.Needs(workload), func(need cluster.Need) bool { return need.Effect == cluster.Dangles || need.Key != "" })
	for _, word := range workload.Pods.Words() {
		for _, kind := range []string{cluster.KindConfigMap, cluster.KindSecret} {
			id := cluster.CoreID(kind, workload.Namespace, word.Text)
			if r.Nearest(id) != nil && r.Allows(workload, id, "get", "list", "watch") {
				needs = append(needs, cluster.Need{ID: id, Field: word.Field, Relation: "names, and may read,", Effect: cluster.StallsPods})
			}
		}
	}
	for _, need := range cluster.ImpliedNeeds(workload) {
		if need.Kind != cluster.KindConfigMap || r.Target.Version >= rootCertificatesSince {
			needs = append(needs, need)
		}
	}
	return needs
}

// neededFor returns the writes that meet one need of a workload.
func (r *Run) neededFor(workload *cluster.Item, need cluster.Need, chain []Link) []*Prerequisite {
	chain = extend(chain, need.Relation, need.String(), workload, need.Field)
	if item := r.Nearest(need.ID); item != nil {
		return []*Prerequisite{r.written(item, chain)}
	}
	for source := range r.sources(need.ID) {
		if source.Made == nil || cluster.IsBuiltIn(need.ID) {
			continue
		}
		step := r.pendingStep(need.ID)
		made := &Prerequisite{Chain: chain, Item: source.Item, Step: step, ByController: true, request: r.madeRequest(need.ID, source.Made.Labels, step)}
		if source.Item == workload || source.Item.Is(cluster.KindNamespace) {
			return []*Prerequisite{made}
		}
		return []*Prerequisite{made, r.written(source.Item, extend(chain, "is made from", source.Item.String(), source.Item, source.Made.Field))}
	}
	return nil
}

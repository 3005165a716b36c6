package rehearsal

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
)

// Fault is what keeps a backend from ever answering.
type Fault int

// The faults, along the way of a call.
const (
	Sound Fault = iota
	NoService
	NoPort
	NoPods
	// NoTargetPort means that the Service's port leads to a port name that no pod has.
	NoTargetPort
	// BadCertificates means that a CRD's caBundle holds none, which keeps the CRD from being established.
	BadCertificates
	// Unavailable means that the snapshot shows the backend to be down.
	Unavailable
)

// Backend is what stands behind a webhook.
type Backend struct {
	Fault Fault
	// Doubts say what may make up for the fault.
	Doubts  finding.Doubts
	Creator *PossibleCreator
	Service *cluster.Item
	// Evidence is the saved object whose status says that it is Unavailable.
	Evidence *cluster.Item
	// Port is the Service's port that is called.
	Port      manifest.Value
	Workloads []*cluster.Item
	// Prerequisites lists, for each workload, all that must be written before it can answer.
	Prerequisites [][]*Prerequisite
	// Running is true when the cluster already runs its pods.
	Running bool
	// Pending is the last step, of this run or a later one, that it waits for.
	Pending *Step

	workloadSteps []*Step
}

// webhookBackend works a backend out once for all the runs that come after the one that completes it.
func (r *Run) webhookBackend(webhook *Webhook) *Backend {
	if started := r.rehearsal.started[webhook.Admission]; started != nil && r.index.Last(webhook.Service) == nil {
		return started
	}
	backend := r.backendOf(webhook)
	if webhook.Source.Timing == Own && backend.Fault == Sound && (backend.Pending == nil || backend.Pending.Run == r) {
		r.rehearsal.started[webhook.Admission] = backend.started()
	}
	return backend
}

// started returns the backend as it is once all of it is applied.
func (b *Backend) started() *Backend {
	started := &Backend{Service: b.Service, Port: b.Port, Workloads: b.Workloads, Running: true}
	for _, prerequisites := range b.Prerequisites {
		var done []*Prerequisite
		for _, prerequisite := range prerequisites {
			copied := *prerequisite
			copied.Step, done = nil, append(done, &copied)
		}
		started.Prerequisites = append(started.Prerequisites, done)
	}
	return started
}

func (r *Run) backendOf(webhook *Webhook) *Backend {
	backend := &Backend{}
	owner, reference := webhook.Source.Item, webhook.Reference
	// A backend behind a URL is taken to answer.
	if !reference.Exists() || !owner.Knows(reference.Get("name")) || !owner.Knows(reference.Get("namespace")) {
		return backend
	}
	if backend.Service = r.serviceOf(webhook); backend.Service == nil {
		if !r.presumes(webhook.Service) && !r.mayBeNamed(webhook.Service) {
			backend.Fault, backend.Creator = NoService, r.creatorOf(cluster.Need{ID: webhook.Service, Effect: cluster.StallsPods}, nil)
			backend.Doubts = r.Lookup(webhook.Service).Doubts.And(backend.Creator.Doubts())
		}
		return backend
	}
	var hasPort bool
	if backend.Port, hasPort = cluster.ServicePort(backend.Service, webhook.Port, ""); !hasPort {
		if !cluster.IsExternal(backend.Service) && owner.Knows(reference.Get("port")) {
			if backend.Fault = NoPort; r.sourceOf(cluster.Supply{Item: backend.Service}).Timing == Unordered {
				backend.Doubts = backend.Doubts.With(finding.UnorderedBundle, "the Service comes from another bundle")
			}
		}
		return backend
	}
	if selector := cluster.Selector(backend.Service); selector != nil {
		r.findPods(webhook, backend, selector)
	}
	r.checkHealth(webhook, backend)
	return backend
}

// certificatesCheckedSince is the first release that does not establish a CRD with an invalid caBundle.
const certificatesCheckedSince schemas.Version = 31

// checkCertificates finds a placeholder in a new CRD's caBundle that nothing in the input replaces.
func (r *Run) checkCertificates(webhook *Webhook) {
	owner, step := webhook.Source.Item, webhook.Source.Step
	if webhook.Backend.Fault != Sound || step == nil || step.Existing != nil || step.Run.applier.StripsCertificates ||
		r.Target.Version < certificatesCheckedSince || !cluster.HasPlaceholderCertificates(owner) {
		return
	}
	if !slices.ContainsFunc(webhook.Backend.Workloads, func(workload *cluster.Item) bool { return r.Allows(workload, owner.ID, "update", "patch") }) {
		webhook.Backend = &Backend{Fault: BadCertificates, Doubts: r.ClusterDoubts(), Service: webhook.Backend.Service}
	}
}

func (r *Run) serviceOf(webhook *Webhook) *cluster.Item {
	service := r.Nearest(webhook.Service)
	if service == nil && r.Bundle.NamespaceGuessed && !r.Target.Complete {
		if own := r.index.Last(cluster.CoreID(cluster.KindService, r.Bundle.Namespace, webhook.Service.Name)); own != nil && own.Object.Namespace() == "" {
			return own
		}
	}
	return service
}

func (r *Run) findPods(webhook *Webhook, backend *Backend, selector map[string]string) {
	namespace := backend.Service.Namespace
	backend.Workloads = slices.DeleteFunc(r.Selected(namespace, selector), servesNothing)
	if len(backend.Workloads) == 0 {
		if !r.hasEndpoints(backend.Service.ID) {
			backend.Fault, backend.Creator = NoPods, r.PodCreator(namespace)
			backend.Doubts = r.Lookup(cluster.CoreID(cluster.KindPod, namespace, "")).Doubts.And(backend.Creator.Doubts())
		}
		return
	}
	if target := backend.Port.Get("targetPort"); target.Text() != "" && backend.Service.Knows(target) &&
		!slices.ContainsFunc(backend.Workloads, func(workload *cluster.Item) bool { return workload.Pods.Serves(backend.Port) }) {
		backend.Fault, backend.Doubts = NoTargetPort, r.ClusterDoubts()
		return
	}
	for _, held := range slices.DeleteFunc(r.state.Held.Selected(namespace, selector), servesNothing) {
		backend.Running = backend.Running || reportsReady(held) || lastStep(r.podPrerequisites(held, nil)) == nil
	}
	service := r.servicePrerequisites(webhook, backend.Service)
	for i, workload := range backend.Workloads {
		all := slices.Concat(service, r.podPrerequisites(workload, selectionChain(webhook, backend.Service, workload)))
		backend.Prerequisites = append(backend.Prerequisites, all)
		backend.workloadSteps = append(backend.workloadSteps, r.StepOf(workload))
		// One workload is enough to answer, so the first to be complete counts.
		if last := lastStep(all); i == 0 || last == nil || backend.Pending != nil && last.Precedes(backend.Pending) {
			backend.Pending = last
		}
	}
	if backend.Running {
		backend.Pending = lastStep(service)
	}
}

// servesNothing is true of workloads that are scaled to zero, and of Jobs that share a backend's labels.
func servesNothing(workload *cluster.Item) bool {
	return workload.Pods.Count == 0 || workload.Pods.Finite
}

func reportsReady(workload *cluster.Item) bool {
	status := workload.Object.Get("status")
	ready, _ := status.Get("readyReplicas").Int()
	daemons, _ := status.Get("numberReady").Int()
	available, _ := status.Get("availableReplicas").Int()
	return ready+daemons+available > 0 || status.Get("phase").Text() == "Running" && cluster.Condition(workload, "Ready") != "False"
}

func (r *Run) hasEndpoints(service cluster.ID) bool {
	service.Kind = "Endpoints"
	endpoints := r.state.Lookup(service).Item
	return endpoints != nil && len(endpoints.Object.Get("subsets").Items()) > 0
}

func lastStep(prerequisites []*Prerequisite) *Step {
	var last *Step
	for _, prerequisite := range prerequisites {
		if step := prerequisite.Step; step != nil && (last == nil || last.Precedes(step)) {
			last = step
		}
	}
	return last
}

// isAwaitedBefore reports whether the applier waits for the backend's pods before it sends a step.
func (b *Backend) isAwaitedBefore(step *Step) bool {
	return slices.ContainsFunc(b.workloadSteps, func(workload *Step) bool {
		return workload != nil && workload.Run == step.Run && workload.Awaited && workload.Phase.Number < step.Phase.Number
	})
}

package rehearsal

import (
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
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
)

// Backend is what stands behind a hook.
type Backend struct {
	Fault Fault
	// Certain is true when nothing out of sight can make up for the fault.
	Certain bool
	Maker   *Maker
	Service *cluster.Item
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
func (r *Run) webhookBackend(hook *Hook) *Backend {
	if started := r.rehearsal.started[hook.Webhook]; started != nil && r.index.Last(hook.Service) == nil {
		return started
	}
	backend := r.backendOf(hook)
	if hook.Source.Timing == Own && backend.Fault == Sound && (backend.Pending == nil || backend.Pending.Run == r) {
		r.rehearsal.started[hook.Webhook] = backend.started()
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

func (r *Run) backendOf(hook *Hook) *Backend {
	backend := &Backend{}
	owner, reference := hook.Source.Item, hook.Reference
	// A backend behind a URL is taken to answer.
	if !reference.Exists() || !owner.Knows(reference.Get("name")) || !owner.Knows(reference.Get("namespace")) {
		return backend
	}
	if backend.Service = r.serviceOf(hook); backend.Service == nil {
		if !r.presumes(hook.Service) && !r.mayBeNamed(hook.Service) {
			backend.Fault, backend.Maker = NoService, r.makerOf(cluster.Need{ID: hook.Service, Effect: cluster.StallsPods}, nil)
			backend.Certain = r.Target.Known && backend.Maker == nil
		}
		return backend
	}
	var hasPort bool
	if backend.Port, hasPort = cluster.ServicePort(backend.Service, hook.Port, ""); !hasPort {
		if !cluster.IsExternal(backend.Service) && owner.Knows(reference.Get("port")) {
			backend.Fault, backend.Certain = NoPort, r.sourceOf(cluster.Supply{Item: backend.Service}).Timing != Unordered
		}
		return backend
	}
	if selector := cluster.Selector(backend.Service); selector != nil {
		r.findPods(hook, backend, selector)
	}
	return backend
}

// certificatesCheckedSince is the first release that does not establish a CRD with an invalid caBundle.
const certificatesCheckedSince schemas.Version = 31

// checkCertificates finds a placeholder in a new CRD's caBundle that nothing in sight replaces. Flux takes it out.
func (r *Run) checkCertificates(hook *Hook) {
	owner, step := hook.Source.Item, hook.Source.Step
	if hook.Backend.Fault != Sound || step == nil || step.Existing != nil || step.Run.Bundle.Applier == bundle.Flux ||
		r.Target.Version < certificatesCheckedSince || !cluster.HasPlaceholderCertificates(owner) {
		return
	}
	if !slices.ContainsFunc(hook.Backend.Workloads, func(workload *cluster.Item) bool { return r.Allows(workload, owner.ID, "update", "patch") }) {
		hook.Backend = &Backend{Fault: BadCertificates, Certain: r.Target.Known, Service: hook.Backend.Service}
	}
}

func (r *Run) serviceOf(hook *Hook) *cluster.Item {
	service := r.Nearest(hook.Service)
	if service == nil && r.Bundle.NamespaceGuessed && !r.Target.Known {
		if own := r.index.Last(cluster.CoreID(cluster.KindService, r.Bundle.Namespace, hook.Service.Name)); own != nil && own.Object.Namespace() == "" {
			return own
		}
	}
	return service
}

func (r *Run) findPods(hook *Hook, backend *Backend, selector map[string]string) {
	namespace := backend.Service.Namespace
	backend.Workloads = slices.DeleteFunc(r.Selected(namespace, selector), servesNothing)
	if len(backend.Workloads) == 0 {
		if !r.site.hasEndpoints(backend.Service.ID) {
			backend.Fault, backend.Maker = NoPods, r.PodMaker(namespace)
			backend.Certain = r.Target.Known && backend.Maker == nil
		}
		return
	}
	if target := backend.Port.Get("targetPort"); target.Text() != "" && backend.Service.Knows(target) &&
		!slices.ContainsFunc(backend.Workloads, func(workload *cluster.Item) bool { return workload.Pods.Serves(backend.Port) }) {
		backend.Fault, backend.Certain = NoTargetPort, r.Target.Known
		return
	}
	for _, held := range slices.DeleteFunc(r.site.existing.Selected(namespace, selector), servesNothing) {
		backend.Running = backend.Running || reportsReady(held) || lastStep(r.podPrerequisites(held, nil)) == nil
	}
	service := r.servicePrerequisites(hook, backend.Service)
	for i, workload := range backend.Workloads {
		all := slices.Concat(service, r.podPrerequisites(workload, selectionChain(hook, backend.Service, workload)))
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
	return ready+daemons > 0 || status.Get("phase").Text() == "Running"
}

func (s *site) hasEndpoints(service cluster.ID) bool {
	service.Kind = "Endpoints"
	endpoints := s.existing.Last(service)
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

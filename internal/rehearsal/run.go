package rehearsal

import (
	"context"
	"slices"

	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/apiserver/plugins"
	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// Run is the apply of one bundle.
type Run struct {
	Bundle *bundle.Bundle
	Target *Target
	// Steps are in the applier's order.
	Steps []*Step
	// Previous is the bundle as the base revision has it, or nil.
	Previous *bundle.Bundle
	// Departures are what the apply lets go, with the objects of the bundles that it no longer declares.
	Departures  []*Departure
	StaleRecord *StaleRecord
	// Webhooks are the backends that the server calls during this apply, or because of it.
	Webhooks []*Webhook
	Cycles   []*Cycle
	// Stop is the step at which the applier gives up, if it surely does. It may be an earlier run's.
	Stop *Step
	// Parent is the run that applies this one's declaration.
	Parent *Run
	// DependsOn has a run, or nil, for each entry of the declaration's dependsOn.
	DependsOn []*Run
	// Vetoes and MissingProject are what an Application's AppProject has against it.
	Vetoes         []Veto
	MissingProject *MissingProject

	rehearsal *shared
	// state is start without what this change deletes.
	start, state *cluster.State
	applier      *applier.Applier
	// adopted are the objects that another bundle of the base applied.
	adopted map[cluster.ID]applier.Earlier
	// leavesBehind is true when any step IsLeftBehind.
	isChanged, leavesBehind bool
	// index holds the run's own objects, and peers those of every bundle that goes to its cluster.
	index, peers *cluster.Index
	indexes      []*cluster.Index
	// ancestors are the runs that Flux or Argo CD finishes first.
	ancestors  map[*Run]bool
	rights     *cluster.Rights
	account    *account
	admitters  admission.Index[*Webhook]
	registered map[*Step][]*Webhook
	callees    map[*cluster.Item]*Webhook
	policies   admission.Index[*boundPolicy]
	engines    engines
	namespaces map[namespaceSources]*namespaceView
	holders    map[exclusive]*cluster.Item
	quotas     map[*cluster.Item]*plugins.Quota
}

// Follows reports whether other is applied before r, to the same cluster.
func (r *Run) Follows(other *Run) bool {
	return (other.Bundle.Stage < r.Bundle.Stage || other != r && r.ancestors[other]) && r.sees(other)
}

// sees reports whether what another run applies is there for this one, sooner or later.
func (r *Run) sees(other *Run) bool { return r.Bundle.SharesClusterWith(other.Bundle) }

func (r *Run) seesItem(item *cluster.Item) bool {
	owner := r.rehearsal.runs[item.Owner]
	return r.sees(owner) && (!owner.leavesBehind || owner == r || !r.StepOf(item).IsLeftBehind)
}

// Lookup says whether the run's cluster holds an object before anything is applied to it.
func (r *Run) Lookup(id cluster.ID) cluster.Lookup {
	found := r.state.Lookup(id)
	if found.Presence == cluster.Absent && r.Bundle.IsSample {
		found.Presence = cluster.Unknown
		found.Doubts = found.Doubts.With(finding.PreparedCluster, "an example is applied to a cluster that was made ready for it")
	}
	return found
}

// ClusterDoubts are those of any conclusion from what the cluster is not shown to hold.
func (r *Run) ClusterDoubts() finding.Doubts { return r.state.Doubts() }

// GoesOn reports whether the applier sends the rest after a refusal, and may simply be run again.
func (r *Run) GoesOn() bool { return r.applier.GoesOn() }

// Indexes returns all that the run can draw on: the bundle, the cluster, and then every bundle of that cluster.
func (r *Run) Indexes() []*cluster.Index { return r.indexes }

// Grants returns all that is bound to a ServiceAccount, by any binding in the input.
func (r *Run) Grants(account cluster.ID) []cluster.Grant {
	r.rehearsal.lazy.Lock()
	defer r.rehearsal.lazy.Unlock()
	if r.rights == nil {
		r.rights = cluster.NewRights(r.Indexes()...)
	}
	return r.rights.Grants(account)
}

// Allows reports whether a workload's pods may use one of the verbs on an object.
func (r *Run) Allows(workload *cluster.Item, id cluster.ID, verbs ...string) bool {
	return slices.ContainsFunc(r.Grants(workload.Account()), func(grant cluster.Grant) bool {
		return slices.ContainsFunc(verbs, func(verb string) bool { return grant.Allows(verb, id) })
	})
}

// Selected returns the workloads that a selector picks, from the nearest index that has any.
func (r *Run) Selected(namespace string, selector map[string]string) []*cluster.Item {
	for _, index := range r.Indexes() {
		if selected := index.Selected(namespace, selector); len(selected) > 0 {
			return selected
		}
	}
	return nil
}

// Nearest returns the item in the input with an ID: the bundle's own, else the cluster's, else any.
func (r *Run) Nearest(id cluster.ID) *cluster.Item {
	for _, index := range r.Indexes() {
		if item := index.Last(id); item != nil {
			return item
		}
	}
	return nil
}

// StepOf returns the step that applies an item, or nil for an item that the cluster holds.
func (r *Run) StepOf(item *cluster.Item) *Step { return r.rehearsal.steps[item] }

// play takes every step as if the applier never stopped, so that one run finds every obstacle.
func (r *Run) play(ctx context.Context, previous *Run) {
	r.gatherWebhooks()
	r.gatherPolicies()
	r.gatherEngines()
	r.inheritUsage(previous)
	r.inheritHolders(previous)
	r.holdDepartures()
	r.findCycles(ctx)
	r.checkRecord()
	r.checkStaleRecord()
	r.checkProject()
	for _, step := range r.Steps {
		if ctx.Err() != nil {
			return
		}
		step.mutate(ctx)
		step.checkVerdict(ctx)
		step.checkSpelling()
		step.checkKind()
		step.checkNamespace()
		step.checkNeeds(ctx)
		if step.Skipped {
			step.withhold(ruleid.ID{})
			continue
		}
		step.checkAccount()
		step.checkOwnership()
		step.checkFields()
		step.checkExclusives()
		step.callWebhooks(ctx)
		step.admit(ctx)
		if !step.Object.Unreached.IsZero() {
			step.withhold(step.Object.Unreached)
		}
	}
}

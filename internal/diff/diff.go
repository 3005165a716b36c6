// Package diff says what a change creates, updates, restarts and deletes in each cluster, and prints that.
package diff

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/applier"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
)

// Action is what a change does to an object.
type Action string

// A replaced object is deleted and made anew. An orphan is gone from the repository, and stays in the cluster.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Orphan  Action = "orphan"
)

// actions are in the order that a reader should meet them.
var actions = []Action{Delete, Replace, Update, Create, Orphan}

// Diff is the whole of a change. All its texts are masked, and none is escaped. It is its own JSON.
type Diff struct {
	Version  int       `json:"version"`
	Base     string    `json:"base"`
	Clusters []Cluster `json:"clusters"`
	// Uncompared are the changed bundles of which one revision or the other is not rendered whole.
	Uncompared []Uncompared `json:"uncompared,omitempty"`
}

// Cluster has the changes of one.
type Cluster struct {
	Name    string   `json:"name"`
	Changes []Change `json:"changes"`
}

// Uncompared is a bundle that may change in more than is shown.
type Uncompared struct {
	Bundle string `json:"bundle"`
	Reason string `json:"reason"`
}

// Change is what becomes of one object.
type Change struct {
	Action   Action `json:"action"`
	Object   Object `json:"object"`
	Bundle   string `json:"bundle"`
	Restarts bool   `json:"restarts"`
	Place
	Fields []Field `json:"fields,omitempty"`
	// FormerName is set for a generated name that has a new hash. FormerAction deletes or orphans the object of that name.
	FormerName   string `json:"formerName,omitempty"`
	FormerAction Action `json:"formerAction,omitempty"`
	// With names the deleted object that takes this one along, and MovedFrom the bundle that had it.
	With      string   `json:"with,omitempty"`
	MovedFrom string   `json:"movedFrom,omitempty"`
	Doubts    []string `json:"doubts,omitempty"`

	// written is where the object starts, which its copies in other clusters share.
	written source.Position
}

// Object names one.
type Object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

func (o Object) String() string { return cluster.CoreID(o.Kind, o.Namespace, o.Name).String() }

// Place is the line that brings a change about.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return source.Position{File: p.File, Line: p.Line}.String() }

// Field is one that differs. Old or New is nil where the object lacks it.
type Field struct {
	Field string `json:"field"`
	Old   any    `json:"old"`
	New   any    `json:"new"`
	Place
	// FollowsName is true for a reference that only follows a generated name to its new hash.
	FollowsName bool `json:"followsName,omitempty"`
}

// Input is a rehearsed upgrade.
type Input struct {
	Rehearsal *rehearsal.Rehearsal
	// Base names the revision. Before and Now read the files of the two.
	Base        string
	Before, Now *source.Files
	Secrets     *secret.Mask
}

const jsonVersion = 1

// Make works out the diff.
func Make(ctx context.Context, input Input) *Diff {
	m := &maker{Input: input, causes: &causes{before: input.Before, now: input.Now}}
	runs := slices.DeleteFunc(slices.Clone(input.Rehearsal.Runs), func(run *rehearsal.Run) bool { return !run.Bundle.IsDeployed() })
	diff, byCluster := &Diff{Version: jsonVersion, Base: input.Base, Clusters: []Cluster{}}, map[string][]Change{}
	for i, changes := range parallel.Map(ctx, runs, m.changesOf) {
		run := runs[i]
		byCluster[run.Bundle.ClusterName()] = append(byCluster[run.Bundle.ClusterName()], changes...)
		if reason := whyUncompared(run); reason != "" {
			diff.Uncompared = append(diff.Uncompared, Uncompared{m.Secrets.Name(run.Bundle.Name), reason})
		}
	}
	for _, d := range input.Rehearsal.Departures {
		if d.MovedTo == nil && (d.Run == nil || d.From != cmp.Or(d.Run.Previous, d.Run.Bundle)) {
			byCluster[d.From.ClusterName()] = append(byCluster[d.From.ClusterName()], m.departure(d))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byCluster)) {
		if changes := byCluster[name]; len(changes) > 0 {
			slices.SortStableFunc(changes, func(a, b Change) int { return slices.Index(actions, a.Action) - slices.Index(actions, b.Action) })
			diff.Clusters = append(diff.Clusters, Cluster{m.Secrets.Name(name), changes})
		}
	}
	return diff
}

func whyUncompared(run *rehearsal.Run) string {
	switch {
	case !run.IsChanged():
	case !run.KnowsDeletions():
		return "it is not rendered whole"
	case !run.KnowsCreations():
		return "the base does not render it whole"
	}
	return ""
}

type maker struct {
	Input
	causes *causes
}

func (m *maker) changesOf(run *rehearsal.Run) (changes []Change) {
	var own []*rehearsal.Departure
	for _, d := range run.Departures {
		if d.MovedTo == nil && d.From == cmp.Or(run.Previous, run.Bundle) {
			own = append(own, d)
		}
	}
	renames := findRenames(run, own)
	for _, step := range run.Steps {
		if holder := step.DeletedWith(); holder != nil {
			change := m.change(Delete, step.Item, run.Bundle, holder.Doubts)
			change.With = m.Secrets.Name(holder.Of.Item.String())
			changes = append(changes, change)
		} else if change, ok := m.step(step, renames); ok {
			changes = append(changes, change)
		}
	}
	for _, d := range own {
		if renames.departures[d.Item] == nil {
			changes = append(changes, m.departure(d))
		}
	}
	return changes
}

func (m *maker) step(step *rehearsal.Step, renames renames) (Change, bool) {
	run, previous := step.Run, cmp.Or(step.Previous, renames.formers[step.Item])
	if step.Skipped || step.IsLeftBehind || step.SkipsExisting && step.Existing != nil || previous == nil && !run.KnowsCreations() {
		return Change{}, false
	}
	movedFrom := step.MovedFrom()
	if step.IsUnchanged && movedFrom == nil {
		return Change{}, false
	}
	change := m.change(Create, step.Item, run.Bundle, run.Bundle.Doubts())
	if previous == nil {
		if step.IsReinstalled {
			change.Action = Replace
		} else if step.Existing != nil {
			change.Action = Update
		}
		return change, true
	}
	differences := compare(step, previous)
	if len(differences) == 0 && movedFrom == nil {
		return Change{}, false
	}
	if change.Action = Update; step.IsReplaced() || step.Recreates {
		change.Action = Replace
	}
	if movedFrom != nil {
		change.MovedFrom = m.Secrets.Name(movedFrom.Name)
	}
	if previous.Name != step.Item.Name {
		change.FormerName, change.FormerAction = m.Secrets.Name(previous.Name), m.departure(renames.departures[previous]).Action
	}
	change.Fields, change.Restarts = m.fields(step, previous, differences, renames), restarts(step, differences)
	if at := slices.IndexFunc(change.Fields, func(field Field) bool { return !field.FollowsName }); at >= 0 {
		change.Place = change.Fields[at].Place
	}
	return change, true
}

func (m *maker) fields(step *rehearsal.Step, previous *cluster.Item, differences []difference, renames renames) []Field {
	fields := make([]Field, len(differences))
	before, now := m.Secrets.In(previous.Object), m.Secrets.In(step.Object)
	for i, d := range differences {
		field := Field{Field: m.Secrets.Name(d.path().String()), Old: before.Show(d.old), New: now.Show(d.new), FollowsName: renames.explain(d)}
		if d.isSecret {
			field.Old, field.New = hiddenIf(d.old.Exists()), hiddenIf(d.new.Exists())
		}
		field.Place = m.causes.of(step.Run.Bundle, step.Object.Locate(d.path()), d.old.Data(), d.new.Data())
		fields[i] = field
	}
	return fields
}

func hiddenIf(exists bool) any {
	if exists {
		return secret.Hidden
	}
	return nil
}

func (m *maker) departure(d *rehearsal.Departure) Change {
	change := m.change(Orphan, d.Item, d.From, nil)
	if d.Action == applier.Delete {
		change = m.change(Delete, d.Item, d.From, d.Doubts)
	}
	if d.With != nil {
		change.With = m.Secrets.Name(d.With.Item.String())
	}
	return change
}

func (m *maker) change(action Action, item *cluster.Item, b *bundle.Bundle, doubts finding.Doubts) Change {
	name, at := m.Secrets.Name, item.Object.Locate(nil).Key
	change := Change{
		Action: action, Object: Object{name(item.Object.APIVersion()), name(item.Kind), name(item.Namespace), name(item.Name)},
		Bundle: name(b.Name), Place: Place{at.File, at.Line}, written: at,
	}
	for _, doubt := range doubts {
		change.Doubts = append(change.Doubts, m.Secrets.Text(doubt.Reason))
	}
	return change
}

// restarts reports whether a controller replaces running pods because of the change.
func restarts(step *rehearsal.Step, differences []difference) bool {
	item, spec := step.Item, step.Object.Get("spec")
	if item.Pods == nil || item.Pods.Finite || item.Pods.Count == 0 {
		return false
	}
	if step.IsReplaced() {
		return true
	}
	rolls := !item.Is("ReplicaSet", "ReplicationController") && !spec.Get("paused").Bool() && spec.Get("updateStrategy", "type").Text() != "OnDelete"
	template := item.Pods.Template.Path()
	if item.Is(cluster.KindPod) {
		template = spec.Get("containers").Path()
	}
	return rolls && slices.ContainsFunc(differences, func(d difference) bool { return d.path().HasPrefix(template) })
}

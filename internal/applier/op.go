package applier

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Action is what an operation does to its object.
type Action int

// An apply creates or updates. An orphan is gone from the bundle, and stays in the cluster.
const (
	Apply Action = iota
	Delete
	Orphan
)

// Op is one request of an applier.
type Op struct {
	Action Action
	Item   *cluster.Item
	// Existing is what the cluster holds under the object's name, or nil.
	Existing *cluster.Item
	// Previous is the object at the base revision, and Live that in the cluster's snapshot. Existing is one of the two.
	Previous, Live *cluster.Item
	// IsUnchanged is true when the object is as Previous was.
	IsUnchanged bool
	Phase       Phase
	// Skipped is true for an object that this apply does not send, such as a test hook.
	Skipped bool
	// Awaited is true when the applier goes no further than this phase until the object's pods run.
	Awaited bool

	Mode apiserver.Mode
	// Recreates deletes what exists first; Forces does so only when an update is refused.
	Recreates, Forces bool
	SkipsExisting     bool
	// IsInstallOnly is true for a CRD that an install would send, and this upgrade does not.
	IsInstallOnly bool
	// DropsUnknownFields and GeneratesName say of one object what an applier's Lenient and GeneratesNames say of all.
	DropsUnknownFields, GeneratesName bool
	// MayBePartial is true for an object that may only give some fields of one that exists.
	MayBePartial bool
	// UpdateDoubts say why an update may not carry all of the object's changes.
	UpdateDoubts finding.Doubts
	// Objection is why the applier itself refuses to send the object, if it does.
	Objection *finding.Finding
	// MappedAt and CheckedAt are the operations before which its kind, and all else that it needs, must exist.
	MappedAt, CheckedAt int
	// Unchecked exempts the object from the applier's ChecksFirst.
	Unchecked bool
	// ExpectsKind is true when the user says that something installs its kind during the apply.
	ExpectsKind bool
	// Foreign is set when the existing object is not the applier's to update.
	Foreign *Foreign
	// Shares is true when the applier leaves the object, or the rest of it, to others. RefusesShared
	// is true when it fails on one that another owner has made.
	Shares, RefusesShared bool

	// isHelmHook is true for an object that Helm maps only at its turn, and may delete soon after.
	isHelmHook bool
	// isOutsideRelease is true for an object that does not keep Helm from deleting the release's own of that name.
	isOutsideRelease bool
}

// Phase is a group of operations that the applier finishes before it starts the next.
type Phase struct {
	Number int
	// Name is empty for an applier that has only one.
	Name string
}

// Foreign says whose an existing object is.
type Foreign struct {
	// Release is the Helm release that owns it, if one does.
	Release string
	Doubts  finding.Doubts
}

// placement is where an applier puts one operation.
type placement struct {
	// phase orders the phases, and within orders the operations of one.
	phase     [3]int
	phaseName string
	within    int
	tie       string
}

// sortOps orders operations by their placements, and numbers the phases.
func sortOps(ops []*Op, placements map[*Op]placement) {
	slices.SortStableFunc(ops, func(a, b *Op) int {
		p, q := placements[a], placements[b]
		return cmp.Or(slices.Compare(p.phase[:], q.phase[:]), cmp.Compare(p.within, q.within), cmp.Compare(p.tie, q.tie))
	})
	number := 0
	for i, op := range ops {
		if i > 0 && placements[op].phase != placements[ops[i-1]].phase {
			number++
		}
		op.Phase = Phase{number, placements[op].phaseName}
	}
}

// rankIn returns a kind's place in an order, in which unlisted kinds come last.
func rankIn(order []string, kind string) int {
	if rank := slices.Index(order, kind); rank >= 0 {
		return rank
	}
	return len(order)
}

// runsAtOnce reports whether an object has pods that an applier could wait for.
func runsAtOnce(item *cluster.Item) bool {
	return item.Pods != nil && item.Pods.Count > 0 && !item.Custom && item.Kind != "CronJob"
}

func annotationList(object *manifest.Object, key string) []string {
	return strings.FieldsFunc(object.Annotation(key), func(r rune) bool { return r == ',' || r == ' ' || r == '\n' })
}

// annotationNumber takes what is no number for 0, as Helm and Argo CD do.
func annotationNumber(object *manifest.Object, key string) int {
	number, _ := strconv.Atoi(strings.TrimSpace(object.Annotation(key)))
	return number
}

package applier

import (
	"github.com/slipway-lint/slipway/internal/cluster"
)

// deletions gives each earlier object that no apply keeps an operation, after the applies.
func (a *Applier) deletions(before []*cluster.Item, applies []*Op, isUninstall bool) []*Op {
	kept, named, first := map[cluster.ID]bool{}, map[cluster.ID]bool{}, 0
	for _, op := range applies {
		named[op.Item.ID] = true
		kept[op.Item.ID], first = kept[op.Item.ID] || !op.isOutsideRelease, op.Phase.Number+1
	}
	deletes := isUninstall || a.prunes && (len(applies) > 0 || !a.keepsAllIfEmpty)
	var ops []*Op
	placements := map[*Op]placement{}
	for _, item := range before {
		if kept[item.ID] {
			continue
		}
		op := &Op{Action: Delete, Item: item, Existing: item}
		if !deletes || cluster.IsBuiltIn(item.ID) && item.Is(cluster.KindNamespace) || a.spares != nil && a.spares(item, isUninstall) {
			if op.Action = Orphan; named[item.ID] {
				continue
			}
		}
		placements[op] = placement{phaseName: "delete"}
		if a.placeDeletion != nil {
			placements[op] = a.placeDeletion(item)
		}
		kept[item.ID], ops = true, append(ops, op)
	}
	sortOps(ops, placements)
	for _, op := range ops {
		op.Phase.Number += first
	}
	return ops
}

// Cascades reports whether the controller deletes the bundle's objects when its declaration is deleted.
func (a *Applier) Cascades() bool { return a.cascades }

// Leaves reports whether an apply of the bundle leaves one of its objects in the cluster.
func (a *Applier) Leaves(item *cluster.Item) bool {
	return item.Object.Name() != "" && item.Object.Unreached.IsZero() && (a.isPassing == nil || !a.isPassing(item))
}

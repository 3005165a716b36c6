package rehearsal

import (
	"cmp"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
)

// inOrder links the runs as Flux and Argo CD declare, and puts each after those that it follows.
func inOrder(runs []*Run) []*Run {
	byBundle := map[*bundle.Bundle]*Run{}
	children := map[*Run][]*Run{}
	for _, run := range runs {
		byBundle[run.Bundle] = run
	}
	for _, run := range runs {
		if sync := run.Bundle.Sync; sync != nil {
			run.Parent = byBundle[sync.Parent]
			children[run.Parent] = append(children[run.Parent], run)
			for _, dependency := range sync.DependsOn {
				run.DependsOn = append(run.DependsOn, byBundle[dependency.Bundle])
			}
		}
	}
	for _, run := range runs {
		if run.Bundle.Sync != nil {
			run.ancestors = map[*Run]bool{}
			run.collectAncestors(run, children)
		}
	}
	// A run has more ancestors than any run that it follows.
	slices.SortStableFunc(runs, func(a, b *Run) int {
		return cmp.Or(cmp.Compare(a.Bundle.Stage, b.Bundle.Stage), cmp.Compare(len(a.ancestors), len(b.ancestors)))
	})
	return runs
}

// collectAncestors adds to r all that from comes after.
func (r *Run) collectAncestors(from *Run, children map[*Run][]*Run) {
	visit := func(other *Run) {
		if other != nil && !r.ancestors[other] {
			r.ancestors[other] = true
			r.collectAncestors(other, children)
		}
	}
	visit(from.Parent)
	for _, dependency := range from.DependsOn {
		visit(dependency)
		// To depend on a bundle is to depend on the releases that it declares.
		if dependency != nil && !r.descendsFrom(dependency) {
			for _, child := range children[dependency] {
				visit(child)
			}
		}
	}
}

func (r *Run) descendsFrom(other *Run) bool {
	seen := map[*Run]bool{}
	for at := r.Parent; at != nil && !seen[at]; at = at.Parent {
		if at == other {
			return true
		}
		seen[at] = true
	}
	return false
}

// DependencyLoop returns the shortest chain of dependsOn that leads from r back to r, or nil.
func (r *Run) DependencyLoop() []*Run {
	if !r.ancestors[r] {
		return nil
	}
	return shortestLoop(r, func(run *Run) []*Run {
		return slices.DeleteFunc(slices.Clone(run.DependsOn), func(next *Run) bool { return next == nil })
	})
}

// shortestLoop returns the nodes on the shortest way from start back to it, start first, or nil.
func shortestLoop[Node comparable](start Node, next func(Node) []Node) []Node {
	cameFrom := map[Node]Node{}
	for queue := []Node{start}; len(queue) > 0; queue = queue[1:] {
		for _, node := range next(queue[0]) {
			if node == start {
				loop := []Node{queue[0]}
				for loop[0] != start {
					loop = slices.Insert(loop, 0, cameFrom[loop[0]])
				}
				return loop
			}
			if _, seen := cameFrom[node]; !seen {
				cameFrom[node], queue = queue[0], append(queue, node)
			}
		}
	}
	return nil
}

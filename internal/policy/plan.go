package policy

import (
	"slices"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// plan returns the evaluations that the rules which are on need, in an order that the input decides.
func plan(pass *analyzers.Pass, all []*rule) []*task {
	var tasks []*task
	for _, r := range all {
		if r.scope == scopeImages {
			tasks = append(tasks, imageTasks(pass, r)...)
		}
	}
	for _, run := range pass.Rehearsal.Runs {
		on := map[scope][]*rule{}
		for _, r := range all {
			if len(run.Steps) > 0 && pass.Enabled(run, r.Name) {
				on[r.scope] = append(on[r.scope], r)
			}
		}
		tasks = append(tasks, runTasks(run, on)...)
	}
	return tasks
}

func runTasks(run *rehearsal.Run, on map[scope][]*rule) []*task {
	var tasks []*task
	add := func(rules []*rule, objects int, build func() *input) {
		if len(rules) > 0 {
			tasks = append(tasks, &task{rules, objects, build})
		}
	}
	add(on[scopeControllers], len(run.Steps), func() *input { return controllersInput(run) })
	if len(on[scopeObject])+len(on[scopeBundle])+len(on[scopeDocument])+len(on[scopeCombined]) == 0 {
		return tasks
	}
	common := sync.OnceValue(func() [][2]*ast.Term { return commonFields(run) })
	entries := make([]entry, len(run.Steps))
	for i, step := range run.Steps {
		entries[i] = entry{step, sync.OnceValue(func() *ast.Term { return termOf(step.Object.Content) })}
	}
	for _, r := range on[scopeBundle] {
		named := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !r.names(e.step.Item) })
		add([]*rule{r}, len(named), func() *input { return bundleInput(common(), named) })
	}
	add(on[scopeCombined], len(entries), func() *input { return combinedInput(entries) })
	for _, e := range entries {
		naming := slices.DeleteFunc(slices.Clone(on[scopeObject]), func(r *rule) bool { return !r.names(e.step.Item) })
		add(naming, 1, func() *input { return objectInput(common(), e) })
		add(on[scopeDocument], 1, func() *input { return newInput(e.object(), e) })
	}
	return tasks
}

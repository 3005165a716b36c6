package discover

import (
	"context"
	"path"
	"regexp"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// deployment is what the declarations in force reach.
type deployment struct {
	*loader
	// entries are the roots that hold those declarations.
	entries map[*root]bool
	// builders says which entries lead to each kustomization.
	builders map[*recipe][]*root
	// listers maps a folder to a kustomization that lists one of its files.
	listers map[string]*recipe
	// reached holds each folder that is built, and those above it.
	reached map[string]bool
	// isBlind is true when a declaration builds a folder that cannot be told.
	isBlind bool
	// byLastPart has the kustomizations that are deployed, and their files.
	byLastPart map[string][]string
}

func (l *loader) newDeployment(syncs []*syncNode) *deployment {
	d := &deployment{loader: l, entries: map[*root]bool{}, builders: map[*recipe][]*root{}, listers: map[string]*recipe{}, reached: map[string]bool{},
		byLastPart: map[string][]string{}}
	appliesFolders := func(node *syncNode) bool { return node.Tool != declared.HelmRelease }
	anyAppliesFolders := slices.ContainsFunc(syncs, appliesFolders)
	for _, node := range syncs {
		// Where a controller applies folders, it applies the HelmReleases too.
		if node.parent == nil && anyAppliesFolders && !appliesFolders(node) {
			continue
		}
		if d.entries[node.entry] = true; l.whyIdle(node) != "" {
			continue
		}
		d.reach(path.Dir(node.entry.start().File))
		for _, t := range node.targets {
			d.add(node, t)
		}
	}
	return d
}

func (d *deployment) reach(dir string) {
	for above := range lineage(dir) {
		d.reached[above] = true
	}
}

func (d *deployment) add(node *syncNode, t *target) {
	switch {
	case t.Remote != nil:
		return
	case t.dir != "":
		d.reach(t.dir)
	case t.Path != "":
		// It was not rendered, and may be deployed all the same.
		d.reach(d.names.Join(node.entry.input.top(), path.Clean("/"+t.Path)))
	case t.Format == declared.Opaque && node.Tool != declared.HelmRelease:
		d.isBlind = true
	}
	var recipes []*recipe
	if t.recipe != nil {
		recipes = append(recipes, t.recipe)
	}
	for _, name := range t.listed {
		if !d.files.IsFolder(name) {
			d.reach(path.Dir(name))
		} else if inner := d.catalog.kustomization(name); inner != nil {
			recipes = append(recipes, inner)
		}
	}
	for _, r := range d.catalog.reach(recipes...) {
		if len(d.builders[r]) == 0 {
			d.reach(r.dir)
			d.byLastPart[path.Base(r.dir)] = append(d.byLastPart[path.Base(r.dir)], r.dir)
			for _, name := range slices.Concat(r.resources, r.parts) {
				d.byLastPart[path.Base(name)] = append(d.byLastPart[path.Base(name)], name)
				if dir := path.Dir(name); d.listers[dir] == nil {
					d.listers[dir] = r
					d.reach(dir)
				}
			}
		}
		if !slices.Contains(d.builders[r], node.entry) {
			d.builders[r] = append(d.builders[r], node.entry)
		}
	}
}

// deploys reports whether a kustomization, which may be nil, is deployed by other means than u.
func (d *deployment) deploys(r *recipe, u *root) bool {
	return r != nil && !r.isChart && slices.ContainsFunc(d.builders[r], func(entry *root) bool { return entry != u })
}

// expectedLister returns the kustomization that would be expected to list a root, or nil.
func (d *deployment) expectedLister(u *root) *recipe {
	dir := path.Dir(u.name)
	switch {
	case u.recipe != nil:
		if parent := d.catalog.kustomization(dir); !u.recipe.isChart && d.deploys(parent, u) &&
			slices.ContainsFunc(parent.dirs, func(sibling string) bool { return path.Dir(sibling) == dir }) {
			return parent
		}
	case u.beside != nil && u.beside.dir == dir:
		return u.beside
	case d.deploys(d.listers[dir], u) && dir != u.input.top():
		return d.listers[dir]
	// Other files in a folder further down are more likely samples than an oversight.
	case d.deploys(u.beside, u) && path.Dir(dir) == u.beside.dir && slices.ContainsFunc(u.Objects, declares):
		return u.beside
	}
	return nil
}

// appliedByHand marks what sets a cluster up for its controller.
var appliedByHand = regexp.MustCompile(`(?i)(^|[-_./])(bootstrap|init|install|setup)($|[-_./])`)

func (d *deployment) markLeftOut(ctx context.Context, u *root) {
	lister := d.expectedLister(u)
	if lister == nil || u.beside == nil && (appliedByHand.MatchString(d.below(u.input.name, u.name)) || d.isMentioned(ctx, u, d.byLastPart)) {
		return
	}
	if u.leftOutOf = lister; d.deploys(lister, u) {
		u.idle, u.isOff = lister.file+" does not list it", true
	}
	// The declarations that deploy it may lie outside the PATH, or not be followed to their end.
	mayBeDeclared := (u.input.name != u.input.top() || d.isBlind) && (d.shows(ctx, u.input, usesFlux) || d.shows(ctx, u.input, declaresApplications))
	u.isAmongDeployed = u.isOff || mayBeDeclared || d.SettingsFor(lister.dir).Evidence == bundle.Declared
}

// markUnreached marks what no declaration reaches, where they reach most of the folders beside it,
// or nearly all under a folder above it.
func (d *deployment) markUnreached(ctx context.Context, roots []*root) {
	if d.isBlind || len(d.reached) == 0 {
		return
	}
	// A declaration outside the PATH may reach anything.
	roots = slices.DeleteFunc(slices.Clone(roots), func(u *root) bool { return u.input.name != u.input.top() || u.beside != nil || d.entries[u] })
	branches, unreached := map[*root]string{}, map[string]bool{}
	for _, u := range roots {
		for dir := range lineage(path.Dir(u.start().File)) {
			if d.reached[dir] {
				break
			}
			branches[u] = dir
		}
		if branches[u] != "" {
			unreached[branches[u]] = true
		}
	}
	reachedIn, reachedUnder := countByParent(d.reached)
	unreachedIn, unreachedUnder := countByParent(unreached)
	mostlyReached := func(u *root) string {
		around := path.Dir(branches[u])
		for dir := range lineage(around) {
			if dir == u.input.name {
				break
			}
			if dir == around && reachedIn[dir] > unreachedIn[dir] || reachedUnder[dir] >= nearlyAll*unreachedUnder[dir] {
				return dir
			}
		}
		return ""
	}
	for _, u := range roots {
		if u.idle != "" || branches[u] == "" {
			continue
		}
		if around := mostlyReached(u); around != "" && !appliedByHand.MatchString(d.below(u.input.name, u.name)) && !d.isMentioned(ctx, u, d.byLastPart) {
			u.idle, u.isOff = "the declarations that deploy the rest of "+around+" never reach it", true
		}
	}
}

// nearlyAll is how many folders must be reached for each that is not.
const nearlyAll = 9

// countByParent counts the folders directly in each folder, and those at any depth.
func countByParent(folders map[string]bool) (in, under map[string]int) {
	in, under = map[string]int{}, map[string]int{}
	for folder := range folders {
		in[path.Dir(folder)]++
		for dir := range lineage(path.Dir(folder)) {
			under[dir]++
		}
	}
	return in, under
}

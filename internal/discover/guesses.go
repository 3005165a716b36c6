package discover

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/flux"
)

// maxFitted is the most folders that are tried for one path. A path that fits more says too little.
const maxFitted = 100

// settle tries the folders that fit each path which is known only in part, and drops the guesses that the
// tree speaks against.
func (f *follower) settle(nodes []*syncNode) []*syncNode {
	var fitted []*syncNode
	for _, node := range nodes {
		if !f.met[node.key()] && len(fitted) <= f.limits.declared {
			fitted = append(fitted, f.fit(node)...)
		}
	}
	leadsNowhere := map[*syncNode]bool{}
	leadsSomewhere := map[*manifest.Object]bool{}
	for _, node := range fitted {
		leadsNowhere[node] = len(node.Guesses) > 0 && f.lacksPath(node)
		leadsSomewhere[node.written] = leadsSomewhere[node.written] || !leadsNowhere[node]
	}
	return slices.DeleteFunc(fitted, func(node *syncNode) bool {
		// Where no guess leads anywhere, the first stays to say so.
		isDropped := leadsNowhere[node] && leadsSomewhere[node.written]
		leadsSomewhere[node.written] = true
		return isDropped
	})
}

func (f *follower) lacksPath(node *syncNode) bool {
	return slices.ContainsFunc(node.Sources, func(source declared.Source) bool {
		_, _, found := f.find(node.entry, source.Repository, source.Path)
		return source.Format != declared.Opaque && source.Remote == nil && !found
	})
}

// fit returns the node once for each folder that its path may stand for.
func (f *follower) fit(node *syncNode) []*syncNode {
	at := slices.IndexFunc(node.Sources, func(source declared.Source) bool { return source.Pattern != "" })
	if at < 0 || f.isForeign(node.entry.input, node.Sources[at].Repository) {
		return []*syncNode{node}
	}
	source := node.Sources[at]
	known := source.KnownStart()
	top, dir, found := f.find(node.entry, known.Repository, known.Path)
	if isTop(known.Path) {
		return []*syncNode{node}
	} else if !found {
		// No value can mend the part that is known.
		gone, declaration := *node, *node.Declaration
		declaration.Sources = slices.Clone(node.Sources)
		declaration.Sources[at] = known
		gone.Declaration = &declaration
		return []*syncNode{&gone}
	}
	var fitted []*syncNode
	fits := declared.Fit(path.Clean("/" + source.Pattern))
	for _, folder := range f.rootFolders() {
		if !f.names.Contains(dir, folder) {
			continue
		}
		switch bindings, ok := fits("/" + f.below(top, folder)); {
		case !ok:
		case node.parent == nil && node.Tool == declared.FluxKustomization && f.names.Contains(folder, node.entry.name):
			// It applies the folder that holds it, as flux-system does.
			return []*syncNode{node.boundTo(bindings, nil)}
		case len(fitted) == maxFitted:
			return []*syncNode{node}
		default:
			reason := fmt.Sprintf("its path, %s, is known only in part, and this folder fits it", source.Pattern)
			fitted = append(fitted, node.boundTo(bindings, node.Guesses.With(finding.UnknownValue, reason)))
		}
	}
	if len(fitted) == 0 {
		return []*syncNode{node}
	}
	return fitted
}

// rootFolders are those that can be deployed by themselves. A base that something includes is none.
func (f *follower) rootFolders() []string {
	if f.folders == nil {
		found := map[string]bool{}
		for _, roots := range f.byReal {
			for _, u := range roots {
				if u.recipe != nil {
					found[u.name] = true
				} else if u.beside == nil && len(u.Objects) > 0 {
					found[path.Dir(u.name)] = true
				}
			}
		}
		f.folders = slices.Sorted(maps.Keys(found))
	}
	return f.folders
}

func (n *syncNode) boundTo(bindings declared.Bindings, guesses finding.Doubts) *syncNode {
	bound, view, object := *n, *n.view, bindings.Bind(n.Object)
	if bound.view, view.Consulted = &view, slices.Clone(view.Consulted); n.Tool == declared.Application {
		bound.Declaration = argocd.Application{Object: object}.Declaration()
	} else {
		bound.Declaration = flux.Read(object, n.namespace, bound.view)
	}
	bound.Guess(guesses, strings.Join(slices.Sorted(maps.Values(bindings)), " "))
	return &bound
}

// guesses are the reasons why the node, or one that leads to it, may not be declared as it stands.
func (n *syncNode) guesses() finding.Doubts {
	if n == nil {
		return nil
	}
	return n.parent.guesses().And(n.Guesses)
}

// doubts are those of each finding in the node's bundle. What is wrong in a folder that is rendered as it
// stands is wrong whichever declaration names it.
func (n *syncNode) doubts() finding.Doubts {
	asItStands := len(n.targets) > 0 && !slices.ContainsFunc(n.targets, func(t *target) bool {
		return t.dir == "" || t.Overlay != nil || t.recipe != nil && t.recipe.isChart
	})
	if asItStands && n.Tool == declared.Application {
		return nil
	}
	return n.guesses()
}

// putOffVariables splits off the Flux objects of an entry that hold variables. Where the entry is applied by
// one of its own Kustomizations, they are met again with the variables filled in.
func (f *follower) putOffVariables(nodes []*syncNode) (now, later []*syncNode) {
	for _, node := range nodes {
		if node.Tool != declared.Application && declared.HoldsPlaceholder(node.Object.Content["spec"]) && !f.appliesItsEntry(node) {
			later = append(later, node)
		} else {
			now = append(now, node)
		}
	}
	return now, later
}

func (f *follower) appliesItsEntry(node *syncNode) bool {
	if node.Tool != declared.FluxKustomization {
		return false
	}
	fitted := f.fit(node)[0]
	_, dir, found := f.find(node.entry, fitted.Sources[0].Repository, fitted.Sources[0].Path)
	return found && fitted.Sources[0].Format != declared.Opaque && f.names.Contains(dir, node.entry.name)
}

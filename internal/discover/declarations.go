package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/flux"
	"github.com/slipway-lint/slipway/internal/source"
)

// syncNode is one declared bundle.
type syncNode struct {
	*declared.Declaration
	// written is the object that stands in the manifests: for a generated Application, its set.
	written *manifest.Object
	// namespace is that of the declaration itself, or "" if it is unknown.
	namespace string
	// entry is the root that leads to it, which stands for one cluster. parent is nil if the entry
	// holds the declaration itself.
	entry  *root
	parent *syncNode
	view   *declared.View

	targets []*target
	// consulted are files that the declaration was worked out from.
	consulted []string
	// mayGainNamespace is true when a patch from outside the PATH may give it a targetNamespace.
	mayGainNamespace bool
	render.Result
	release *bundle.Release
	argo    *bundle.Argo
	bundle  *bundle.Bundle
}

// follower renders what Flux and Argo CD objects declare, and what that declares in turn.
type follower struct {
	*repositories
	index *declared.Index
	// byReal finds the roots of a file.
	byReal map[string][]*root
	met    map[syncKey]bool
	nodes  []*syncNode
	// clusterSecrets and folders are what generators and guessed paths choose from.
	clusterSecrets []clusterSecret
	folders        []string
	// isCut is true once a limit has stopped the following.
	isCut bool
}

// syncKey tells declarations apart. One that is met again, as flux-system is, is the same bundle.
type syncKey struct {
	entry                       *root
	kind, namespace, name, path string
}

func (n *syncNode) key() syncKey {
	key := syncKey{entry: n.entry, kind: n.Object.Kind(), namespace: n.namespace, name: n.Object.Name()}
	if n.Object != n.written && len(n.Sources) > 0 && (n.Tool == declared.Application || len(n.Guesses) > 0) {
		key.path = n.Sources[0].Path + n.Sources[0].Pattern
	}
	return key
}

func declares(object *manifest.Object) bool { return flux.Declares(object) || argocd.Declares(object) }

// followDeclarations returns the declared bundles, and marks the roots that they build.
func (l *loader) followDeclarations(ctx context.Context, roots []*root) []*syncNode {
	pending := slices.DeleteFunc(slices.Clone(roots), func(u *root) bool { return !slices.ContainsFunc(u.Objects, declares) })
	if len(pending) == 0 {
		return nil
	}
	f := &follower{repositories: newRepositories(l), index: declared.NewIndex(), byReal: l.rootsByFile(roots), met: map[syncKey]bool{}}
	for _, u := range roots {
		if u.beside == nil {
			f.index.Add(u.Objects, u.real, false)
			f.noteArgoInstalls(u)
			f.noteClusterSecrets(u, u.Objects)
		}
	}
	builders := f.survey(ctx, pending)
	for u, declarers := range builders {
		u.declarers = declarers
	}
	for ctx.Err() == nil {
		pending = slices.DeleteFunc(pending, func(u *root) bool { return u.claimed || u.beside != nil })
		if len(pending) == 0 {
			break
		}
		var entries []*root
		entries, pending = pickEntries(pending, builders)
		f.enter(ctx, entries)
	}
	return f.nodes
}

// enter follows the declarations of roots that nothing else builds.
func (f *follower) enter(ctx context.Context, entries []*root) {
	var first, second []*syncNode
	later := make([][]*syncNode, len(entries))
	for i, entry := range entries {
		var now []*syncNode
		now, later[i] = f.putOffVariables(f.read(ctx, entry, nil, &entry.Result))
		first = append(first, f.admitAll(now, 1, &entry.Result)...)
	}
	f.descend(ctx, first)
	for i, entry := range entries {
		second = append(second, f.admitAll(later[i], 1, &entry.Result)...)
	}
	f.descend(ctx, second)
}

// survey returns, for each root, the other roots whose declarations would build it.
func (f *follower) survey(ctx context.Context, declaring []*root) map[*root][]*root {
	var nodes []*syncNode
	for _, u := range declaring {
		nodes = append(nodes, f.read(ctx, u, nil, &render.Result{})...)
	}
	nodes = f.settle(nodes)
	builders := map[*root][]*root{}
	for _, node := range nodes[:min(len(nodes), f.limits.declared)] {
		for _, source := range node.Sources {
			t := f.resolve(ctx, node.entry, node.Object, source)
			if t.recipe != nil && t.recipe == node.entry.beside {
				// A declaration kept beside the kustomization that it names is applied by hand.
				node.entry.beside = nil
			}
			for _, built := range f.rootsOf(f.covers(t)) {
				if built != node.entry && !slices.Contains(builders[built], node.entry) {
					builders[built] = append(builders[built], node.entry)
				}
			}
		}
	}
	return builders
}

func (f *follower) rootsOf(realPaths []string) []*root {
	var roots []*root
	for _, file := range realPaths {
		roots = append(roots, f.byReal[file]...)
	}
	return roots
}

// pickEntries returns the roots that no other waiting one builds. Where each is built by another,
// the first is taken.
func pickEntries(pending []*root, builders map[*root][]*root) (entries, rest []*root) {
	isPending := map[*root]bool{}
	for _, u := range pending {
		isPending[u] = true
	}
	for _, u := range pending {
		if slices.ContainsFunc(builders[u], func(builder *root) bool { return isPending[builder] }) {
			rest = append(rest, u)
		} else {
			entries = append(entries, u)
		}
	}
	if len(entries) == 0 {
		return rest[:1], rest[1:]
	}
	return entries, rest
}

// read returns the declarations among the objects of parent, or of the entry if parent is nil.
// holder is told what is wrong with an ApplicationSet.
func (f *follower) read(ctx context.Context, entry *root, parent *syncNode, holder *render.Result) []*syncNode {
	objects, fallback := entry.Objects, f.SettingsFor(entry.name).Namespace
	if parent != nil {
		objects, fallback = parent.Objects, parent.Namespace
	}
	var nodes []*syncNode
	for _, object := range objects {
		if !declares(object) || len(nodes) > f.limits.declared {
			continue
		}
		namespace := fallback
		if object.Namespace() != "" {
			namespace = declared.KnownText(object, object.Get("metadata", "namespace"))
		}
		view := &declared.View{Index: f.index, Home: entry.real}
		view.FluxSetting = f.SettingsFor(entry.name).FluxVersion
		var declarations []*declared.Declaration
		var consulted []string
		switch {
		case flux.Declares(object):
			declarations = append(declarations, flux.Read(object, namespace, view))
		case object.Kind() == "ApplicationSet":
			declarations, consulted = f.generateApplications(ctx, entry, parent, object, holder)
		default:
			declarations = append(declarations, argocd.Application{Object: object}.Declaration())
		}
		for _, declaration := range declarations {
			f.learn(ctx, entry, declaration)
			nodes = append(nodes, &syncNode{
				Declaration: declaration, written: object, namespace: namespace,
				entry: entry, parent: parent, view: view, consulted: consulted,
			})
		}
	}
	return nodes
}

// admitAll returns the nodes that are new and within the limits. holder is told of a limit.
func (f *follower) admitAll(nodes []*syncNode, depth int, holder *render.Result) []*syncNode {
	var admitted []*syncNode
	for _, node := range f.settle(nodes) {
		switch key := node.key(); {
		case f.met[key]:
		case len(f.nodes) >= f.limits.declared:
			f.cut(node, holder, fmt.Sprintf("%d declared bundles", f.limits.declared))
		case depth > f.limits.nesting:
			f.cut(node, holder, fmt.Sprintf("%d levels of declarations", f.limits.nesting))
		default:
			f.met[key], f.nodes, admitted = true, append(f.nodes, node), append(admitted, node)
		}
	}
	return admitted
}

func (f *follower) cut(node *syncNode, holder *render.Result, limit string) {
	if !f.isCut {
		message := fmt.Sprintf("%s %s is past the limit of %s, so what it applies is not checked", node.Object.Kind(), node.Object.Name(), limit)
		holder.Findings = append(holder.Findings, limitExceeded(message, source.Position{}).On(node.written, nil))
	}
	f.isCut, holder.Incomplete = true, true
}

// descend renders one level at a time, since a bundle's variables may come from its neighbours.
func (f *follower) descend(ctx context.Context, level []*syncNode) {
	for depth := 2; len(level) > 0 && ctx.Err() == nil; depth++ {
		f.renderLevel(ctx, level)
		for _, node := range level {
			if node.Tool == declared.Application {
				f.finishArgo(ctx, node)
			}
			f.index.Add(node.Objects, node.entry.real, true)
		}
		for _, node := range level {
			if node.Tool == declared.FluxKustomization {
				f.finishFlux(ctx, node)
				f.index.Add(node.Objects, node.entry.real, true)
			}
			f.noteClusterSecrets(node.entry, node.Objects)
		}
		f.checkFluxLevel(level)
		var next []*syncNode
		for _, node := range level {
			next = append(next, f.admitAll(f.read(ctx, node.entry, node, &node.Result), depth, &node.Result)...)
		}
		level = next
	}
}

func (f *follower) renderLevel(ctx context.Context, level []*syncNode) {
	apiVersions := f.index.APIVersions()
	jobs := make([]job, len(level))
	for i, node := range level {
		for _, source := range node.Sources {
			t := f.resolve(ctx, node.entry, node.Object, source)
			node.targets = append(node.targets, t)
			f.claim(node, f.covers(t))
		}
		f.noteClusterFolder(node)
		jobs[i] = job{
			at: func() source.Position { return node.written.Locate(nil).Key }, result: &node.Result,
			run: func() { f.renderNode(ctx, node, apiVersions) },
		}
	}
	f.progress.add(0, len(jobs))
	f.runJobs(ctx, jobs)
	for _, node := range level {
		// The components and patches that a declaration adds may bring in more.
		var read []string
		for _, input := range node.Inputs {
			read = append(read, f.names.Real(input))
		}
		f.claim(node, read)
	}
}

// claim keeps the roots that a declaration builds from being judged a second time, as plain ones.
func (f *follower) claim(node *syncNode, realPaths []string) {
	if f.restsOnBlank(node) {
		return
	}
	for _, u := range f.rootsOf(realPaths) {
		settings := f.SettingsFor(u.name)
		hasOwnValues := u.release != nil && u.name == u.input.name && len(settings.ValueFiles)+len(settings.SetValues) > 0
		if u.claimed || hasOwnValues || u.release != nil && len(settings.ValueSets) > 0 || f.isNamedRoot(u.name) {
			continue
		}
		role := cmp.Or(f.roles[u.start().File].Role, roleManifest)
		u.claimed = true
		f.noteRole(u.start().File, role, fmt.Sprintf("%s %s applies it", node.Object.Kind(), node.Object.Name()))
	}
}

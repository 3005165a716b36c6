package discover

import (
	"cmp"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
)

// Pair says which bundle of an earlier tree each of today's is the upgrade of.
func Pair(before, now *bundle.Tree) *bundle.Base {
	p := pairing{&bundle.Base{
		Previous: map[*bundle.Bundle]*bundle.Bundle{}, Next: map[*bundle.Bundle]*bundle.Bundle{}, Reinstalled: map[*bundle.Bundle]*bundle.Bundle{},
	}}
	p.Bundles = slices.DeleteFunc(slices.Clone(before.Bundles), isNotDeployed)
	today := slices.DeleteFunc(slices.Clone(now.Bundles), isNotDeployed)
	p.match(today, func(b *bundle.Bundle) lineageKey {
		key := lineageOf(b)
		if key.path = b.Path; b.Sync == nil {
			key.path = b.Name
		}
		return key
	}, func(old, b *bundle.Bundle) bool { return old.Parent() == nil && b.Parent() == nil })
	p.dropAbsorbed(now, today)
	p.matchMoved(today)
	hasSameTop := func(old, b *bundle.Bundle) bool { return p.Previous[b.Top()] == old.Top() }
	p.match(today, lineageOf, func(old, b *bundle.Bundle) bool { return b.Sync != nil && hasSameTop(old, b) && old.Path == b.Path })
	p.match(today, lineageOf, func(old, b *bundle.Bundle) bool { return b.Sync != nil && hasSameTop(old, b) })
	p.match(today, lineageOf, func(old, b *bundle.Bundle) bool {
		if old.Parent() == nil || b.Parent() == nil {
			return false
		}
		if old.Cluster.Folder != "" || b.Cluster.Folder != "" {
			return old.Cluster.Folder == b.Cluster.Folder
		}
		return p.Next[old.Top()] == nil || old.Parent().Sync == nil && declaringFile(old) == declaringFile(b)
	})
	p.setReinstallsApart()
	return p.Base
}

func isNotDeployed(b *bundle.Bundle) bool { return !b.IsDeployed() }

type pairing struct{ *bundle.Base }

// lineageKey is what a bundle keeps from one revision to the next.
type lineageKey struct {
	stage                 int
	isChart               bool
	kind, namespace, name string
	cluster               bundle.Cluster
	path                  string
}

func lineageOf(b *bundle.Bundle) lineageKey {
	key := lineageKey{stage: b.Stage, isChart: b.Release != nil}
	if b.Sync != nil {
		key = lineageKey{stage: b.Stage, kind: b.Sync.Declaration.Kind(), namespace: b.DeclarationNamespace(), name: b.Sync.Declaration.Name(), cluster: b.Cluster}
		key.cluster.Folder, key.cluster.Settings, key.cluster.Title = "", "", ""
	}
	return key
}

func declaringFile(b *bundle.Bundle) string { return b.Sync.Declaration.Locate(nil).Key.File }

func (p pairing) join(old, b *bundle.Bundle) { p.Previous[b], p.Next[old] = old, b }

// match pairs each bundle that is left with the first of the same key that fits.
func (p pairing) match(today []*bundle.Bundle, keyOf func(*bundle.Bundle) lineageKey, fits func(old, b *bundle.Bundle) bool) {
	left := map[lineageKey][]*bundle.Bundle{}
	for _, old := range p.Bundles {
		if p.Next[old] == nil {
			left[keyOf(old)] = append(left[keyOf(old)], old)
		}
	}
	for _, b := range today {
		for _, old := range left[keyOf(b)] {
			if p.Previous[b] == nil && p.Next[old] == nil && fits(old, b) {
				p.join(old, b)
			}
		}
	}
}

// dropAbsorbed leaves out the roots that have since become a part of another, as a new base does
// with its first overlay. They were roots only because nothing used them yet.
func (p pairing) dropAbsorbed(now *bundle.Tree, today []*bundle.Bundle) {
	isRead := func(name string) bool {
		return slices.ContainsFunc(today, func(b *bundle.Bundle) bool {
			_, found := slices.BinarySearch(b.Inputs, name)
			return found
		})
	}
	p.Bundles = slices.DeleteFunc(p.Bundles, func(old *bundle.Bundle) bool {
		return p.Next[old] == nil && old.Sync == nil && slices.ContainsFunc(old.Inputs, func(name string) bool {
			base := path.Base(name)
			return path.Dir(name) == old.Path && (base == chartFile || slices.Contains(kustomizationFiles, base)) && now.Sources.IsRegular(name) && isRead(name)
		})
	})
}

// matchMoved pairs the roots that hold mostly the same objects under another path, the most alike first.
func (p pairing) matchMoved(today []*bundle.Bundle) {
	type candidate struct {
		old, b   *bundle.Bundle
		likeness float64
	}
	type held struct {
		lineageKey
		identity
	}
	holders := map[held][]*bundle.Bundle{}
	for _, old := range p.Bundles {
		if p.Next[old] == nil && old.Parent() == nil {
			for _, object := range old.Objects {
				key := held{lineageOf(old), identityOf(object)}
				holders[key] = append(holders[key], old)
			}
		}
	}
	var candidates []candidate
	for _, b := range today {
		if p.Previous[b] != nil || b.Parent() != nil {
			continue
		}
		shared := map[*bundle.Bundle]int{}
		for _, object := range b.Objects {
			for _, old := range holders[held{lineageOf(b), identityOf(object)}] {
				shared[old]++
			}
		}
		for old, count := range shared {
			if likeness := 2 * float64(count) / float64(len(old.Objects)+len(b.Objects)); likeness >= 0.5 && !isOtherEnvironment(old, b) {
				// Overlays that move together hold the same objects, and keep their own names.
				candidates = append(candidates, candidate{old, b, likeness + float64(sharedEnding(old.Name, b.Name))})
			}
		}
	}
	slices.SortFunc(candidates, func(x, y candidate) int {
		return cmp.Or(cmp.Compare(y.likeness, x.likeness), cmp.Compare(x.old.Name, y.old.Name), cmp.Compare(x.b.Name, y.b.Name))
	})
	for _, c := range candidates {
		if p.Previous[c.b] == nil && p.Next[c.old] == nil {
			p.join(c.old, c.b)
		}
	}
}

// isOtherEnvironment reports whether two releases of one chart differ in their sets of values.
func isOtherEnvironment(old, b *bundle.Bundle) bool { return b.Release != nil && old.Path == b.Path }

// sharedEnding counts the folders at the end of two paths that have the same names.
func sharedEnding(a, b string) (count int) {
	for ; a != path.Dir(a) && path.Base(a) == path.Base(b); a, b = path.Dir(a), path.Dir(b) {
		count++
	}
	return count
}

// setReinstallsApart undoes the pairs in which a HelmRelease names another release than before.
func (p pairing) setReinstallsApart() {
	for old, b := range p.Next {
		if b.Sync == nil || !b.IsByHelm() || b.Release == nil || old.Release == nil || !b.Release.Named || !old.Release.Named || b.NamespaceGuessed || old.NamespaceGuessed {
			continue
		}
		if b.Release.Name != old.Release.Name || b.Namespace != old.Namespace {
			delete(p.Next, old)
			delete(p.Previous, b)
			if !b.IsByHelmfile() {
				p.Reinstalled[old] = b
			}
		}
	}
}

package discover

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// group is loose files that are applied together.
type group struct {
	dir   string
	roots []*root
	// defines is filled in only where there is another folder to compare with.
	defines map[identity]bool
}

type identity struct{ group, kind, namespace, name string }

func identityOf(object *manifest.Object) identity {
	group, _ := path.Split(object.APIVersion())
	return identity{group, object.Kind(), object.Namespace(), object.Name()}
}

// splitter divides the loose files of one PATH into bundles.
type splitter struct {
	*loader
	input *inputPath
	// hasRepeats is false when no object is defined twice, and so no folders need comparing.
	hasRepeats bool
	apart      []*group
}

// groupLoose returns the bundles among the loose files of a PATH, which are in the order of the walk.
func (l *loader) groupLoose(p *inputPath, roots []*root) []*group {
	if !p.isDir() {
		return []*group{{dir: p.name, roots: roots}}
	}
	byProfile := map[string][]*root{}
	for _, u := range roots {
		profile := l.SettingsFor(u.name).Profile
		byProfile[profile] = append(byProfile[profile], u)
	}
	var groups []*group
	for _, profile := range slices.Sorted(maps.Keys(byProfile)) {
		s := &splitter{loader: l, input: p, hasRepeats: hasRepeats(byProfile[profile])}
		if rest := s.split(p.name, byProfile[profile], false); len(rest.roots) > 0 {
			s.apart = append(s.apart, rest)
		}
		for _, g := range s.apart {
			slices.SortStableFunc(g.roots, func(a, b *root) int { return walk.Compare(a.name, b.name) })
			g.dir = l.topmostWith(profile, g)
		}
		groups = append(groups, s.apart...)
	}
	return groups
}

func hasRepeats(roots []*root) bool {
	seen := make(map[identity]bool, len(roots))
	for _, u := range roots {
		for _, object := range u.Objects {
			id := identityOf(object)
			if seen[id] {
				return true
			}
			seen[id] = true
		}
	}
	return false
}

// topmostWith returns the highest folder of a group, or else the file, whose settings are the group's.
func (l *loader) topmostWith(profile string, g *group) string {
	topmost := g.roots[0].name
	for name := range lineage(topmost) {
		if l.names.Contains(g.dir, name) && l.SettingsFor(name).Profile == profile {
			topmost = name
		}
	}
	if l.SettingsFor(g.dir).Profile == profile {
		return g.dir
	}
	return topmost
}

// split sets apart each folder under dir that is a bundle of its own, and returns what remains.
func (s *splitter) split(dir string, roots []*root, amongSamples bool) *group {
	rest := &group{dir: dir}
	var order []string
	below := map[string][]*root{}
	for _, u := range roots {
		first, _, isDeeper := strings.Cut(s.below(dir, u.name), "/")
		if !isDeeper {
			rest.roots = append(rest.roots, u)
			continue
		}
		if below[first] == nil {
			order = append(order, first)
		}
		below[first] = append(below[first], u)
	}
	if s.hasRepeats && s.input.isProject && dir != s.input.name && !s.isInsideNamedRoot(dir) {
		rest.roots = s.setAlternativesApart(rest.roots, amongSamples)
	}
	var children []*group
	for _, base := range order {
		// In a project, each example and each test is applied by itself.
		childIsSample := s.input.isProject && (amongSamples || isSampleFolder(base))
		child := s.split(s.names.Join(dir, base), below[base], childIsSample)
		switch {
		case len(child.roots) == 0:
		case childIsSample || s.isNamedRoot(child.dir):
			s.apart = append(s.apart, child)
		default:
			children = append(children, child)
		}
	}
	if !s.hasRepeats || s.isInsideNamedRoot(dir) {
		return rest.absorb(children)
	}
	return rest.absorb(s.setOverlappingApart(rest, children))
}

// below returns the part of a name under dir.
func (l *loader) below(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, dir+"/"); ok {
		return rest
	}
	if dir == "." && name != dir {
		return name
	}
	return walk.Below(l.names.Absolute(dir), l.names.Absolute(name))
}

// setAlternativesApart returns the files of one folder, less those that repeat the others: a
// release's several installs, or the variants of an example. The largest go first.
func (s *splitter) setAlternativesApart(files []*root, amongSamples bool) []*root {
	// A few files of one install may well each carry the same account and binding.
	tolerated := 2
	if amongSamples {
		tolerated = 0
	}
	definers, alone := map[identity]int{}, make([]*group, len(files))
	for i, u := range files {
		alone[i] = &group{dir: u.name, roots: []*root{u}}
		for id := range alone[i].identities() {
			definers[id]++
		}
	}
	slices.SortStableFunc(alone, func(a, b *group) int { return len(b.defines) - len(a.defines) })
	var rest []*root
	for _, file := range alone {
		repeated := 0
		for id := range file.defines {
			repeated += min(definers[id]-1, 1)
		}
		if repeated <= tolerated {
			rest = append(rest, file.roots...)
			continue
		}
		for id := range file.defines {
			definers[id]--
		}
		s.apart = append(s.apart, file)
	}
	return rest
}

// setOverlappingApart returns the children that share no object with each other or with their parent.
func (s *splitter) setOverlappingApart(parent *group, children []*group) []*group {
	if len(children) == 0 || len(children) == 1 && len(parent.roots) == 0 {
		return children
	}
	definers := map[identity]int{}
	for _, g := range append([]*group{parent}, children...) {
		for id := range g.identities() {
			definers[id]++
		}
	}
	return slices.DeleteFunc(children, func(child *group) bool {
		for id := range child.identities() {
			if definers[id] > 1 {
				s.apart = append(s.apart, child)
				return true
			}
		}
		return false
	})
}

func (g *group) absorb(children []*group) *group {
	for _, child := range children {
		g.roots, g.defines = append(g.roots, child.roots...), nil
	}
	return g
}

// identities leaves out Namespaces, which the folders of one install often repeat.
func (g *group) identities() map[identity]bool {
	if g.defines == nil {
		g.defines = map[identity]bool{}
		for _, u := range g.roots {
			for _, object := range u.Objects {
				if object.Name() != "" && object.Kind() != "Namespace" {
					g.defines[identityOf(object)] = true
				}
			}
		}
	}
	return g.defines
}

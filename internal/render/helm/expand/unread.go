package expand

import (
	"maps"
	"slices"
	"strings"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/flow"
	"github.com/slipway-lint/slipway/internal/suggest"
)

const (
	// maxUnread bounds the values of one source that are listed.
	maxUnread = 200
	// maxNestingSlip is how many levels too deep or too shallow a value is looked for.
	maxNestingSlip = 2
)

// Unread is a value that no template can read, with all that is below it.
type Unread struct {
	// Value is where it was given, and Path leads to it from the top of the values.
	Value Line
	Path  manifest.Path
	// Meant is the value that it seems to be a slip for, if any.
	Meant manifest.Path
	// Chart is the one whose values it lies among. IsForeign is true if the user does not edit that.
	Chart     string
	IsForeign bool
	// IsListed is true when the values.yaml of that chart has it.
	IsListed bool
}

// reach is what can be read at one place of the values.
type reach struct {
	keys []*flow.Key
	// chart is the one that the place belongs to, and below the way from the top of its values.
	chart *chart.Chart
	below manifest.Path
}

func (at reach) isWhole() bool {
	return slices.ContainsFunc(at.keys, func(key *flow.Key) bool { return key.IsWhole })
}

// isOpen is true of a value that is only tested, which all that is in it may then decide.
func (at reach) isOpen() bool {
	return len(at.below) > 0 && len(at.keys) > 0 && !slices.ContainsFunc(at.keys, func(key *flow.Key) bool { return !key.IsOpen() })
}

func (at reach) step(segment manifest.Segment) reach {
	next := reach{flow.Step(at.keys, segment.Key), at.chart, append(slices.Clip(at.below), segment)}
	if at.isWhole() {
		next.keys = at.keys
	}
	for _, sub := range at.chart.Dependencies() {
		switch {
		case len(at.below) > 0:
		case sub.Name() == segment.Key:
			next.chart, next.below = sub, nil
		case segment.Key == globalKey:
			next.keys = slices.Concat(next.keys, at.step(manifest.Segment{Key: sub.Name()}).step(segment).keys)
		}
	}
	return next
}

// names returns those that templates spell here.
func (at reach) names() (names []string) {
	for _, key := range at.keys {
		names = slices.AppendSeq(names, maps.Keys(key.Below))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// takesAll reports whether the templates spell a name here, and can read all of a value under it.
func (at reach) takesAll(name string, value manifest.Value) bool {
	isTaken := slices.Contains(at.names(), name)
	if isTaken {
		at.step(manifest.Segment{Key: name}).eachUnread(value, nil, func([]reach, manifest.Value) { isTaken = false })
	}
	return isTaken
}

// eachUnread visits the highest keys below a value that nothing reads, each with the places above it.
func (at reach) eachUnread(value manifest.Value, above []reach, visit func([]reach, manifest.Value)) {
	if at.isWhole() || at.isOpen() {
		return
	}
	above = append(slices.Clip(above), at)
	for _, name := range value.Keys() {
		child, next := value.Get(name), at.step(manifest.Segment{Key: name})
		if len(next.keys) > 0 {
			next.eachUnread(child, above, visit)
		} else if child.Data() == false || !isEmpty(child.Data()) {
			visit(above, child)
		}
	}
	for i, item := range value.Items() {
		if next := at.step(manifest.Segment{Index: i, IsIndex: true}); len(next.keys) > 0 {
			next.eachUnread(item, above, visit)
		}
	}
}

// findUnread looks at each source of values that the user edits.
func (r *run) findUnread() (found []Unread) {
	root := reach{keys: []*flow.Key{r.reads()}, chart: r.root}
	for _, from := range r.layers {
		if len(from.prefix) > 0 || from.isForeign || !from.isDefaults && from.file == r.homeOf(r.root).top("values.yaml").File {
			continue
		}
		count := 0
		root.eachUnread(manifest.NewValue(from.data), nil, func(above []reach, value manifest.Value) {
			if count++; count > maxUnread {
				return
			}
			at, path := above[len(above)-1], value.Path()
			where := r.homeOf(at.chart)
			unread := Unread{Path: path, Meant: meantFor(above, value, from.data), Chart: at.chart.Name(), IsForeign: where.packed || where.vendored}
			unread.IsListed = manifest.NewValue(at.chart.Values).At(slices.Concat(at.below, path[len(path)-1:])).Exists()
			if unread.IsListed && len(unread.Meant) != len(path) {
				// It stands where the chart says that it should.
				unread.Meant = nil
			}
			// Globals are handed to every chart alike, and what a chart's own defaults hold beyond its needs misleads nobody.
			isGlobal := slices.Contains(slices.Concat(at.below, path[len(path)-1:])[:1], manifest.Segment{Key: globalKey})
			if isOwnDefault := from.isDefaults && at.chart == r.root; (isGlobal || isOwnDefault) && !r.isMisspelt(unread) {
				return
			}
			var isWritten bool
			if unread.Value, isWritten = from.locate(path); isWritten {
				found = append(found, unread)
			}
		})
	}
	return found
}

// isMisspelt reports whether a value stands in the place of one with a near name, which nothing gives.
func (r *run) isMisspelt(unread Unread) bool {
	last := len(unread.Path) - 1
	return len(unread.Meant) == len(unread.Path) && unread.Meant.HasPrefix(unread.Path[:last]) &&
		!slices.ContainsFunc(r.layers, func(from *layer) bool { return manifest.NewValue(from.data).At(unread.Meant).Exists() })
}

// meantFor returns where a value would be read under a name that is near its own, or at another depth.
func meantFor(above []reach, value manifest.Value, given map[string]any) manifest.Path {
	path := value.Path()
	depth := len(path) - 1
	at, name := above[depth], path[depth].Key
	isFree := func(meant manifest.Path) bool {
		other := manifest.NewValue(given).At(meant)
		return !other.Exists() || other.Map() != nil && value.Map() != nil
	}
	for _, near := range nearNames(name, at.names()) {
		if meant := path[:depth].Child(near); at.takesAll(near, value) && isFree(meant) {
			return meant
		}
	}
	// Too many tables have a switch to tell which one is meant.
	if name == "enabled" {
		return nil
	}
	// The key itself is one too many.
	if keys := value.Keys(); len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool { return !at.takesAll(key, value.Get(key)) }) {
		return path[:depth].Child(keys[0])
	}
	for level := depth - 1; level >= max(0, depth-maxNestingSlip); level-- {
		if meant := path[:level].Child(name); above[level].takesAll(name, value) && isFree(meant) {
			return meant
		}
	}
	return onlyBelow(at, path[:depth], name, value, isFree)
}

func nearNames(name string, names []string) []string {
	plain := strings.NewReplacer("_", "", "-", "")
	alike := slices.DeleteFunc(slices.Clone(names), func(other string) bool {
		a, b := strings.ToLower(plain.Replace(name)), strings.ToLower(plain.Replace(other))
		return a != b && strings.TrimSuffix(a, "s")+"count" != b && strings.TrimSuffix(b, "s")+"count" != a
	})
	return append(alike, suggest.Nearest(name, names)...)
}

// onlyBelow returns the one place, at the least depth below another, that takes a value under its own name.
func onlyBelow(from reach, path manifest.Path, name string, value manifest.Value, isFree func(manifest.Path) bool) manifest.Path {
	type place struct {
		reach
		path manifest.Path
	}
	level := []place{{from, path}}
	for range maxNestingSlip {
		var next []place
		var homes []manifest.Path
		for _, at := range level {
			for _, key := range at.names() {
				child := place{at.step(manifest.Segment{Key: key}), at.path.Child(key)}
				if next = append(next, child); !at.isWhole() && child.takesAll(name, value) && isFree(child.path.Child(name)) {
					homes = append(homes, child.path.Child(name))
				}
			}
		}
		if len(homes) == 1 {
			return homes[0]
		} else if len(homes) > 1 {
			break
		}
		level = next
	}
	return nil
}

// Package phrase holds the wording that the analyzers of the rehearsal share.
package phrase

import (
	"fmt"
	"strings"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// At returns a finding placed at a field of an item.
func At(item *cluster.Item, field manifest.Value, found finding.Finding) finding.Finding {
	found.Namespace = item.Namespace
	return found.On(item.Object, field.Path())
}

// EffectOf returns what happens while a need is not met.
func EffectOf(need cluster.Need) finding.Effect {
	switch need.Effect {
	case cluster.RefusesObject:
		return finding.Refused
	case cluster.Dangles, cluster.NeverReady:
		return finding.DoesNothing
	default:
		return finding.NeverRuns
	}
}

// Related returns another place, at a field of an item.
func Related(item *cluster.Item, field manifest.Value, message string) finding.Related {
	return finding.Related{At: item.Position(field.Path()), Message: message}
}

// Name returns the field that stands for a whole item.
func Name(item *cluster.Item) manifest.Value { return item.Object.Get("metadata", "name") }

// Unless says what could still keep a failure from happening, as the end of a sentence.
func Unless(doubts finding.Doubts, creator *rehearsal.PossibleCreator) string {
	switch {
	case len(doubts) == 0:
		return ""
	case doubts.Has(finding.UnknownCluster) || doubts.Has(finding.PreparedCluster):
		return " unless the cluster already has it"
	case creator != nil:
		return " unless " + creator.Name + " makes it"
	}
	return " unless something else provides it first"
}

// Declare tells how to show slipway that the cluster has something. setting is the key under assume.
func Declare(run *rehearsal.Run, setting string) string {
	if run.Target.Complete {
		return ""
	}
	return fmt.Sprintf("\nIf the cluster has it, show that with --cluster, or list it under assume.%s in .slipway.yaml.", setting)
}

// Subject names a missing object, so that all who need it share one finding.
func Subject(id cluster.ID) string {
	if cluster.IsKindID(id) {
		return "APIGroup " + id.Group
	}
	return id.String()
}

// mostListed is how many names a message lists.
const mostListed = 4

// List joins names as a sentence does, and counts those that are too many.
func List(names []string) string {
	switch {
	case len(names) > mostListed+1:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostListed], ", "), len(names)-mostListed)
	case len(names) > 1:
		return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
	}
	return strings.Join(names, "")
}

// Sentence makes a hint such as "did you mean x?" into a sentence that another can follow.
func Sentence(hint string) string {
	if hint == "" {
		return ""
	}
	return strings.ToUpper(hint[:1]) + hint[1:] + " "
}

// MostCompared bounds the objects that a hint is looked for among.
const MostCompared = 100

// Nearest returns a sentence that suggests the object whose name is closest to a missing one's, or nothing.
func Nearest(indexes []*cluster.Index, missing cluster.ID) string {
	var names []string
	for _, index := range indexes {
		items := index.OfKind(missing.GroupKind(), missing.Namespace)
		for _, item := range items[:min(len(items), MostCompared)] {
			names = append(names, item.Name)
		}
	}
	return Sentence(suggest.DidYouMean(missing.Name, names))
}

package diff

import (
	"regexp"
	"sync"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// generatedHash is the ending that kustomize gives a generated name.
var generatedHash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-[2456789bcdfghkmt]{10}$`) })

// renames are the generated objects of one bundle whose names have a new hash.
type renames struct {
	formers map[*cluster.Item]*cluster.Item
	// departures are those of the formers.
	departures map[*cluster.Item]*rehearsal.Departure
	newNames   map[string]string
}

func findRenames(run *rehearsal.Run, departures []*rehearsal.Departure) renames {
	r := renames{map[*cluster.Item]*cluster.Item{}, map[*cluster.Item]*rehearsal.Departure{}, map[string]string{}}
	stemOf := func(item *cluster.Item) (cluster.ID, bool) {
		stem := item.ID
		stem.Name = generatedHash().ReplaceAllString(item.Name, "")
		return stem, stem != item.ID && item.Is(cluster.KindConfigMap, cluster.KindSecret)
	}
	gone := map[cluster.ID]*rehearsal.Departure{}
	for _, d := range departures {
		if stem, isGenerated := stemOf(d.Item); isGenerated {
			gone[stem] = d
		}
	}
	for _, step := range run.Steps {
		if stem, isGenerated := stemOf(step.Item); isGenerated && step.Previous == nil && gone[stem] != nil {
			former := gone[stem].Item
			r.formers[step.Item], r.departures[former], r.newNames[former.Name] = former, gone[stem], step.Item.Name
			delete(gone, stem)
		}
	}
	return r
}

// explain reports whether a field only follows one of the renames.
func (r renames) explain(d difference) bool {
	return d.new.Text() != "" && r.newNames[d.old.Text()] == d.new.Text()
}

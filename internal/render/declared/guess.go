package declared

import (
	"path"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// Guess records why the declaration may not exist as it stands. Where its destination is unknown, cluster
// names it, so that guesses which exclude each other do not provide for each other.
func (d *Declaration) Guess(guesses finding.Doubts, cluster string) {
	d.Guesses = d.Guesses.And(guesses)
	if to := d.Destination; cluster != "" && to != nil && *to == (Destination{}) {
		d.Destination = &Destination{Name: cluster}
	}
}

// Open returns the source for a path that is unknown, at least in part.
func Open(repository Repository, field manifest.Value) Source {
	if !HoldsPlaceholder(field.Text()) {
		return Source{}
	}
	return Source{Repository: repository, Pattern: field.Text(), Field: field.Path()}
}

// KnownStart returns the folder that a source's Pattern surely starts with.
func (s Source) KnownStart() Source {
	start, _, _ := strings.Cut(path.Clean("/"+s.Pattern), "${")
	return Source{Format: Detected, Repository: s.Repository, Path: path.Dir(start + "x"), Field: s.Field}
}

// Paths returns the sources, what is known of those with a Pattern, and what is copied into them.
func (d *Declaration) Paths() []Source {
	var sources []Source
	for _, source := range d.Sources {
		if sources = append(sources, source); source.Pattern != "" {
			sources = append(sources, source.KnownStart())
		}
		for _, copied := range source.Copies {
			sources = append(sources, copied.Source)
		}
	}
	return sources
}

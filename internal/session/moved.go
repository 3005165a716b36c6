package session

import (
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/source"
)

// earlierPaths gives each PATH that the base lacks the place that it has moved from, if one fits.
func (s *Session) earlierPaths(base *source.Snapshot) []string {
	then, now, paths := base.Files(), s.Snapshot.Files(), slices.Clone(s.Paths)
	for i, name := range paths {
		if then.IsStream(name) || then.Exists(name) {
			continue
		}
		var added, removed []string
		for _, replaced := range base.Replaced() {
			if file := s.Settings.Here.Rel(replaced); !now.Exists(file) {
				removed = append(removed, file)
			} else if below, ok := strings.CutPrefix(file, name); ok && (below == "" || below[0] == '/') {
				added = append(added, below)
			}
		}
		if from := movedFrom(name, added, removed, now); from != "" {
			paths[i] = from
		}
	}
	return paths
}

// movedFrom returns the place that is gone and had most of a PATH's files, or nothing if two fit alike.
// added are those files, less the PATH.
func movedFrom(name string, added, removed []string, now *source.Files) (best string) {
	votes := map[string]int{}
	for _, file := range removed {
		for _, below := range added {
			if place, ok := strings.CutSuffix(file, below); ok && (below != "" || path.Ext(place) == path.Ext(name)) && !now.Exists(place) {
				votes[place] += 2
			}
		}
	}
	most := 0
	for place, count := range votes {
		if path.Base(place) == path.Base(name) {
			count++
		}
		if count > most {
			best, most = place, count
		} else if count == most {
			best = ""
		}
	}
	return best
}

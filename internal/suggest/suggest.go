// Package suggest finds what a mistyped word was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const longestWord = 256

// Nearest returns the candidates that are closest to word, sorted, or none if none is close.
func Nearest(word string, candidates []string) []string {
	if len(word) > longestWord {
		return nil
	}
	folded := strings.ToLower(word)
	best := min(3, (len(word)+1)/3)
	var nearest []string
	for _, candidate := range candidates {
		if candidate == word || len(candidate) > len(word)+best || len(word) > len(candidate)+best {
			continue
		}
		switch distance := distance(folded, strings.ToLower(candidate)); {
		case distance < best:
			best, nearest = distance, []string{candidate}
		case distance == best:
			nearest = append(nearest, candidate)
		}
	}
	slices.Sort(nearest)
	return slices.Compact(nearest)
}

// DidYouMean returns the question for the nearest candidate, or nothing if none is close.
func DidYouMean(word string, candidates []string) string {
	if nearest := Nearest(word, candidates); len(nearest) > 0 {
		return fmt.Sprintf("did you mean %q?", nearest[0])
	}
	return ""
}

// distance counts two swapped neighbours as one slip.
func distance(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && len(a) == len(b) {
		for i := 0; i+1 < len(a); i++ {
			if a[i] == b[i+1] && a[i+1] == b[i] && a[:i] == b[:i] && a[i+2:] == b[i+2:] {
				return 1
			}
		}
	}
	return edits
}

package declared

import (
	"strings"
	"testing"
)

func TestHasTooManyAlternatives(t *testing.T) {
	for pattern, want := range map[string]bool{
		"{*.yaml,*.yml}":                      false,
		strings.Repeat("{a,b}", 9):            false,
		strings.Repeat("{a,b}", 10):           true,
		"{" + strings.Repeat("{a,b},", 400):   false,
		"{" + strings.Repeat("{a,b},", 600):   true,
		strings.Repeat("},", MaxAlternatives): false,
	} {
		if got := HasTooManyAlternatives(pattern); got != want {
			t.Errorf("%.30s: got %t", pattern, got)
		}
	}
}

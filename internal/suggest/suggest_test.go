package suggest

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	fields := []string{"name", "port", "ports", "resources", "apiVersion", "image"}
	for word, want := range map[string][]string{
		"resorces":   {"resources"},
		"apiversion": {"apiVersion"},
		"nmae":       {"name"},
		"portz":      {"port", "ports"},
		"volumes":    nil,
		"":           nil,
	} {
		if got := Nearest(word, fields); !slices.Equal(got, want) {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

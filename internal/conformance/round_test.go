//go:build conformance

// Package conformance holds slipway's verdicts against those of a real API server.
//
// CONFORMANCE_SEED and CONFORMANCE_COUNT choose a round. KUBEBUILDER_ASSETS or CONFORMANCE_VERSION
// chooses the server.
package conformance

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway-lint/slipway/internal/manifest"
)

func setting(t *testing.T, name string, fallback int) int {
	t.Helper()
	text := os.Getenv(name)
	if text == "" {
		return fallback
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < 0 {
		t.Fatalf("%s must be a whole number, not %q", name, text)
	}
	return number
}

// roundSize is how many mutated objects a round has.
func roundSize(t *testing.T) int { return setting(t, "CONFORMANCE_COUNT", 1000) }

func roundRandom(t *testing.T) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(setting(t, "CONFORMANCE_SEED", 1)), 0))
}

// readObjects returns the objects in the files of seeds that match a pattern.
func readObjects(t *testing.T, pattern string) []*manifest.Object {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../../fixtures/seeds", pattern))
	var objects []*manifest.Object
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file := manifest.Read(path, data, manifest.Kubectl)
		for _, problem := range file.Problems {
			t.Fatalf("%s: %s", problem.At, problem.Message)
		}
		objects = append(objects, file.Objects...)
	}
	if len(objects) == 0 {
		t.Fatalf("no objects in fixtures/seeds/%s", pattern)
	}
	return objects
}

func toJSON(t *testing.T, data any) []byte {
	t.Helper()
	text, err := json.Marshal(data)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

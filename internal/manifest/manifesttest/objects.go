// Package manifesttest makes objects for the tests of other packages.
package manifesttest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Objects reads one object from each text.
func Objects(t testing.TB, texts ...string) []*manifest.Object {
	t.Helper()
	file := manifest.Read("test.yaml", []byte("---\n"+strings.Join(texts, "\n---\n")), manifest.Kubectl)
	if len(file.Problems) > 0 || len(file.Objects) != len(texts) {
		t.Fatalf("read %d of %d objects: %v", len(file.Objects), len(texts), file.Problems)
	}
	return file.Objects
}

// Named returns the text of an object that has a name, and whatever more the fields of its metadata give.
func Named(apiVersion, kind, name string, metadata ...string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%s}}", apiVersion, kind, strings.Join(append(metadata, "name: "+name), ", "))
}

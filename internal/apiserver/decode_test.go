package apiserver

import (
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/slipway-lint/slipway/internal/manifest"
)

func TestDecodingEqualsThatOfJSON(t *testing.T) {
	for _, r := range readRecords(t, filepath.Join(verdictFolder, "objects-1.34.jsonl.gz")) {
		typed, ok := typedCodecOf((&manifest.Object{Content: r.Object}).GVK())
		if !ok {
			continue
		}
		got, _ := typed.scheme.New(typed.as)
		want, _ := typed.scheme.New(typed.as)
		text, err := json.Marshal(r.Object)
		if err != nil {
			t.Fatal(err)
		}
		errGot, errWant := decodeInto(r.Object, got), json.Unmarshal(text, want)
		if (errGot == nil) != (errWant == nil) || errGot == nil && !equality.Semantic.DeepEqual(got, want) {
			t.Errorf("%s: got %v, %v\nwant %v, %v", r.ID, got, errGot, want, errWant)
		}
	}
}

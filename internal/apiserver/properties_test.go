package apiserver

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

const seedFolder = "../../fixtures/seeds"

// soundRequests returns the objects among the fixtures that have no error on the server's release.
func soundRequests(t *testing.T, server *Server) []Request {
	t.Helper()
	records := readRecords(t, filepath.Join(verdictFolder, "objects-1.34.jsonl.gz"))
	requests := requestsOf(t, slices.DeleteFunc(records, func(r record) bool { return r.Slip != "none" }))
	definitions := map[string]*manifest.Object{}
	names, _ := filepath.Glob(filepath.Join(seedFolder, "*.yaml"))
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, seed := range manifest.Read(name, text, manifest.Kubectl).Objects {
			if filepath.Base(name) == "definitions.yaml" {
				definitions[seed.Get("spec", "names", "kind").Text()] = seed
			}
			if filepath.Base(name) != "edges.yaml" {
				requests = append(requests, Request{Object: seed, Definition: definitions[seed.Kind()]})
			}
		}
	}
	// The parts of a CRD's schema depend on each other too closely for one to be at fault alone.
	requests = slices.DeleteFunc(requests, func(request Request) bool {
		return request.Object.Kind() == crdKind.Kind || len(errorsOf(server.Judge(request))) > 0
	})
	if len(requests) < 100 {
		t.Fatalf("only %d objects are sound", len(requests))
	}
	return requests
}

func errorsOf(verdict *Verdict) []finding.Finding {
	return slices.DeleteFunc(verdict.Findings, func(f finding.Finding) bool { return f.Severity() != finding.Error })
}

func scalarsIn(parent manifest.Value) (scalars []manifest.Value) {
	for _, child := range childrenOf(parent) {
		if name := child.Path().String(); isScalar(child.Data()) && name != "apiVersion" && name != "kind" {
			scalars = append(scalars, child)
		}
		scalars = append(scalars, scalarsIn(child)...)
	}
	return scalars
}

func withValue(request Request, path manifest.Path, value any) Request {
	request.Object = &manifest.Object{Content: runtime.DeepCopyJSON(request.Object.Content), Origin: patchedAt(path.String())}
	holder, last := request.Object.Root().At(parentOf(path)), path[len(path)-1]
	if last.IsIndex {
		holder.Data().([]any)[last.Index] = value
	} else {
		holder.Map()[last.Key] = value
	}
	return request
}

func TestNoUnknownValueGivesAnError(t *testing.T) {
	t.Parallel()
	server := New(34, nil)
	for _, sound := range soundRequests(t, server) {
		for _, scalar := range scalarsIn(sound.Object.Root()) {
			request := withValue(sound, scalar.Path(), "${SOME_VALUE}")
			request.Object.Unknown = []manifest.Path{scalar.Path()}
			for _, found := range errorsOf(server.Judge(request)) {
				t.Errorf("%s with %s unknown: %s: %s", sound.Object.Kind(), scalar.Path(), found.Field, found.Message)
			}
		}
	}
}

func TestASpoiltValueIsFoundWhereItStands(t *testing.T) {
	t.Parallel()
	server := New(linkedRelease, nil)
	for _, sound := range soundRequests(t, server) {
		for _, scalar := range scalarsIn(sound.Object.Root()) {
			var spoilt any = "/Spoilt value!/.."
			if _, isNumber := scalar.Int(); isNumber {
				spoilt = int64(-7)
			} else if scalar.Text() == "" {
				continue
			}
			path := scalar.Path()
			isThere := func(f finding.Finding) bool {
				return samePath(f.Field, path) || path[len(path)-1].IsIndex && samePath(f.Field, parentOf(path))
			}
			found := errorsOf(server.Judge(withValue(sound, path, spoilt)))
			if len(found) > 0 && !slices.ContainsFunc(found, isThere) {
				t.Errorf("%s with %s spoilt: %s: %s", sound.Object.Kind(), scalar.Path(), found[0].Field, found[0].Message)
			}
		}
	}
}

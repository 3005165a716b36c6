package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	v, open, err := s.workspace.Load().ask(ctx, params.TextDocument.URI)
	locations := protocol.LocationSlice{}
	if v == nil || v.result == nil {
		return locations, err
	}
	at := v.spotAt(open, open.offsetAt(params.Position))
	if at == nil {
		return locations, nil
	}
	for _, find := range []func(context.Context) []source.Position{at.patchTargets, at.declaredRoots, at.namedObjects, at.namedFiles} {
		places := slices.DeleteFunc(find(ctx), func(place source.Position) bool { return place.File == "" })
		slices.SortFunc(places, source.Position.Compare)
		for _, place := range slices.Compact(places) {
			locations = append(locations, v.locationOf(place))
		}
		if len(locations) > 0 {
			break
		}
	}
	return locations, nil
}

// namedFiles takes a scalar for a path from the document's folder.
func (s *spot) namedFiles(context.Context) []source.Position {
	if s.OnKey && !s.IsBare || s.Text == "" {
		return nil
	}
	// A generator's entry may be KEY=PATH.
	path := s.Text[strings.IndexByte(s.Text, '=')+1:]
	return s.view.entriesOf(s.view.files.Here().Name(filepath.Join(filepath.Dir(s.open.uri.FsPath()), path)))
}

// entriesOf returns a file, or those by which a folder is read.
func (v *view) entriesOf(name string) (places []source.Position) {
	files := v.result.Tree.Sources
	if !files.Allows(name) {
		return nil
	}
	for _, entry := range slices.Concat([]string{""}, konfig.RecognizedKustomizationFileNames(), []string{"Chart.yaml"}) {
		if file := filepath.ToSlash(filepath.Join(name, entry)); files.IsRegular(file) {
			return []source.Position{{File: file, Line: 1}}
		}
	}
	entries, _ := files.List(name)
	for _, entry := range entries {
		if walk.IsManifestName(entry.Name) {
			places = append(places, source.Position{File: name + "/" + entry.Name, Line: 1})
		}
	}
	return places
}

// declaredRoots follows the path of a Flux or Argo CD object, which starts at its source's top.
func (s *spot) declaredRoots(context.Context) (places []source.Position) {
	if s.Key() != "path" && s.Key() != "chart" {
		return nil
	}
	for _, run := range s.readers {
		if sync := run.Bundle.Sync; sync != nil && sync.Declaration != nil && s.defines(sync.Declaration) && !s.view.is(run.Bundle.Path, s.open) {
			places = append(places, s.view.entriesOf(run.Bundle.Path)...)
		}
	}
	return places
}

// patchTargets serves the target of a patch's entry, and the head of a patch that names its own.
func (s *spot) patchTargets(context.Context) (places []source.Position) {
	var target manifest.Value
	switch at := slices.IndexFunc(s.Path, func(segment manifest.Segment) bool { return segment.Key == "target" }); {
	case at >= 2 && strings.HasPrefix(s.Path[at-2].Key, "patches"):
		target = s.Document.At(s.Path[:at+1])
	case s.Path.String() == "kind" || s.Path.String() == "metadata.name":
		name := regexp.QuoteMeta(s.Document.Get("metadata", "name").Text())
		target = manifest.NewValue(map[string]any{"kind": s.Document.Get("kind").Text(), "name": name})
	default:
		return nil
	}
	selector, err := labels.Parse(target.Get("labelSelector").Text())
	if err != nil {
		return nil
	}
	kind, name := matcher(target.Get("kind").Text()), matcher(target.Get("name").Text())
	for step := range s.steps() {
		if !kind(step.Item.Kind) || !selector.Matches(labels.Set(step.Object.Labels())) {
			continue
		}
		if at, written := step.Object.Source(); (name(written) || name(step.Item.Name)) && !s.defines(step.Object) {
			places = append(places, at)
		}
	}
	return places
}

// matcher reads a field of a patch's target, as kustomize does.
func matcher(pattern string) func(string) bool {
	whole, err := regexp.Compile("^(?:" + cmp.Or(pattern, ".*") + ")$")
	return func(text string) bool { return err == nil && whole.MatchString(text) }
}

// namedObjects follows a reference in each bundle that has it, since each may have its own Secret of that name.
func (s *spot) namedObjects(ctx context.Context) (places []source.Position) {
	for _, f := range s.fields(ctx) {
		for _, each := range s.view.everywhere(f) {
			if item := each.referent(); item != nil {
				at, _ := item.Object.Source()
				places = append(places, at)
			}
		}
	}
	return places
}

// referent returns the object that a field names, or the one that makes it. It may be nil.
func (f field) referent() *cluster.Item {
	ids := f.guessedIDs()
	for _, need := range f.Needs {
		if path := need.Field.Path(); path.HasPrefix(f.Path()) && len(path) == len(f.Path()) {
			ids = []cluster.ID{need.ID}
		}
	}
	for _, index := range f.Run.Indexes() {
		for _, id := range ids {
			for supply := range index.Supplies(id) {
				return supply.Item
			}
		}
	}
	return nil
}

// guessedIDs reads the references that no rule needs, such as optional ones and those of custom kinds, by their usual shapes.
func (f field) guessedIDs() (ids []cluster.ID) {
	path, name := f.Path(), f.Text()
	if name == "" || len(path) < 2 || path[0].Key == "metadata" {
		return nil
	}
	parent := f.Object.Root().At(path[:len(path)-1])
	namespace := cmp.Or(parent.Get("namespace").Text(), f.Namespace)
	if kind := parent.Get("kind").Text(); kind != "" && path[len(path)-1].Key == "name" {
		for _, index := range f.Run.Indexes() {
			for _, item := range index.Items() {
				if item.Kind == kind && item.Name == name && (item.Namespace == namespace || item.Namespace == "") {
					return []cluster.ID{item.ID}
				}
			}
		}
	}
	keys := strings.ToLower(path[max(0, len(path)-3):].String())
	for _, kind := range []string{cluster.KindServiceAccount, cluster.KindSecret, cluster.KindConfigMap, cluster.KindService} {
		if strings.Contains(keys, strings.ToLower(kind)) {
			ids = append(ids, cluster.CoreID(kind, namespace, name))
		}
	}
	return ids
}

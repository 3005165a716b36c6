package lsp

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/schemas"
)

// offer is one way to go on.
type offer struct {
	label, detail string
	kind          protocol.CompletionItemKind
	// suffix follows the label in the text.
	suffix     string
	isRequired bool
}

// Completion does not wait for the text to be checked: the schemas of the last check will do.
func (s *server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	w, items := s.workspace.Load(), protocol.CompletionItemSlice{}
	open := w.document(params.TextDocument.URI)
	if open == nil {
		return items, nil
	}
	file := open.uri.FsPath()
	_, last := w.states()
	if last == nil || last.documents[file] == nil {
		var err error
		if last, err = w.checked(ctx); err != nil {
			return nil, err
		}
	}
	v, offset := last.viewOf(file), open.offsetAt(params.Position)
	if v == nil {
		return items, nil
	}
	at := v.spotAt(open, offset)
	if at == nil || at.Offset != offset {
		return items, nil
	}
	at.readers = v.readersOf(last.documents[file])
	offers, typed := at.offers()
	if !strings.HasSuffix(open.content[:offset], typed) {
		return items, nil
	}
	for _, o := range offers {
		if o.label != escape.Visible(o.label) {
			continue
		}
		items = append(items, protocol.CompletionItem{
			Label: o.label, Kind: o.kind, Detail: protocol.NewOptional(o.detail), SortText: protocol.NewOptional(strconv.FormatBool(!o.isRequired) + o.label),
			TextEdit: &protocol.TextEdit{Range: open.between(offset-len(typed), offset), NewText: o.label + o.suffix},
		})
	}
	return items, nil
}

// offers also returns the text before the cursor that each of them replaces.
func (s *spot) offers() ([]offer, string) {
	at, isOperation := s.Path, len(s.Path) >= 2 && s.Path[0].IsIndex
	switch {
	case isOperation && len(at) == 2 && s.OnKey:
		return s.fieldOffers([]apiserver.Field{{Name: "op", IsRequired: true}, {Name: "path", IsRequired: true}, {Name: "value"}, {Name: "from"}}), s.Typed
	case isOperation && at[1].Key == "op":
		return valueOffers([]string{"add", "copy", "move", "remove", "replace", "test"}), s.Typed
	case isOperation && at[1].Key != "value":
		last := strings.LastIndexByte(s.Typed, '/')
		if last < 0 {
			return nil, ""
		}
		var offers []offer
		for _, f := range s.describe(pointer(s.Typed[:last])).Fields {
			offers = append(offers, offer{label: f.Name, detail: f.Type, kind: protocol.CompletionItemKindField})
		}
		return offers, s.Typed[last+1:]
	case isOperation:
		at = slices.Concat(pointer(s.Document.At(at[:1]).Get("path").Text()), at[2:])
	case !s.OnKey && (at.String() == "kind" || at.String() == "apiVersion"):
		return valueOffers(s.typeNames(at.String())), s.Typed
	case s.OnKey && len(at) == 1 && s.kind().Kind == "":
		return s.fieldOffers([]apiserver.Field{{Name: "apiVersion", IsRequired: true}, {Name: "kind", IsRequired: true}, {Name: "metadata"}}), s.Typed
	}
	if !s.OnKey {
		return valueOffers(s.describe(at).Choices), s.Typed
	}
	parent := s.describe(at[:len(at)-1])
	if s.IsBare && len(parent.Choices) > 0 {
		return valueOffers(parent.Choices), s.Typed
	}
	return s.fieldOffers(parent.Fields), s.Typed
}

// fieldOffers leaves out the fields that are written already.
func (s *spot) fieldOffers(fields []apiserver.Field) (offers []offer) {
	for _, f := range fields {
		if _, isWritten := s.Parent().Map()[f.Name]; isWritten && f.Name != s.Text {
			continue
		}
		o := offer{label: f.Name, detail: f.Type, kind: protocol.CompletionItemKindField, isRequired: f.IsRequired}
		if f.IsRequired {
			o.detail = strings.TrimPrefix(o.detail+", required", ", ")
		}
		if s.IsBare {
			o.suffix = ": "
		}
		offers = append(offers, o)
	}
	return offers
}

func valueOffers(values []string) (offers []offer) {
	for _, value := range values {
		offers = append(offers, offer{label: value, kind: protocol.CompletionItemKindEnumMember})
	}
	return offers
}

// pointer reads the path of a JSON patch. A schema tells an index from a key.
func pointer(text string) manifest.Path { return manifest.NewPath(strings.Split(text, "/")[1:]...) }

func (s *spot) version() schemas.Version {
	switch {
	case len(s.readers) > 0:
		return s.readers[0].Target.Version
	case s.view.linter != nil:
		return s.view.linter.Settings.For(s.view.files.Here().Name(s.open.uri.FsPath())).Version()
	}
	return schemas.Newest()
}

// server is that of the first bundle that reads the document, or of any with the same version.
func (s *spot) server() *apiserver.Server {
	version := s.version()
	for _, run := range slices.Concat(s.readers, s.view.runs()) {
		if run.Target.Version == version {
			return run.Target.Server
		}
	}
	return apiserver.New(version, nil)
}

func (s *spot) describe(at manifest.Path) apiserver.Description {
	kind := s.kind()
	var definition *manifest.Object
	for _, run := range slices.Concat(s.readers, s.view.runs()) {
		for _, index := range run.Indexes() {
			for supply := range index.Supplies(cluster.KindID(kind.GroupKind())) {
				if definition == nil && cluster.IsDefinition(supply.Item.Object) {
					definition = supply.Item.Object
				}
			}
		}
		if definition != nil || schemas.IsBuiltIn(kind) {
			break
		}
	}
	return s.server().Describe(kind, definition, at)
}

// kind returns the document's own, or else that of the target which its entry in a kustomization names.
func (s *spot) kind() schema.GroupVersionKind {
	own := schema.FromAPIVersionAndKind(s.Document.Get("apiVersion").Text(), s.Document.Get("kind").Text())
	name := cmp.Or(s.target().Get("kind").Text(), own.Kind)
	if name == "" || name == own.Kind && own.Version != "" {
		return own
	}
	for step := range s.steps() {
		if step.Item.Kind == name {
			return step.Object.GVK()
		}
	}
	for _, kind := range slices.Backward(s.server().Kinds()) {
		if kind.Kind == name {
			return kind
		}
	}
	return own
}

func (s *spot) target() manifest.Value {
	if s.Outer != nil {
		return s.Outer.Parent().Get("target")
	}
	files, seen := s.view.files, map[string]bool{}
	for _, run := range s.readers {
		for _, name := range run.Bundle.Inputs {
			if seen[name] || !slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name)) {
				continue
			}
			seen[name] = true
			data, _ := s.view.result.Tree.Sources.Read(name)
			documents, _ := manifest.Parse(name, data, manifest.Kustomize)
			for _, document := range documents {
				for _, entry := range slices.Concat(document.Root.Get("patches").Items(), document.Root.Get("patchesJson6902").Items()) {
					if files.Real(path.Join(path.Dir(name), entry.Get("path").Text())) == files.Real(s.open.uri.FsPath()) {
						return entry.Get("target")
					}
				}
			}
		}
	}
	return manifest.Value{}
}

// typeNames returns the kinds that go with the document's apiVersion, or the other way round.
func (s *spot) typeNames(field string) (names []string) {
	kinds := s.server().Kinds()
	for _, run := range s.view.runs() {
		for _, step := range run.Steps {
			if cluster.IsDefinition(step.Object) {
				for _, version := range cluster.ServedVersions(step.Object) {
					kinds = append(kinds, cluster.DefinedKind(step.Object).WithVersion(version))
				}
			}
		}
	}
	api, name := s.Document.Get("apiVersion").Text(), s.Document.Get("kind").Text()
	for _, kind := range kinds {
		if field == "kind" && (api == "" || api == kind.GroupVersion().String()) {
			names = append(names, kind.Kind)
		} else if field != "kind" && (name == "" || name == kind.Kind) {
			names = append(names, kind.GroupVersion().String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

package kustomize

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/provider"
	kresource "sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

// survey takes a job to pieces, and works out each name that an object has during the build.
type survey struct {
	files   map[string]string
	factory *kresource.Factory
	layers  map[string]*types.Kustomization
	parents map[string]string
	pieces  []*piece
	// unsure is true once something was met that may tie objects together in a way that the survey does not know.
	unsure bool
}

// piece is the least that goes into a part: a document, a generator, or an entry that fails without its target.
type piece struct {
	entry entry
	// text is its share of the entry's file.
	text    string
	objects []*surveyed
	// targets are the names that it looks up.
	targets []string
	traits  []*traits
	// patches are the entries whose target may select one of its objects.
	patches []entry
}

// entry is an item in a list of a layer's kustomization.
type entry struct {
	layer string
	list  entryList
	index int
}

type entryList int

const (
	noList entryList = iota
	resourceList
	configMapList
	secretList
	mergePatchList
	patchList
	jsonPatchList
	replicaList
)

// surveyed is an object as the build renames and moves it.
type surveyed struct {
	piece *piece
	kind  string
	// names may hold more than the object ever has. namespaces runs from its first to its last.
	names, namespaces []string
	prefixed          string
	// inNamespace is false for a cluster-scoped object, and for a generator that only alters another.
	inNamespace bool
}

// traits are what a text may bring to the objects that it goes into.
type traits struct {
	// values may each end up in a reference.
	values []string
	// namesNamespace is true when such a reference may have a namespace.
	namesNamespace bool
	// erases is true when it may delete an object, or the library's record of where the object was.
	erases bool
}

// newSurvey returns nil if the job must be built whole.
func newSurvey(j job) *survey {
	s := &survey{
		files: j.Files, factory: provider.NewDepProvider().GetResourceFactory(),
		layers: map[string]*types.Kustomization{}, parents: map[string]string{},
	}
	for name, text := range j.Files {
		if strings.HasPrefix(name, layerPrefix) {
			k := &types.Kustomization{}
			forged := strings.Count(text, annotationDomain) != strings.Count(text, annotationDomain+markPrefix)
			if forged || json.Unmarshal([]byte(text), k) != nil || !isDivisible(*k) {
				return nil
			}
			s.layers[name] = k
		}
	}
	if s.walk(j.Root, nil); s.unsure {
		return nil
	}
	return s
}

// isDivisible reports whether a kustomization has only settings that act on one object at a time, or on one name.
func isDivisible(k types.Kustomization) bool {
	renames := func(p types.Patch) bool {
		return p.Options != nil && (p.Options.AllowNameChange || p.Options.AllowKindChange)
	}
	if slices.ContainsFunc(k.Patches, renames) || slices.ContainsFunc(k.Labels, func(l types.Label) bool { return len(l.FieldSpecs) > 0 }) {
		return false
	}
	known := types.Kustomization{
		TypeMeta: k.TypeMeta, MetaData: k.MetaData, Resources: k.Resources, Components: k.Components,
		ConfigMapGenerator: k.ConfigMapGenerator, SecretGenerator: k.SecretGenerator, GeneratorOptions: k.GeneratorOptions,
		Patches: k.Patches, PatchesStrategicMerge: k.PatchesStrategicMerge, PatchesJson6902: k.PatchesJson6902,
		Namespace: k.Namespace, NamePrefix: k.NamePrefix, NameSuffix: k.NameSuffix, Images: k.Images, Replicas: k.Replicas,
		Labels: k.Labels, CommonLabels: k.CommonLabels, CommonAnnotations: k.CommonAnnotations,
	}
	if slices.Equal(k.Transformers, []string{endOfProbe}) {
		known.Transformers = k.Transformers
	}
	return reflect.DeepEqual(k, known)
}

// walk follows a layer as the library does. It is given the objects that a component acts on, and adds its own.
func (s *survey) walk(layer string, objects []*surveyed) []*surveyed {
	k, before := s.layers[layer], len(s.pieces)
	for i, name := range k.Resources {
		if base := path.Base(name); s.layers[base] != nil {
			s.parents[base] = layer
			objects = append(objects, s.walk(base, nil)...)
		} else {
			objects = append(objects, s.addResources(entry{layer, resourceList, i}, s.files[name])...)
		}
	}
	for i, generator := range k.ConfigMapGenerator {
		objects = append(objects, s.addGenerator(entry{layer, configMapList, i}, "ConfigMap", generator.GeneratorArgs))
	}
	for i, generator := range k.SecretGenerator {
		objects = append(objects, s.addGenerator(entry{layer, secretList, i}, "Secret", generator.GeneratorArgs))
	}
	for _, name := range k.Components {
		s.parents[path.Base(name)] = layer
		objects = s.walk(path.Base(name), objects)
	}
	s.rename(k, objects)
	for i, name := range k.PatchesStrategicMerge {
		s.addPatch(entry{layer, mergePatchList, i}, types.Patch{Path: string(name)}, objects)
	}
	for i, patch := range k.Patches {
		s.addPatch(entry{layer, patchList, i}, patch, objects)
	}
	for i, patch := range k.PatchesJson6902 {
		s.addPatch(entry{layer, jsonPatchList, i}, patch, objects)
	}
	for i, replica := range k.Replicas {
		s.add(entry{layer, replicaList, i}).targets = []string{replica.Name}
	}
	// Even a layer with nothing in it may fail.
	if len(s.pieces) == before {
		s.add(entry{layer: layer})
	}
	return objects
}

func (s *survey) add(at entry) *piece {
	added := &piece{entry: at}
	s.pieces = append(s.pieces, added)
	return added
}

func (s *survey) addObject(to *piece, kind, name, namespace string) *surveyed {
	s.unsure = s.unsure || !isStable(name) || namespace != "" && !isStable(namespace)
	object := &surveyed{piece: to, kind: kind, names: []string{name}, prefixed: name, namespaces: []string{namespace}}
	to.objects = append(to.objects, object)
	return object
}

// isStable reports whether a name outlasts being written as JSON, and being listed in an annotation.
func isStable(name string) bool {
	node := kyaml.Node{Kind: kyaml.ScalarNode, Value: name}
	return node.ShortTag() == kyaml.NodeTagString && !strings.ContainsAny(name, ", \t\r\n") && name != resid.TotallyNotANamespace
}

func (s *survey) addResources(at entry, text string) (objects []*surveyed) {
	for _, document := range s.documentsOf(text) {
		added := s.add(at)
		added.text = document.text
		for _, each := range document.resources {
			id, found := each.CurId(), s.traitsOf(each.YNode())
			object := s.addObject(added, id.Kind, id.Name, id.Namespace)
			object.inNamespace = !id.IsClusterScoped()
			// The library itself writes a namespace into references of these kinds, before it resolves them (again).
			found.namesNamespace = found.namesNamespace || strings.Contains(id.Kind, "Role") || id.Kind == "Ingress"
			// Only a patch erases.
			found.erases = false
			added.traits, objects = append(added.traits, found), append(objects, object)
		}
	}
	return objects
}

func (s *survey) addGenerator(at entry, kind string, args types.GeneratorArgs) *surveyed {
	object := s.addObject(s.add(at), kind, args.Name, args.Namespace)
	behavior := types.NewGenerationBehavior(args.Behavior)
	object.inNamespace = behavior != types.BehaviorMerge && behavior != types.BehaviorReplace
	return object
}

// rename notes what the settings of a layer make of its objects.
func (s *survey) rename(k *types.Kustomization, objects []*surveyed) {
	s.unsure = s.unsure || k.Namespace != "" && !isStable(k.Namespace)
	written := &traits{values: append(slices.Collect(maps.Values(k.CommonAnnotations)), k.Namespace)}
	for _, object := range objects {
		if k.Namespace != "" || len(k.CommonAnnotations) > 0 {
			object.piece.bring(written)
		}
		if k.Namespace != "" {
			object.namespaces = append(object.namespaces, k.Namespace)
			if object.kind == types.NamespaceKind {
				object.names = append(object.names, k.Namespace)
			}
		}
		for _, name := range []string{k.NamePrefix + object.prefixed, k.NamePrefix + object.prefixed + k.NameSuffix} {
			if name != object.prefixed {
				object.names, object.prefixed = append(object.names, name), name
				s.unsure = s.unsure || !isStable(name)
			}
		}
	}
}

func (p *piece) bring(more *traits) {
	if len(p.traits) == 0 || p.traits[len(p.traits)-1] != more {
		p.traits = append(p.traits, more)
	}
}

func (s *survey) addPatch(at entry, patch types.Patch, objects []*surveyed) {
	text := s.files[patch.Path]
	if patch.Target == nil {
		for _, document := range s.documentsOf(text) {
			added := s.add(at)
			added.text, s.unsure = document.text, s.unsure || len(document.resources) == 0
			for _, each := range document.resources {
				added.targets, added.traits = append(added.targets, each.GetName()), append(added.traits, s.traitsOf(each.YNode()))
			}
		}
		return
	}
	found, selected := s.traitsOfPatch(text), false
	kindMatches, nameMatches := s.matcher(patch.Target.Kind), s.matcher(patch.Target.Name)
	for _, object := range objects {
		if kindMatches(object.kind) && slices.ContainsFunc(object.names, nameMatches) {
			object.piece.bring(found)
			object.piece.patches, selected = append(object.piece.patches, at), true
		}
	}
	if !selected {
		s.add(at).text = text
	}
}

// matcher matches as matchesPattern does, for many texts.
func (s *survey) matcher(pattern string) func(string) bool {
	if regexp.QuoteMeta(pattern) != pattern {
		compiled, err := regexp.Compile("^(?:" + pattern + ")$")
		if err == nil {
			return compiled.MatchString
		}
		s.unsure = true
	}
	return func(text string) bool { return pattern == "" || pattern == text }
}

func (s *survey) traitsOfPatch(text string) *traits {
	if patches, err := s.factory.SliceFromBytes([]byte(text)); err == nil && len(patches) == 1 {
		return s.traitsOf(patches[0].YNode())
	}
	operations, ok := readEdits(text)
	parsed, err := kyaml.Parse(text)
	if !ok || err != nil || slices.ContainsFunc(operations, changesIdentity) {
		s.unsure = true
		return &traits{}
	}
	found := s.traitsOf(parsed.YNode())
	found.namesNamespace = found.namesNamespace || slices.ContainsFunc(operations, func(o operation) bool { return slices.Contains(o.keys(), "namespace") })
	return found
}

func changesIdentity(o operation) bool {
	keys := o.keys()
	if len(keys) > 1 && keys[0] == "metadata" {
		return keys[1] == "name" || keys[1] == "namespace"
	}
	return len(keys) == 0 || slices.Contains([]string{"", "apiVersion", "kind", "metadata"}, keys[0])
}

func (s *survey) traitsOf(top *kyaml.Node) *traits {
	const directive = "$patch"
	metadata := fieldOf(top, "metadata")
	annotations := fieldOf(metadata, "annotations")
	found := &traits{erases: annotations.Kind != 0 && (annotations.Kind != kyaml.MappingNode || len(annotations.Content) == 0)}
	var visit func(node *kyaml.Node)
	visit = func(node *kyaml.Node) {
		s.unsure = s.unsure || node.Kind == kyaml.AliasNode || node.Tag == "!!binary" || strings.Contains(node.Value, strings.TrimSuffix(annotationDomain, "/"))
		if node.Kind == kyaml.ScalarNode {
			found.values = append(found.values, node.Value)
		}
		for i, child := range node.Content {
			if node.Kind == kyaml.MappingNode && i%2 == 0 {
				found.namesNamespace = found.namesNamespace || child.Value == "namespace" && node != metadata
				found.erases = found.erases || child.Value == directive && (node == top || node == metadata || node == annotations)
				s.unsure = s.unsure || child.Tag == "!!binary" || strings.Contains(child.Value, annotationDomain)
			} else {
				visit(child)
			}
		}
	}
	visit(top)
	return found
}

type parsedText struct {
	text      string
	resources []*kresource.Resource
}

// documentsOf returns the documents that hold objects. It returns the text as one if they might read
// otherwise on their own: the library treats a List by whether it is alone in its file, and names lines in errors.
func (s *survey) documentsOf(text string) []parsedText {
	var documents []parsedText
	end := 0
	for _, document := range splitDocuments(text) {
		_, afterDashes, _ := strings.Cut(text[end:document.offset], "---")
		resources, err := s.factory.SliceFromBytes([]byte(document.text))
		if err != nil || !isComment(afterDashes) || strings.TrimSpace(afterDashes) == "---" || mayBeList(document.text, resources) {
			documents = nil
			break
		}
		if end = document.offset + len(document.text); len(resources) > 0 {
			documents = append(documents, parsedText{document.text, resources})
		}
	}
	if documents == nil {
		// If it does not parse, the part that gets it says so.
		resources, _ := s.factory.SliceFromBytes([]byte(text))
		return []parsedText{{text, resources}}
	}
	return documents
}

// mayBeList reads the text again, as the library gives no sign that it has unwrapped a List.
func mayBeList(text string, resources []*kresource.Resource) bool {
	if !strings.Contains(text, "List") && !strings.Contains(text, `\`) {
		return false
	}
	top, err := kyaml.Parse(text)
	if err != nil {
		return len(resources) > 0
	}
	return strings.HasSuffix(cmp.Or(fieldOf(top.YNode(), "kind").Value, "List"), "List")
}

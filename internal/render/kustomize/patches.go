package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// patch is a strategic merge patch or a JSON patch.
type patch struct {
	input *input
	// text is what the library is given: the input, or one document of it.
	text    string
	target  *types.Selector
	options *types.PatchArgs
}

func (p *plan) addPatches(l *layer, k settings) {
	for i, entry := range k.PatchesStrategicMerge {
		for _, s := range p.addMergePatch(l, string(entry), k.at("patchesStrategicMerge").item(i)) {
			s.write = func(k *types.Kustomization) {
				k.PatchesStrategicMerge = append(k.PatchesStrategicMerge, types.PatchStrategicMerge(virtualName(stepPrefix, s.id)))
			}
		}
	}
	for i, entry := range k.Patches {
		for _, s := range p.addPatchEntry(l, entry, k.at("patches").item(i), "patch") {
			s.write = func(k *types.Kustomization) { k.Patches = append(k.Patches, s.patchEntry()) }
		}
	}
}

func (p *plan) addJSONPatches(l *layer, k settings) {
	for i, entry := range k.PatchesJson6902 {
		at := k.at("patchesJson6902").item(i)
		if entry.Target == nil {
			p.drop(p.add(l, &step{at: at, alters: everything}), failed(at, "the JSON patch has no target", "Add a target with a kind and a name."))
			continue
		}
		for _, s := range p.addPatchEntry(l, entry, at, "patch") {
			s.write = func(k *types.Kustomization) { k.PatchesJson6902 = append(k.PatchesJson6902, s.patchEntry()) }
		}
	}
}

func (s *step) patchEntry() types.Patch {
	return types.Patch{Path: virtualName(stepPrefix, s.id), Target: s.patch.target, Options: s.patch.options}
}

// addMergePatch plans an entry that is a path or else the patch itself.
func (p *plan) addMergePatch(l *layer, entry string, at spot) []*step {
	if isInline(entry) {
		return p.addPatch(l, types.Patch{Patch: entry}, at, at)
	}
	return p.addPatch(l, types.Patch{Path: entry}, at, at)
}

func (p *plan) addPatchEntry(l *layer, entry types.Patch, at spot, inlineField string) []*step {
	if entry.Path != "" {
		return p.addPatch(l, entry, at, at.field("path"))
	}
	return p.addPatch(l, entry, at, at.field(inlineField))
}

// addPatch returns the steps that the caller must give a way to be written.
func (p *plan) addPatch(l *layer, entry types.Patch, at, text spot) []*step {
	whole := patch{target: entry.Target, options: entry.Options, text: strings.TrimSpace(entry.Patch)}
	broken := &step{at: at, alters: whole.mayAlter}
	switch {
	case (whole.text == "") == (entry.Path == ""):
		p.drop(p.add(l, broken), failed(at, "a patch needs either a path or its text, and not both", "Give it one of the two."))
		return nil
	case entry.Path == "":
		whole.input = p.tree.inline(entry.Patch, text)
		p.use(whole.input)
	default:
		in, faults := p.open(l, entry.Path, text)
		if in == nil {
			p.drop(p.add(l, broken), faults...)
			return nil
		}
		whole.input, whole.text = in, normalized(in.data)
	}
	var steps []*step
	for _, part := range whole.parts(p.lacksObjects(l, len(p.steps))) {
		s := p.add(l, &step{at: text, patch: part, alters: part.mayAlter})
		if entry.Target != nil {
			s.selectors, s.aims = []spot{at.field("target")}, []aim{aimAt(at.field("target"), "patch", entry.Target)}
		}
		steps = append(steps, s)
	}
	return steps
}

// parts splits a patch whose documents may aim at missing objects, so that the rest still apply.
func (p patch) parts(objectsAreMissing bool) []*patch {
	var parts []*patch
	if objectsAreMissing && p.target == nil {
		for _, document := range splitDocuments(p.text) {
			if part := p; strings.Contains(document.text, "kind") && !isComment(document.text) {
				part.text = document.text
				parts = append(parts, &part)
			}
		}
	}
	if len(parts) < 2 {
		return []*patch{&p}
	}
	return parts
}

func isComment(text string) bool {
	return !slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		return line != "" && line != "---" && line[0] != '#'
	})
}

// mayAlter goes by kind alone: the fault of a patch is often a wrong name.
func (p *patch) mayAlter(object *manifest.Object) bool {
	if p.target != nil {
		return matchesPattern(p.target.Kind, object.Kind())
	}
	documents := p.documents()
	return len(documents) == 0 || slices.ContainsFunc(documents, func(document spot) bool {
		return cmp.Or(document.value.Get("kind").Text(), object.Kind()) == object.Kind()
	})
}

// matchesPattern matches as kustomize's selectors do: by a whole regular expression, if there is one.
func matchesPattern(pattern, text string) bool {
	if pattern == "" || pattern == text {
		return true
	}
	if regexp.QuoteMeta(pattern) == pattern {
		return false
	}
	matched, err := regexp.MatchString("^(?:"+pattern+")$", text)
	return matched && err == nil
}

// documents returns the patch's documents, with the items of a List in its place.
func (p *patch) documents() []spot {
	if p.input == nil {
		return nil
	}
	parsed, _ := p.input.documents()
	var documents []spot
	for _, document := range parsed {
		if items := document.value.Get("items").Items(); strings.HasSuffix(document.value.Get("kind").Text(), "List") && items != nil {
			for _, item := range items {
				documents = append(documents, spot{document.origin, item})
			}
		} else {
			documents = append(documents, document)
		}
	}
	return documents
}

// marked returns the text of the patch, changed to leave the step's mark on each object that it is applied to.
func (t *tree) marked(p *patch, id int) string {
	return t.markers.Get(p.text, func() marker { return markerOf(p.text) })(id)
}

// marker returns a patch's text with the mark of a step.
type marker func(id int) string

func markerOf(text string) marker {
	if marked := newMarkable(text, nil); len(marked.points) > 0 {
		return marked.text
	}
	operations := strings.TrimSpace(text)
	if !strings.HasPrefix(text, "[") {
		// A text that does not convert leaves no list.
		converted, _ := yaml.YAMLToJSON([]byte(text))
		operations = string(converted)
	}
	list, isList := strings.CutSuffix(operations, "]")
	if !isList || !strings.HasSuffix(strings.TrimSpace(list), "}") {
		return func(int) string { return text }
	}
	return func(id int) string {
		return list + `,{"op":"add","path":"/` + virtualName(markPrefix, id) + `","value":""}]`
	}
}

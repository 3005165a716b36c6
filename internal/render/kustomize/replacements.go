package kustomize

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/utils"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

func (p *plan) addReplacements(l *layer, own settings) {
	p.addReplacementList(l, own.Replacements, own.at("replacements"), func(s *step, replacement types.ReplacementField) {
		s.write = func(k *types.Kustomization) { k.Replacements = append(k.Replacements, replacement) }
	})
}

// addReplacementList plans one step for each replacement, also for those in files.
func (p *plan) addReplacementList(l *layer, entries []types.ReplacementField, list spot, setWrite func(*step, types.ReplacementField)) {
	add := func(replacement types.ReplacementField, at spot) {
		setWrite(p.addReplacement(l, replacement.Replacement, at), replacement)
	}
	for i, entry := range entries {
		if entry.Path == "" || entry.Source != nil || entry.Targets != nil {
			add(entry, list.item(i))
			continue
		}
		spots, faults := p.readReplacements(l, entry.Path, list.item(i).field("path"))
		for _, at := range spots {
			if replacement, err := decodeInto[types.Replacement](at.value); err == nil {
				add(types.ReplacementField{Replacement: replacement}, at)
			} else {
				faults = append(faults, failed(at, "this is not a replacement: "+safeReason(err.Error()), "Give it a source and targets."))
			}
		}
		if len(faults) > 0 {
			p.drop(p.add(l, &step{at: list.item(i), alters: everything}), faults...)
		}
	}
}

func (p *plan) readReplacements(l *layer, reference string, at spot) ([]spot, []finding.Finding) {
	in, faults := p.open(l, reference, at)
	if in == nil {
		return nil, faults
	}
	documents, problems := parse(in.name, in.data, manifest.Kubectl)
	if len(documents) == 0 {
		empty := failed(at, fmt.Sprintf("%q holds no replacement", reference), "Write the replacements in it, or remove the entry.")
		return nil, append(refusalsAmong(problems), empty)[:1]
	}
	top := documents[0]
	list, isList := top.value.Data().([]any)
	if !isList {
		return documents[:1], nil
	}
	spots := make([]spot, len(list))
	for i := range list {
		spots[i] = top.item(i)
	}
	return spots, nil
}

func (p *plan) addReplacement(l *layer, replacement types.Replacement, at spot) *step {
	s := p.add(l, &step{at: at, selectors: []spot{at.field("source")}})
	if strings.Contains(jsonText(replacement), schemaKey) {
		releaseAll(p.steps[l.scope:])
	}
	if source := replacement.Source; source != nil {
		p.noteCopy(source.Kind, source.FieldPath)
	}
	for i, target := range replacement.Targets {
		selector := at.field("targets").item(i).field("select")
		if s.selectors = append(s.selectors, selector); target != nil && target.Select != nil {
			s.aims = append(s.aims, aimAt(selector, "replacement's target", target.Select))
		}
	}
	s.assigns = func(h *history) []manifest.Path {
		var paths []manifest.Path
		eachTarget(replacement, at, h, func(path manifest.Path, _ spot) { paths = append(paths, path) })
		return paths
	}
	s.claim = func(f field) (claimed spot, found bool) {
		eachTarget(replacement, at, f.history, func(path manifest.Path, entry spot) {
			if f.changed && f.path.HasPrefix(path) {
				claimed, found = entry, true
			}
		})
		return claimed, found
	}
	return s
}

// eachTarget visits the fields of an object that a replacement writes, each with the entry that names it.
func eachTarget(replacement types.Replacement, at spot, h *history, visit func(manifest.Path, spot)) {
	for i, target := range replacement.Targets {
		if target == nil || target.Select == nil || !h.isSelected(target.Select.ResId) {
			continue
		}
		if slices.ContainsFunc(target.Reject, func(reject *types.Selector) bool {
			return reject != nil && !reject.IsEmpty() && h.isSelected(reject.ResId)
		}) {
			continue
		}
		entry, fields := at.field("targets").item(i).field("fieldPaths"), target.FieldPaths
		if len(fields) == 0 {
			fields = []string{types.DefaultReplacementFieldPath}
		}
		for j, field := range fields {
			for _, value := range follow(h.object.Root(), utils.SmarterPathSplitter(field, ".")) {
				visit(value.Path(), entry.item(j))
			}
		}
	}
}

// isSelected goes by kind and name, which is enough to tell one candidate from the others.
func (h *history) isSelected(id resid.ResId) bool {
	return matchesPattern(id.Kind, h.object.Kind()) &&
		slices.ContainsFunc(h.names(), func(name string) bool { return matchesPattern(id.Name, name) })
}

// follow resolves a replacement's field path. It ends at a string, which may hold YAML or JSON of its own.
func follow(value manifest.Value, parts []string) []manifest.Value {
	if _, isText := value.Data().(string); isText || len(parts) == 0 {
		return []manifest.Value{value}
	}
	part := parts[0]
	if _, isList := value.Data().([]any); !isList {
		return follow(value.Get(part), parts[1:])
	}
	key, wanted, isMatch := strings.Cut(strings.Trim(part, "[]"), "=")
	var found []manifest.Value
	for i, item := range value.Items() {
		compared := item
		if key != "" {
			compared = item.Get(key)
		}
		if part == "*" || part == strconv.Itoa(i) || isMatch && matchesPattern(wanted, fmt.Sprint(compared.Data())) {
			found = append(found, follow(item, parts[1:])...)
		}
	}
	return found
}

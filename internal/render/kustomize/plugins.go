package kustomize

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// plugin is the settings of one generator, transformer or validator.
type plugin struct {
	layer *layer
	// field is the kustomization's field that lists it.
	field string
	at    spot
	pluginSettings
}

// pluginSettings are the fields of the built-in plugins that name files or that origins need.
type pluginSettings struct {
	Kind           string                   `json:"kind"`
	Metadata       types.ObjectMeta         `json:"metadata"`
	Path           string                   `json:"path"`
	Paths          []string                 `json:"paths"`
	Patch          string                   `json:"patch"`
	Patches        string                   `json:"patches"`
	JSONOp         string                   `json:"jsonOp"`
	Target         *types.Selector          `json:"target"`
	Replacements   []types.ReplacementField `json:"replacements"`
	Labels         map[string]string        `json:"labels"`
	Annotations    map[string]string        `json:"annotations"`
	Prefix         string                   `json:"prefix"`
	Suffix         string                   `json:"suffix"`
	ImageTag       types.Image              `json:"imageTag"`
	Replica        types.Replica            `json:"replica"`
	TargetFilePath string                   `json:"targetFilePath"`
}

func (p *plan) addTransformers(l *layer, k settings) {
	p.addPlugins(l, k, "transformers", k.Transformers)
	p.addPlugins(l, k, "validators", k.Validators)
}

func (p *plan) addPlugins(l *layer, k settings, field string, entries []string) {
	// kustomize runs the inline ones first.
	for _, inline := range []bool{true, false} {
		for i, entry := range entries {
			if isInline(entry) != inline {
				continue
			}
			at := k.at(field).item(i)
			documents, faults := p.readPlugins(l, entry, at)
			if len(faults) > 0 {
				p.drop(p.add(l, pluginStep(field, at)), faults...)
			}
			for _, document := range documents {
				p.addPlugin(plugin{layer: l, field: field, at: document}, at)
			}
		}
	}
}

func pluginStep(field string, at spot) *step {
	if field == "generators" {
		return &step{at: at, provides: true}
	}
	return &step{at: at, alters: everything}
}

func (p *plan) readPlugins(l *layer, entry string, at spot) ([]spot, []finding.Finding) {
	var in *input
	var faults []finding.Finding
	_, _, remote := ParseRemote(entry)
	switch {
	case isInline(entry):
		in = p.tree.inline(entry, at)
	case remote && !looksLikeFile(entry) || p.tree.files.IsFolder(p.tree.join(l.dir, entry)):
		return p.buildPlugins(l, entry, at)
	default:
		if in, faults = p.open(l, entry, at); in == nil {
			return nil, faults
		}
	}
	if _, problems := in.documents(); len(refusalsAmong(problems)) > 0 {
		return nil, refusalsAmong(problems)
	}
	return (&patch{input: in}).documents(), nil
}

// buildPlugins builds a kustomization whose objects are the settings of plugins.
func (p *plan) buildPlugins(l *layer, entry string, at spot) ([]spot, []finding.Finding) {
	dir, faults := p.locateFolder(l, entry, at)
	if faults != nil {
		return nil, faults
	}
	// Its layers count towards the limits of this root, but its steps are not part of it.
	inner := p.newPlan(p.ctx, Request{Restricted: p.request.Restricted, Version: p.request.Version})
	inner.layers, inner.usage = slices.Clip(p.layers), p.usage
	root, faults := inner.enter(l, dir, entry, at, false)
	var spots []spot
	if root != nil && !inner.stopped {
		root.parent, root.fixed.SortOptions = nil, &types.SortOptions{Order: types.FIFOSortOrder}
		inner.layers = inner.layers[len(p.layers):]
		for i, each := range inner.layers {
			each.id = i
		}
		for _, object := range inner.assemble(inner.build(root)) {
			spots = append(spots, spotOf(object))
		}
	}
	p.stopped = p.stopped || inner.stopped && slices.ContainsFunc(inner.result.Findings, func(found finding.Finding) bool {
		return found.Rule == ruleid.LimitExceeded
	})
	p.result.Failure = cmp.Or(p.result.Failure, inner.result.Failure)
	p.noteRemotes(inner.result.Remotes...)
	return spots, append(faults, inner.result.Findings...)
}

func (p *plan) addPlugin(c plugin, entry spot) {
	apiVersion, kind := c.at.value.Get("apiVersion").Text(), c.at.value.Get("kind").Text()
	if apiVersion != konfig.BuiltinPluginApiVersion && p.request.AsFlux {
		p.drop(p.add(c.layer, pluginStep(c.field, entry)), refusedByFlux(entry, "plugins", "Commit what the plugin makes. For SOPS, use the Kustomization's decryption."))
		return
	}
	if apiVersion != konfig.BuiltinPluginApiVersion {
		p.drop(p.add(c.layer, pluginStep(c.field, entry)), skipped(entry,
			fmt.Sprintf("the plugin %s (%s) was not run, so what it adds or changes is not checked", kind, apiVersion),
			"slipway never runs a program that a manifest names. To check the result too, pipe the output of kustomize build into slipway lint -."))
		return
	}
	// A field of another plugin may have another type. The library judges the settings.
	c.pluginSettings, _ = decodeInto[pluginSettings](c.at.value)
	switch kind {
	case "PatchTransformer", "PatchJson6902Transformer", "PatchStrategicMergeTransformer":
		p.addPatchPlugin(c)
	case "ReplacementTransformer":
		p.addReplacementList(c.layer, c.Replacements, c.at.field("replacements"), func(s *step, replacement types.ReplacementField) {
			c.write(s, map[string]any{"replacements": []types.ReplacementField{replacement}})
		})
	case "ConfigMapGenerator", "SecretGenerator":
		p.addGeneratorPlugin(c)
	case "HelmChartInflationGenerator":
		settings, _ := decodeInto[chart](c.at.value)
		p.addChart(c.layer, settings, c.at)
	default:
		p.addOtherPlugin(c)
	}
}

// write hands the library a plugin's settings with some fields replaced. Nil removes a field.
func (c plugin) write(s *step, changes map[string]any) {
	settings := maps.Clone(c.at.value.Map())
	for field, value := range changes {
		path := c.at.field(field).value.Path()
		delete(settings, path[len(path)-1].Key)
		if value != nil {
			settings[field] = value
		}
	}
	// One plugin may become several steps, and each needs a name of its own.
	if s.generator == nil && c.Metadata.Name != "" {
		settings["metadata"] = mergeValues(c.at.value.Get("metadata").Map(), map[string]any{"name": virtualName(stepPrefix, s.id)})
	}
	text := jsonText(settings)
	s.write = func(k *types.Kustomization) {
		list := map[string]*[]string{"generators": &k.Generators, "transformers": &k.Transformers, "validators": &k.Validators}[c.field]
		*list = append(*list, text)
	}
}

func (p *plan) addPatchPlugin(c plugin) {
	if c.Kind == "PatchStrategicMergeTransformer" {
		var steps []*step
		for i, entry := range c.Paths {
			steps = append(steps, p.addMergePatch(c.layer, entry, c.at.field("paths").item(i))...)
		}
		if c.Patches != "" {
			steps = append(steps, p.addPatchEntry(c.layer, types.Patch{Patch: c.Patches}, c.at, "patches")...)
		}
		for _, s := range steps {
			c.write(s, map[string]any{"paths": []string{virtualName(stepPrefix, s.id)}, "patches": nil})
		}
		return
	}
	inline := "patch"
	if c.JSONOp != "" {
		inline = "jsonOp"
	}
	for _, s := range p.addPatchEntry(c.layer, types.Patch{Path: c.Path, Patch: c.Patch + c.JSONOp, Target: c.Target}, c.at, inline) {
		c.write(s, map[string]any{"path": virtualName(stepPrefix, s.id), inline: nil})
	}
}

func (p *plan) addGeneratorPlugin(c plugin) {
	written, _ := decodeInto[types.GeneratorArgs](c.at.value)
	// Only a kustomization's own generators know the field env.
	written.Name, written.EnvSource = cmp.Or(written.Name, c.Metadata.Name), ""
	s, args := p.addGenerator(c.layer, c.Kind[:len(c.Kind)-len("Generator")], written, c.at)
	c.write(s, map[string]any{"envs": args.EnvSources, "files": args.FileSources, "options": args.Options})
}

func (p *plan) addOtherPlugin(c plugin) {
	s, changes := p.add(c.layer, pluginStep(c.field, c.at)), map[string]any{}
	switch c.Kind {
	case "LabelTransformer":
		s.claim = claimPairs(c.Labels, c.at.field("labels"), func(manifest.Path) bool { return true })
	case "AnnotationsTransformer":
		s.claim = claimPairs(c.Annotations, c.at.field("annotations"), holdsAnnotations)
	case "NamespaceTransformer":
		s.claim = claimNamespace(c.Metadata.Namespace, c.at.field("metadata").field("namespace"))
	case "PrefixTransformer", "SuffixTransformer", "PrefixSuffixTransformer":
		if s.claim = claimAffix(c.Prefix, c.at.field("prefix")); c.Prefix == "" {
			s.claim = claimAffix(c.Suffix, c.at.field("suffix"))
		}
	case "ImageTagTransformer":
		s.claim = claimImage(c.ImageTag, c.at.field("imageTag"))
		s.hasFieldSpecs = true
		s.aimAtImage(c.ImageTag)
	case "ReplicaCountTransformer":
		s.claim = claimReplicas(c.Replica, c.at.field("replica"))
	case "ValueAddTransformer":
		value := cmp.Or(c.at.field("value").value.Text(), filepath.Base(p.tree.files.Real(c.layer.dir)))
		changes["value"] = value
		s.claim = func(f field) (spot, bool) {
			return c.at.field("value"), f.changed && strings.Contains(f.value.Text(), value)
		}
	}
	if c.TargetFilePath != "" {
		in, faults := p.open(c.layer, c.TargetFilePath, c.at.field("targetFilePath"))
		if in == nil {
			p.drop(s, faults...)
			return
		}
		changes["targetFilePath"] = p.use(in)
	}
	c.write(s, changes)
}

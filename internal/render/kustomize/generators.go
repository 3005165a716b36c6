package kustomize

import (
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// generator makes a ConfigMap or a Secret.
type generator struct {
	kind, name string
	behavior   string
	// keys are where the keys of its data come from, but for those of its env files.
	keys map[string]func() manifest.Place
	envs []*input
	// shared are the generatorOptions of its kustomization.
	shared spot
}

func (p *plan) addGenerators(l *layer, k settings) {
	for i, entry := range k.ConfigMapGenerator {
		s, args := p.addGenerator(l, "ConfigMap", entry.GeneratorArgs, k.at("configMapGenerator").item(i))
		s.generator.shared = k.at("generatorOptions")
		s.write = func(k *types.Kustomization) {
			k.ConfigMapGenerator = append(k.ConfigMapGenerator, types.ConfigMapArgs{GeneratorArgs: args})
		}
	}
	for i, entry := range k.SecretGenerator {
		s, args := p.addGenerator(l, "Secret", entry.GeneratorArgs, k.at("secretGenerator").item(i))
		s.generator.shared = k.at("generatorOptions")
		s.write = func(k *types.Kustomization) {
			k.SecretGenerator = append(k.SecretGenerator, types.SecretArgs{GeneratorArgs: args, Type: entry.Type})
		}
	}
	for i, chart := range chartsOf(&k.Kustomization) {
		at := k.at("helmCharts").item(i)
		if i >= len(k.HelmCharts) {
			at = k.at("helmChartInflationGenerator").item(i - len(k.HelmCharts))
		}
		p.addChart(l, chart, at)
	}
	p.addPlugins(l, k, "generators", k.Generators)
}

// addGenerator returns the step, and its arguments as the library is to get them.
func (p *plan) addGenerator(l *layer, kind string, args types.GeneratorArgs, at spot) (*step, types.GeneratorArgs) {
	g := &generator{kind: kind, name: args.Name, behavior: args.Behavior, keys: map[string]func() manifest.Place{}}
	s := p.add(l, &step{at: at, provides: true, generator: g})
	// Without what it merges in, the object of that name lacks keys.
	s.alters = func(object *manifest.Object) bool {
		return object.Kind() == kind && strings.Contains(object.Name(), g.name) && (g.behavior == "merge" || g.behavior == "replace")
	}
	faults := g.addLiterals(args.LiteralSources, at.field("literals"))
	sources := types.KvPairSources{LiteralSources: args.LiteralSources}
	addEnv := func(reference string, at spot) {
		in, more := p.open(l, reference, at)
		if faults = append(faults, more...); in != nil {
			g.envs, sources.EnvSources = append(g.envs, in), append(sources.EnvSources, p.use(in))
		}
	}
	for i, reference := range args.EnvSources {
		addEnv(reference, at.field("envs").item(i))
	}
	if args.EnvSource != "" {
		addEnv(args.EnvSource, at.field("env"))
	}
	for i, entry := range args.FileSources {
		rewritten, more := p.addGeneratorFile(s, entry, at.field("files").item(i))
		faults, sources.FileSources = append(faults, more...), append(sources.FileSources, rewritten)
	}
	if len(faults) > 0 {
		p.drop(s, faults...)
	}
	args.KvPairSources, args.Options = sources, withMark(args.Options, s.id)
	return s, args
}

func (g *generator) addLiterals(literals []string, list spot) []finding.Finding {
	var faults []finding.Finding
	for i, literal := range literals {
		key, _, found := strings.Cut(literal, "=")
		if !found || key == "" {
			faults = append(faults, failed(list.item(i), "this literal is not of the form key=value", "Write it as key=value."))
		}
		g.keys[key] = list.item(i).place
	}
	return faults
}

func (p *plan) addGeneratorFile(s *step, entry string, at spot) (string, []finding.Finding) {
	key, reference := splitFileSource(entry)
	if key == "" || reference == "" || strings.Contains(reference, "=") {
		return "", []finding.Finding{failed(at, "this file is not named as path or as key=path", "Write it in one of those forms.")}
	}
	in, faults := p.open(s.layer, reference, at)
	if in == nil {
		return "", faults
	}
	s.generator.keys[key] = func() manifest.Place {
		// The key is written in the entry and the value in the file, which a report would quote.
		place := at.place()
		if s.generator.kind != "Secret" && len(validation.IsConfigMapKey(key)) == 0 {
			place.Value = startOf(in.name).position()
		}
		return place
	}
	return fmt.Sprintf("%s=%s", key, p.use(in)), nil
}

// withMark marks a generator's object. Only annotations survive a later merge into it.
func withMark(options *types.GeneratorOptions, id int) *types.GeneratorOptions {
	var marked types.GeneratorOptions
	if options != nil {
		marked = *options
	}
	annotations := map[string]string{annotationDomain + virtualName(markPrefix, id): "generated"}
	maps.Copy(annotations, marked.Annotations)
	marked.Annotations = annotations
	return &marked
}

// places returns where each key of the generated data is written.
func (g *generator) places() map[string]func() manifest.Place {
	places := maps.Clone(g.keys)
	for _, env := range g.envs {
		for i, line := range strings.Split(strings.TrimPrefix(string(env.data), byteOrderMark), "\n") {
			if key, _, _ := strings.Cut(strings.TrimSpace(line), "="); key != "" && key[0] != '#' {
				places[key] = lineOf(env.name, i+1).place
			}
		}
	}
	return places
}

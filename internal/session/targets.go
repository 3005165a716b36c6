package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/discover"
	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

// target is a cluster, and what was read to learn of it.
type target struct {
	rehearsal.Target
	reads []*source.Record
	notes []finding.Finding
}

type serverKey struct {
	version schemas.Version
	extra   *apiserver.Schemas
}

func (m *memory) ageTargets(targets map[*bundle.Bundle]*target) {
	servers := map[*apiserver.Server]bool{}
	for _, t := range targets {
		servers[t.Server] = true
	}
	for server := range servers {
		server.Age()
	}
	m.objects.Age()
	m.schemas.Age()
	m.servers.Age()
	m.verdicts.Age()
}

// targetsOf returns the target of each bundle. Bundles with equal settings share one.
func (s *Session) targetsOf(ctx context.Context, tree *bundle.Tree) (map[*bundle.Bundle]*target, error) {
	files := tree.Sources.Files()
	targets, shared := map[*bundle.Bundle]*target{}, map[string]*target{}
	for _, b := range tree.Bundles {
		profile := s.Settings.Of(b.Place())
		// A missing values file is the fault of the run, not of each chart.
		for _, name := range profile.ValueFiles() {
			if _, err := files.Kind(name); err != nil && !files.IsStream(name) {
				return nil, fmt.Errorf("values: %w", err)
			}
		}
		key := fmt.Sprintf("%s %s %q %q %q %q %q", profile.Version(), profile.Platform, profile.Cluster, profile.Schemas, profile.CRDs, profile.AllowRegistry, profile.Assume)
		var kinds ecosystem.Kinds
		if file := s.Settings.FileOf(b.Path); file != nil && len(file.Kinds) > 0 {
			key, kinds = key+file.Name, file.Kinds
		}
		if shared[key] == nil {
			crds, err := s.pinnedCRDs(files, s.Settings.FileOf(b.Path), profile.CRDs)
			if err != nil {
				return nil, err
			}
			made, err := s.memory.target(ctx, files, profile, crds)
			if err != nil {
				return nil, err
			}
			if shared[key] = made; kinds != nil {
				made.Kinds = ecosystem.NewTable(kinds)
			}
		}
		targets[b] = shared[key]
	}
	return targets, nil
}

func (m *memory) target(ctx context.Context, files *source.Files, profile *settings.Profile, crds pinned) (*target, error) {
	t := &target{notes: crds.lacking, reads: crds.reads}
	t.Version, t.Complete, t.AllowedRegistries = profile.Version(), len(profile.Cluster) > 0, profile.AllowRegistry
	t.Assumed = cluster.Assumed{Namespaces: profile.Assume.Namespaces, APIGroups: profile.Assume.APIGroups, Objects: map[string][]string{}}
	for kind, names := range profile.Assume.Objects {
		t.Assumed.Objects[kind] = names
	}
	t.KnowsPlatform = profile.Platform != ""
	for _, platform := range cluster.Platforms {
		if platform.Name == string(profile.Platform) {
			t.Assumed = t.Assumed.And(platform.Brings)
		}
	}
	for _, path := range profile.ClusterPaths() {
		held, record := m.objects.Get(files, path, func(files *source.Files) (held loaded[[]*manifest.Object]) {
			held.value, held.err = readObjects(ctx, files, path)
			return held
		}, loaded[[]*manifest.Object].isSound)
		if held.err != nil {
			return nil, fmt.Errorf("cluster: %w", held.err)
		}
		t.Objects, t.reads = append(t.Objects, held.value...), append(t.reads, record)
	}
	paths := slices.Concat(crds.paths, profile.Schemas.Strings())
	extra, record := m.schemas.Get(files, strings.Join(paths, "\x00"), func(files *source.Files) (extra loaded[*apiserver.Schemas]) {
		extra.value, extra.err = apiserver.LoadSchemas(files, paths)
		return extra
	}, nil)
	if extra.err != nil {
		return nil, fmt.Errorf("schemas: %w", extra.err)
	}
	t.Schemas, t.reads = extra.value, append(t.reads, record)
	t.Server = m.servers.GetOrPut(serverKey{t.Version, t.Schemas}, apiserver.New(t.Version, t.Schemas).WithCache(m.cache))
	return t, nil
}

func readObjects(ctx context.Context, files *source.Files, name string) ([]*manifest.Object, error) {
	if !files.IsStream(name) {
		return discover.ReadObjects(ctx, files, []string{name})
	}
	data, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	// A kubectl that failed leaves an empty pipe, which must not pass for an empty cluster.
	if len(data) == 0 {
		return nil, fmt.Errorf("%s is empty; for a cluster that holds nothing, pass --cluster empty", name)
	}
	file := manifest.Read(name, data, manifest.Kubectl)
	for _, problem := range file.Problems {
		if problem.Refused {
			return nil, fmt.Errorf("%s: %s", problem.At, problem.Message)
		}
	}
	return file.Objects, nil
}

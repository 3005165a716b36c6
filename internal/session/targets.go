package session

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

// targetsOf returns the target of each bundle. Bundles with equal settings share one.
func (l *Linter) targetsOf(ctx context.Context, bundles []*bundle.Bundle) (map[*bundle.Bundle]*rehearsal.Target, error) {
	targets, shared := map[*bundle.Bundle]*rehearsal.Target{}, map[string]*rehearsal.Target{}
	for _, b := range bundles {
		profile := l.Settings.For(b.Path)
		if err := l.references.checkValues(profile.Values.Strings()); err != nil {
			return nil, err
		}
		key := fmt.Sprintf("%s %q %q %q %q", profile.Version(), profile.Cluster, profile.Schemas, profile.AllowRegistry, profile.Assume)
		if shared[key] == nil {
			target, err := l.references.target(ctx, profile)
			if err != nil {
				return nil, err
			}
			shared[key], target.Server = target, apiserver.New(target.Version, target.Schemas).WithCache(cache.Open(l.CacheDir))
		}
		targets[b] = shared[key]
	}
	return targets, nil
}

// references reads, once each, the files that describe clusters.
type references struct {
	overlay map[string][]byte
	objects map[string][]*manifest.Object
	schemas map[string]*apiserver.Schemas
}

func newReferences(overlay map[string][]byte) *references {
	return &references{overlay, map[string][]*manifest.Object{}, map[string]*apiserver.Schemas{}}
}

func (r *references) target(ctx context.Context, profile *settings.Profile) (*rehearsal.Target, error) {
	target := &rehearsal.Target{
		AllowedRegistries: profile.AllowRegistry,
		Contents: cluster.Contents{Version: profile.Version(), Complete: len(profile.Cluster) > 0,
			Assumed: cluster.Assumed{Namespaces: profile.Assume.Namespaces, APIGroups: profile.Assume.APIGroups, Objects: map[string][]string{}}},
	}
	for kind, names := range profile.Assume.Objects {
		target.Assumed.Objects[kind] = names
	}
	for _, path := range profile.ClusterPaths() {
		objects, err := r.objectsAt(ctx, path)
		if err != nil {
			return nil, fmt.Errorf("cluster: %w", err)
		}
		target.Objects = append(target.Objects, objects...)
	}
	var err error
	if target.Schemas, err = r.schemasAt(profile.Schemas.Strings()); err != nil {
		return nil, fmt.Errorf("schemas: %w", err)
	}
	return target, nil
}

func (r *references) objectsAt(ctx context.Context, path string) (objects []*manifest.Object, err error) {
	if objects, ok := r.objects[path]; ok {
		return objects, nil
	}
	if _, piped := r.overlay[path]; piped {
		objects, err = r.pipedObjects(path)
	} else {
		objects, err = bundle.ReadObjects(ctx, []string{path})
	}
	if err == nil {
		r.objects[path] = objects
	}
	return objects, err
}

func (r *references) pipedObjects(name string) ([]*manifest.Object, error) {
	data, err := source.NewFiles(source.Config{Overlay: r.overlay}).Read(name)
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

func (r *references) schemasAt(paths []string) (*apiserver.Schemas, error) {
	key := strings.Join(paths, "\x00")
	if r.schemas[key] == nil {
		loaded, err := apiserver.LoadSchemas(paths)
		if err != nil {
			return nil, err
		}
		r.schemas[key] = loaded
	}
	return r.schemas[key], nil
}

// checkValues makes a missing values file the fault of the run, not of each chart.
func (r *references) checkValues(names []string) error {
	for _, name := range names {
		if _, piped := r.overlay[name]; piped {
			continue
		}
		if _, err := os.Stat(name); err != nil {
			return fmt.Errorf("values: %w", source.NewError(name, err))
		}
	}
	return nil
}

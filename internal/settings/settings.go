package settings

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/workdir"
	"github.com/slipway-lint/slipway/schemas"
)

// Settings are the files and flags of one run. They are safe for concurrent use.
type Settings struct {
	Here  workdir.Dir
	Files []*File
	Run
	flags    Scope
	profiles sync.Map
}

// Profile is what holds at one path. Paths under the same entries share one.
type Profile struct {
	// ID is equal for profiles that differ at most in the levels of rules.
	ID string
	// Scope is all the layers in one, but for the levels of rules, which Level gives.
	Scope
	layers []Levels
}

// Combine lays the flags over the files. Each file governs the paths below its folder.
func Combine(here workdir.Dir, files []*File, flags Scope, run Run) (*Settings, error) {
	var fromFiles Run
	for i, file := range files {
		own := file.Run.under(run)
		if i > 0 && !reflect.DeepEqual(own, fromFiles) {
			return nil, fmt.Errorf("%s and %s differ in policy, fail-on, fail-unchecked, baseline, format or no-cache, which hold for a whole run; "+
				"lint their paths apart, or choose one with --config", files[0].Name, file.Name)
		}
		fromFiles = own
	}
	return &Settings{Here: here, Files: files, Run: fromFiles.under(run), flags: flags}, nil
}

func (r Run) under(over Run) Run {
	return Run{
		Policy: either(over.Policy, r.Policy), FailOn: cmp.Or(over.FailOn, r.FailOn),
		Baseline: cmp.Or(over.Baseline, r.Baseline), Format: cmp.Or(over.Format, r.Format),
		NoCache: over.NoCache || r.NoCache, FailUnchecked: over.FailUnchecked || r.FailUnchecked,
		ExploreValues: over.ExploreValues || r.ExploreValues,
	}
}

// under lays one scope over another. Chart values and assumptions add up; all else is replaced.
func (s Scope) under(over Scope) Scope {
	if over.ValueSets == nil {
		over.ValueSets = s.ValueSets
	}
	return Scope{
		ValueSets: over.ValueSets, Platform: cmp.Or(over.Platform, s.Platform), Deployed: cmp.Or(over.Deployed, s.Deployed),
		KubeVersion: cmp.Or(over.KubeVersion, s.KubeVersion), Applier: cmp.Or(over.Applier, s.Applier),
		Namespace: cmp.Or(over.Namespace, s.Namespace), ReleaseName: cmp.Or(over.ReleaseName, s.ReleaseName),
		FluxVersion: cmp.Or(over.FluxVersion, s.FluxVersion), ArgoCDVersion: cmp.Or(over.ArgoCDVersion, s.ArgoCDVersion),
		Cluster: either(over.Cluster, s.Cluster), Schemas: either(over.Schemas, s.Schemas),
		AllowRegistry: either(over.AllowRegistry, s.AllowRegistry), CRDs: slices.Concat(s.CRDs, over.CRDs),
		Values: slices.Concat(s.Values, over.Values), Set: slices.Concat(s.Set, over.Set),
		LoadRestrictor: cmp.Or(over.LoadRestrictor, s.LoadRestrictor), Assume: s.Assume.with(over.Assume),
	}
}

func (a Assume) with(more Assume) Assume {
	objects := map[string]List[string]{}
	maps.Copy(objects, a.Objects)
	for kind, names := range more.Objects {
		objects[kind] = slices.Concat(objects[kind], names)
	}
	return Assume{slices.Concat(a.Namespaces, more.Namespaces), slices.Concat(a.APIGroups, more.APIGroups), objects}
}

func either[T ~string](over, under List[T]) List[T] {
	if over != nil {
		return over
	}
	return under
}

// At returns the same settings with every path on one release.
func (s *Settings) At(version schemas.Version) *Settings {
	flags := s.flags
	flags.KubeVersion = KubeVersion(version.String())
	return &Settings{Here: s.Here, Files: s.Files, Run: s.Run, flags: flags}
}

// FileOf returns the file that governs a path, or nil. A run's only file governs every path.
func (s *Settings) FileOf(name string) *File {
	if len(s.Files) == 1 {
		return s.Files[0]
	}
	var nearest *File
	for _, file := range s.Files {
		if file.Dir().Holds(s.Here.Abs(name)) && (nearest == nil || len(file.dir) > len(nearest.dir)) {
			nearest = file
		}
	}
	return nearest
}

// For returns what holds at a path. An override counts if it matches that path or any of the others.
func (s *Settings) For(name string, others ...string) *Profile {
	id, scopes := "", []*Scope(nil)
	if file := s.FileOf(name); file != nil {
		id, scopes = file.Name, append(scopes, &file.Scope)
		for i := range file.Overrides {
			matches := func(name string) bool { return file.Matches(file.Overrides[i].Paths, s.Here.Abs(name)) }
			if matches(name) || slices.ContainsFunc(others, matches) {
				id, scopes = id+"\x00"+strconv.Itoa(i), append(scopes, &file.Overrides[i].Scope)
			}
		}
	}
	return s.profile(id, scopes)
}

func (s *Settings) profile(id string, scopes []*Scope) *Profile {
	profile, ok := s.profiles.Load(id)
	if !ok {
		profile, _ = s.profiles.LoadOrStore(id, newProfile(append(scopes, &s.flags)))
	}
	return profile.(*Profile)
}

func newProfile(scopes []*Scope) *Profile {
	profile := &Profile{}
	for _, scope := range scopes {
		profile.Scope, profile.layers = profile.under(*scope), append(profile.layers, scope.Rules)
	}
	profile.ID = fmt.Sprintf("%q", profile.Scope)
	return profile
}

// Version returns the target release, which is the newest if none was chosen.
func (p *Profile) Version() schemas.Version {
	if version, err := schemas.ParseVersion(string(p.KubeVersion)); err == nil {
		return version
	}
	return schemas.Newest()
}

// Excluded reports whether the search for manifests passes over a path.
func (s *Settings) Excluded(name string) bool {
	file := s.FileOf(name)
	return file != nil && file.Matches(file.Exclude, s.Here.Abs(name))
}

// Roots returns the named roots that lie under the paths, sorted.
func (s *Settings) Roots(input *source.Files, paths []string) ([]string, error) {
	var names []string
	for _, file := range s.Files {
		roots, err := file.roots(input)
		if err != nil {
			return nil, err
		}
		for _, root := range roots {
			if name := s.Here.Rel(root); s.Here.AnyHolds(paths, root) && !s.Excluded(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// ClusterPaths returns the files and folders that describe the cluster.
func (s *Scope) ClusterPaths() []string {
	return slices.DeleteFunc(s.Cluster.Strings(), func(name string) bool { return name == EmptyCluster })
}

// ValueFiles returns the values files, those of every set included.
func (s *Scope) ValueFiles() []string {
	names := s.Values.Strings()
	for _, set := range slices.Sorted(maps.Keys(s.ValueSets)) {
		names = append(names, s.ValueSets[set].Strings()...)
	}
	return names
}

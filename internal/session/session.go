// Package session is what every command calls. It holds a snapshot and what is remembered of
// earlier ones, so that a check redoes only what an update touches.
package session

import (
	"slices"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/admission"
	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/render/renderer"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

// Config is what the command line asks for. It does not change during a session.
type Config struct {
	// Paths are names from the working directory, or of streams.
	Paths []string
	// Flags and RunFlags are laid over the settings.
	Flags    settings.Scope
	RunFlags settings.Run
	// SettingsFile is the one to read in place of the nearest.
	SettingsFile           string
	NoSettings, NoBaseline bool
	// NewRego gives what evaluates Gatekeeper's templates, and may be nil.
	NewRego func() admission.Rego
	// LoadAnalyzers returns the built-in families of rules, and those of the policies.
	LoadAnalyzers func(files *source.Files, policies []string) ([]*analyzers.Analyzer, error)
	// CacheDir is where results may be kept between runs, or empty for nowhere.
	CacheDir string
}

// Session checks one snapshot at a time. It is not safe for concurrent use.
type Session struct {
	Config
	*Setup
	Snapshot *source.Snapshot
	// Progress is told what the session is busy with. It may be nil.
	Progress func(activity string)

	setupRead *source.Record
	// untracked are the files of the setup that only the disk has.
	untracked []string
	// base is what the snapshot is a change to, or nil to report on all.
	base *source.Snapshot
	// deployed is what the clusters hold, or nil for first installs. earlierSettings are set while it is rendered.
	deployed        *deployed
	earlierSettings *settings.Settings
	memory          *memory
	// allowance is set during a glance.
	allowance *source.Allowance
}

// memory is shared by a session and those derived from it.
type memory struct {
	setups     source.Memo[struct{}, loaded[*Setup]]
	renderings renderer.Memory
	objects    source.Memo[string, loaded[[]*manifest.Object]]
	schemas    source.Memo[string, loaded[*apiserver.Schemas]]
	servers    parallel.Recent[serverKey, *apiserver.Server]
	verdicts   rehearsal.Verdicts
	cache      *cache.Cache
}

// loaded is something read from files, or why it could not be.
type loaded[T any] struct {
	value T
	err   error
}

func (l loaded[T]) isSound() bool { return l.err == nil }

// Open starts a session on a snapshot. The error is for settings, a policy or a baseline that cannot be used.
func Open(config Config, snapshot *source.Snapshot) (*Session, error) {
	s := &Session{Config: config, memory: &memory{}}
	if err := s.Update(snapshot); err != nil {
		return nil, err
	}
	s.memory.cache = cache.Open(s.cacheDir())
	return s, nil
}

// Update moves the session to another snapshot. After an error it stays where it was.
func (s *Session) Update(snapshot *source.Snapshot) error {
	untracked := s.untrackedSetup(snapshot)
	snapshot = snapshot.FromDisk(slices.Concat(s.namedByFlags(), untracked)...)
	setup, record := s.memory.setups.Get(snapshot.Files(), struct{}{}, func(files *source.Files) (setup loaded[*Setup]) {
		setup.value, setup.err = s.readSetup(files)
		return setup
	}, nil)
	if setup.err == nil {
		s.Snapshot, s.Setup, s.setupRead, s.untracked = snapshot, setup.value, record, untracked
	}
	return setup.err
}

// Since returns a session that reports only on what its snapshot changes in base. Nil reports on all.
func (s *Session) Since(base *source.Snapshot) *Session {
	derived := *s
	if derived.base = base; base != nil {
		derived.base = base.FromDisk(s.untracked...)
	}
	return &derived
}

// ReportsChanges reports whether the session leaves out what its snapshot does not change.
func (s *Session) ReportsChanges() bool { return s.base != nil }

// Clone returns a session that shares what is remembered, and is updated apart.
func (s *Session) Clone() *Session { return new(*s) }

// At returns a session that judges every bundle by one release.
func (s *Session) At(version schemas.Version) *Session {
	derived := s.Clone()
	derived.Setup = new(*s.Setup)
	derived.Settings = s.Settings.At(version)
	return derived
}

// Around returns a session on all of the repository that holds the first PATH, or else of the
// settings' folder. It is nil if the PATHs cover that. The flags that describe the PATHs' own target
// do not count in it. It must be updated before it is checked.
func (s *Session) Around() *Session {
	top, ok := s.Snapshot.Files().Repository(s.Locations(s.Snapshot)[0])
	found := s.Settings.Files
	if !ok && len(found) > 0 {
		top, ok = found[0].Dir(), true
	}
	if !ok || s.Settings.Here.AnyHolds(s.Paths, string(top)) {
		return nil
	}
	config := Config{
		Paths: []string{s.Settings.Here.Rel(string(top))}, Flags: settings.Scope{LoadRestrictor: s.Flags.LoadRestrictor, Rules: s.Flags.Rules},
		RunFlags: s.RunFlags, NoSettings: s.NoSettings, NoBaseline: true, LoadAnalyzers: s.LoadAnalyzers, CacheDir: s.CacheDir,
	}
	if len(found) > 0 {
		config.SettingsFile = found[0].Name
	}
	return &Session{Config: config, Progress: s.Progress, memory: &memory{cache: s.memory.cache}}
}

// StopCaching keeps later renderings out of the cache on disk.
func (s *Session) StopCaching() { s.CacheDir = "" }

func (s *Session) cacheDir() string {
	if s.Settings.NoCache {
		return ""
	}
	return s.CacheDir
}

func (s *Session) progress(activity string) {
	if s.Progress != nil {
		s.Progress(activity)
	}
}

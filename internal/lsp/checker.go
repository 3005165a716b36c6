package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/source"
)

// checker keeps a session for each project: a folder of the editor's, or else the repository of an open file.
type checker struct {
	config session.Config
	// fixed are the PATHs of the projects that are checked whatever is open.
	fixed    [][]string
	sessions map[string]*session.Session
}

func newChecker(config session.Config, folders []string, disk *source.Snapshot) *checker {
	if len(config.Paths) > 0 {
		return &checker{config: config, fixed: [][]string{config.Paths}}
	}
	c := &checker{config: config}
	for _, folder := range folders {
		c.fixed = append(c.fixed, []string{disk.Here().Name(folder)})
	}
	return c
}

func (c *checker) projects(files *source.Files, open []string) [][]string {
	projects, here := slices.Clone(c.fixed), files.Here()
	for _, path := range open {
		if len(c.config.Paths) > 0 || here.AnyHolds(slices.Concat(projects...), files.Real(path)) {
			continue
		}
		if top, ok := files.Repository(path); ok && len(c.fixed) == 0 {
			path = string(top)
		}
		projects = append(projects, []string{here.Name(path)})
	}
	return projects
}

// method is a check or a glance.
type method func(*session.Session, context.Context) (*session.Result, error)

func (c *checker) check(ctx context.Context, now *state, how method) (views []*view) {
	unsaved := map[string][]byte{}
	for path, open := range now.documents {
		unsaved[path] = []byte(open.content)
	}
	snapshot, earlier := now.disk.WithUnsaved(unsaved), c.sessions
	c.sessions = map[string]*session.Session{}
	for _, paths := range c.projects(snapshot.Files(), slices.Sorted(maps.Keys(unsaved))) {
		c.sessions[paths[0]] = earlier[paths[0]]
		v := newView(now, snapshot, paths)
		v.linter, v.result, v.failure = c.checkProject(ctx, snapshot, paths, how)
		views = append(views, v)
	}
	return views
}

func (c *checker) checkProject(ctx context.Context, snapshot *source.Snapshot, paths []string, how method) (_ *session.Session, _ *session.Result, err error) {
	linter := c.sessions[paths[0]]
	defer func() {
		if cause := recover(); cause != nil {
			// What it remembers may be half made.
			delete(c.sessions, paths[0])
			err = crashed(cause)
		}
	}()
	if linter == nil {
		config := c.config
		config.Paths = paths
		linter, err = session.Open(config, snapshot)
	} else {
		err = linter.Update(snapshot)
	}
	if c.sessions[paths[0]] = linter; err != nil {
		return nil, nil, err
	}
	result, err := how(linter, ctx)
	if _, isEmpty := errors.AsType[*session.NoManifestError](err); isEmpty {
		err = nil
	}
	if err == nil {
		// The cache speeds up the first check. Each keystroke after that would only add to it.
		linter.StopCaching()
	}
	return linter.Clone(), result, err
}

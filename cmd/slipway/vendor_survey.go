package main

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// unreadRules report text that gave no object, or not the one that was meant.
var unreadRules = []ruleid.ID{ruleid.YAMLSyntax, ruleid.NotAnObject, ruleid.RenderFailed, ruleid.LimitExceeded, ruleid.UnreadableFile}

// remoteSurvey finds the remote sources that the manifests name, and knows where it could not look.
type remoteSurvey struct {
	linter *session.Session
	// atBase reads the base revision anew, since the store changes between two calls.
	atBase func() (*session.Session, error)
	// tree is the one that was loaded last.
	tree *bundle.Tree
}

func (s *remoteSurvey) remotes(ctx context.Context) (remotes []vendored.Remote, err error) {
	// What was fetched since the last call may name more.
	if err := s.linter.Update(s.linter.Snapshot.Afresh()); err != nil {
		return nil, err
	}
	linter, err := s.atBase()
	if err != nil {
		return nil, err
	}
	if s.tree, err = linter.Load(ctx); err != nil {
		return nil, err
	}
	before, err := linter.Deployed(ctx)
	if err != nil {
		return nil, err
	}
	for _, found := range slices.Concat(s.tree.Bundles, cmp.Or(before, &bundle.Tree{}).Bundles) {
		remotes = append(remotes, found.Remotes...)
	}
	return append(remotes, linter.Settings.Remotes()...), nil
}

// doubt says what may name a source that remotes left out, or returns "".
func (s *remoteSurvey) doubt(entry vendored.Entry) string {
	for _, found := range s.tree.Bundles {
		for _, fault := range found.Findings {
			if slices.Contains(unreadRules, fault.Rule) {
				return fmt.Sprintf("%s may name it, and has a fault (%s)", fault.At.File, fault.Rule)
			}
		}
	}
	for _, found := range s.tree.Bundles {
		if found.Incomplete {
			return found.Name + " may name it, and cannot be built whole"
		}
	}
	// A manifest can be so broken that it is taken for something else, or that nothing includes it.
	mention := mentionOf(entry.Remote)
	for _, file := range s.tree.Files {
		if file.Used || strings.HasPrefix(path.Base(file.Name), ".slipway") {
			continue
		}
		if text, err := s.tree.Sources.Read(file.Name); err == nil && mention.Match(text) {
			return file.Name + " mentions it, and is not built"
		}
	}
	return ""
}

// mentionOf matches a remote's address, or a chart's name where Flux and Argo CD have it.
func mentionOf(remote vendored.Remote) *regexp.Regexp {
	address := remote.URL
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	pattern := regexp.QuoteMeta(address)
	if remote.Name != "" {
		pattern += `|chart"?: *["']?` + regexp.QuoteMeta(remote.Name) + `\b`
	}
	return regexp.MustCompile(pattern)
}

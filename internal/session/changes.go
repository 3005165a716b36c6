package session

import (
	"context"
	"reflect"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/source"
)

// change is how a tree differs from the base's. Its zero value is for a session that reports on all.
type change struct {
	session *Session
	before  *bundle.Tree
	// untouched names the bundles that read no changed file, and broken those of them that gain a finding.
	untouched, broken map[string]bool
}

// changeTo takes all for changed where the settings are, or where the base cannot be loaded.
func (s *Session) changeTo(ctx context.Context, tree *bundle.Tree, targets map[*bundle.Bundle]*target) *change {
	if s.base == nil || !s.setupRead.HoldsIn(s.base) {
		return &change{}
	}
	before, err := s.treeOfBase(ctx)
	if err != nil {
		return &change{}
	}
	c := &change{session: s, before: before, untouched: map[string]bool{}, broken: map[string]bool{}}
	earlier, holds := map[string]*bundle.Bundle{}, map[*source.Record]bool{}
	for _, b := range before.Bundles {
		earlier[b.Name] = b
	}
	hasChanged := func(record *source.Record) bool {
		if _, known := holds[record]; !known {
			holds[record] = record.HoldsIn(s.base)
		}
		return !holds[record]
	}
	for _, b := range tree.Bundles {
		c.untouched[b.Name] = isAlike(b, earlier[b.Name]) && !slices.ContainsFunc(b.Reads, hasChanged) && !slices.ContainsFunc(targets[b].reads, hasChanged)
	}
	return c
}

// treeOfBase spares a second discovery where the base is also what is deployed.
func (s *Session) treeOfBase(ctx context.Context) (*bundle.Tree, error) {
	if s.deployed != nil && s.deployed.snapshot.IsSameRevision(s.base) {
		return s.Deployed(ctx)
	}
	return s.discover(ctx, s.base)
}

// isAlike reports whether a bundle was there before, made of the same files by the same declaration.
func isAlike(now, before *bundle.Bundle) bool {
	if before == nil || !slices.Equal(now.Inputs, before.Inputs) || (now.Sync == nil) != (before.Sync == nil) {
		return false
	}
	return now.Sync == nil || reflect.DeepEqual(now.Sync.Declaration.Content, before.Sync.Declaration.Content)
}

// touches reports whether a bundle reads a changed file, and so is reported on in full.
func (c *change) touches(b *bundle.Bundle) bool { return !c.untouched[b.Name] }

// concerns reports whether the change touches a bundle or breaks it.
func (c *change) concerns(b *bundle.Bundle) bool { return c.touches(b) || c.broken[b.Name] }

func (c *change) amongTouched(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return c.untouched[f.Bundles[0]] })
}

// fault is what a finding keeps when lines move and other bundles change its wording.
type fault struct{ bundle, rule, file, object, field string }

func faultOf(f finding.Finding) fault {
	return fault{f.Bundles[0], f.Rule.Name, f.At.File, identity(f), f.Field.String()}
}

// withoutOld drops the findings that stood, as severe, in a bundle that the change does not touch.
func (c *change) withoutOld(ctx context.Context, findings []finding.Finding) []finding.Finding {
	suspects := map[string]bool{}
	for _, f := range findings {
		if name := f.Bundles[0]; c.untouched[name] {
			suspects[name] = true
		}
	}
	if len(suspects) == 0 {
		return findings
	}
	stood := map[fault][]finding.Severity{}
	for _, f := range c.earlierFindings(ctx, func(b *bundle.Bundle) bool { return suspects[b.Name] }) {
		stood[faultOf(f)] = append(stood[faultOf(f)], f.Severity())
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool {
		if !c.untouched[f.Bundles[0]] {
			return false
		}
		key := faultOf(f)
		at := slices.IndexFunc(stood[key], func(old finding.Severity) bool { return old.Rank() >= f.Severity().Rank() })
		if at < 0 {
			c.broken[key.bundle] = true
			return false
		}
		stood[key] = slices.Delete(stood[key], at, at+1)
		return true
	})
}

// earlierFindings returns none if the base cannot be judged, so that nothing is lost.
func (c *change) earlierFindings(ctx context.Context, wanted func(*bundle.Bundle) bool) []finding.Finding {
	s := c.session
	targets, err := s.targetsOf(ctx, c.before)
	if err != nil {
		return nil
	}
	found, err := s.analyze(ctx, s.rehearse(ctx, c.before, targets, nil).Only(wanted))
	if err != nil {
		return nil
	}
	kept, _ := s.filter(ctx, c.before, func(*bundle.Bundle) bool { return false }, found)
	return kept
}

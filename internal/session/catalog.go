package session

import (
	"fmt"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/settings"
)

// catalog is the rules of a run.
type catalog struct {
	all    []*analyzers.Rule
	names  []string
	byName map[string]settings.Rule
}

func newCatalog(families []*analyzers.Analyzer) (*catalog, error) {
	c := &catalog{byName: map[string]settings.Rule{}}
	for _, family := range families {
		for _, rule := range family.Rules {
			if _, taken := c.byName[rule.Name]; taken {
				return nil, fmt.Errorf("two rules are called %q; rename one of them", rule.Name)
			}
			c.all, c.names = append(c.all, rule), append(c.names, rule.Name)
			c.byName[rule.Name] = settings.Rule{Name: rule.Name, Family: family.FamilyOf(rule), Pack: rule.Pack}
		}
	}
	return c, nil
}

// rule takes an undeclared rule to be on, so that none of its findings is lost.
func (c *catalog) rule(name string) settings.Rule {
	if rule, ok := c.byName[name]; ok {
		return rule
	}
	return settings.Rule{Name: name}
}

// LevelOf returns the severity that a rule's usual finding has at the first path, or "off".
func (s *Session) LevelOf(rule *analyzers.Rule) string {
	if level := s.Settings.For(s.Paths[0]).Level(s.rules.rule(rule.Name)); level != settings.On {
		return string(level)
	}
	return string(rule.Severity)
}

// applyLevel gives a finding the severity that the settings ask for, and reports whether its rule is on.
func (s *Session) applyLevel(bundlePath string, f *finding.Finding) bool {
	level := s.Settings.For(bundlePath, f.At.File).Level(s.rules.rule(f.Rule.Name))
	for _, then := range f.Earlier() {
		// What the settings say of the finding's new file or rule comes first.
		unsaid := settings.On
		if then.Rule == f.Rule {
			unsaid = s.Settings.For(bundlePath).Level(s.rules.rule(f.Rule.Name))
		}
		if level == unsaid {
			level = s.Settings.For(bundlePath, then.At.File).Level(s.rules.rule(then.Rule.Name))
		}
	}
	if level != settings.On && level != settings.Off {
		f.Level = finding.Severity(level)
	}
	return level != settings.Off
}

package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// AllRules names every rule, wherever a pack can be named.
const AllRules = "all"

// Rule is a rule as settings can name it.
type Rule struct {
	Name, Family string
	// Pack is empty for a rule that is on by default.
	Pack string
}

// in returns the level that the most exact name gives a rule, or nothing.
func (r Rule) in(levels Levels) Level {
	var ofPack Level
	if r.Pack != "" {
		ofPack = levels[r.Pack]
	}
	return cmp.Or(levels[r.Name], ofPack, levels[r.Family], levels[AllRules])
}

// Level returns the level of a rule. The last layer that names it, in any way, decides.
func (p *Profile) Level(rule Rule) Level {
	level := On
	if rule.Pack != "" {
		level = Off
	}
	for _, layer := range p.layers {
		// Turning on what is on already keeps the severity that it was given.
		if said := rule.in(layer); said != "" && (said != On || level == Off) {
			level = said
		}
	}
	return level
}

// MayReport reports whether a rule is on for the bundle at a path, or for any file that it might read.
func (s *Settings) MayReport(name string, rule Rule) bool {
	if s.For(name).Level(rule) != Off {
		return true
	}
	file := s.FileOf(name)
	return file != nil && rule.in(s.flags.Rules) == "" && slices.ContainsFunc(file.Overrides, func(o Override) bool {
		return cmp.Or(rule.in(o.Rules), Off) != Off
	})
}

// CheckNames reports the first name in the flags or the files that is no rule, pack or family.
func (s *Settings) CheckNames(rules []Rule) error {
	var ruleNames []string
	names := []string{AllRules}
	for _, rule := range rules {
		ruleNames, names = append(ruleNames, rule.Name), append(names, rule.Name, rule.Family, cmp.Or(rule.Pack, AllRules))
	}
	for _, name := range slices.Sorted(maps.Keys(s.flags.Rules)) {
		if !slices.Contains(names, name) {
			return UnknownName("rule or pack", name, names)
		}
	}
	for _, file := range s.Files {
		for _, name := range slices.Sorted(maps.Keys(file.ruleLines)) {
			if !slices.Contains(names, name) {
				return fmt.Errorf("%s:%d: %w", file.Name, file.ruleLines[name], UnknownName("rule or pack", name, names))
			}
		}
		for _, exception := range file.Exceptions {
			for _, name := range exception.Rules {
				if !slices.Contains(ruleNames, name) {
					return fmt.Errorf("%s:%d: %w", file.Name, exception.Line, UnknownName("rule", name, ruleNames))
				}
			}
		}
	}
	return nil
}

// UnknownName returns the error for a name that is not among those of the rules or packs.
func UnknownName(what, name string, names []string) error {
	return fmt.Errorf("there is no %s called %q%s", what, name, cmp.Or(Hint(name, names), "; slipway rules lists them"))
}

// Package branches finds values that turn on the branches which a chart's own values leave off.
package branches

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/flow"
)

// Setting gives one value.
type Setting struct {
	Path []string
	// Value is JSON, and Others are in other shapes that the template may expect instead.
	Value  string
	Others []string
	// IsSwitch is true for a boolean, and for a constant that a template compares it with. Any other value is made up.
	IsSwitch bool
	// IsOptional is true when some template tests whether it is given.
	IsOptional bool
}

// Name returns the path as --set spells it.
func (s Setting) Name() string { return strings.Join(s.Path, ".") }

// Settings are given together. A later one may lie inside an earlier.
type Settings []Setting

// AreSwitches reports whether nothing in them is made up.
func (all Settings) AreSwitches() bool {
	return !slices.ContainsFunc(all, func(s Setting) bool { return !s.IsSwitch })
}

// Include reports whether they hold each of the others.
func (all Settings) Include(others Settings) bool {
	return !slices.ContainsFunc(others, func(other Setting) bool {
		return !slices.ContainsFunc(all, func(s Setting) bool { return s.Value == other.Value && slices.Equal(s.Path, other.Path) })
	})
}

// Over returns values with the settings in them. It shares all else with the values given.
func (all Settings) Over(values map[string]any) map[string]any {
	for _, s := range all {
		var value any
		// It was written by encode.
		_ = json.Unmarshal([]byte(s.Value), &value)
		values = with(values, s.Path, value)
	}
	return values
}

// String returns them as a values file of one line.
func (all Settings) String() string { return encode(all.Over(nil)) }

func with(values map[string]any, path []string, value any) map[string]any {
	changed := make(map[string]any, len(values)+1)
	maps.Copy(changed, values)
	if changed[path[0]] = value; len(path) > 1 {
		inner, _ := values[path[0]].(map[string]any)
		changed[path[0]] = with(inner, path[1:], value)
	}
	return changed
}

func encode(data any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(data) != nil {
		return "null"
	}
	return strings.TrimSpace(text.String())
}

func isSet(data any) bool {
	switch typed := data.(type) {
	case map[string]any:
		return len(typed) > 0
	case []any:
		return len(typed) > 0
	}
	return !slices.Contains([]any{nil, false, "", 0.0, int64(0)}, data)
}

// Chart is what values are chosen from.
type Chart struct {
	// Values are those that the templates see so far.
	Values   map[string]any
	Examples *Examples
}

func (c Chart) at(path []string) any { return manifest.NewValue(c.Values).Get(path...).Data() }

// Reach returns the settings that lead into each branch, each once and the smallest first.
func (c Chart) Reach(branches []flow.Branch) (all []Settings) {
	seen := map[string]bool{}
	for _, branch := range branches {
		s := &solver{Chart: c}
		if !s.meetAll(branch.Conditions, true) || len(s.settings) == 0 {
			continue
		}
		if text := s.settings.String(); !seen[text] {
			seen[text], all = true, append(all, s.settings)
		}
	}
	slices.SortStableFunc(all, func(a, b Settings) int { return cmp.Compare(len(a), len(b)) })
	return all
}

// Companions returns what a user may be expected to give along with some settings: the empty values beside them,
// and those that the files print without a test. An image's tag is left empty, since a chart has its own version for that.
func (c Chart) Companions(top *flow.Key, given Settings, files []string) (more Settings) {
	c.Values = given.Over(c.Values)
	var visit func(key *flow.Key, path []string)
	visit = func(key *flow.Key, path []string) {
		if value := c.at(path); len(path) > 0 && !isSet(value) {
			isBeside := slices.ContainsFunc(given, func(s Setting) bool {
				parent := s.Path[:len(s.Path)-1]
				return len(parent) > 0 && len(path) > len(parent) && slices.Equal(path[:len(parent)], parent)
			})
			isGiven := slices.ContainsFunc(given, func(s Setting) bool { return slices.Equal(s.Path, path) })
			isRead := slices.ContainsFunc(files, func(file string) bool { return key.Readers[file] })
			if s := c.fill(key, path); isRead && !isGiven && !s.IsSwitch && (isBeside || !key.IsTested && key.IsOpen()) && !hasSuffix(key.Name, "tag") {
				more = append(more, s)
			}
			return
		}
		for _, name := range namesBelow(key) {
			visit(key.Below[name], append(slices.Clip(path), name))
		}
	}
	visit(top, nil)
	return more
}

// solver meets one condition after another, and changes no value that an earlier one rests on.
type solver struct {
	Chart
	settings Settings
	pinned   []*flow.Key
}

func (s *solver) meetAll(conditions []*flow.Condition, want bool) bool {
	return !slices.ContainsFunc(conditions, func(c *flow.Condition) bool { return !s.meet(c, want) })
}

// meetOne takes the condition that needs the fewest settings. One that cannot be judged is taken last.
func (s *solver) meetOne(conditions []*flow.Condition, want bool) bool {
	var best *solver
	cost := func(c *flow.Condition, tried *solver) int {
		if c.Test == flow.Unknown {
			return 1 << 20
		}
		return len(tried.settings)
	}
	least := 0
	for _, c := range conditions {
		tried := &solver{s.Chart, slices.Clip(s.settings), slices.Clip(s.pinned)}
		if tried.meet(c, want) && (best == nil || cost(c, tried) < least) {
			best, least = tried, cost(c, tried)
		}
	}
	if best != nil {
		*s = *best
	}
	return best != nil
}

func (s *solver) meet(c *flow.Condition, want bool) bool {
	switch c.Test {
	case flow.Unknown:
		return true
	case flow.Not:
		return s.meet(c.Parts[0], !want)
	case flow.All, flow.Any:
		if want == (c.Test == flow.All) {
			return s.meetAll(c.Parts, want)
		}
		return s.meetOne(c.Parts, want)
	}
	path, isFixed := c.Key.Path()
	if !isFixed || len(path) == 0 || slices.ContainsFunc(path, isBuiltIn) {
		return true
	}
	value, isPinned := s.at(path), slices.Contains(s.pinned, c.Key)
	s.pinned = append(s.pinned, c.Key)
	holds := isSet(value)
	switch c.Test {
	case flow.HasKey:
		holds = value != nil
	case flow.Equals:
		holds = fmt.Sprint(value) == fmt.Sprint(c.Literal)
	}
	if holds == want {
		return true
	}
	if isPinned && c.Test != flow.Equals || isPinned && want && s.isSwitched(path) || !s.canHold(path) {
		return false
	}
	setting := s.change(c, want, path)
	s.settings = append(slices.DeleteFunc(slices.Clone(s.settings), func(old Setting) bool { return slices.Equal(old.Path, path) }), setting)
	s.Values = Settings{setting}.Over(s.Values)
	return true
}

func (s *solver) isSwitched(path []string) bool {
	return slices.ContainsFunc(s.settings, func(old Setting) bool { return old.IsSwitch && slices.Equal(old.Path, path) })
}

// canHold is false where something that is no mapping lies on the way.
func (s *solver) canHold(path []string) bool {
	for end := 1; end < len(path); end++ {
		if above := s.at(path[:end]); above != nil && shapeOf(above) != mapping {
			return false
		}
	}
	return true
}

func (s *solver) change(c *flow.Condition, want bool, path []string) Setting {
	value := s.at(path)
	flag, isFlag := value.(bool)
	switch {
	case isFlag && c.Test != flow.HasKey:
		return Setting{Path: path, Value: encode(!flag), IsSwitch: true}
	case c.Test == flow.Equals && want && c.Literal != "<nil>":
		return Setting{Path: path, Value: encode(c.Literal), IsSwitch: true}
	case c.Test == flow.Equals && !want:
		if other := s.Examples.otherChoice(path, value); other != nil {
			return Setting{Path: path, Value: encode(other), IsSwitch: true}
		}
		return s.fill(c.Key, path)
	case want && c.Test != flow.Equals:
		return s.fill(c.Key, path)
	}
	empty := "null"
	if c.Test == flow.IsSet {
		empty = cmp.Or(map[shape]string{sequence: "[]", text: `""`, number: "0"}[shapeOf(value)], empty)
	}
	return Setting{Path: path, Value: empty}
}

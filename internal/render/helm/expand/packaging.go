package expand

import (
	"slices"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
)

// stampVersion puts build metadata on the chart's version, in place of any that it has.
func (r *run) stampVersion() {
	version, err := semver.NewVersion(r.root.Metadata.Version)
	if err != nil || r.input.VersionMetadata == "" {
		return
	}
	if stamped, err := version.SetMetadata(r.input.VersionMetadata); err == nil {
		r.root.Metadata.Version = stamped.String()
	}
}

// replaceDefaults makes the values that were given so far the chart's own.
func (r *run) replaceDefaults() bool {
	if !slices.ContainsFunc(r.root.Raw, func(file *common.File) bool { return file.Name == "values.yaml" }) {
		r.report(Failed(r.rootTop(), "it has no values.yaml for Flux to replace with the valuesFiles", "Add a values.yaml to the chart; it may be empty."))
		return false
	}
	r.root.Values, r.given = r.given, map[string]any{}
	return true
}

// provisionalTemplates returns those that the unknown values may change or switch off.
func (r *run) provisionalTemplates() map[string]bool {
	if !r.input.ValuesUnknown {
		return nil
	}
	words := r.input.UnknownKeys
	if len(words) == 0 {
		words = []string{"Values"}
	}
	found := map[string]bool{}
	for _, word := range words {
		for _, name := range r.templatesUsing(word) {
			found[name] = true
		}
	}
	for name, t := range r.templates {
		found[name] = found[name] || r.mayBeSwitchedOff(t.chart)
	}
	return found
}

// mayBeSwitchedOff reports whether an unknown value may meet the condition or the tags of a subchart.
func (r *run) mayBeSwitchedOff(c *chart.Chart) bool {
	keys := r.input.UnknownKeys
	return !c.IsRoot() && (len(keys) == 0 || slices.Contains(keys, "enabled") || slices.Contains(keys, "tags") ||
		slices.Contains(keys, c.Name()) || r.mayBeSwitchedOff(c.Parent()))
}

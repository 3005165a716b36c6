package discover

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// markExcluded marks the files that the include or exclude of an Application leaves out.
func (l *loader) markExcluded(roots []*root, syncs []*syncNode) {
	excluders := map[string]*syncNode{}
	for _, node := range syncs {
		for _, t := range node.targets {
			for _, name := range t.leftOut {
				excluders[name] = node
			}
		}
	}
	for _, u := range roots {
		by := excluders[u.name]
		if by == nil || u.beside != nil || len(u.Objects) == 0 || l.isInsideNamedRoot(u.name) || slices.ContainsFunc(u.Objects, setsUpArgo) {
			continue
		}
		u.idle, u.isOff = "Application "+by.Object.Name()+" leaves it out", true
		by.Findings = append(slices.Clip(by.Findings), finding.Finding{
			Rule: ruleid.ObjectDropped, Effect: finding.Unchecked, At: u.start(),
			Message: fmt.Sprintf("Application %s leaves out %q, so it does not apply its objects, and they are not checked", by.Object.Name(), path.Base(u.name)),
			Remedy:  "If something else applies it, name the file as a PATH.",
		})
	}
}

// setsUpArgo is true for Argo CD's own objects, which are often left out because they are applied by hand.
func setsUpArgo(object *manifest.Object) bool {
	return strings.HasPrefix(object.APIVersion(), "argoproj.io/") && strings.HasPrefix(object.Kind(), "App")
}

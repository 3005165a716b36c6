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

// leaversOf returns, for each file that the include or exclude of an Application leaves out, that Application.
func leaversOf(syncs []*syncNode) map[string]*syncNode {
	leavers := map[string]*syncNode{}
	for _, node := range syncs {
		for _, t := range node.targets {
			for _, name := range t.leftOut {
				leavers[name] = node
			}
		}
	}
	return leavers
}

// isIdle reports whether nothing speaks for a file that is left out. Argo CD's own objects are often
// left out because they are applied by hand.
func (l *loader) isIdle(u *root) bool {
	return u.input.isDir() && !l.describesCluster && !l.isInsideNamedRoot(u.name) &&
		!slices.ContainsFunc(u.Objects, func(object *manifest.Object) bool {
			return strings.HasPrefix(object.APIVersion(), "argoproj.io/") && strings.HasPrefix(object.Kind(), "App")
		})
}

func (l *loader) noteLeftOut(u *root, by *syncNode) {
	l.noteRole(u.name, roleNotIncluded, "Application "+by.Object.Name()+" leaves it out")
	by.Findings = append(slices.Clip(by.Findings), finding.Finding{
		Rule: ruleid.ObjectDropped, Effect: finding.Unchecked, At: u.start(),
		Message: fmt.Sprintf("Application %s leaves out %q, so it does not apply its objects, and they are not checked", by.Object.Name(), path.Base(u.name)),
		Remedy:  "If something else applies it, name the file as a PATH.",
	})
}

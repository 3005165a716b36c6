package discover

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// reportLeftOut gives each root that seems forgotten a finding, in a bundle that it would belong to.
func (l *loader) reportLeftOut(ctx context.Context, roots []*root, bundles []*bundle.Bundle) {
	if !slices.ContainsFunc(roots, func(u *root) bool { return u.leftOutOf != nil }) {
		return
	}
	readers := map[string]*bundle.Bundle{}
	for _, b := range bundles {
		for _, input := range b.Inputs {
			if known := readers[input]; known == nil || known.IsIdle() && !b.IsIdle() {
				readers[input] = b
			}
		}
	}
	firstBeside := map[*recipe]*root{}
	for _, u := range roots {
		if u.leftOutOf == nil || u.recipe == nil && (readers[u.name] != nil && !readers[u.name].IsIdle() || len(u.Objects) == 0 && u.skipped.Role == "") {
			continue
		}
		reader := readers[u.leftOutOf.file]
		if reader == nil || len(reader.Objects) == 0 {
			continue
		}
		found := notDeployed(u)
		if u.recipe == nil && len(u.Objects) > 0 && path.Dir(u.name) == u.leftOutOf.dir {
			if firstBeside[u.leftOutOf] == nil {
				firstBeside[u.leftOutOf] = u
			}
			// The first release had one note for all the files beside a kustomization.
			found.Formerly = []finding.Former{{Rule: ruleid.ObjectDropped, Effect: finding.Unchecked, At: firstBeside[u.leftOutOf].start()}}
		}
		if !u.isAmongDeployed {
			found.Effect = finding.Unchecked
		} else if setAsideName.MatchString(path.Base(u.name)) || l.isMentioned(ctx, u, l.deployedByLastPart) {
			found.Effect = finding.Unchecked
			found.Message += "; it seems to be applied by other means, or kept as a sample"
		}
		reader.Findings = append(slices.Clip(reader.Findings), found)
	}
}

var setAsideName = regexp.MustCompile(`(?i)(^|[-_.])(examples?|samples?|tests?|template|tmpl|tpl|dist|disabled|old|bak|orig)($|[-_.])|^[._]`)

func notDeployed(u *root) finding.Finding {
	return finding.Finding{
		Rule: ruleid.NotDeployed, Effect: finding.DoesNothing, At: u.start(),
		Message: fmt.Sprintf("no kustomization lists %q, so it is neither built nor checked", path.Base(u.name)),
		Remedy:  "If it belongs to the build, list it. To leave it out on purpose, list it in a comment.",
		Related: []finding.Related{{At: source.Position{File: u.leftOutOf.file, Line: 1, Column: 1}, Message: "this lists what lies beside it"}},
	}
}

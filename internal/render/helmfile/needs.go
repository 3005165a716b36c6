package helmfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// Need is a release that must be applied first.
type Need struct {
	// Release is its index in the environment.
	Release int
	// Field is the entry of needs. It is nil for a release of the helmfile that is applied before.
	Field manifest.Path
}

// writtenNeed is [[CONTEXT/]NAMESPACE/]NAME.
type writtenNeed struct {
	id string
	at source.Position
}

// names reports whether a need of one release may mean another. What is not given fits anything.
func (n writtenNeed) names(from, other *Release) bool {
	parts := strings.Split(n.id, "/")
	last, namespace, context := len(parts)-1, from.Namespace, from.Context
	if last > 0 {
		namespace = parts[last-1]
	}
	if last > 1 {
		context = strings.Join(parts[:last-1], "/")
	}
	fits := func(wanted, given string) bool { return wanted == given || known(wanted) == "" || given == "" }
	return parts[last] == other.Name && fits(namespace, other.Namespace) && fits(context, other.Context)
}

// linkNeeds ties each release to those of its helmfile that it needs.
func (e *evaluation) linkNeeds() {
	defined := slices.Concat(e.out.Releases, e.idle)
	hasNameless := slices.ContainsFunc(defined, func(release *Release) bool { return release.Name == "" })
	for _, release := range e.out.Releases {
		for i, need := range release.needs {
			field := append(manifest.NewPath("needs"), manifest.Segment{Index: i, IsIndex: true})
			release.Places[field.String()] = need.at
			at := slices.IndexFunc(e.out.Releases, func(other *Release) bool {
				return other != release && other.File == release.File && need.names(release, other)
			})
			switch {
			case at >= 0:
				release.Needs = append(release.Needs, Need{Release: at, Field: field})
			case slices.ContainsFunc(defined, func(other *Release) bool { return need.names(release, other) }):
			case isUnknown(need.id) || hasNameless || e.out.Incomplete:
				e.out.Findings = append(e.out.Findings, Skipped(need.at, "the release that this entry of needs names cannot be found"))
			default:
				e.out.Findings = append(e.out.Findings, finding.Finding{
					Rule: ruleid.ReferenceMissing, Effect: finding.Refused, Cure: finding.CureEdit, At: need.at,
					Message: fmt.Sprintf("release %s needs %q, which the helmfile does not define, so helmfile applies nothing", release.Name, need.id),
					Remedy:  "Correct the name, or take the entry out. A release of another namespace is written NAMESPACE/NAME.",
				})
			}
		}
	}
}

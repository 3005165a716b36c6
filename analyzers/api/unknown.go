package api

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
	"github.com/slipway-lint/slipway/schemas"
)

// unknown is the finding for a kind that no release has and no CRD could supply.
func (u use) unknown() *finding.Finding {
	found := refusal(ruleid.UnknownKind, fmt.Sprintf("Kubernetes has no kind %.80q in %.80q, so it is refused", u.Kind, u.apiVersion))
	meant := u.meant()
	if len(meant) == 0 {
		found.Remedy = "Check apiVersion and kind against `kubectl api-resources`. A custom resource has the group of its CRD, " +
			"such as example.com/v1. If the file is not meant for a cluster, exclude it."
		return found
	}
	best := meant[0]
	apiVersion, mended := best.GroupVersion().String(), ""
	switch {
	case best.Kind == u.Kind:
		mended, found.Remedy = apiVersion, fmt.Sprintf("Change apiVersion to %s.", apiVersion)
	case apiVersion == u.apiVersion:
		mended, found.Remedy, found.Field = best.Kind, fmt.Sprintf("Change kind to %s.", best.Kind), kindField
	default:
		found.Message += fmt.Sprintf("; did you mean %q in %q?", best.Kind, apiVersion)
		found.Remedy = fmt.Sprintf("Change apiVersion to %s and kind to %s.", apiVersion, best.Kind)
	}
	if mended != "" {
		found.Message += fmt.Sprintf("; did you mean %q?", mended)
	}
	if kind, _ := schemas.For(u.target).Kind(best); !kind.Served {
		found.Remedy = fmt.Sprintf("The nearest kind is %s, but Kubernetes %s does not serve that either.", describe(best), u.target)
	} else if mended != "" && len(meant) == 1 {
		found.Repair = &finding.Repair{Kind: finding.ReplaceValue, Text: mended}
	}
	return found
}

// meant returns the built-in kinds that a use may be a slip for, the likeliest first.
func (u use) meant() []schema.GroupVersionKind {
	all := schemas.BuiltIn()
	named := keep(all, func(gvk schema.GroupVersionKind) bool { return strings.EqualFold(gvk.Kind, u.Kind) })
	if len(named) == 0 {
		named = nearest(keep(all, u.sharesAPIVersion), u.Kind, kindOf)
	}
	if len(named) == 0 {
		named = nearest(all, u.Kind, kindOf)
	}
	named = prefer(named, u.sharesAPIVersion)
	named = prefer(named, func(gvk schema.GroupVersionKind) bool {
		kind, _ := schemas.For(u.target).Kind(gvk)
		return kind.Served
	})
	if near := nearest(named, u.apiVersion, apiVersionOf); len(near) > 0 {
		named = near
	}
	// Of two versions of a kind, the later is the one to suggest.
	for i, gvk := range named {
		if schemas.Follows(gvk, named[0]) {
			named[0], named[i] = gvk, named[0]
		}
	}
	return named
}

func (u use) sharesAPIVersion(gvk schema.GroupVersionKind) bool {
	return apiVersionOf(gvk) == u.apiVersion
}

func kindOf(gvk schema.GroupVersionKind) string { return gvk.Kind }

func apiVersionOf(gvk schema.GroupVersionKind) string { return gvk.GroupVersion().String() }

func keep(kinds []schema.GroupVersionKind, wanted func(schema.GroupVersionKind) bool) []schema.GroupVersionKind {
	return slices.DeleteFunc(slices.Clone(kinds), func(gvk schema.GroupVersionKind) bool { return !wanted(gvk) })
}

// prefer returns the wanted kinds, or all if none is.
func prefer(kinds []schema.GroupVersionKind, wanted func(schema.GroupVersionKind) bool) []schema.GroupVersionKind {
	if kept := keep(kinds, wanted); len(kept) > 0 {
		return kept
	}
	return kinds
}

// nearest returns the kinds whose part is closest to what is written, or none if none is close.
func nearest(kinds []schema.GroupVersionKind, written string, part func(schema.GroupVersionKind) string) []schema.GroupVersionKind {
	var words []string
	for _, gvk := range kinds {
		words = append(words, part(gvk))
	}
	words = suggest.Nearest(written, words)
	return keep(kinds, func(gvk schema.GroupVersionKind) bool { return slices.Contains(words, part(gvk)) })
}

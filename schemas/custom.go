package schemas

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

const protectedDomain = ".k8s.io"

// CouldBeCustom reports whether a CRD or an APIService could define the kind. It is false for a
// built-in kind, for an API version that no CRD can have or that the server keeps to itself, and for
// a plain slip in writing a built-in kind's API version.
func CouldBeCustom(gvk schema.GroupVersionKind) bool {
	namesakes := table().byKind[gvk.Kind]
	if !strings.Contains(gvk.Group, ".") {
		return false
	}
	if IsBuiltInGroup(gvk.Group) {
		return len(namesakes) == 0 && !table().stable[gvk.GroupVersion()]
	}
	if len(validation.IsDNS1123Subdomain(gvk.Group)) > 0 {
		return false
	}
	return !slices.ContainsFunc(namesakes, func(r *row) bool {
		return r.Version == gvk.Version && r.served != 0 && isSlipOf(gvk.Group, r.Group)
	})
}

// isSlipOf is narrow, because real projects stay close to built-in names: scheduling.x-k8s.io has a
// PodGroup, as scheduling.k8s.io does.
func isSlipOf(written, group string) bool {
	first, _, _ := strings.Cut(group, ".")
	if written == first+protectedDomain || strings.HasPrefix(group, written+".") {
		return true
	}
	tolerance := 1
	if strings.HasSuffix(written, protectedDomain) {
		tolerance = 2
	}
	return levenshtein.ComputeDistance(written, group) <= tolerance
}

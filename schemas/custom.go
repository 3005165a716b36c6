package schemas

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CouldBeCustom reports whether a CRD or an APIService could define the kind.
func CouldBeCustom(gvk schema.GroupVersionKind) bool {
	return strings.Contains(gvk.Group, ".") && !IsBuiltInGroup(gvk.Group)
}

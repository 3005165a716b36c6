package admission

import (
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// fitsAny reports whether a name fits any of some patterns with * and ?.
func fitsAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		fits, _ := path.Match(pattern, name)
		return fits
	})
}

// allows is fitsAny for a list that limits nothing while it is empty.
func allows(patterns manifest.Value, name string) bool {
	return len(patterns.Items()) == 0 || fitsAny(patterns.Texts(), name)
}

func selectorAt(field manifest.Value) labels.Selector {
	var written metav1.LabelSelector
	if runtime.DefaultUnstructuredConverter.FromUnstructured(field.Map(), &written) != nil {
		return labels.Nothing()
	}
	return parseSelector(&written)
}

// fitsLabels holds a request against selectors on its object and on its namespace, either of which may be absent.
func fitsLabels(request *Request, onObject, onNamespace manifest.Value) bool {
	if onObject.Exists() && !selectorAt(onObject).Matches(labels.Set(request.Labels)) {
		return false
	}
	if !onNamespace.Exists() || request.Namespace == "" {
		return true
	}
	selector := selectorAt(onNamespace)
	return (!request.NamespaceUnknown || !readsMoreThanName(selector)) && selector.Matches(labels.Set(request.NamespaceLabels))
}

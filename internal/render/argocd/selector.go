package argocd

import (
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// requirement is one condition of a label selector. Argo CD lets any text be a value in it.
type requirement struct {
	key      string
	values   []string
	isDenial bool
}

// requirementsOf reports what Argo CD refuses in a selector, and then returns false.
func (g *generation) requirementsOf(selector manifest.Value) (requirements []requirement, ok bool) {
	for _, key := range selector.Get("matchLabels").Keys() {
		requirements = append(requirements, requirement{key: key, values: []string{selector.Get("matchLabels").Key(key).Text()}})
	}
	for _, expression := range selector.Get("matchExpressions").Items() {
		operator, values := expression.Get("operator"), expression.Get("values").Texts()
		takesValues := operator.Text() == "In" || operator.Text() == "NotIn"
		switch {
		case declared.HoldsPlaceholder(operator.Text()):
			continue
		case !takesValues && operator.Text() != "Exists" && operator.Text() != "DoesNotExist":
			g.refuse(parameters{}, operator.Path(), fmt.Sprintf("a selector has no operator %q", operator.Text()), "Use In, NotIn, Exists or DoesNotExist.")
			return nil, false
		case takesValues != (len(expression.Get("values").Items()) > 0):
			g.refuse(parameters{}, operator.Path(), "the values do not fit the operator "+operator.Text(), "In and NotIn need values, and the others take none.")
			return nil, false
		}
		requirements = append(requirements, requirement{expression.Get("key").Text(), values, operator.Text() == "NotIn" || operator.Text() == "DoesNotExist"})
	}
	return requirements, true
}

// meets reports whether labels may meet the requirements, and whether that is sure.
func meets(labels map[string]any, requirements []requirement) (may, isSure bool) {
	isSure = true
	for _, wanted := range requirements {
		value, isThere := lookup(labels, wanted.key)
		text, _ := value.(string)
		if declared.HoldsPlaceholder(fmt.Sprint(text, wanted.key, wanted.values)) {
			isSure = false
		} else if has := isThere && (len(wanted.values) == 0 || slices.Contains(wanted.values, text)); has == wanted.isDenial {
			return false, true
		}
	}
	return true, isSure
}

// selected returns the results that a generator's own selector may let through.
func (g *generation) selected(results []parameters, selector manifest.Value) []parameters {
	if !selector.Exists() {
		return results
	}
	requirements, ok := g.requirementsOf(selector)
	var kept []parameters
	for _, result := range results {
		switch may, isSure := meets(flattened(result.data), requirements); {
		case !ok || !may:
		case isSure:
			kept = append(kept, result)
		default:
			kept = append(kept, result.guessing("the generator's selector reads what is unknown, and may leave the Application out"))
		}
	}
	return kept
}

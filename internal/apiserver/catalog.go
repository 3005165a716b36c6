package apiserver

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
	"github.com/slipway-lint/slipway/schemas"
	"github.com/slipway-lint/slipway/schemas/catalog"
)

// cataloged is a kind that is judged by the built-in catalogue, whose releases may not be the cluster's.
type cataloged struct {
	*catalog.Kind
	// widest accepts what any known release does. It is nil where they all agree.
	widest func() *endpoint
}

// catalogEndpoint has no shape for a kind that the catalogue lacks.
func catalogEndpoint(gvk schema.GroupVersionKind, release schemas.Version) *endpoint {
	known := catalog.Find(gvk)
	if known == nil {
		return customEndpoint(gvk, nil, release)
	}
	with := func(schema map[string]any) *endpoint {
		if schema == nil {
			return nil
		}
		return customEndpoint(gvk, definitionWith(gvk, schema, !known.Namespaced), release)
	}
	kind := with(known.Schema())
	kind.cataloged = &cataloged{known, sync.OnceValue(func() *endpoint { return with(known.WidestSchema()) })}
	return kind
}

// weigh keeps the faults that no release of the CRD is likely to forgive, and doubts the others.
func (c *cataloged) weigh(server *Server, request Request, faults []fault) []fault {
	if !slices.ContainsFunc(faults, fault.restsOnSchema) {
		return faults
	}
	inEvery := faults
	if widest := c.widest(); widest != nil {
		inEvery = newTrial(server, request, widest).run()
	}
	failsInEvery := func(f fault) bool {
		return slices.ContainsFunc(inEvery, func(other fault) bool { return other.rule == f.rule && samePath(other.path, f.path) })
	}
	isSlip := func(f fault) bool { return f.isSlip(request) && failsInEvery(f) }
	hasNewField := slices.ContainsFunc(faults, func(f fault) bool { return f.rule == ruleid.UnknownField && f.restsOnSchema() && !isSlip(f) })
	weighed := slices.Clone(faults)
	for i, f := range faults {
		switch {
		case !f.restsOnSchema():
		case f.variable(request) != "":
			weighed[i] = f.doubted(finding.UnknownValue, "nothing in the input fills in "+f.variable(request)+", but something may")
			weighed[i].subject, weighed[i].repair = "the variable "+f.variable(request), nil
			weighed[i].remedy = "Have the variable filled in before the apply, as a Flux Kustomization does with postBuild."
		case isSlip(f):
			weighed[i].remedy += c.basis()
		case !failsInEvery(f):
			weighed[i] = c.doubted(f, fmt.Sprintf("%s refuses it, but an earlier release does not", c.Source()))
		case f.rule == ruleid.MissingField && c.HasDefaulter:
			weighed[i] = c.doubted(f, fmt.Sprintf("%s requires it, but has a webhook that may fill it in", c.Source()))
		case c.IsBehind && !f.isMisplaced && (f.isOftenRelaxed() || hasNewField && f.rule != ruleid.WrongType):
			weighed[i].outcome, weighed[i].subject = unverified, c.subjectOf(f)
			weighed[i].problem += fmt.Sprintf(" in %s, but later releases take much that it does not", c.Source())
			weighed[i].remedy, weighed[i].repair = "To check it, give the CRD with --schemas.", nil
		case f.isOftenRelaxed(), f.rule == ruleid.MissingField && hasNewField, c.IsBehind && !f.isOfWrongForm(request):
			weighed[i] = c.doubted(f, fmt.Sprintf("%s refuses it, but another release may not", c.Source()))
		default:
			weighed[i].remedy += c.basis()
		}
	}
	return weighed
}

func (c *cataloged) basis() string {
	return fmt.Sprintf("\nThe schema is the built-in one of %s. A CRD in the input or in --schemas takes its place.", c.Source())
}

func (c *cataloged) doubted(f fault, reason string) fault {
	if f.rule == ruleid.UnknownField {
		f.subject = c.subjectOf(f)
	}
	f.problem += fmt.Sprintf(", going by the built-in schema of %s", c.Source())
	f.repair = nil
	if f.outcome != refused {
		return f
	}
	return f.doubted(finding.GuessedCRD, reason)
}

// subjectOf lets all the objects that use one field of another release share a finding.
func (c *cataloged) subjectOf(f fault) string {
	return c.GroupKind().String() + " " + pattern(`\[[^\]]*\]`).ReplaceAllString(f.path.String(), "")
}

// restsOnSchema is false for what the server asks of any custom resource, such as a valid name.
func (f fault) restsOnSchema() bool {
	isOfObject := f.rule == ruleid.UnknownField || f.rule == ruleid.WrongType || f.rule == ruleid.MissingField || f.rule == ruleid.InvalidValue
	return isOfObject && len(f.path) > 0 && f.path[0].Key != "metadata"
}

// isOftenRelaxed is true of what releases change within one API version: they add fields and choices, and raise limits on size.
func (f fault) isOftenRelaxed() bool {
	return f.rule == ruleid.UnknownField || f.cause == field.ErrorTypeNotSupported || f.cause == field.ErrorTypeTooLong || f.cause == field.ErrorTypeTooMany
}

// isSlip reports whether a key or a choice is a plain misspelling of a known one.
func (f fault) isSlip(request Request) bool {
	switch {
	case f.repair == nil:
		return false
	case f.repair.Kind == finding.RenameKey:
		return suggest.IsSlip(lastKey(f.path), f.repair.Text)
	}
	return f.repair.Kind == finding.ReplaceValue && suggest.IsSlip(request.Object.Root().At(f.path).Text(), f.repair.Text)
}

// isOfWrongForm is true of a wrong type, but for a string where a number was wanted: such a field may come to take both.
func (f fault) isOfWrongForm(request Request) bool {
	return f.rule == ruleid.WrongType && (request.Object.Root().At(f.path).Text() == "" || !strings.Contains(f.problem, "must be a whole number"))
}

// variable returns the ${VARIABLE} that a refused value holds, or nothing.
func (f fault) variable(request Request) string {
	if f.outcome != refused || f.rule == ruleid.UnknownField {
		return ""
	}
	return pattern(`\$\{[A-Za-z_]\w*\}`).FindString(request.Object.Root().At(f.path).Text())
}

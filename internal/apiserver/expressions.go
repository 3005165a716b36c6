package apiserver

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/schemas"
)

// celSince is the release from which CRDs can have rules by default.
const celSince = 25

// celLibraries gives the first release that lets a new expression use each library. That is one
// after the release that brought it, so that a cluster can be rolled back.
var celLibraries = []struct {
	name  string
	since schemas.Version
	use   string
}{
	{"optional values", 29, `\.\?|\[\?|\boptional\.(of|none)|\.(orValue|hasValue)\(`},
	{"quantities", 29, `(^|[^.\w])(isQuantity|quantity)\(`},
	{"sets", 30, `(^|[^.\w])sets\.\w+\(`},
	{"string formatting", 30, `\.format\(|(^|[^.\w])strings\.quote\(`},
	{"IP addresses", 31, `(^|[^.\w])(isIP|ip|isCIDR|cidr|ip\.isCanonical)\(`},
	{"named formats", 32, `(^|[^.\w])format\.\w+\(`},
	{"two-variable comprehensions", 33, `\.(transform(List|Map|MapEntry)|existsOne)\(|\.(all|exists)\(\s*\w+\s*,\s*\w+\s*,`},
	{"semantic versions", 34, `(^|[^.\w])(isSemver|semver)\(`},
	{"list extensions", 35, `\.(sort|sortBy|flatten|distinct|slice)\(|(^|[^.\w])lists\.range\(`},
}

// checkExpressions reports the CEL that the linked release compiles and the target does not.
func (t *trial) checkExpressions(content map[string]any) {
	switch {
	case t.kind.release >= celLibraries[len(celLibraries)-1].since || t.request.Existing != nil:
	case t.kind.gvk.GroupKind() == crdKind && t.kind.release >= celSince:
		t.findExpressions(content, make(manifest.Path, 0, usualDepth), func(path manifest.Path) bool {
			return lastKey(parentOf(parentOf(path))) == "x-kubernetes-validations" && (lastKey(path) == "rule" || lastKey(path) == "messageExpression")
		})
	case t.kind.gvk.Group == "admissionregistration.k8s.io":
		t.findExpressions(content, make(manifest.Path, 0, usualDepth), func(path manifest.Path) bool {
			return path[0].Key != "metadata" && slices.Contains([]string{"expression", "messageExpression", "valueExpression"}, lastKey(path))
		})
	}
}

// findExpressions reuses the room behind at for every path below it.
func (t *trial) findExpressions(data any, at manifest.Path, isExpression func(manifest.Path) bool) {
	switch data := data.(type) {
	case map[string]any:
		for key, value := range data {
			t.findExpressions(value, append(at, manifest.Segment{Key: key}), isExpression)
		}
	case []any:
		for i, item := range data {
			t.findExpressions(item, append(at, manifest.Segment{Index: i, IsIndex: true}), isExpression)
		}
	case string:
		if isExpression(at) {
			t.checkExpression(data, at)
		}
	}
}

func (t *trial) checkExpression(expression string, path manifest.Path) {
	const stringsAndComments = `(?s)""".*?"""|'''.*?'''|[rR]"[^"]*"|[rR]'[^']*'|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|//[^\n]*`
	code := pattern(stringsAndComments).ReplaceAllString(expression, "text")
	for _, library := range slices.Backward(celLibraries) {
		if t.kind.release < library.since && pattern(library.use).MatchString(code) {
			t.addUnlessUnknown(fault{
				rule: ruleid.InvalidValue, path: slices.Clone(path),
				problem: fmt.Sprintf("%s uses CEL's %s, which do not compile before Kubernetes %s", nameOf(path), library.name, library.since),
				remedy:  fmt.Sprintf("Write the expression without them, or target %s or later.", library.since),
			})
			return
		}
	}
}

// maxOverruns bounds the objects of one kind that may each use up the server's CEL cost limit.
const maxOverruns = 8

func (t *trial) countOverrun(errs field.ErrorList) {
	_, isCustom := t.kind.codec.(customCodec)
	if isCustom && slices.ContainsFunc(errs, func(err *field.Error) bool {
		return strings.Contains(err.Detail, "no further validation rules will be run")
	}) {
		t.kind.overruns.Add(1)
	}
}

// checkOverruns reports whether the kind's objects are still judged.
func (t *trial) checkOverruns() bool {
	if t.kind.overruns.Load() < maxOverruns {
		return true
	}
	t.add(fault{
		rule: ruleid.LimitExceeded, outcome: unjudged, subject: "CEL cost of " + t.kind.gvk.String(),
		problem: fmt.Sprintf("%d objects of kind %s ran past the server's limit on CEL cost, so the rest are not judged", maxOverruns, t.kind.gvk.Kind),
		remedy:  "Make the CRD's rules cheaper, or the objects' lists shorter.",
	})
	return false
}

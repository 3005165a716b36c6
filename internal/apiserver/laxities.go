package apiserver

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/schemas"
)

// laxity is an error of the linked release that older ones do not raise.
type laxity struct {
	// since is the first release that raises it.
	since schemas.Version
	// kind matches the object's kind and version, as in Ingress/v1beta1; field matches the error's
	// path, less its indexes and keys; reason matches its type and detail. An empty one matches all.
	kind, field, reason string
	// barren is true where the older server goes on to refuse the object's pods or claims.
	barren bool
}

// withBetaVersion is the since of what is allowed for as long as the object's API version is served.
const withBetaVersion = 99

// laxities are tried in order, so those of pods come before those of the templates that hold them.
var laxities = []laxity{
	{since: 33, field: `requiredDuringSchedulingIgnoredDuringExecution\.nodeSelectorTerms\.matchExpressions\.values$`, reason: `valid label|no more than 63`},
	{since: 34, kind: `^HorizontalPodAutoscaler/`, field: `apiVersion$`},
	{since: withBetaVersion, kind: `WebhookConfiguration/v1beta1`, field: `^webhooks\.(sideEffects|name)$`, reason: `^(Unsupported|Duplicate)`},
	{since: 34, kind: `^StatefulSet/`, field: `^spec\.(template\.spec\.|volumeClaimTemplates)`, barren: true},
}

// laxityOf returns what excuses an error in the target release, or nil.
func (t *trial) laxityOf(err *field.Error, _ runtime.Object) *laxity {
	if _, isBuiltIn := t.kind.codec.(typedCodec); !isBuiltIn {
		return nil
	}
	kind := t.kind.gvk.Kind + "/" + t.kind.gvk.Version
	path := withoutIndexes(err.Field)
	reason := err.Type.String() + ": " + err.Detail
	for i, l := range laxities {
		if t.kind.release < l.since && pattern(l.kind).MatchString(kind) && pattern(l.field).MatchString(path) && pattern(l.reason).MatchString(reason) {
			if l.barren && (strings.HasSuffix(path, "template.spec.restartPolicy") || strings.HasSuffix(path, "template.spec.activeDeadlineSeconds")) {
				return nil
			}
			return &laxities[i]
		}
	}
	return nil
}

// soften returns a fault as the target release sees it, and whether it is worth a finding.
func (t *trial) soften(found fault, excuse *laxity) (fault, bool) {
	switch {
	case excuse == nil:
	case excuse.barren:
		found.outcome = barren
	case excuse.since == withBetaVersion:
		return found, false
	default:
		found.rule, found.outcome = RuleRefusedAfterUpgrade, doubtful
		found.problem += fmt.Sprintf("; Kubernetes %s accepts that, but %s and later refuse it", t.kind.release, excuse.since)
	}
	return found, true
}

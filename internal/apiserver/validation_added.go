package apiserver

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/schemas"
)

// addedValidation is an error of the linked release that older ones do not raise.
type addedValidation struct {
	// since is the first release that raises it.
	since schemas.Version
	// kind matches the object's kind and version, as in Ingress/v1beta1; field matches the error's
	// path, less its indexes and keys; reason matches its type and detail. An empty one matches all.
	kind, field, reason string
	// when is a further condition, if one is needed.
	when func(*trial, *field.Error) bool
	// barren is true where the older server goes on to refuse the object's pods or claims.
	barren bool
}

// withBetaVersion is the since of what is allowed for as long as the object's API version is served.
const withBetaVersion = 99

// addedValidations are tried in order, so those of pods come before those of the templates that hold them.
var addedValidations = []addedValidation{
	{since: withBetaVersion, kind: `WebhookConfiguration/v1beta1`, field: `^webhooks\.(sideEffects|name)$`, reason: `^(Unsupported|Duplicate)`},
	{since: withBetaVersion, kind: `^(Deployment|DaemonSet|ReplicaSet)/v1beta1`, field: `^spec\.selector$`, reason: `immutable`},
	{since: withBetaVersion, kind: `^Ingress/v1beta1`, field: `secretName$`},
	{since: withBetaVersion, kind: `^Ingress/v1beta1`, field: `^spec\.rules\.http`, when: isUnderWildcardHost},
	{since: withBetaVersion, kind: `^CertificateSigningRequest/v1beta1`, field: `^spec\.(signerName|usages)$`},
	{since: 16, kind: `^CustomResourceDefinition/v1beta1`, field: `openAPIV3Schema`, reason: `^Required value: must (not be empty|be specified)`},
	{since: 18, reason: `must be a strict subset of`, when: isWholeRange},
	{since: 18, kind: `^CustomResourceDefinition/`, reason: `must have a default or be a required|cannot be nullable`},
	{since: 21, kind: `^EndpointSlice/`, reason: `may not be (unspecified|in the)`},
	{since: 21, reason: `is not positive integer multiple of`},
	{since: 22, field: `annotations$`, reason: `must be a 32bit integer`},
	{since: celSince, kind: `^CustomResourceDefinition/`, field: `x-kubernetes-validations`},
	{since: 27, field: `topologySpreadConstraints\.labelSelector`},
	{since: 26, field: `([a-z]Selector|Selectors|nodeTopology)\.matchExpressions\.values$`, reason: badLabelValue},
	{since: 26, kind: `^(PersistentVolumeClaim|PodDisruptionBudget)/`, field: `^spec\.selector\.matchExpressions\.values$`, reason: badLabelValue},
	{since: 27, kind: `^Job/`, field: `labels$`, when: isPrefixedJobLabel},
	{since: 27, kind: `^CronJob/`, field: `^spec\.timeZone$`, when: isZoneButForSlashes},
	{since: 29, reason: `may not be specified when 'host(Network|IPC)' is true`},
	{since: 29, reason: `cannot use TZ or CRON_TZ`},
	{since: 29, field: `dataSource(Ref)?\.apiGroup$`},
	{since: 30, field: `projected\.path$`, reason: `'\.\.'|must be a relative path`},
	{since: 33, kind: `^EndpointSlice/`, reason: `must be in canonical form`},
	{since: 33, field: `nodeSelectorTerms\.matchExpressions\.values$`, reason: badLabelValue},
	{since: 34, kind: `^HorizontalPodAutoscaler/`, field: `apiVersion$`},
	{since: 34, kind: `^StatefulSet/`, field: `^spec\.volumeClaimTemplates\.spec\.dataSource\b`, when: isDroppedDataSource},
	{since: 34, field: `volumeDevices$`, reason: "when `hostUsers` is false"},
	{since: 35, kind: `^ResourceClaim(Template)?/`, field: `matchAttribute$`, reason: `^Invalid value: prefix: a lowercase`, when: isDomainButForCase},
	{since: 36, kind: `^CustomResourceDefinition/`, field: `default`, reason: outOfFormat},
	{since: 36, reason: `must not have leading 0s|must not (be|have) an IPv4-mapped|must not have bits set beyond`},
	{since: 36, reason: `must not be set to 'RestartContainer' for non-sidecar`},
	{since: 37, reason: `reserved for static manifest-based`},
	{since: 27, kind: `^StatefulSet/`, field: `^metadata\.name$`, reason: `must not contain dots`, barren: true},
	{since: 33, kind: `^StatefulSet/`, field: `^spec\.serviceName$`, barren: true},
	{since: 34, kind: `^StatefulSet/`, field: `^spec\.(template\.spec\b|volumeClaimTemplates)`, barren: true},
}

// customAddedValidations are those of the kinds that a schema alone validates.
var customAddedValidations = []addedValidation{{since: 36, reason: outOfFormat}}

const (
	badLabelValue = `a valid label must|must be no more than 63`
	// outOfFormat matches a number, or a bound on it, that does not fit a format such as int32.
	outOfFormat = `(Checked|boundary|MultipleOf) value must be of type \w+ (with format|\(default format)`
)

// isDroppedDataSource reports whether a claim would lose its dataSource before it is validated.
func isDroppedDataSource(t *trial, err *field.Error) bool {
	spec, _, _ := strings.Cut(err.Field, ".dataSource")
	path, _ := t.resolve(spec)
	source := t.written(path).Get("dataSource")
	kind := source.Get("apiGroup").Text() + "/" + source.Get("kind").Text()
	return kind != "/PersistentVolumeClaim" && kind != "snapshot.storage.k8s.io/VolumeSnapshot"
}

func isZoneButForSlashes(_ *trial, err *field.Error) bool {
	zone, _ := badScalar(err)
	_, unknown := time.LoadLocation(strings.ReplaceAll(zone, "//", "/"))
	return unknown == nil && strings.Contains(zone, "//")
}

func isDomainButForCase(t *trial, err *field.Error) bool {
	path, _ := t.resolve(err.Field)
	domain, _, _ := strings.Cut(t.written(path).Text(), "/")
	return len(validation.IsDNS1123Subdomain(strings.ToLower(domain))) == 0
}

func isPrefixedJobLabel(_ *trial, err *field.Error) bool {
	return strings.Contains(err.Field, "[batch.kubernetes.io/")
}

func isWholeRange(t *trial, err *field.Error) bool {
	except, _ := t.resolve(err.Field)
	return t.written(except).Text() == t.written(parentOf(parentOf(except))).Get("cidr").Text()
}

func isUnderWildcardHost(t *trial, err *field.Error) bool {
	rule, _, _ := strings.Cut(err.Field, ".http")
	path, _ := t.resolve(rule)
	return strings.HasPrefix(t.written(path).Get("host").Text(), "*")
}

// addedValidationOf returns what excuses an error in the target release, or nil.
func (t *trial) addedValidationOf(err *field.Error) *addedValidation {
	known := addedValidations
	if _, isBuiltIn := t.kind.codec.(typedCodec); !isBuiltIn {
		known = customAddedValidations
	}
	kind := t.kind.gvk.Kind + "/" + t.kind.gvk.Version
	path := withoutIndexes(err.Field)
	reason := err.Type.String() + ": " + err.Detail
	for i, check := range known {
		if t.kind.release < check.since &&
			pattern(check.kind).MatchString(kind) && pattern(check.field).MatchString(path) && pattern(check.reason).MatchString(reason) &&
			(check.when == nil || check.when(t, err)) {
			if check.barren && (strings.HasSuffix(path, "template.spec.restartPolicy") || strings.HasSuffix(path, "template.spec.activeDeadlineSeconds")) {
				return nil
			}
			return &known[i]
		}
	}
	return nil
}

// soften returns a fault as the target release sees it, and whether it is worth a finding.
func (t *trial) soften(found fault, excuse *addedValidation) (fault, bool) {
	switch {
	case excuse == nil:
	case excuse.barren:
		found.outcome = barren
	case excuse.since == withBetaVersion:
		return found, false
	default:
		found.rule, found.outcome = ruleid.RefusedAfterUpgrade, doubtful
		found.problem += fmt.Sprintf("; Kubernetes %s accepts that, but %s and later refuse it", t.kind.release, excuse.since)
	}
	return found, true
}

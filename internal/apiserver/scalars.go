package apiserver

import (
	"encoding/base64"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// hugeExponent matches the quantities that Kubernetes' arithmetic would take minutes over.
var hugeExponent = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+0-9.]*[eE][-+]?0*[1-9][0-9]{3,}$`) })

// scalar reports whether a value decodes as the shape asks, and adds the fault if it does not.
func (s *screener) scalar(value any, expected *shape) bool {
	text, isText := value.(string)
	switch expected.form {
	case stringForm:
		return isText || s.wrongType(value, expected)
	case booleanForm:
		_, ok := value.(bool)
		return ok || s.wrongType(value, expected)
	case numberForm:
		return isNumber(value) || s.wrongType(value, expected)
	case int32Form, int64Form:
		return s.integer(value, expected)
	case intOrStringForm:
		return isText || s.integer(value, expected)
	case quantityForm:
		if isText {
			return s.quantity(strings.Trim(text, " "))
		}
		return isNumber(value) || s.wrongType(value, expected)
	case bytesForm:
		return s.bytes(value, expected)
	case timeForm:
		if isText {
			_, err := time.Parse(time.RFC3339, text)
			return err == nil || s.malformed(value, "is not a time", "Write it like 2025-01-31T09:30:00Z.")
		}
	}
	return s.wrongType(value, expected)
}

func (s *screener) integer(value any, expected *shape) bool {
	number, ok := wholeNumber(value)
	if !ok {
		return s.wrongType(value, expected)
	}
	return expected.form == int64Form || number == int64(int32(number)) ||
		s.malformed(value, "does not fit in 32 bits", fmt.Sprintf("Use a number up to %d.", math.MaxInt32))
}

func (s *screener) quantity(text string) bool {
	if strings.ContainsAny(text, "eE") && hugeExponent().MatchString(text) {
		s.addUnlessUnknown(fault{
			rule: ruleid.LimitExceeded, outcome: unjudged, path: s.here(), remedy: "Write a quantity of a usual size.",
			problem: nameOf(s.at) + " is past the limit of 999 on a quantity's exponent, so it is not judged",
		})
		return false
	}
	_, err := resource.ParseQuantity(text)
	return err == nil || s.malformed(text, "is not a quantity",
		"Write a number with one of the suffixes m, k, M, G, T, Ki, Mi, Gi or Ti, or with none: 500m, 2, 256Mi.")
}

func (s *screener) bytes(value any, expected *shape) bool {
	switch typed := value.(type) {
	case string:
		remedy := "Encode the value as base64."
		if s.kind.gvk.Kind == "Secret" {
			remedy = "Encode the value as base64, or move it to stringData as plain text."
		}
		_, err := base64.StdEncoding.DecodeString(typed)
		return err == nil || s.malformed(value, "is not base64", remedy)
	case []any:
		// JSON decoding takes a list of small numbers for bytes too.
		for _, item := range typed {
			if number, ok := wholeNumber(item); item != nil && (!ok || number < 0 || number > math.MaxUint8) {
				return s.wrongType(value, expected)
			}
		}
		return true
	}
	return s.wrongType(value, expected)
}

func (s *screener) malformed(value any, problem, remedy string) bool {
	s.undecodable(fault{rule: ruleid.InvalidValue, path: s.here(), problem: s.subject(s.at, value) + " " + problem, remedy: remedy})
	return false
}

func (s *screener) wrongType(value any, expected *shape) bool {
	if s.kind.ignoresStatus && s.at[0].Key == "status" && s.request.Mode != ServerSide {
		// The status is dropped unvalidated, but only after its unknown keys are refused.
		if mapping, ok := value.(map[string]any); ok {
			s.mapping(mapping, &shape{form: objectForm, keepsUnknown: expected.keepsUnknown})
		}
		return false
	}
	found := fault{rule: ruleid.WrongType, path: s.here(), remedy: typeRemedy(value, expected.form)}
	actual := describe(value)
	if isScalar(value) && !s.isSecret(s.at) {
		actual = "the" + strings.TrimPrefix(actual, "a") + " " + quote(value)
	}
	found.problem = fmt.Sprintf("%s must be %s, not %s", nameOf(s.at), expected.form, actual)
	if expected.form == stringForm && isScalar(value) {
		found.repair = &finding.Repair{Kind: finding.QuoteValue}
	}
	s.undecodable(found)
	return false
}

func typeRemedy(value any, expected form) string {
	_, isBoolean := value.(bool)
	_, isList := value.([]any)
	text, isText := value.(string)
	_, notNumeric := strconv.ParseFloat(text, 64)
	switch {
	case expected == stringForm && isBoolean:
		return "Put the value in quotes: YAML reads true, false, yes, no, on and off as booleans."
	case expected == stringForm && isScalar(value):
		return "Put the value in quotes."
	case expected == booleanForm && (text == "true" || text == "false"),
		isText && notNumeric == nil && (expected == int32Form || expected == int64Form || expected == numberForm):
		return "Take the quotes off the value."
	case expected == listForm:
		return "Start each item with a dash."
	case expected == objectForm && isList:
		return "Take the dashes off, and write key: value pairs."
	}
	return fmt.Sprintf("Write %s.", expected)
}

func (f form) String() string {
	return [...]string{
		anyForm: "any value", objectForm: "a mapping", listForm: "a list", stringForm: "a string",
		booleanForm: "true or false", int32Form: "a whole number", int64Form: "a whole number",
		numberForm: "a number", intOrStringForm: "a whole number or a string", quantityForm: "a quantity",
		bytesForm: "a base64 string", timeForm: "a time",
	}[f]
}

func describe(value any) string {
	switch value.(type) {
	case map[string]any:
		return "a mapping"
	case []any:
		return "a list"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	}
	return "a number"
}

// quote writes a scalar for a message, on one line and of a bounded length.
func quote(value any) string {
	const longest = 80
	text, ok := value.(string)
	if !ok {
		return fmt.Sprint(value)
	}
	return strconv.Quote(shorten(text, longest))
}

func shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "..."
}

func isNumber(value any) bool {
	switch value.(type) {
	case int64, float64:
		return true
	}
	return false
}

func isScalar(value any) bool {
	switch value.(type) {
	case string, bool, int64, float64:
		return true
	}
	return false
}

// wholeNumber takes 1.0 for 1, because that is how an applier writes it in its request.
func wholeNumber(value any) (int64, bool) {
	switch number := value.(type) {
	case int64:
		return number, true
	case float64:
		return int64(number), number == math.Trunc(number) && math.Abs(number) < math.MaxInt64
	}
	return 0, false
}

package apiserver

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// choicesIn returns the values that an error says its field may take.
func choicesIn(err *field.Error) []string {
	var choices []string
	if err.Type == field.ErrorTypeNotSupported {
		for _, quoted := range pattern(`"(?:[^"\\]|\\.)*"`).FindAllString(err.Detail, -1) {
			if choice, err := strconv.Unquote(quoted); err == nil && choice != "" {
				choices = append(choices, choice)
			}
		}
	}
	const inProse = `^must be (?:('\w+' or '\w+')|either (\w+, \w+, or \w+)|one of (\w+(?:,\w+)+))$`
	if lists := pattern(inProse).FindStringSubmatch(err.Detail); lists != nil && err.Type == field.ErrorTypeInvalid {
		choices = pattern(`\w+`).FindAllString(strings.ReplaceAll(strings.Join(lists[1:], ""), " or ", " "), -1)
	}
	return choices
}

// remedyFor returns what to do about an invalid value, where more can be said than its reason does.
func (t *trial) remedyFor(found objection) string {
	text := t.written(found.path).Text()
	switch {
	case t.isSecret(found.path):
	case pattern(`\{\{|\$\{`).MatchString(text) && isFormatError(found.Error):
		return "Fill in the placeholder, or lint the output of the tool that does."
	case strings.HasPrefix(found.Detail, "must be no more than"):
		return "Shorten it."
	case strings.HasPrefix(found.Detail, "empty selector"):
		return "Add matchLabels, with labels that the pod template has."
	case pattern(`equal to \S+ limit`).MatchString(found.Detail):
		return "Lower the request, or raise the limit."
	case pattern(`^a (lowercase RFC 1123|DNS-1035) `).MatchString(found.Detail) && asName(text, found.Detail) != "":
		return fmt.Sprintf("Use a name such as %q, here and wherever it is referred to.", asName(text, found.Detail))
	case len(found.conflicting) == 1 && !overlap(found.path, found.conflicting[0]):
		return fmt.Sprintf("Change %s or %s.", nameOf(found.path), nameOf(found.conflicting[0]))
	}
	return ""
}

// asName respells text as the kind of name that the reason asks for, or returns nothing if it cannot.
func asName(text, reason string) string {
	illegal, check := `[^a-z0-9]+`, validation.IsDNS1123Label
	if strings.Contains(reason, "subdomain") {
		illegal, check = `[^a-z0-9.]+`, validation.IsDNS1123Subdomain
	} else if strings.Contains(reason, "DNS-1035") {
		check = validation.IsDNS1035Label
	}
	name := strings.Trim(pattern(illegal).ReplaceAllString(strings.ToLower(text), "-"), "-.")
	if name == text || len(check(name)) > 0 {
		return ""
	}
	return name
}

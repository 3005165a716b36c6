package apiserver

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// objection is one of the server's errors, with the written fields that it is about.
type objection struct {
	*field.Error
	path        manifest.Path
	conflicting []manifest.Path
	// added is set where the target release does not raise the error yet.
	added *addedValidation
}

func (t *trial) addErrors(errs field.ErrorList) {
	for _, found := range t.faultsFrom(errs) {
		t.add(found)
	}
}

// faultsFrom makes one fault of all the errors on a field, and none of those that follow from another.
func (t *trial) faultsFrom(errs field.ErrorList) []fault {
	if len(errs) == 0 {
		return nil
	}
	if len(errs) > maxFaults {
		return make([]fault, maxFaults+1)
	}
	var objections []objection
	for _, err := range errs {
		found := objection{Error: err, path: t.pathOf(err), added: t.addedValidationOf(err)}
		found.conflicting = t.conflictingFieldsOf(found)
		objections = append(objections, found)
	}
	t.markSteeringVariables(objections)
	objections = slices.DeleteFunc(slices.DeleteFunc(objections, t.isOfDropped), t.followsFromUnknown)
	slices.SortFunc(objections, func(a, b objection) int {
		return cmp.Or(strings.Compare(a.path.String(), b.path.String()), cmp.Compare(a.rank(), b.rank()), strings.Compare(a.Detail, b.Detail))
	})
	var faults []fault
	for i, found := range objections {
		if i > 0 && repeats(found, objections[i-1]) || t.isEcho(found, objections) {
			continue
		}
		if made, ok := t.soften(t.word(found), found.added); ok {
			faults = append(faults, made)
		}
	}
	return faults
}

// rank puts first the error that says best what is wrong with a field.
func (o objection) rank() int {
	order := []field.ErrorType{field.ErrorTypeRequired, field.ErrorTypeTypeInvalid, field.ErrorTypeNotSupported, field.ErrorTypeForbidden}
	rank := len(order)
	if i := slices.Index(order, o.Type); i >= 0 {
		rank = i
	}
	if o.added != nil {
		rank += len(order) + 1
	}
	return rank
}

// repeats reports whether an error tells of the same fault as the one before it. A mapping or list
// can break several rules, where a scalar is mended by one edit.
func repeats(found, previous objection) bool {
	if !samePath(found.path, previous.path) {
		return false
	}
	bad, isScalar := badScalar(found.Error)
	isRule := bad == "object" || bad == "array" || found.BadValue == field.OmitValueType{}
	return found.Detail == previous.Detail || isScalar && !isRule || previous.Type == field.ErrorTypeRequired
}

func (t *trial) word(found objection) fault {
	value := t.written(found.path).Data()
	subject := t.subject(found.path, value)
	made := fault{rule: ruleid.InvalidValue, path: found.path, conflicting: found.conflicting, cause: found.Type, remedy: "Correct the value."}
	if bad, _ := badScalar(found.Error); bad != "" && bad == lastKey(found.path) && found.path[len(found.path)-1].InMap {
		subject, made.onKey = fmt.Sprintf("the key %s of %s", quote(bad), nameOf(parentOf(found.path))), true
		made.remedy = "Correct the key."
	}
	detail := t.detailOf(found)
	switch {
	case found.Type == field.ErrorTypeRequired || value == nil && isZero(found.Error) && t.isLeaf(found.path):
		t.wordMissing(&made, value, detail)
	case found.Type == field.ErrorTypeNotSupported || len(choicesIn(found.Error)) > 0:
		wordUnsupported(&made, subject, value, choicesIn(found.Error))
	case isDuplicate(found.Error):
		made.problem, made.remedy = subject+" is used twice"+prefixed(": ", strings.TrimPrefix(detail, mustBeUnique)), "Change or remove one of the two."
	case found.Type == field.ErrorTypeNotFound:
		t.wordNotFound(&made, subject, value)
	case found.Type == field.ErrorTypeForbidden:
		made.problem, made.remedy = subject+" is not allowed"+prefixed(": ", detail), "Remove or change it."
	case found.Type == field.ErrorTypeTooLong:
		made.problem, made.remedy = nameOf(found.path)+" is too long"+prefixed(": ", detail), "Shorten it."
	case found.Type == field.ErrorTypeTypeInvalid && value == nil && t.request.Mode == ServerSide:
		made.rule, made.problem = ruleid.WrongType, subject+" is null, which server-side apply keeps and the schema does not allow"
		made.remedy, made.onKey = "Give it a value, or remove the key.", true
	case found.Type == field.ErrorTypeTypeInvalid && pattern(`must be of type (string|integer|number|boolean|object|array)`).MatchString(found.Detail):
		made.rule, made.problem = ruleid.WrongType, subject+" is of the wrong type: "+detail
	case isSelectorMismatch(found.Error):
		made.problem = "the pod template's labels do not match the selector"
		made.remedy = "Give the template every label that the selector asks for."
	default:
		made.problem = subject + " is invalid" + prefixed(": ", detail)
		made.remedy = cmp.Or(t.remedyFor(found), made.remedy)
	}
	return made
}

func isZero(err *field.Error) bool {
	bad, ok := badScalar(err)
	return ok && (bad == "" || bad == "0") && err.Type != field.ErrorTypeForbidden
}

func (t *trial) isLeaf(path manifest.Path) bool {
	at := shapeAt(t.kind.shape, path)
	return at != nil && at.form != objectForm && at.form != listForm
}

func (t *trial) wordMissing(made *fault, value any, detail string) {
	name := nameOf(made.path)
	made.rule, made.problem, made.remedy = ruleid.MissingField, name+" is missing", fmt.Sprintf("Add %s.", name)
	if value != nil {
		made.problem, made.remedy = name+" is incomplete", "Add what it lacks."
	}
	if value == "" {
		made.problem, made.remedy = name+" is empty", "Give it a value."
	}
	made.problem += prefixed(": ", detail)
}

func wordUnsupported(made *fault, subject string, value any, choices []string) {
	made.problem = subject + " is not supported"
	if len(choices) > 0 {
		const longest = 400
		made.remedy = "Use one of: " + shorten(strings.Join(choices, ", "), longest) + "."
	}
	if value == nil {
		made.problem = subject + " is not set, and its default is not supported here"
	}
	text, _ := value.(string)
	if near := suggest.Nearest(text, choices); len(near) > 0 {
		made.problem += fmt.Sprintf(" (did you mean %q?)", near[0])
		if len(near) == 1 {
			made.repair = &finding.Repair{Kind: finding.ReplaceValue, Text: near[0]}
		}
	}
}

func (t *trial) wordNotFound(made *fault, subject string, value any) {
	made.problem, made.remedy = subject+" names nothing that the object defines", "Define it, or correct the name."
	if name, ok := value.(string); ok && isMountName(made.path) {
		made.problem, made.remedy = subject+" names no volume of the pod", "Add the volume, or correct the name."
		if question := suggest.DidYouMean(name, t.volumeNames(made.path)); question != "" {
			made.problem += " (" + question + ")"
		}
	}
}

// detailOf returns the server's reason on one line, without its regular expressions.
func (t *trial) detailOf(found objection) string {
	const longest = 400
	if t.isSecret(found.path) && found.Type != field.ErrorTypeRequired && found.Type != field.ErrorTypeTooLong && !isFormatError(found.Error) {
		// The reason may quote the value.
		if strings.HasPrefix(lastKey(found.path), ".docker") {
			return "it must be JSON"
		}
		if bad, _ := badScalar(found.Error); bad != "" && strings.Contains(found.Detail, bad) || strings.Contains(found.Detail, `"`) {
			return ""
		}
	}
	detail := pattern(`,? +regex used for validation is '.*?'\)`).ReplaceAllString(found.Detail, ")")
	detail = pattern(`^(\S* in body |"?<nil>"? )`).ReplaceAllString(detail, "")
	detail = pattern(`^"\S*" (must (not )?validate )`).ReplaceAllString(detail, "$1")
	detail = strings.ReplaceAll(detail, " (regex used for validation", " (it must match")
	return strings.TrimSuffix(shorten(strings.Join(strings.Fields(detail), " "), longest), ".")
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// addWarnings passes on the server's warnings, but for those about a later release than the target.
func (t *trial) addWarnings(warnings []string) {
	const warnsSince = 22
	if t.kind.release < warnsSince {
		return
	}
	for _, warning := range warnings {
		if since := pattern(`\bv1\.(\d+)`).FindStringSubmatch(warning); since != nil {
			if minor, _ := strconv.Atoi(since[1]); minor > int(t.kind.release) {
				continue
			}
		}
		found := fault{rule: ruleid.ServerWarning, outcome: harmless, problem: "the server warns: " + warning}
		if serverPath, text, ok := strings.Cut(warning, ": "); ok && !strings.Contains(serverPath, " ") {
			found.path, _ = t.resolve(serverPath)
			found.problem = fmt.Sprintf("the server warns of %s: %s", nameOf(found.path), text)
		}
		// A Secret's warnings are about its key pair, which is often a placeholder, and may quote it.
		if t.kind.gvk.Kind != "Secret" && !t.isUnknown(found.path) && !strings.HasPrefix(warning, "unrecognized format") {
			t.add(found)
		}
	}
}

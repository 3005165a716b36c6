package finding

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// aboutKeys are the rules that find no fault with the value of their field.
var aboutKeys = []ruleid.ID{ruleid.UnknownField, ruleid.MissingField, ruleid.IgnoredField, ruleid.DuplicateKey}

// aboutPairs are the rules on two fields that disagree. Where a chart fills in both, its templates are at fault.
var aboutPairs = []ruleid.ID{ruleid.PortMismatch, ruleid.SelectorUnmatched, ruleid.WebhookBackend}

// AtCause places a finding on what a template printed of a chart's values. It goes to the one
// of the two that must change, and names the other.
func (f Finding) AtCause() Finding {
	if f.Object == nil || len(f.Field) == 0 {
		return f
	}
	place := f.Object.Locate(f.Field)
	printed := place.Printed
	if f.Rule == ruleid.UnknownField && f.Subject == "" && !place.Literal && (printed == nil || printed.Form == manifest.MisplacedTable) {
		// One action may print many keys that do not belong there.
		f.Subject = fmt.Sprintf("the keys of %s at %s", f.Field[:len(f.Field)-1], cmp.Or(printed, &manifest.Printed{Action: f.At}).Action)
	}
	if printed == nil || f.At != place.Key && f.At != place.Value {
		return f
	}
	atValue := Related{At: printed.Value, Message: "the value is given here"}
	atAction := Related{At: printed.Action, Message: "the template prints it here"}
	move := func(to, other Related) Finding {
		if f.At != to.At {
			f = f.Remembered()
			f.At, f.Repair = to.At, nil
		}
		if other.At.File != "" && other.At != to.At {
			f.Related = append(slices.Clip(f.Related), other)
		}
		return f
	}
	// The name stands for the whole object in most findings.
	isName := len(f.Field) == 2 && f.Field.HasPrefix(manifest.NewPath("metadata", "name"))
	switch {
	case printed.Form == manifest.MisplacedTable:
		f.Remedy, f.Repair = "Correct the indentation that this action gives the value.", nil
		return move(atAction, atValue)
	case printed.Form == manifest.Table:
		return move(atValue, atAction)
	case !place.Exact, slices.Contains(aboutKeys, f.Rule), isName && f.Rule != ruleid.InvalidValue:
		return f
	case printed.IsDefault && slices.Contains(aboutPairs, f.Rule), printed.Form == manifest.Fragment, printed.Form == manifest.Retyped && f.Rule == ruleid.WrongType:
		return move(Related{At: f.At}, atValue)
	}
	return move(atValue, atAction)
}

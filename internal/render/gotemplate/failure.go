package gotemplate

import (
	"errors"
	"fmt"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/worker"
)

// Stopped returns what an engine's error means for the object whose templates it ran.
func Stopped(object *manifest.Object, err error) render.Result {
	_, isLimit := errors.AsType[*worker.LimitError](err)
	if _, isCrash := errors.AsType[*worker.CrashError](err); !isLimit && !isCrash {
		return render.Result{Failure: err, Incomplete: true}
	}
	return render.Result{Incomplete: true, Findings: []finding.Finding{finding.Finding{
		Rule: ruleid.LimitExceeded, Effect: finding.Aborted, Cure: finding.CureEdit,
		Message: fmt.Sprintf("what %s %s generates is not checked: %s", object.Kind(), object.Name(), err),
		Remedy:  "Look for a loop or a recursion in its templates, or split it.",
	}.On(object, nil)}}
}

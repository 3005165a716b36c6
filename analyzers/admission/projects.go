package admission

import (
	"fmt"
	"strings"

	"github.com/slipway-lint/slipway/analyzers/internal/phrase"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func vetoFinding(run *rehearsal.Run, veto rehearsal.Veto) finding.Finding {
	project, application := veto.Project, run.Bundle.Sync.Declaration
	found := finding.Finding{
		Rule: ruleid.ApplierForbidden, Effect: finding.Refused, Doubts: veto.Doubts, Cure: finding.CureEdit,
		Subject: fmt.Sprintf("%s in %s for %s", veto.What, project, application.Name()),
		Message: fmt.Sprintf("AppProject %s does not allow %s, so Argo CD does not sync Application %s", project.Name, veto.What, application.Name()),
		Remedy:  fmt.Sprintf("Add it to the project's %s, or use another project.", veto.List),
		Related: []finding.Related{phrase.Related(project, project.Object.Get("spec", veto.List), "the project's "+veto.List)},
	}
	if strings.HasSuffix(veto.List, "Blacklist") {
		found.Remedy = fmt.Sprintf("Take it out of the project's %s, or use another project.", veto.List)
	}
	return found.On(veto.Object, veto.Field)
}

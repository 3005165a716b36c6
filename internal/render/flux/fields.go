package flux

import "github.com/slipway-lint/slipway/internal/render/declared"

// KustomizationTables say what becomes of each field of a Kustomization.
func KustomizationTables() []declared.Table {
	return []declared.Table{{Title: "Flux Kustomization", Fields: []declared.Field{
		{Path: "spec.serviceAccountName", Treatment: declared.Modelled, Note: "Each object is checked against the RBAC of that account."},
	}}}
}

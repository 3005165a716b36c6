package lifecycle

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/analyzers/internal/sample"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const (
	held    = "-- cluster.yaml --\n"
	applied = "-- app.yaml --\n"
	frozen  = sample.ConfigMap + "immutable: true\n"
)

var immutableRule = &analyzers.Rule{
	Name:     ruleid.ImmutableField.Name,
	Severity: finding.Error,
	Summary:  "An update changes a field that cannot change, or carries a stale resourceVersion.",
	Why: "Selectors, a Job's template, a binding's role and many other fields are fixed once the object exists. " +
		"The manifest installs well on a new cluster, and fails as an upgrade. It is judged against --base and --cluster.",
	Remedy: "Keep the old value, give the object a new name, or, if nothing in it must be kept, delete it before the apply.",
	Example: analyzers.Example{
		Args:    "--cluster cluster.yaml app.yaml",
		Failing: held + frozen + "data: {mode: slow}\n" + applied + frozen + "data: {mode: fast}\n",
		Mended:  held + frozen + "data: {mode: slow}\n" + applied + frozen + "data: {mode: slow}\n",
	},
}

var existsRule = &analyzers.Rule{
	Name:     ruleid.AlreadyExists.Name,
	Severity: finding.Error,
	Summary:  "An object exists already and the applier will not update it, or another object has what it asks for.",
	Why: "kubectl create refuses any object that exists, such as a CRD that outlived its namespace. " +
		"Helm refuses a whole release if one of its objects exists and is not that release's own, as when two releases make it. " +
		"The server refuses an object that asks for a node port, a cluster IP or the default priority that another one has.",
	Remedy: "Apply instead of creating, delete what is left over, or let Helm take ownership.",
	Example: analyzers.Example{
		Args:    "--applier create --cluster cluster.yaml app.yaml",
		Failing: held + sample.Namespace + applied + sample.Namespace + sample.Next + sample.ConfigMap,
		Mended:  held + sample.Namespace + applied + sample.ConfigMap,
	},
}

const tables = "-- chart/Chart.yaml --\napiVersion: v2\nname: atlas\nversion: 1.0.0\n-- chart/templates/tables.yaml --\n" +
	`{{- range $table := list "north" "south" "east" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $table }}
data:
  rows: |
    {{- range until (int $.Values.rows) }}
    {{ print $table . | sha256sum }}
    {{- end }}
{{- end }}
-- chart/values.yaml --
`

var tooLargeRule = &analyzers.Rule{
	Name:     ruleid.ReleaseTooLarge.Name,
	Severity: finding.Error,
	Summary:  "A Helm release is too large for the Secret that records it.",
	Why: "Helm keeps each revision in a Secret of at most 1 MiB: the chart's templates, values and other files, and all that they render, compressed. " +
		"Each object may be well within its own limit, and helm template does not notice. Argo CD keeps no such record.",
	Remedy: "List the files that the chart does not need in .helmignore, move large files into a subchart, whose files are not recorded, or split the release.",
	Example: analyzers.Example{
		Args:    "chart",
		Failing: tables + "rows: 8000\n",
		Mended:  tables + "rows: 1000\n",
	},
}

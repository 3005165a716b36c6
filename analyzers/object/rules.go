package object

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

var unknownField = &analyzers.Rule{
	Name:     ruleid.UnknownField.Name,
	Severity: finding.Error,
	Summary:  "A field that the kind's schema does not have in the target release.",
	Why: "kubectl asks for strict decoding, so one misspelt or wrongly indented key makes the server refuse the whole object. " +
		"Under an applier that does not ask for it, such as Helm 3, the field is dropped and the finding is a warning.",
	Remedy:  "Correct the spelling or the indentation. If a later release added the field, remove it or raise --kube-version.",
	Example: analyzers.Example{Failing: configMap + "date:\n  mode: fast\n", Mended: configMap + "data:\n  mode: fast\n"},
}

var wrongType = &analyzers.Rule{
	Name:     ruleid.WrongType.Name,
	Severity: finding.Error,
	Summary:  "A value of another type than the field takes.",
	Why: "The server cannot decode the object, and refuses it. " +
		"Most often a number, or a word that YAML reads as a boolean, stands where a string belongs.",
	Remedy:  "Quote a value that is meant as text, and check the dashes of lists and mappings.",
	Example: analyzers.Example{Failing: configMap + "data:\n  port: 8080\n", Mended: configMap + "data:\n  port: \"8080\"\n"},
}

var missingField = &analyzers.Rule{
	Name:     ruleid.MissingField.Name,
	Severity: finding.Error,
	Summary:  "A field that the server requires is absent or empty.",
	Why:      "The server refuses the object. Its validation requires more than its published schemas say, and it is the validation that is run here.",
	Remedy:   "Add the field. In an overlay, check whether a patch replaced a whole list or named a container that the base lacks.",
	Example:  analyzers.Example{Failing: service + "  - name: http\n", Mended: service + "  - name: http\n    port: 80\n"},
}

var invalidValue = &analyzers.Rule{
	Name:     ruleid.InvalidValue.Name,
	Severity: finding.Error,
	Summary:  "Anything else that the server refuses in one object: names, enums, ranges, selectors, CEL rules and sizes.",
	Why: "The object goes through Kubernetes' own defaulting and validation, or that of its CRD. " +
		"A template that the server accepts, but whose pods or claims it would refuse, is reported too.",
	Remedy: "Correct the value as the message says. Where two fields conflict, the finding is on the one that was set last.",
	Example: analyzers.Example{
		Failing: service + "  - port: 80\n    protocol: tcp\n",
		Mended:  service + "  - port: 80\n    protocol: TCP\n",
	},
}

var refusedAfterUpgrade = &analyzers.Rule{
	Name:     ruleid.RefusedAfterUpgrade.Name,
	Severity: finding.Warning,
	Summary:  "A value that the target release accepts and a later one refuses.",
	Why:      "Validation grows stricter. An object that exists is mostly let be, but it cannot be created again after the upgrade.",
	Remedy:   "Correct the value before the cluster is upgraded.",
	Example: analyzers.Example{
		Args:    "--kube-version 1.29",
		Failing: autoscaler,
		Mended:  autoscaler + "    apiVersion: apps/v1\n",
	},
}

var ignoredField = &analyzers.Rule{
	Name:     ruleid.IgnoredField.Name,
	Severity: finding.Note,
	Summary:  "A field that the target release drops, because its feature gate is off by default.",
	Why:      "The apply succeeds and the field has no effect. The object is judged without it, as the server would.",
	Remedy:   "Turn the gate on, target a later release, or remove the field.",
	Example: analyzers.Example{
		Args:    "--kube-version 1.30",
		Failing: service + "  - port: 80\n  trafficDistribution: PreferClose\n",
		Mended:  service + "  - port: 80\n",
	},
}

var serverWarning = &analyzers.Rule{
	Name:     ruleid.ServerWarning.Name,
	Severity: finding.Note,
	Summary:  "A warning that the server sends back with an object that it accepts.",
	Why:      "Servers warn of deprecated fields and of values that do not do what they seem to. Most appliers hide these warnings.",
	Remedy:   "Follow the server's advice.",
	Example: analyzers.Example{
		Failing: pod + "  nodeSelector:\n    beta.kubernetes.io/os: linux\n",
		Mended:  pod + "  nodeSelector:\n    kubernetes.io/os: linux\n",
	},
}

// The examples go on from these beginnings.
const (
	configMap = `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
`
	service = `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
`
	pod = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: registry.example.com/web:1.0
`
	autoscaler = `apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  maxReplicas: 5
  scaleTargetRef:
    kind: Deployment
    name: web
`
)

package input

import (
	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const (
	settings = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n"
	flags    = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: flags\n"

	kustomization = "-- kustomization.yaml --\nresources:\n"
	settingsFile  = "-- settings.yaml --\n" + settings
)

var syntaxRule = &analyzers.Rule{
	Name:     ruleid.YAMLSyntax.Name,
	Severity: finding.Error,
	Summary:  "A file's text is not YAML or JSON that its applier can read.",
	Why: "kubectl applies the documents before the fault and none after it, which leaves half an install. " +
		"kustomize and Helm apply nothing. Valid YAML can fail too: the file is first split at every line that begins " +
		"with three dashes, and each part must fit into JSON.",
	Remedy:  "Correct the text at the line that the finding names. Render a template before you check it, or exclude it.",
	Example: analyzers.Example{Failing: settings + "data:\n  motto: fast: and safe\n", Mended: settings + "data:\n  motto: \"fast: and safe\"\n"},
}

var duplicateKeyRule = &analyzers.Rule{
	Name:     ruleid.DuplicateKey.Name,
	Severity: finding.Warning,
	Summary:  "A mapping has the same key twice.",
	Why: "kubectl and Helm keep the last value and drop the other without a word. kustomize refuses the file, " +
		"which is an error, unless the key is an annotation. Two objects with no --- between them are the worst case: the first is lost.",
	Remedy:  "Remove one of the two keys, join their values, or put --- between the objects.",
	Example: analyzers.Example{Failing: settings + "data:\n  mode: fast\n  mode: safe\n", Mended: settings + "data:\n  mode: safe\n"},
}

var notAnObjectRule = &analyzers.Rule{
	Name:     ruleid.NotAnObject.Name,
	Severity: finding.Error,
	Summary:  "A document, or an item of a List, has no apiVersion or no kind.",
	Why: "The applier cannot tell where to send it, and kubectl reads no further in that file. " +
		"YAML that is plainly no manifest is reported only when it is named on the command line.",
	Remedy:  "Add apiVersion and kind, spelled just so. Put --- between objects instead of making a list of them.",
	Example: analyzers.Example{Failing: "apiversion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n", Mended: settings},
}

var objectDroppedRule = &analyzers.Rule{
	Name:     ruleid.ObjectDropped.Name,
	Severity: finding.Warning,
	Summary:  "The applier skips an object, or a part of one, without a word.",
	Why: "The apply succeeds, and the object is not there. That happens after a document that ends with no --- to follow it, " +
		"to an object with a stray top-level items key, and under kustomize to all but the first document of a UTF-16 file " +
		"or of joined JSON.",
	Remedy:  "Put --- between all objects, remove the stray key, and save files as UTF-8.",
	Example: analyzers.Example{Failing: settings + "...\n" + flags, Mended: settings + "---\n" + flags},
}

var duplicateObjectRule = &analyzers.Rule{
	Name:     ruleid.DuplicateObject.Name,
	Severity: finding.Warning,
	Summary:  "A bundle has two objects of one group, kind, namespace and name.",
	Why: "An apply takes the second for an update, so what only the first says is lost; two that are alike get a note. " +
		"kubectl create, Helm 3 and kustomize refuse the second, which is an error.",
	Remedy: "Keep one definition, or rename the other. For variants of one object, use a folder or an overlay for each.",
	Example: analyzers.Example{
		Failing: settings + "data:\n  mode: fast\n---\n" + settings + "data:\n  mode: safe\n",
		Mended:  settings + "data:\n  mode: fast\n---\n" + flags + "data:\n  mode: safe\n",
	},
}

var renderFailedRule = &analyzers.Rule{
	Name:     ruleid.RenderFailed.Name,
	Severity: finding.Error,
	Summary:  "A kustomization or a chart does not build.",
	Why:      "Nothing of it can be applied, and its objects go unchecked until it builds.",
	Remedy:   "Mend the cause that the finding names: often a file that is not there, a patch that matches nothing, or a value that a template needs.",
	Example: analyzers.Example{
		Failing: kustomization + "- setings.yaml\n" + settingsFile,
		Mended:  kustomization + "- settings.yaml\n" + settingsFile,
	},
}

var renderSkippedRule = &analyzers.Rule{
	Name:     ruleid.RenderSkipped.Name,
	Severity: finding.Note,
	Summary:  "A part of a bundle cannot be built offline, such as a remote base or a plugin.",
	Why:      "slipway opens no connection and runs no program that a manifest names. The rest of the bundle is checked; the objects of that part are not.",
	Remedy:   "Fetch remote bases and charts once with slipway vendor, or render the bundle yourself and check the output.",
	Example: analyzers.Example{
		Failing: kustomization + "- settings.yaml\n- https://git.example.com/platform/base.git//app?ref=v1\n" + settingsFile,
		Mended:  kustomization + "- settings.yaml\n" + settingsFile,
	},
}

var notDeployedRule = &analyzers.Rule{
	Name:     ruleid.NotDeployed.Name,
	Severity: finding.Warning,
	Summary:  "A manifest, a patch or a folder lies among deployed ones, and nothing applies it.",
	Why: "kustomize builds only what is listed, so the change never reaches the cluster; if the file was listed before, pruning deletes its objects. " +
		"One that is commented out, or that a script or a README names, is taken to be left out on purpose.",
	Remedy: "List it in the kustomization. To leave it out on purpose, list it in a comment.",
	Example: analyzers.Example{
		Failing: kustomization + "- settings.yaml\n" + settingsFile + "-- flags.yaml --\n" + flags,
		Mended:  kustomization + "- settings.yaml\n- flags.yaml\n" + settingsFile + "-- flags.yaml --\n" + flags,
	},
}

const patchesSettings = kustomization + "- settings.yaml\npatches:\n- patch: '- {op: add, path: /immutable, value: true}'\n  target: {kind: ConfigMap, name: "

var noEffectRule = &analyzers.Rule{
	Name:     ruleid.NoEffect.Name,
	Severity: finding.Warning,
	Summary:  "A patch, an image or a replacement matches no object, or a chart never reads a value.",
	Why: "kustomize and Helm pass over it without a word, so the build succeeds and the change never reaches the cluster. " +
		"One that several bundles share is reported only if it has no effect in any of them.",
	Remedy: "Correct the name or the nesting, or remove it.",
	Example: analyzers.Example{
		Failing: patchesSettings + "setings}\n" + settingsFile,
		Mended:  patchesSettings + "settings}\n" + settingsFile,
	},
}

var limitExceededRule = &analyzers.Rule{
	Name:     ruleid.LimitExceeded.Name,
	Severity: finding.Error,
	Summary:  "The input is past one of slipway's limits, such as those on file size, nesting and alias expansion.",
	Why: "The limits lie far above what real manifests need, and keep one file from using up the time and memory of a run. " +
		"What lies past a limit is not checked; all other files are.",
	Remedy: "Split or simplify what the finding names, or exclude it.",
	Example: analyzers.Example{
		Failing: settings + "a: &a [x, x, x, x, x, x, x, x, x, x, x]\n" +
			"b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a]\n" +
			"c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b]\n" +
			"d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c]\n",
		Mended: settings + "  labels: &a {app: web}\n  annotations: *a\n",
	},
}

var unreadableFileRule = &analyzers.Rule{
	Name:     ruleid.UnreadableFile.Name,
	Severity: finding.Error,
	Summary:  "A file that is named like a manifest cannot be read.",
	Why: "It is a pipe, a device, a broken link or a loop of links, or you may not read it; the applier fails or hangs on it. " +
		"A link that leads outside the repository gets a warning: slipway does not follow it, so its objects go unchecked.",
	Remedy:  "Make it a regular file inside the repository, or exclude it.",
	Example: analyzers.Example{Failing: settingsFile + "-- flags.yaml -> moved/flags.yaml --\n", Mended: settingsFile + "-- flags.yaml --\n" + flags},
}

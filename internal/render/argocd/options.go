package argocd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// level is where a sync option is read.
type level int

const (
	onApplication level = 1 << iota
	onObject
	onBoth = onApplication | onObject
)

type syncOption struct {
	name string
	// values change what Argo CD does, and idle only say what it does anyway.
	values, idle string
	level        level
	treatment    declared.Treatment
	note         string
}

var syncOptions = []syncOption{
	{"ApplyOutOfSyncOnly", "true", "false", onApplication, declared.Doubted, "An object that is replaced, or that `ignoreDifferences` names, may not be sent at all, so `immutable-field` is a warning."},
	{"ClientSideApplyMigration", "false", "true", onApplication, declared.NoBearing, "It only moves the ownership of fields, and Argo CD forces every conflict."},
	{"CreateNamespace", "true", "false", onApplication, declared.Modelled, "The destination's namespace is created first, if the project allows it."},
	{"Delete", "false confirm", "true", onBoth, declared.Modelled, "`false` keeps the object when its Application is deleted."},
	{"FailOnSharedResource", "true", "false", onApplication, declared.Modelled, "An object that another Application makes too fails the sync."},
	{"Force", "true", "false", onObject, declared.Modelled, "The object is deleted and made anew where an update is refused. It fails a server-side apply."},
	{"Prune", "false confirm", "true", onBoth, declared.Modelled, "`false` and `confirm` keep what leaves the repository. On an Application it counts from 3.4."},
	{"PruneLast", "true", "false", onBoth, declared.Modelled, "On an Application, what is pruned keeps its node ports and addresses until the rest is applied."},
	{"PrunePropagationPolicy", "background orphan", "foreground", onApplication, declared.NoBearing, "The same objects are pruned."},
	{"Replace", "true", "false", onBoth, declared.Modelled, "The object is created, or else updated whole, with no last-applied annotation. An immutable field still stops it."},
	{"RespectIgnoreDifferences", "true", "false", onApplication, declared.Doubted, "An object that `ignoreDifferences` names may keep its live values, so `immutable-field` is a warning."},
	{"ServerSideApply", "true false", "", onBoth, declared.Modelled, "An unknown field is refused, and the annotation's size limit is gone. `false` on an object wins."},
	{"SkipDryRunOnMissingResource", "true", "false", onBoth, declared.Modelled, "A kind that is not served yet does not stop the sync at its start. On an Application it counts from 3.1."},
	{"Validate", "false", "true", onBoth, declared.Modelled, "With a server-side apply, the object may be a part of one that the cluster holds. Before Kubernetes 1.25, it lets an unknown field through."},
}

// HasOption reports whether an object's sync-options annotation holds one, such as Replace=true.
func HasOption(object *manifest.Object, option string) bool {
	return slices.Contains(listIn(object, optionsAnnotation), option)
}

// HasUnknownOptions reports whether that annotation cannot be known offline.
func HasUnknownOptions(object *manifest.Object) bool {
	return !knowsAnnotation(object, optionsAnnotation)
}

// optionFaults reports a sync option that Argo CD passes over without a word.
func optionFaults(object *manifest.Object, field manifest.Path, text string, at level) []finding.Finding {
	found := finding.Finding{Rule: ruleid.InvalidValue, Effect: finding.Advice}
	name, value, _ := strings.Cut(text, "=")
	var spellings []string
	for _, option := range syncOptions {
		isMeant := option.name == name && slices.Contains(strings.Fields(option.values), value)
		switch {
		case isMeant && option.level&at == 0 && at == onApplication:
			found.Message = fmt.Sprintf("Argo CD does not read %s among the sync options of an Application", text)
			found.Remedy = "Put it in the " + optionsAnnotation + " annotation of the objects that need it."
			return []finding.Finding{found.On(object, field)}
		case isMeant && option.level&at == 0:
			found.Message = fmt.Sprintf("Argo CD does not read %s in an object's annotation", text)
			found.Remedy = "Put it in spec.syncPolicy.syncOptions of the Application."
			return []finding.Finding{found.On(object, field)}
		case isMeant, option.name == name && strings.EqualFold(option.idle, value):
			return nil
		}
		for value := range strings.FieldsSeq(option.values) {
			spellings = append(spellings, option.name+"="+value)
		}
	}
	found.Message = fmt.Sprintf("Argo CD has no sync option %q, and passes over it%s", text, hint(text, spellings))
	found.Remedy = "Correct it, or take it out. Case counts, and an annotation parts its options with commas."
	if words := strings.Fields(text); len(suggest.Nearest(text, spellings)) > 0 || len(words) > 1 && slices.Contains(spellings, words[0]) {
		found.Effect = finding.DoesNothing
	}
	return []finding.Finding{found.On(object, field)}
}

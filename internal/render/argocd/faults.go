package argocd

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// Refusal returns the finding for a fault at a field, for which Argo CD never syncs the Application.
func (a Application) Refusal(rule ruleid.ID, field manifest.Path, problem, remedy string) finding.Finding {
	return finding.Finding{
		Rule: rule, Effect: finding.Refused, Cure: finding.CureEdit, Remedy: remedy,
		Message: fmt.Sprintf("%s, so Argo CD does not sync Application %s", problem, a.Name()),
	}.On(a.Object, field)
}

// Faults returns what the server accepts in an Application, and Argo CD then refuses or passes over.
func (a Application) Faults() []finding.Finding {
	if a.IsPaused() || a.IsUnknown(manifest.NewPath("spec")) {
		return nil
	}
	found := slices.Concat(a.destinationFaults(), a.refFaults())
	for _, spec := range a.Sources() {
		found = slices.Concat(found, a.locationFaults(spec), a.settingFaults(spec))
	}
	for _, option := range a.syncOptions().Items() {
		if declared.IsKnown(a.Object, option) {
			found = append(found, optionFaults(a.Object, option.Path(), option.Text(), onApplication)...)
		}
	}
	return found
}

func (a Application) destinationFaults() []finding.Finding {
	spec := a.Get("spec", "destination")
	switch hasName, hasServer := isSet(spec, "name"), isSet(spec, "server"); {
	case !a.knows(spec, "name", "server") || hasName != hasServer:
		return nil
	case hasName:
		return []finding.Finding{a.Refusal(ruleid.InvalidValue, spec.Get("name").Path(), "the destination has both a name and a server", "Keep one of the two.")}
	}
	return []finding.Finding{a.Refusal(ruleid.MissingField, spec.Path(), "the destination names no cluster", "Set server or name. Argo CD's own cluster is "+localServer+".")}
}

func (a Application) locationFaults(spec manifest.Value) []finding.Finding {
	var problem, remedy string
	switch isLender := isSet(spec, "ref") && isSet(a.Get("spec"), "sources"); {
	case !a.knows(spec, "repoURL", "path", "chart", "ref", "targetRevision"):
		return nil
	case !isSet(spec, "repoURL"):
		problem, remedy = "the source has no repoURL", "Give the repository that holds it."
	case !isSet(spec, "path") && !isSet(spec, "chart") && !isLender:
		problem, remedy = "the source has neither a path nor a chart", `Give one. The root of the repository is ".".`
	case isSet(spec, "chart") && !isSet(spec, "targetRevision"):
		problem, remedy = "the chart has no targetRevision", "Give the version of the chart, or a range of versions."
	default:
		return nil
	}
	return []finding.Finding{a.Refusal(ruleid.MissingField, spec.Path(), problem, remedy)}
}

var refName = regexp.MustCompile(`^[\w-]+$`)

func (a Application) refFaults() []finding.Finding {
	var found []finding.Finding
	var refs []string
	for _, spec := range a.Sources() {
		switch ref := spec.Get("ref"); {
		case !declared.IsKnown(a.Object, ref):
			return nil
		case ref.Text() == "":
		case !refName.MatchString(ref.Text()):
			found = append(found, a.Refusal(ruleid.InvalidValue, ref.Path(), fmt.Sprintf("the ref %q is no valid name", ref.Text()), "Use only letters, digits, - and _."))
		case slices.Contains(refs, "$"+ref.Text()):
			found = append(found, a.Refusal(ruleid.InvalidValue, ref.Path(), fmt.Sprintf("two sources have the ref %q", ref.Text()), "Give each a name of its own."))
		default:
			refs = append(refs, "$"+ref.Text())
		}
	}
	for _, spec := range a.Sources() {
		// An unknown ref is an empty variable. That leaves a path from the root, which a repository may well have.
		if !isSet(spec, "chart") || spec.Get("helm", "ignoreMissingValueFiles").Bool() {
			continue
		}
		for _, entry := range spec.Get("helm", "valueFiles").Items() {
			first, _, _ := strings.Cut(declared.KnownText(a.Object, entry), "/")
			if name, isRef := strings.CutPrefix(first, "$"); isRef && refName.MatchString(name) && !strings.HasPrefix(name, "ARGOCD_") && !slices.Contains(refs, first) {
				problem := fmt.Sprintf("no source has the ref %q%s", name, hint(first, refs))
				found = append(found, a.Refusal(ruleid.RenderFailed, entry.Path(), problem, "Set ref on the source that holds the file, or correct the name."))
			}
		}
	}
	return found
}

// settingFaults are those in the part of a source that an override file can change.
func (a Application) settingFaults(spec manifest.Value) []finding.Finding {
	var found []finding.Finding
	refuse := func(field manifest.Value, problem, remedy string) {
		if declared.IsKnown(a.Object, field) {
			found = append(found, a.Refusal(ruleid.RenderFailed, field.Path(), problem, remedy))
		}
	}
	if sections, _ := typesOf(spec); len(sections) > 1 && a.knows(spec, sections...) {
		refuse(spec.Get(sections[1]), fmt.Sprintf("the source has both a %s and a %s section", sections[0], sections[1]), "A source has one type. Keep the section that fits its folder.")
	}
	if version := spec.Get("helm", "version"); !slices.Contains([]string{"", "v3", "v4"}, version.Text()) {
		refuse(version, fmt.Sprintf("there is no Helm %q to render with", version.Text()), "Remove the field. The chart's own version goes in targetRevision.")
	}
	if folder := spec.Get("path"); strings.HasPrefix(folder.Text(), "/") && !isSet(spec, "chart") {
		refuse(folder, fmt.Sprintf("the path %q is absolute", folder.Text()), `Leave out the first slash. The root of the repository is ".".`)
	}
	// Braces may be those of a template that is filled in before Argo CD sees the Application.
	if text := spec.Get("helm", "values"); !isSet(spec.Get("helm"), "valuesObject") && !strings.Contains(text.Text(), "{{") {
		if _, parses := declared.ParseValues(text.Text()); !parses {
			refuse(text, "the text of helm.values is not valid YAML", "Mend it, or write the values under valuesObject.")
		}
	}
	options := spec.Get("kustomize")
	for _, entry := range options.Get("images").Items() {
		if image, isKnown := a.expand(spec, entry); isKnown && len(imageOverride(image)) == 1 {
			refuse(entry, fmt.Sprintf("the image override %q has no tag, digest or new name", image), "Write it as IMAGE:TAG, IMAGE@DIGEST or IMAGE=OTHER:TAG.")
		}
	}
	if field := options.Get("labelIncludeTemplates"); field.Bool() && isSet(options, "commonLabels") && !isSet(options, "labelWithoutSelector") {
		refuse(field, "labelIncludeTemplates is set without labelWithoutSelector", "Set both, or neither.")
	}
	return found
}

func hint(word string, candidates []string) string {
	if question := suggest.DidYouMean(word, candidates); question != "" {
		return " (" + question + ")"
	}
	return ""
}

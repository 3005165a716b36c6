package kustomize

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

func failed(at spot, reason, remedy string) finding.Finding {
	return finding.Finding{
		Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit, At: at.position(),
		Message: "the kustomization does not build, so nothing is applied: " + reason, Remedy: remedy,
	}
}

func exceeded(at spot, reason string) finding.Finding {
	return finding.Finding{
		Rule: ruleid.LimitExceeded, Effect: finding.Aborted, Cure: finding.CureEdit, At: at.position(),
		Message: "the kustomization was not built: " + reason, Remedy: "Split it into smaller roots, or remove what makes it grow.",
	}
}

func skipped(at spot, message, remedy string) finding.Finding {
	return finding.Finding{Rule: ruleid.RenderSkipped, Effect: finding.Unchecked, At: at.position(), Message: message, Remedy: remedy}
}

func skippedRemote(at spot, what, reference string) finding.Finding {
	return skipped(at,
		fmt.Sprintf("the remote %s %q is not vendored, so it and what depends on it are not checked", what, withoutCredentials(reference)),
		"Run slipway vendor to fetch it. lint never uses the network.")
}

func skippedOutside(at spot, reference string) finding.Finding {
	found := skipped(at, fmt.Sprintf("%q leads outside the repository, so it was not read and is not checked", reference),
		"Move it into the repository. A clone has nothing at that path.")
	found.Effect = finding.Obstructed
	return found
}

func limitAmong(problems []manifest.Problem) (finding.Finding, bool) {
	if i := slices.IndexFunc(problems, func(problem manifest.Problem) bool { return problem.Rule == ruleid.LimitExceeded }); i >= 0 {
		return finding.FromProblem(problems[i]), true
	}
	return finding.Finding{}, false
}

func refusalsAmong(problems []manifest.Problem) []finding.Finding {
	var refusals []finding.Finding
	for _, problem := range problems {
		if problem.Refused {
			refusals = append(refusals, finding.FromProblem(problem))
		}
	}
	return refusals
}

// warningsAmong leaves refusals to the library, which has the last word: a transformer may rewrite
// a mapping, and so settle a duplicate key.
func warningsAmong(problems []manifest.Problem, built bool) []manifest.Problem {
	var warnings []manifest.Problem
	for _, problem := range problems {
		if problem.Refused && built && problem.Rule == ruleid.DuplicateKey {
			problem.Refused, problem.Message = false, "this key stands twice in one mapping; the build passes only because a transformer rewrites it"
		}
		if !problem.Refused {
			warnings = append(warnings, problem)
		}
	}
	return warnings
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// isAbsence reports whether the library failed for want of an object.
func isAbsence(message string) bool {
	return containsAny(message, "no matches for Id", "nothing selected by", "does not exist; cannot merge or replace",
		"does not match a config with the following GVK", "cannot be mapped to a field")
}

// isEncodingFault reports whether the library failed to turn an object into JSON.
func isEncodingFault(message string) bool {
	return containsAny(message, "already defined at line", "json: unsupported")
}

// explain words the failure of a step. A fault in a file's text is reported at its own line.
func (p *plan) explain(s *step, message string) []finding.Finding {
	var exact []finding.Finding
	switch {
	case s.resource != nil && !strings.Contains(message, "already registered id"):
		exact = refusalsAmong(s.resource.input.manifests().Problems)
	case s.patch != nil && !isAbsence(message):
		_, problems := s.patch.input.documents()
		exact = refusalsAmong(problems)
	}
	if len(exact) == 0 && isEncodingFault(message) {
		for _, other := range p.steps[s.layer.scope:] {
			if other.resource != nil {
				exact = append(exact, refusalsAmong(other.resource.input.manifests().Problems)...)
			}
		}
	}
	if len(exact) > 0 {
		return exact
	}
	if c, found := p.findCulprit(message); found {
		return []finding.Finding{c.fault}
	}
	reason, remedy := p.reword(s, message)
	fault := failed(s.at, reason, remedy)
	if s.patch != nil {
		fault.Doubts = p.result.ObjectDoubts
	}
	if at, found := innerPlace(s, message); found {
		fault.At, fault.Related = at.position(), []finding.Related{{At: fault.At, Message: "listed here"}}
	}
	return []finding.Finding{fault}
}

func (p *plan) explainUnwritable(marks []mark, message string) []finding.Finding {
	var exact []finding.Finding
	at := p.layers[0].top
	for i, m := range marks {
		s := p.steps[m.Step]
		if i == 0 {
			at = s.at
		}
		if s.resource != nil {
			exact = append(exact, refusalsAmong(s.resource.input.manifests().Problems)...)
			if object, found := s.resource.input.objects()[m.Identity]; found {
				at = object
			}
		} else if s.patch != nil {
			_, problems := s.patch.input.documents()
			exact = append(exact, refusalsAmong(problems)...)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return []finding.Finding{failed(at, "the object cannot be written as JSON: "+safeReason(message),
		"Check that its keys are strings, and that what a replacement puts into it has the type of the field.")}
}

// innerPlace narrows the failure of a step to a place in the file that it names.
func innerPlace(s *step, message string) (spot, bool) {
	if s.resource != nil && strings.Contains(message, "missing metadata.name") {
		for _, object := range s.resource.input.manifests().Objects {
			if !object.Get("metadata", "name").Exists() || object.Get("metadata", "name").Data() == "" {
				return spotOf(object).key("metadata"), true
			}
		}
	}
	if s.patch == nil {
		return spot{}, false
	}
	documents := s.patch.documents()
	for _, document := range documents {
		for i, operation := range document.value.Items() {
			if path := operation.Get("path").Text(); path != "" && (strings.Contains(message, path+":") || strings.Contains(message, `"`+path+`"`)) {
				return document.item(i).key("path"), true
			}
		}
		name := document.key("metadata").key("name")
		if isAbsence(message) && strings.Contains(message, document.value.Get("kind").Text()+".") && strings.Contains(message, "/"+name.value.Text()+".") {
			return name, true
		}
	}
	if len(documents) == 1 && strings.Contains(message, "wrong node kind") {
		return documents[0], true
	}
	return spot{}, false
}

// reword gives the reason and the remedy for the common errors of the library, and else its own words.
func (p *plan) reword(s *step, message string) (reason, remedy string) {
	after := func(text string) string {
		_, rest, _ := strings.Cut(message, text)
		id, _, _ := strings.Cut(rest, " ")
		return describeID(strings.TrimRight(id, `;:'"\`))
	}
	switch {
	case strings.Contains(message, "already registered id: "):
		return "this entry brings " + after("already registered id: ") + " a second time", "Define the object once, and patch it where it must differ."
	case strings.Contains(message, "no matches for Id "):
		return "the patch aims at " + after("no matches for Id ") + ", which is not among the resources",
			"Make the patch's apiVersion, kind, name and namespace those of the object in the base."
	case strings.Contains(message, "nothing selected by "):
		return "the source of the replacement is not among the resources", "Correct the source's kind, name and namespace."
	case strings.Contains(message, "cannot merge or replace"):
		return "the generator merges into or replaces an object that no base has", "Give it the name and namespace of that object, or remove behavior."
	case strings.Contains(message, "behavior must be merge or replace"):
		return "the generator makes an object that exists already", "Add behavior: merge or behavior: replace, or give it another name."
	case strings.Contains(message, "does not match a config with the following GVK"):
		return fmt.Sprintf("no workload is named %q", s.at.field("name").value.Text()), "Name a Deployment, StatefulSet, ReplicaSet or ReplicationController among the resources."
	case strings.Contains(message, "cannot be mapped to a field"):
		return fmt.Sprintf("the var %q refers to an object that is not among the resources", s.variable), "Correct its objref."
	case strings.Contains(message, "not found in corresponding resource"):
		return fmt.Sprintf("the var %q refers to a field that its object does not have", s.variable), "Correct its fieldref."
	case strings.Contains(message, "missing metadata.name") && s.write == nil:
		return "the name of an object ends up empty", "Give a value to the var or the patch that sets the name."
	case strings.Contains(message, "missing metadata.name"):
		return "an object has no metadata.name", "Give it a name. kustomize needs one even beside generateName."
	case strings.Contains(message, "wrong node kind"):
		return "a field is a list, a mapping or a single value in one place and another of these in the other (" + safeReason(message) + ")",
			"Give the field the same form in the patch and in the base; look for a missing dash."
	}
	return p.realNames(safeReason(message)), "Correct this entry. kustomize build shows the same fault."
}

// describeID rewrites kustomize's Kind.version.group/name.namespace.
func describeID(id string) string {
	gvk, name, _ := strings.Cut(id, "/")
	kind, _, _ := strings.Cut(gvk, ".")
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return id
	}
	if namespace := name[dot+1:]; namespace != "[noNs]" {
		return fmt.Sprintf("%s %q in namespace %q", kind, name[:dot], namespace)
	}
	return fmt.Sprintf("%s %q", kind, name[:dot])
}

var (
	fileNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(filePrefix + `\d+`) })
	wrappers  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^.*(?:recursed (?:accumulation of|merging from) path '[^']*': |resources from '[^']*': |` +
			"with config: `.*`: |loading generator plugins: )")
	})
)

// safeReason cuts an error of the library's down to its cause, and before it quotes any content,
// which may be a Secret's.
func safeReason(message string) string {
	message = strings.ReplaceAll(wrappers().ReplaceAllString(message, ""), `\n`, "\n")
	message = strings.Replace(message, "unmarshal errors:\n ", "", 1)
	for _, quote := range []string{"\n", "{", "map[", "`", "literal sources", " for value ", "utf8 bytes", "separator:", "': must build", "with value", "parsing \"", "[patch:"} {
		message, _, _ = strings.Cut(message, quote)
	}
	return strings.Trim(strings.ReplaceAll(message, `\`, ""), ` :["`)
}

// realNames replaces the names that the library knows files and folders by.
func (p *plan) realNames(text string) string {
	return regexp.MustCompile(`(?:[./\\]*slipway-(?:layer|step|file)-\d+)+`).ReplaceAllStringFunc(text, func(name string) string {
		name = name[strings.LastIndex(name, "slipway-"):]
		if id, ok := virtualNumber(layerPrefix, name); ok && id < len(p.layers) {
			return p.layers[id].dir
		}
		if index, ok := virtualNumber(filePrefix, name); ok && index < len(p.inputs) {
			return p.inputs[index].name
		}
		if id, ok := virtualNumber(stepPrefix, name); ok && id < len(p.steps) {
			if s := p.steps[id]; s.resource != nil {
				return s.resource.input.name
			} else if s.patch != nil && s.patch.input.name != "" {
				return s.patch.input.name
			}
		}
		return "this entry"
	})
}

package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/suggest"
)

const (
	// rulePrefix starts the name of each package that is a rule in slipway's own form.
	rulePrefix = "slipway.rules."
	// formVersion is that of the form: the METADATA, the input and the results.
	formVersion = 1
)

var customKeys = []string{"version", "severity", "pack", "scope", "kinds", "remedy", "args", "failing", "mended"}

// header is the start of a Rego file. It is read without a Rego parser, so that listing the rules is cheap.
type header struct {
	// metadata is the YAML of the package's METADATA comment, with each line at its place in the file.
	metadata    []byte
	packageName string
	at          source.Position
}

func readHeader(file, text string) header {
	h := header{at: source.Position{File: file, Column: 1}}
	inBlock := false
	for line := range strings.Lines(text) {
		h.at.Line++
		comment, isComment := strings.CutPrefix(strings.TrimLeft(line, " \t"), "#")
		if inBlock = inBlock && isComment; inBlock {
			h.metadata = append(h.metadata, strings.TrimPrefix(comment, " ")...)
			continue
		}
		if words := strings.Fields(line); len(words) > 1 && words[0] == "package" {
			h.packageName = words[1]
			break
		}
		inBlock, h.metadata = isComment && strings.TrimSpace(comment) == "METADATA", append(h.metadata, '\n')
	}
	return h
}

// describe returns the rule that a header declares, without its query. scopes are those that it may ask for.
func (h header) describe(scopes ...scope) (*rule, error) {
	documents, problems := manifest.Parse(h.at.File, h.metadata, manifest.Kubectl)
	if len(problems) > 0 {
		return nil, fmt.Errorf("%v: the METADATA does not parse: %s", problems[0].At, problems[0].Message)
	}
	var document manifest.Document
	if len(documents) > 0 {
		document = documents[0]
	}
	name := strings.NewReplacer("_", "-", ".", "-").Replace(strings.TrimPrefix(h.packageName, rulePrefix))
	text := func(path ...string) string { return strings.TrimSpace(document.Root.Get(path...).Text()) }
	custom := document.Root.Get("custom")
	r := &rule{
		Rule: analyzers.Rule{
			Name: name, Severity: cmp.Or(finding.Severity(text("custom", "severity")), finding.Error),
			Summary: cmp.Or(text("title"), "The policy in "+h.at.File+"."), Why: text("description"),
			Remedy: text("custom", "remedy"), Pack: text("custom", "pack"),
			Example: analyzers.Example{Args: text("custom", "args"), Failing: custom.Get("failing").Text(), Mended: custom.Get("mended").Text()},
		},
		scope: cmp.Or(scope(text("custom", "scope")), scopeObject), kinds: custom.Get("kinds").Texts(),
		packageName: h.packageName, at: h.at,
	}
	if key, fault := r.faultIn(custom, scopes); fault != "" {
		return nil, fmt.Errorf("%v: %s", document.Origin.Locate(manifest.NewPath("custom", key)).Key, fault)
	}
	return r, nil
}

func (r *rule) faultIn(custom manifest.Value, scopes []scope) (key, fault string) {
	for _, key := range custom.Keys() {
		if !slices.Contains(customKeys, key) {
			hint := cmp.Or(suggest.DidYouMean(key, customKeys), "the keys are "+strings.Join(customKeys, ", "))
			return key, fmt.Sprintf("the METADATA has an unknown key %q; %s", key, hint)
		}
	}
	switch version, _ := custom.Get("version").Int(); {
	case custom.Get("version").Exists() && version != formVersion:
		return "version", fmt.Sprintf("the rule is written for version %v of the input, and this slipway has only version %d", custom.Get("version").Data(), formVersion)
	case r.Severity.Rank() == 0:
		return "severity", fmt.Sprintf("the severity %q is none of error, warning and note", r.Severity)
	case !slices.Contains(scopes, r.scope):
		return "scope", fmt.Sprintf("the scope %q is neither object nor bundle", r.scope)
	case custom.Get("kinds").Exists() && len(r.kinds) == 0:
		return "kinds", "kinds must be a list of names, such as [Deployment, Service]"
	}
	return "", ""
}

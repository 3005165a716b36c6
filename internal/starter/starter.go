// Package starter drafts a first settings file from what a run found.
package starter

import (
	"bytes"
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/session"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/workdir"
	"github.com/slipway-lint/slipway/schemas"
)

const bundlesShown = 8

//go:embed settings.yaml.tmpl
var layout string

// Draft is a settings file, and how many prerequisites it assumes.
type Draft struct {
	Text    []byte
	Assumed int
	// SetLeftOut counts the values of --set that were not written, since they hold a secret.
	SetLeftOut int
}

type page struct {
	*settings.Profile
	Newest   schemas.Version
	Appliers []string
	Policy   settings.List[settings.Path]
	Bundles  []string
	Clusters []string
	More     int
	Packs    []string

	Namespaces, APIGroups []prerequisite
	Objects               map[string][]prerequisite
}

// prerequisite is something that the manifests need and do not make.
type prerequisite struct {
	Name, NeededAt string
	// Doubted is true for what is known to be missing, or looks like a slip of the pen.
	Doubted bool
}

// New drafts the settings of the linter's one PATH, a folder. They hold its flags, and what the result misses.
func New(linter *session.Session, result *session.Result) (*Draft, error) {
	here := linter.Settings.Here
	dir := workdir.Dir(here.Abs(linter.Paths[0]))
	inDir := func(name string) string { return dir.Rel(here.Abs(name)) }
	p := &page{
		Profile: new(*linter.Settings.For(linter.Paths[0])), Policy: linter.Settings.Policy, Newest: schemas.Newest(),
		Appliers: settings.Applier("").Choices(), Objects: map[string][]prerequisite{},
	}
	for _, b := range result.Tree.Bundles[:min(bundlesShown, len(result.Tree.Bundles))] {
		p.Bundles = append(p.Bundles, inDir(b.Path)+", by "+string(b.Applier))
	}
	p.More = len(result.Tree.Bundles) - len(p.Bundles)
	for _, rule := range result.Report.Rules {
		if rule.Pack != "" && !slices.Contains(p.Packs, rule.Pack) {
			p.Packs = append(p.Packs, rule.Pack)
		}
	}
	secrets, given := result.Report.Secrets, len(p.Set)
	p.Clusters = slices.DeleteFunc(result.Tree.Clusters(), func(name string) bool { return secrets.Name(name) != name })
	p.Set = slices.DeleteFunc(slices.Clone(p.Set), func(assignment string) bool { return secrets.Name(assignment) != assignment })
	draft := &Draft{Assumed: p.addPrerequisites(secrets.Findings(result.Report.Findings), inDir), SetLeftOut: given - len(p.Set)}
	parsed, err := template.New("").Funcs(template.FuncMap{
		"join": strings.Join, "plain": escape.Terminal, "quote": strconv.QuoteToASCII,
		"list": func(texts settings.List[string]) string {
			return flowList(texts, func(text string) string { return text })
		},
		"paths": func(names settings.List[settings.Path]) string { return flowList(names.Strings(), keepingEmpty(inDir)) },
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, p)
	draft.Text = text.Bytes()
	return draft, err
}

func keepingEmpty(rename func(string) string) func(string) string {
	return func(name string) string {
		if name == settings.EmptyCluster {
			return name
		}
		return rename(name)
	}
}

func flowList(texts []string, convert func(string) string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.QuoteToASCII(convert(text))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// addPrerequisites returns how many of them are assumed.
func (p *page) addPrerequisites(findings []finding.Finding, inDir func(string) string) (assumed int) {
	missing := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !settings.Assumable(f.Rule) })
	slices.SortFunc(missing, func(a, b finding.Finding) int { return strings.Compare(a.Subject, b.Subject) })
	for _, f := range missing {
		words := strings.Fields(f.Subject)
		// A name with a wildcard in it would assume more than was found.
		if len(words) != 2 || strings.ContainsAny(words[1], "*?[") {
			continue
		}
		kind, needed := words[0], prerequisite{
			Name: words[1], NeededAt: inDir(f.At.File),
			Doubted: f.Severity() == finding.Error || strings.Contains(strings.ToLower(f.Message+f.Remedy), "did you mean"),
		}
		switch kind {
		case "Namespace":
			p.Namespaces = append(p.Namespaces, needed)
		case "APIGroup":
			p.APIGroups = append(p.APIGroups, needed)
		default:
			p.Objects[kind] = append(p.Objects[kind], needed)
		}
		if !needed.Doubted {
			assumed++
		}
	}
	return assumed
}

package argocd

import (
	"context"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/gotemplate"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/worker"
)

// The limits of one ApplicationSet. A generator that passes one counts as unknown.
const (
	// maxGenerated is the most results of one generator.
	maxGenerated = 1000
	// maxRuns is how often generators are run. The second of a matrix runs for each result of the first.
	maxRuns = 10_000
)

// Tree shows generators what the input holds.
type Tree interface {
	// Checkout returns what the tree holds of a repository.
	Checkout(declared.Repository) Checkout
	// Read returns a file of a checkout, and the name that findings know it by.
	Read(file string) (name string, data []byte, err error)
	// HasNewGlobbing reports whether Argo CD is shown to match the paths of files as a shell does.
	HasNewGlobbing() bool
	ClusterSecrets() []ClusterSecret
}

// generation works out one ApplicationSet.
type generation struct {
	ctx  context.Context
	set  *manifest.Object
	tree Tree
	// isGo is true for Go templates, whose parameters nest. The others have dotted names.
	isGo    bool
	options gotemplate.Request
	engine  *gotemplate.Engine
	// stop is the error after which no template is filled in.
	stop error
	// outer is the result of a matrix's first generator, while the second runs for it.
	outer  parameters
	runs   int
	names  map[string]bool
	faults []finding.Finding
}

// Generate returns what the Applications of a set declare, and what is wrong with the set. What cannot be
// worked out is unknown in them.
func Generate(ctx context.Context, set *manifest.Object, tree Tree) ([]*declared.Declaration, render.Result) {
	return generate(ctx, set, tree, worker.DefaultLimits())
}

func generate(ctx context.Context, set *manifest.Object, tree Tree, limits worker.Limits) ([]*declared.Declaration, render.Result) {
	g := &generation{
		ctx: ctx, set: declared.WithPlaceholders(set), tree: tree, isGo: set.Get("spec", "goTemplate").Bool(),
		engine: gotemplate.NewEngine(limits), names: map[string]bool{},
	}
	g.readOptions()
	var declarations []*declared.Declaration
	for _, generator := range g.set.Get("spec", "generators").Items() {
		for _, kind := range kindsOf(generator) {
			blank := g.blankApplication(generator.Get(kind, "template"))
			for _, given := range g.run(generator, kind, 0) {
				before := len(g.faults)
				if application, ok := g.application(blank, given); ok {
					declarations = append(declarations, given.declare(application))
				} else if given.isRest {
					g.faults = g.faults[:before]
				}
			}
		}
	}
	// Where Argo CD stops at a fault, the Applications that are left out may provide anything.
	result := render.Result{Findings: g.faults, Incomplete: len(g.faults) > 0}
	for i := range result.Findings {
		if result.Findings[i].Object != nil {
			result.Findings[i].Object = set
		}
	}
	if g.stop != nil {
		result.Add(gotemplate.Stopped(set, g.stop))
	}
	return declarations, result
}

func (g *generation) readOptions() {
	for _, option := range g.set.Get("spec", "goTemplateOptions").Items() {
		switch text := option.Text(); {
		case slices.Contains([]string{"missingkey=error", "missingkey=zero", "missingkey=default", "missingkey=invalid"}, text):
			g.options.IsStrict, g.options.ZeroesMissing = text == "missingkey=error", text == "missingkey=zero"
		case g.isGo && !declared.HoldsPlaceholder(text):
			g.refuse(parameters{}, option.Path(), fmt.Sprintf("Go templates have no option %q", text), "The only option is missingkey, with error, zero, default or invalid.")
		}
	}
}

// refusal returns the finding for a fault that keeps Argo CD from generating anything.
func (g *generation) refusal(given parameters, problem, remedy string) finding.Finding {
	return finding.Finding{
		Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit, Remedy: remedy, Doubts: given.allDoubts().And(g.outer.allDoubts()),
		Message: fmt.Sprintf("%s, so ApplicationSet %s creates and updates no Application", problem, g.set.Name()),
	}
}

func (g *generation) refuse(given parameters, field manifest.Path, problem, remedy string) {
	g.report(g.refusal(given, problem, remedy).On(g.set, field))
}

// report keeps one finding for each place, the surest, however many Applications run into it.
func (g *generation) report(fault finding.Finding) {
	switch i := slices.IndexFunc(g.faults, func(other finding.Finding) bool { return other.At == fault.At && other.Rule == fault.Rule }); {
	case i < 0:
		g.faults = append(g.faults, fault)
	case len(fault.Doubts) < len(g.faults[i].Doubts):
		g.faults[i] = fault
	}
}

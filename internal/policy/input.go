package policy

import (
	"cmp"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
)

// input is what one evaluation is given.
type input struct {
	value ast.Value
	// places are what each id in it stands for. There is at least one.
	places [][]place
}

// place is a field of an object, below which a result's own field lies.
type place struct {
	step *rehearsal.Step
	base manifest.Value
}

// entry is an object that is converted at most once, however many rules are given it.
type entry struct {
	step   *rehearsal.Step
	object func() *ast.Term
}

func newInput(value *ast.Term, entries ...entry) *input {
	if len(entries) == 0 {
		return nil
	}
	in := &input{value: value.Value, places: make([][]place, len(entries))}
	for i, e := range entries {
		in.places[i] = []place{{step: e.step}}
	}
	return in
}

func commonFields(run *rehearsal.Run) [][2]*ast.Term {
	return [][2]*ast.Term{
		number("version", formVersion),
		field("target", mapping(text("version", run.Target.Version.String()), number("minor", int(run.Target.Version)))),
		field("bundle", mapping(text("name", run.Bundle.Name), text("applier", string(run.Bundle.Applier)))),
	}
}

func objectInput(common [][2]*ast.Term, e entry) *input {
	return newInput(mapping(slices.Concat(common, e.fields())...), e)
}

func bundleInput(common [][2]*ast.Term, entries []entry) *input {
	items := listOf(entries, func(id int, e entry) *ast.Term { return mapping(append(e.fields(), number("id", id))...) })
	return newInput(mapping(append(slices.Clip(common), field("items", items))...), entries...)
}

func combinedInput(entries []entry) *input {
	entries = slices.Clone(entries)
	files := make(map[*rehearsal.Step]string, len(entries))
	for _, e := range entries {
		files[e.step] = fileOf(e.step.Object)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(files[a.step], files[b.step]) })
	return newInput(listOf(entries, func(_ int, e entry) *ast.Term {
		return mapping(text("path", files[e.step]), field("contents", e.object()))
	}), entries...)
}

func (e entry) fields() [][2]*ast.Term {
	fields := [][2]*ast.Term{field("object", e.object()), text("namespace", e.step.Namespace)}
	if pods := e.step.Item.Pods; pods != nil {
		fields = append(fields, field("pod", e.pod(pods)))
	}
	return fields
}

func (e entry) pod(pods *cluster.Pods) *ast.Term {
	inits := len(pods.Spec().Get("initContainers").Items())
	containers := listOf(pods.Containers(), func(i int, container manifest.Value) *ast.Term {
		return mapping(field("field", pathTerm(container.Path())), field("spec", e.part(container)), flag("init", i < inits))
	})
	return mapping(
		field("field", pathTerm(pods.Spec().Path())), field("spec", e.part(pods.Spec())),
		field("metadata", e.part(pods.Template.Get("metadata"))), field("containers", containers), flag("finite", pods.Finite),
	)
}

// part returns a mapping of the converted object, or an empty one in place of anything else.
func (e entry) part(value manifest.Value) *ast.Term {
	if value.Map() == nil {
		return mapping()
	}
	term := e.object()
	for _, segment := range value.Path() {
		if segment.IsIndex {
			term = term.Get(ast.InternedTerm(segment.Index))
		} else {
			term = term.Get(ast.InternedTerm(segment.Key))
		}
		if term == nil {
			return mapping()
		}
	}
	return term
}

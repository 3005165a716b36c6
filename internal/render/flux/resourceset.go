package flux

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/gotemplate"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/worker"
)

const operatorGroup = "fluxcd.controlplane.io"

func isResourceSet(object *manifest.Object) bool {
	return object.Kind() == "ResourceSet" && object.GVK().Group == operatorGroup
}

func isDisabled(object *manifest.Object) bool {
	return object.Annotation(operatorGroup+"/reconcile") == "disabled"
}

func (r reader) resourceSet() *declared.Declaration {
	declaration := &declared.Declaration{
		Tool: declared.ResourceSet, Object: r.object, IsSuspended: isDisabled(r.object),
		Options: declared.Options{Waits: r.spec.Get("wait").Bool(), Prunes: true},
	}
	if len(r.spec.Get("steps").Items()) > 1 {
		declaration.Guesses = declaration.Guesses.With(finding.Inferred, "the steps of the ResourceSet are judged as one apply")
	}
	return declaration
}

// setBuild is the rendering of one ResourceSet.
type setBuild struct {
	render.Result
	set *manifest.Object
	met map[[4]string]bool
}

// RenderResourceSet returns the objects that the Flux Operator makes of a ResourceSet.
func RenderResourceSet(ctx context.Context, set *manifest.Object, namespace string, view *declared.View) render.Result {
	written := declared.WithPlaceholders(set)
	r := reader{object: written, spec: written.Get("spec"), namespace: namespace, view: view}
	b := &setBuild{set: set, met: map[[4]string]bool{}}
	fields, request := r.templates()
	inputs, areAll := r.inputs()
	engine := gotemplate.NewEngine(worker.DefaultLimits())
	for _, given := range inputs {
		outputs, err := engine.Fill(ctx, request, given)
		if err != nil {
			return gotemplate.Stopped(set, err)
		}
		for i, output := range outputs {
			b.add(fields[i], output)
		}
	}
	b.Incomplete = b.Incomplete || !areAll
	if r.spec.Get("commonMetadata").Exists() {
		b.Edit(func(object *manifest.Object) *manifest.Object { return withCommonMetadata(object, set) })
	}
	return b.Result
}

// templates returns each field that holds a template, and a request to fill them in.
func (r reader) templates() (fields []manifest.Value, request gotemplate.Request) {
	request = gotemplate.Request{Dialect: gotemplate.ResourceSet, IsStrict: true}
	for _, part := range append([]manifest.Value{r.spec}, r.spec.Get("steps").Items()...) {
		for _, resource := range part.Get("resources").Items() {
			// What was read from YAML can be written as YAML.
			text, _ := yaml.Marshal(resource.Data())
			fields, request.Templates = append(fields, resource), append(request.Templates, string(text))
		}
		if field := part.Get("resourcesTemplate"); field.Text() != "" {
			fields, request.Templates = append(fields, field), append(request.Templates, field.Text())
		}
	}
	return fields, request
}

func (b *setBuild) add(field manifest.Value, output gotemplate.Output) {
	file := manifest.Read("", []byte(output.Text), manifest.Kubectl)
	isBroken := slices.ContainsFunc(file.Problems, func(problem manifest.Problem) bool { return problem.Refused && problem.Rule == ruleid.YAMLSyntax })
	switch {
	case output.Problem != "":
		b.refuse(field, "the template fails ("+output.Problem+")", "Correct the template, or give each input what it reads. The function get allows a key to be missing.")
	case isBroken && !declared.HoldsPlaceholder(output.Text):
		b.refuse(field, "the template gives no valid YAML", "Check its indentation, and quote the values that it fills in.")
	case output.IsUndecided || slices.ContainsFunc(file.Problems, func(problem manifest.Problem) bool { return problem.Refused }):
		b.report(field, finding.Finding{
			Rule: ruleid.RenderSkipped, Effect: finding.Unchecked,
			Message: fmt.Sprintf("what this template of ResourceSet %s gives is not checked: it cannot be worked out offline", b.set.Name()),
			Remedy:  "Run slipway on the output of flux-operator build resourceset.",
		})
	default:
		for _, object := range file.Objects {
			b.addObject(field, object.Content)
		}
	}
}

// addObject keeps the first of each name, as the operator does.
func (b *setBuild) addObject(field manifest.Value, content map[string]any) {
	object := &manifest.Object{Content: content, Origin: &setOrigin{b.set, field}, Provisional: b.set.Provisional}
	key := [4]string{object.GVK().Group, object.Kind(), object.Namespace(), object.Name()}
	if declared.HoldsPlaceholder(object.APIVersion() + object.Kind()) {
		b.Incomplete = true
		return
	}
	if b.met[key] || isDisabled(object) {
		return
	}
	if slices.ContainsFunc(object.Get("metadata", "annotations").Keys(), func(name string) bool {
		return strings.HasPrefix(name, operatorGroup+"/") && strings.HasSuffix(name, "From")
	}) {
		// The operator fills it from an object in the cluster.
		object.Unknown = []manifest.Path{manifest.NewPath("data"), manifest.NewPath("stringData"), manifest.NewPath("type")}
	}
	object.Provisional = object.Provisional || declared.HoldsPlaceholder(object.Annotation(operatorGroup+"/reconcile"))
	b.met[key], b.Objects = true, append(b.Objects, render.WithPlaceholdersUnknown(object))
}

func (b *setBuild) refuse(field manifest.Value, problem, remedy string) {
	b.report(field, finding.Finding{
		Rule: ruleid.RenderFailed, Effect: finding.Refused, Cure: finding.CureEdit, Remedy: remedy,
		Message: fmt.Sprintf("%s, so ResourceSet %s applies nothing", problem, b.set.Name()),
	})
}

// report keeps one finding of a rule for each template, however many inputs run into it.
func (b *setBuild) report(field manifest.Value, found finding.Finding) {
	found, b.Incomplete = found.OnKey(b.set, field.Path()), true
	if !slices.ContainsFunc(b.Findings, func(other finding.Finding) bool { return other.At == found.At && other.Rule == found.Rule }) {
		b.Findings = append(b.Findings, found)
	}
}

// setOrigin places the fields of an object in the template that gave it.
type setOrigin struct {
	set      *manifest.Object
	template manifest.Value
}

func (o *setOrigin) Locate(path manifest.Path) manifest.Place {
	place := o.set.Locate(slices.Concat(o.template.Path(), path))
	place.Literal = false
	return place
}

// Unwrap returns the origin of the ResourceSet.
func (o *setOrigin) Unwrap() manifest.Origin { return o.set.Origin }

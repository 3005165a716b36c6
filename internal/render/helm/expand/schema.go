package expand

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

const schemaFile = "values.schema.json"

// violation is one way in which the values miss their schema.
type violation struct {
	value manifest.Value
	// problem completes a sentence about the value, and never quotes it.
	problem string
	// unset is true when giving a value would mend it.
	unset bool
}

func (r *run) checkSchemas() {
	top, err := r.renderValues()
	if err != nil {
		return
	}
	values := manifest.NewValue(valuesIn(top))
	eachChart(r.root, func(c *chart.Chart) {
		if own := values.At(valuesPrefix(c)); c.Schema != nil && own.Map() != nil {
			r.checkSchema(c, own)
		}
	})
}

func (r *run) checkSchema(c *chart.Chart, values manifest.Value) {
	at := r.homeOf(c).top(schemaFile)
	schema, whole, err := compileSchema(c.Schema)
	if err != nil {
		// A file that is named by its URL may be on the machine that runs Helm.
		if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok && strings.HasPrefix(load.URL, "file:///") && !strings.Contains(string(c.Schema), load.URL) {
			r.report(Failed(at, fmt.Sprintf("%s refers to the file %s, and Helm looks for no such file in a chart", schemaFile, oneLine(strings.TrimPrefix(load.URL, "file:///"))),
				"Copy that schema into $defs, and refer to it there."))
		} else if whole && !ok {
			r.report(Failed(at, schemaFile+" is not a valid JSON schema: "+oneLine(err.Error()), "Mend the schema."))
		}
		return
	}
	failure, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(values.Data()))
	if !ok {
		return
	}
	found := violations(failure, values, whole)
	slices.SortFunc(found, func(a, b violation) int {
		return strings.Compare(a.value.Path().String()+a.problem, b.value.Path().String()+b.problem)
	})
	var unset []manifest.Path
	for _, each := range found {
		path := each.value.Path()
		if each.unset && (r.awaitsValues() || len(r.missing) > 0) {
			unset = append(unset, path)
			continue
		}
		reason := fmt.Sprintf("%s says that %s %s", schemaFile, describeValues([]manifest.Path{path}), each.problem)
		refusal := Failed(r.positionOfValue(path, each.value.Data(), at), reason, "Change the value, or the schema.")
		if line, ok := r.locateValue(path, each.value.Data()); ok {
			refusal.Field = line.Inline
		}
		if r.mayBeUnknown(path) {
			refusal.Doubts = refusal.Doubts.With(finding.UnknownValue, "a value that is outside the input may take its place")
		}
		if r.input.UpgradeSkipsSchema {
			refusal.Doubts = refusal.Doubts.With(finding.Inferred, "an upgrade skips the schema, and the release may exist already")
		}
		r.report(refusal)
		r.doubtAll()
	}
	if len(unset) > 0 {
		r.skipForValues(at, unset, "")
	}
}

// mayBeUnknown reports whether the install may have another value at a path.
func (r *run) mayBeUnknown(path manifest.Path) bool {
	keys := r.input.UnknownKeys
	return r.input.ValuesUnknown && (len(keys) == 0 || len(path) == 0 || slices.Contains(keys, path[0].Key))
}

// compileSchema leaves out the references that Helm would fetch, and reports whether there were none.
func compileSchema(text []byte) (schema *jsonschema.Schema, whole bool, err error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, true, err
	}
	whole = !dropOutsideReferences(document)
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(schemaAddress, document); err != nil {
		return nil, whole, err
	}
	schema, err = compiler.Compile(schemaAddress)
	return schema, whole, err
}

func violations(failure *jsonschema.ValidationError, values manifest.Value, whole bool) []violation {
	value := descend(values, failure.InstanceLocation)
	var found []violation
	for _, cause := range failure.Causes {
		found = append(found, violations(cause, values, whole)...)
	}
	switch broken := failure.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		return found
	case *kind.Required:
		for _, name := range broken.Missing {
			found = append(found, violation{value: value.Get(name), problem: "must be set", unset: true})
		}
		return found
	case *kind.AdditionalProperties:
		for _, name := range broken.Properties {
			found = append(found, violation{value: value.Get(name), problem: "is not one that the chart takes"})
		}
		return found
	case *kind.OneOf, *kind.Not:
		// A reference that was left out matches anything, which can break these two.
		if !whole {
			return nil
		}
	}
	unset := isEmpty(value.Data()) || slices.ContainsFunc(found, func(v violation) bool { return v.unset })
	return []violation{{value: value, problem: problemOf(failure.ErrorKind), unset: unset}}
}

func problemOf(broken jsonschema.ErrorKind) string {
	switch typed := broken.(type) {
	case *kind.Type:
		return fmt.Sprintf("must be of type %s, not %s", strings.Join(typed.Want, " or "), typed.Got)
	case *kind.Enum:
		return oneLine(fmt.Sprintf("must be one of %v", typed.Want))
	case *kind.Pattern:
		return oneLine("must match " + typed.Want)
	case *kind.Minimum:
		return "must be at least " + typed.Want.RatString()
	case *kind.Maximum:
		return "must be at most " + typed.Want.RatString()
	}
	if keyword := broken.KeywordPath(); len(keyword) > 0 {
		return fmt.Sprintf("must meet its %q rule", keyword[0])
	}
	return "is not allowed"
}

func descend(value manifest.Value, steps []string) manifest.Value {
	for _, step := range steps {
		if index, err := strconv.Atoi(step); err == nil && value.Map() == nil {
			value = value.At(manifest.Path{}.Index(index))
		} else {
			value = value.Get(step)
		}
	}
	return value
}

package argocd

import (
	"cmp"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/schemas"
)

func (a Application) helm(source manifest.Value) declared.Helm {
	spec := source.Get("helm")
	values, parsed := spec.Get("valuesObject").Map(), true
	if values == nil {
		values, parsed = declared.ParseValues(spec.Get("values").Text())
	}
	options := declared.Helm{
		Request: helm.Request{
			ReleaseName: cmp.Or(declared.KnownText(a.Object, spec.Get("releaseName")), declared.KnownText(a.Object, a.Get("metadata", "name"))),
			Namespace:   cmp.Or(declared.KnownText(a.Object, spec.Get("namespace")), a.DestinationNamespace()),
			NoCluster:   true, APIVersions: spec.Get("apiVersions").Texts(), Values: values,
			Declaration: a.Object, ValuesField: spec.Get("valuesObject").Path(),
			ValuesUnknown: !parsed || !declared.IsKnown(a.Object, spec),
		},
		SkipsMissingFiles: spec.Get("ignoreMissingValueFiles").Bool(), SkipsCRDs: spec.Get("skipCrds").Bool(),
	}
	request := &options.Request
	if spec.Get("valuesObject").Map() == nil && values != nil {
		request.ValueSources = []helm.ValueSource{{Origin: a.Origin, Value: spec.Get("values")}}
	}
	if version, err := schemas.ParseVersion(spec.Get("kubeVersion").Text()); err == nil {
		request.KubeVersion = version
	}
	for _, parameter := range spec.Get("parameters").Items() {
		list := &request.SetValues
		if parameter.Get("forceString").Bool() {
			list = &request.SetStrings
		}
		value, isKnown := a.expand(source, parameter.Get("value"))
		if !isKnown {
			// A template's braces would be read as a list.
			value, request.ValuesUnknown = strings.ReplaceAll(value, "{", `\{`), true
		}
		*list = append(*list, parameter.Get("name").Text()+"="+escapeCommas(value))
	}
	// A schema would judge the placeholders that stand for unknown values.
	request.SkipsSchema = request.ValuesUnknown || spec.Get("skipSchemaValidation").Bool()
	for _, entry := range spec.Get("valueFiles").Items() {
		if file, ok := a.valueFile(source, entry); ok {
			options.ValueFiles = append(options.ValueFiles, file)
		} else {
			request.ValuesUnknown = true
		}
	}
	for _, parameter := range spec.Get("fileParameters").Items() {
		if file, ok := a.valueFile(source, parameter.Get("path")); ok {
			options.FileParameters = append(options.FileParameters, declared.FileParameter{Name: parameter.Get("name").Text(), File: file})
		} else {
			request.ValuesUnknown = true
		}
	}
	return options
}

// escapeCommas keeps a value in one piece for --set, unless it is written as a list.
func escapeCommas(value string) string {
	if strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}") {
		return value
	}
	return strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
}

// lender returns the source whose ref a path starts with, and the rest of the path.
func (a Application) lender(name string) (spec manifest.Value, rest string, found bool) {
	first, rest, _ := strings.Cut(name, "/")
	for _, spec := range a.Sources() {
		if ref := spec.Get("ref").Text(); ref != "" && first == "$"+ref {
			return spec, "/" + rest, true
		}
	}
	return manifest.Value{}, name, false
}

// valueFile reads a path that starts at the chart, at the root of its repository, or at that of a ref.
func (a Application) valueFile(source, entry manifest.Value) (file declared.ValueFile, isKnown bool) {
	holder, name, isLent := a.lender(entry.Text())
	if !isLent {
		holder = source
	}
	name, isKnown = a.expandText(source, name)
	file = declared.ValueFile{Path: name, Field: entry.Path()}
	if strings.HasPrefix(name, "/") && holder.Get("chart").Text() == "" {
		file.Repository = new(repositoryOf(a.Object, holder, "targetRevision"))
	}
	return file, isKnown && name != "" && !strings.Contains(name, "://") && !a.IsPartlyUnknown(entry)
}

package gotemplate

import (
	"errors"
	"regexp"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/render/helm/expand"
)

// inputsFunction is how the template of a ResourceSet gets its data.
const inputsFunction = "inputs"

func functionsOf(dialect Dialect) template.FuncMap {
	var functions template.FuncMap
	if dialect == ResourceSet {
		functions = sprig.HermeticTxtFuncMap()
		functions["slugify"] = func(text string) string { return slugOf(text, 63, true) }
		functions["toYaml"], functions["mustToYaml"] = toYAML, toYAML
	} else {
		functions = sprig.TxtFuncMap()
		functions["normalize"], functions["slugify"] = Normalize, slugify
		functions["fromYaml"], functions["fromYamlArray"] = fromYAML[map[string]any], fromYAML[[]any]
		functions["toYaml"] = func(value any) (string, error) {
			text, err := toYAML(value)
			return strings.TrimSuffix(text, "\n"), err
		}
	}
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	for name, steady := range expand.SteadyFunctions() {
		if functions[name] != nil {
			functions[name] = steady
		}
	}
	return functions
}

var notInNames = regexp.MustCompile(`[^-a-z0-9.]`)

// Normalize makes a DNS name of a text, as Argo CD does.
func Normalize(text string) string {
	const longest = 253
	name := notInNames.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), longest)], "-.")
}

// slugify takes a length and whether to cut between words, both optional, and then the text.
func slugify(arguments ...any) (string, error) {
	text, length, atWords := "", 50, true
	for i, argument := range arguments {
		fits := true
		switch i {
		case len(arguments) - 1:
			text, fits = argument.(string)
		case 0:
			length, fits = argument.(int)
		case 1:
			atWords, fits = argument.(bool)
		}
		if !fits {
			return "", errors.New("an argument has the wrong type")
		}
	}
	return slugOf(Normalize(text), length, atWords), nil
}

// slugOf may set the library's variables, since a worker does one job at a time.
func slugOf(text string, length int, atWords bool) string {
	slug.MaxLength, slug.EnableSmartTruncate = length, atWords
	return slug.Make(text)
}

func toYAML(value any) (string, error) {
	text, err := yaml.Marshal(value)
	return string(text), err
}

func fromYAML[T any](text string) (value T, err error) {
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}

package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/secret"
)

const (
	hidden = secret.Hidden
	// shortestValue is the length from which a value is looked for inside words, and below which a
	// number is taken for a count.
	shortestValue = 4
)

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN]+`) })

// vocabulary is a set of words in lower case.
type vocabulary map[string]bool

func (v vocabulary) add(text string) {
	for _, word := range wordPattern().FindAllString(text, -1) {
		v[strings.ToLower(word)] = true
	}
}

func (v vocabulary) addAll(data any) {
	ast.WalkTerms(termOf(data), func(term *ast.Term) bool {
		if text, ok := term.Value.(ast.String); ok {
			v.add(string(text))
		} else if ast.IsScalar(term.Value) {
			v.add(term.String())
		}
		return false
	})
}

func (l *library) vocabulary() vocabulary {
	words := vocabulary{}
	words.add(hidden + " true false null")
	words.addAll(l.data)
	for _, text := range l.texts {
		// In "%dMi" and "\nnext" the word starts after the verb or the escape.
		words.add(text + " " + formatVerb().ReplaceAllString(text, " "))
	}
	return words
}

var formatVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[%\\][a-z]`) })

// newMask returns the function that takes the values of an input's Secrets out of a policy's text.
// A policy can cut or encode a value, so a word stays only if the policy or the rest of the input has it.
func newMask(in *input, ofPolicy func() vocabulary) func(string) string {
	var values []string
	for _, p := range in.places {
		values = append(values, secretValues(p[0].step.Object)...)
	}
	if len(values) == 0 {
		return func(text string) string { return text }
	}
	public, isValue := publicWords(in), map[string]bool{}
	// The longest first, since one value may start with another.
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, value := range values {
		// To hide a value that is also the object's name would give it away.
		if isValue[value] = true; len(value) >= shortestValue && !public[strings.ToLower(value)] {
			pairs = append(pairs, value, hidden)
		}
	}
	whole := strings.NewReplacer(pairs...)
	return func(text string) string {
		return wordPattern().ReplaceAllStringFunc(whole.Replace(text), func(word string) string {
			isCount := len(word) < shortestValue && strings.Trim(word, "0123456789") == ""
			if lower := strings.ToLower(word); public[lower] || !isValue[word] && (isCount || ofPolicy()[lower]) {
				return word
			}
			return hidden
		})
	}
}

// secretValues returns each value of a Secret, plain and in base64.
func secretValues(object *manifest.Object) []string {
	if !secret.Is(object) {
		return nil
	}
	var values []string
	for _, value := range secret.Values(object) {
		values = append(values, secret.Forms(value)...)
	}
	return values
}

// publicWords returns those of an input, but for what its Secrets hold.
func publicWords(in *input) vocabulary {
	words := vocabulary{}
	for _, p := range in.places {
		step := p[0].step
		object := step.Object
		words.add(step.Namespace + " " + step.Run.Bundle.Name + " " + string(step.Run.Bundle.Applier) + " " + step.Run.Target.Version.String())
		if !secret.Is(object) {
			words.addAll(object.Content)
			continue
		}
		annotations := object.Get("metadata", "annotations")
		words.add(strings.Join(slices.Concat(step.Item.Keys(), object.Root().Keys(), object.Get("metadata").Keys(), annotations.Keys()), " "))
		words.add(strings.Join([]string{object.APIVersion(), object.Kind(), object.Name(), object.Get("type").Text(), fileOf(object)}, " "))
		words.addAll(object.Get("metadata", "labels").Data())
	}
	return words
}

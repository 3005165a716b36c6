package secret

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Is reports whether an object is a Secret, however it is misspelt.
func Is(object *manifest.Object) bool {
	kind := object.Kind()
	return resembles(kind, "secret") || object.Content["stringData"] != nil ||
		object.Content["data"] != nil && !resembles(kind, "configmap") && (!isKey(kind) || object.APIVersion() == "v1")
}

// Values returns the secret texts in an object of any kind, as they stand in it.
func Values(object *manifest.Object) []string {
	var texts []string
	for _, v := range valuesOf(object) {
		texts = append(texts, v.text)
	}
	return texts
}

func valuesOf(object *manifest.Object) []value {
	s := scan{isRendered: true}
	if Is(object) {
		s.visit(nodeOf("", object.Content), secretTop)
	} else if object.Kind() != "CustomResourceDefinition" && mayHoldSecret(object.Content) {
		s.visit(nodeOf("", object.Content), public)
	}
	return s.values
}

// mayHoldSecret spares most objects the cost of an outline.
func mayHoldSecret(data any) bool {
	switch data := data.(type) {
	case map[string]any:
		for key, item := range data {
			if NamesCredential(key) || key == "stringData" || key == "data" && data["kind"] != "ConfigMap" || mayHoldSecret(item) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(data, mayHoldSecret)
	case string:
		for range credentialsIn(data) {
			return true
		}
		return NamesCredential(data) || strings.Contains(data, "Secret") || strings.Contains(data, "stringData")
	}
	return false
}

func nodeOf(key string, data any) *node {
	n := &node{key: key}
	switch data := data.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(data)) {
			n.add(nodeOf(key, data[key]))
		}
	case []any:
		for _, item := range data {
			n.add(nodeOf("", item))
		}
	case string:
		n.value = data
	default:
		n.value = fmt.Sprint(data)
	}
	return n
}

// Forms returns a value as it is, in base64, and decoded if it is base64 of text.
func Forms(text string) []string {
	forms := []string{text, base64.StdEncoding.EncodeToString([]byte(text))}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(decoded) {
		forms = append(forms, strings.TrimSpace(string(decoded)))
	}
	return forms
}

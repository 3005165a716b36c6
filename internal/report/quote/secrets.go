package quote

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
)

// All these words are in lower case, as is the text that they are looked for in.
var (
	// secretKeys mark a document that holds a Secret's values, or values that a chart may put into one.
	secretKeys = []string{"stringdata", "secretgenerator", "valuesinline", "valuesobject", "substitute", "last-applied-configuration"}
	// secretKinds do the same, as do all kinds that end in Secret. Config is a kubeconfig.
	secretKinds = []string{"secretlist", "secretgenerator", "helmrelease", "helmchart", "helmchartconfig", "application", "applicationset", "config"}
	// privateFields are those whose values are never repeated from such a document.
	privateFields = append([]string{"data", "annotations", "values", "valuescontent", "set", "parameters", "patch", "patches", "users"}, secretKeys...)
	// publicSecretFields are all that may be repeated of a Secret itself.
	publicSecretFields = []string{"apiVersion", "kind", "type", "immutable", "metadata"}
)

func isSecret(o *manifest.Object) bool {
	return o != nil && strings.HasSuffix(strings.ToLower(o.Kind()), "secret")
}

func mayHoldSecret(text string) bool {
	var hasData, isConfigMap, isOtherKind, isPatch, patchesData bool
	for key, value := range pairs(text) {
		switch key {
		case "kind":
			if strings.HasSuffix(value, "secret") || slices.Contains(secretKinds, value) {
				return true
			}
			isConfigMap, isOtherKind = isConfigMap || value == "configmap", isOtherKind || value != "configmap"
		case "data":
			hasData = true
		case "op":
			isPatch = true
		case "path":
			patchesData = patchesData || strings.HasPrefix(value, "/data") || strings.HasPrefix(value, "/stringdata")
		default:
			if slices.Contains(secretKeys, key[strings.LastIndexByte(key, '/')+1:]) {
				return true
			}
		}
	}
	// The kind of a Secret may be misspelt, an alias or a template.
	return hasData && (isOtherKind || !isConfigMap) || isPatch && patchesData
}

// hasCredential reports whether a line of any document gives a value to something named like a
// password, or has a URL with one.
func hasCredential(text string) bool {
	text = strings.ToLower(text)
	for key, value := range pairs(text) {
		if value != "" && value != "true" && value != "false" && secret.NamesCredential(key) {
			return true
		}
		if key == "name" && secret.NamesCredential(value) && hasKey(text, "value") {
			return true
		}
	}
	for _, afterScheme := range strings.Split(text, "://")[1:] {
		authority, _, _ := strings.Cut(afterScheme, "/")
		if user, _, ok := strings.Cut(authority, "@"); ok && strings.Contains(user, ":") {
			return true
		}
	}
	return false
}

// isCredentialVariable reports whether a line is the value of a variable that the line next to it
// names like a password.
func isCredentialVariable(files *source.Files, at source.Position, text string) bool {
	if entry, ok := splitEntry(text); !ok || entry.key != "value" {
		return false
	}
	neighbour := at.Line - 1
	if strings.HasPrefix(strings.TrimSpace(text), "-") {
		neighbour = at.Line + 1
	}
	other, _ := files.Line(at.File, neighbour)
	return hasCredential(other + "\nvalue:")
}

// repeatsPublicField reports whether a line says no more than a field of the finding's object that
// is no secret.
func repeatsPublicField(text string, f *finding.Finding) bool {
	entry, ok := splitEntry(text)
	if !ok || f.Object == nil {
		return false
	}
	fields := []manifest.Path{
		f.Field, manifest.NewPath("apiVersion"), manifest.NewPath("kind"),
		manifest.NewPath("metadata", "name"), manifest.NewPath("metadata", "namespace"),
	}
	return slices.ContainsFunc(fields, func(field manifest.Path) bool {
		return isPublic(f.Object, field) && field[len(field)-1].Key == entry.key &&
			strings.Trim(entry.value, `"',`) == fmt.Sprint(f.Object.Root().At(field).Data())
	})
}

func isPublic(o *manifest.Object, field manifest.Path) bool {
	if len(field) == 0 || isSecret(o) && !slices.Contains(publicSecretFields, field[0].Key) {
		return false
	}
	// A key under a Secret's metadata may be one of its entries, indented by mistake.
	if isSecret(o) && len(field) > 1 && field[1].Key != "name" && field[1].Key != "namespace" {
		return false
	}
	return !slices.ContainsFunc(field, func(step manifest.Segment) bool {
		return slices.Contains(privateFields, strings.ToLower(step.Key))
	})
}

func namesKey(field manifest.Path, key string) bool {
	return slices.ContainsFunc(field, func(step manifest.Segment) bool { return !step.IsIndex && step.Key == key })
}

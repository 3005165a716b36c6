package flux

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// Failure reports why a Kustomization applies nothing, at one of its fields.
func Failure(declaration *manifest.Object, field manifest.Path, reason, remedy string, doubts finding.Doubts) finding.Finding {
	return finding.Finding{
		Rule: ruleid.RenderFailed, Effect: finding.Refused, Doubts: doubts, Cure: finding.CureEdit, Remedy: remedy,
		Message: fmt.Sprintf("Kustomization %s applies nothing: %s", declaration.Name(), reason),
	}.On(declaration, field)
}

var remotePrefixes = []string{"git::", "gh:", "ssh://", "https://", "http://", "git@", "github.com:", "github.com/", "file:///"}

// refusals returns what kustomize-controller refuses in a Kustomization that the server accepts.
func (r reader) refusals(built *render.Result) []finding.Finding {
	var found []finding.Finding
	refuse := func(field manifest.Value, rule ruleid.ID, reason, remedy string) {
		if declared.IsKnown(r.object, field) {
			failure := Failure(r.object, field.Path(), reason, remedy, nil)
			failure.Rule = rule
			found = append(found, failure)
		}
	}
	isOn := func(flag string) bool { return r.view.FluxFlag(declared.KustomizeController, flag) == "true" }
	for _, component := range r.spec.Get("components").Items() {
		text := strings.ToLower(component.Text())
		if !path.IsAbs(text) && slices.ContainsFunc(remotePrefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) }) {
			refuse(component, ruleid.RenderFailed, "a component under spec.components must be a relative path", "List the remote component in the kustomization file.")
		}
	}
	if len(built.Objects) > 0 && len(r.object.Name()) > validation.LabelValueMaxLength {
		refuse(r.object.Get("metadata", "name"), ruleid.InvalidValue,
			fmt.Sprintf("Flux labels each object with its name, and a label holds at most %d characters", validation.LabelValueMaxLength), "Shorten the name.")
	}
	if other := r.spec.Get("sourceRef", "namespace"); r.namespace != "" && cmp.Or(other.Text(), r.namespace) != r.namespace && isOn("--no-cross-namespace-refs") {
		refuse(other, ruleid.ApplierForbidden, "its source is in another namespace, and the controller runs with --no-cross-namespace-refs",
			"Give the Kustomization a source in its own namespace.")
	}
	if slices.ContainsFunc(built.Remotes, func(remote vendored.Remote) bool { return remote.Kind == vendored.Git }) && isOn("--no-remote-bases") {
		refuse(r.spec.Get("path"), ruleid.ApplierForbidden, "it has a remote base, and the controller runs with --no-remote-bases",
			"Copy the base into the repository, or give it a source and a Kustomization of its own.")
	}
	return found
}

// Undecrypted reports the objects that SOPS encrypted, under a Kustomization that decrypts nothing.
func Undecrypted(declaration *manifest.Object, objects []*manifest.Object) []finding.Finding {
	if declaration.Get("spec", "decryption").Exists() {
		return nil
	}
	var found []finding.Finding
	for _, object := range objects {
		at := slices.IndexFunc(object.Unknown, func(field manifest.Path) bool { return render.IsCiphertext(object.Root().At(field).Text()) })
		// The SOPS operator's own kind is meant to reach the cluster encrypted.
		if at < 0 || object.Kind() == "SopsSecret" || strings.EqualFold(object.Annotation(annotationPrefix+"decrypt"), "disabled") {
			continue
		}
		field := object.Unknown[at]
		fault := finding.Finding{
			Rule: ruleid.InvalidValue, Effect: finding.DoesNothing, Subject: "the decryption of Kustomization " + declaration.Name(),
			Message: fmt.Sprintf("%s %s is encrypted, and Kustomization %s has no decryption, so ", object.Kind(), object.Name(), declaration.Name()),
			Remedy:  "Set spec.decryption on the Kustomization, with provider: sops and the Secret that holds the key.",
			Related: []finding.Related{{At: declaration.Locate(manifest.NewPath("spec")).Key, Message: "the Kustomization"}},
		}
		outcome := "Flux applies the ciphertext as it stands, or refuses it"
		// Flux looks for the sops key only after its Go type has dropped it, which fails on what is not base64.
		if object.Kind() == "Secret" && field[0].Key == "data" {
			fault.Effect, fault.Cure, outcome = finding.Refused, finding.CureEdit, "Flux refuses it and applies nothing"
		}
		fault.Message += outcome
		found = append(found, fault.OnKey(object, field[:1]))
	}
	return found
}

package pod

import (
	_ "crypto/sha256" // A digest parses only if its hash is linked.
	_ "crypto/sha512"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/distribution/reference"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
)

var (
	// blank is what a script or a build tool replaces: a variable, a word in capitals, a target of ko or Bazel.
	blank = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[$<%{\[]|^ko://|^//|^_|__|\.\.\.|^[^:]*[A-Z]{3}|@[^:]*$|@sha256:.*[g-zA-Z]|(?i)placeholder|replace|change_?me`)
	})
	emptyPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[:/@]|[:/@]$|[:/][:/@]|%!s\(<nil>\)`) })
)

// checkImage parses the name as the kubelet does.
func (w workload) checkImage(field manifest.Value) {
	image := field.Text()
	// OpenShift fills in the image of a container that a trigger names.
	if image == "" || w.Object.IsUnknown(field.Path()) || w.Object.Annotation("image.openshift.io/triggers") != "" {
		return
	}
	_, err := reference.ParseNormalizedNamed(image)
	if err == nil {
		return
	}
	found := finding.Finding{
		Message: fmt.Sprintf("%q is no valid image reference, so the pods of %s wait with InvalidImageName", image, w.ID),
		Remedy:  "Write it as [registry/]name[:tag][@digest], with the name in lower case and a tag of letters, digits, dots, dashes and underscores.",
	}
	b := w.step.Run.Bundle
	switch isChart := b.Release != nil; {
	case isChart && strings.Contains(image, "{{"):
		found.Remedy = "Helm does not expand an action inside a value. Write the value out, or pass it through tpl in the template."
	case emptyPart().MatchString(image) && !strings.Contains(image, "://") && !strings.HasPrefix(image, "//"):
		if found.Remedy = "A part of it is empty. Give the registry, name or tag that is missing."; w.Object.Provisional {
			return
		}
		if isChart && b.Sync == nil && !b.Release.HasValues() {
			found.Doubts = found.Doubts.With(finding.UnknownValue, "whoever installs the chart may give the part that is empty")
		}
	case blank().MatchString(image):
		if b.Sync == nil && b.ApplierGuessed || strings.HasPrefix(image, "ko://") {
			return
		}
		found.Doubts = found.Doubts.With(finding.UnknownValue, "it looks like a blank that is filled in before the apply")
	}
	w.stuck(field, found)
}

package baseline

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

// fingerprint tells a finding from others by nothing that an unrelated edit or a reworded message changes.
type fingerprint struct {
	File    string `json:"file"`
	Rule    string `json:"rule"`
	Object  string `json:"object,omitempty"`
	Field   string `json:"field,omitempty"`
	Subject string `json:"subject,omitempty"`
}

// key drops the file of a subject, which is one finding whichever file needs it first.
func (f fingerprint) key() fingerprint {
	if f.Subject != "" {
		f.File = ""
	}
	return f
}

func (f fingerprint) masked(secrets *secret.Mask) fingerprint {
	f.Object, f.Field, f.Subject = secrets.Name(f.Object), secrets.Name(f.Field), secrets.Name(f.Subject)
	return f
}

// contentHash is the suffix that kustomize gives a generated object, which changes with its data.
var contentHash = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-[245-9bcdfghkmt]{10}$`) })

func (b *Baseline) fingerprintOf(f finding.Finding) fingerprint {
	mark := fingerprint{File: f.At.File, Rule: f.Rule.Name}
	// Other subjects are free text, which may hold a line number.
	if settings.Assumable(f.Rule) {
		mark.Subject = f.Subject
	}
	if mark.File != source.Stdin {
		mark.File = b.dir.Rel(b.here.Abs(mark.File))
	}
	if f.Object != nil && mark.Subject == "" {
		name := contentHash().ReplaceAllString(f.Object.Name(), "")
		mark.Object, mark.Field = f.Object.Kind()+" "+path.Join(f.Namespace, name), steadyField(f.Object, f.Field)
	}
	return mark
}

// steadyField writes an item of a list by its name, since its index changes when another is put before it.
func steadyField(object *manifest.Object, field manifest.Path) string {
	steady := slices.Clone(field)
	for i, segment := range field {
		if segment.IsIndex {
			name := object.Root().At(field[:i+1]).Get("name").Text()
			steady[i] = manifest.Segment{Key: cmp.Or(name, "*"), InMap: true}
		}
	}
	return steady.String()
}

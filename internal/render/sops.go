package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// IsCiphertext reports whether SOPS encrypted a value.
func IsCiphertext(text string) bool { return strings.HasPrefix(text, "ENC[") }

// Decrypted returns an object as it will be once SOPS has decrypted it: without the sops key, and
// with the encrypted values unknown. Any other object is returned as it is.
func Decrypted(object *manifest.Object) *manifest.Object {
	sops, _ := object.Content["sops"].(map[string]any)
	if sops["mac"] == nil && sops["version"] == nil && sops["lastmodified"] == nil {
		return object
	}
	plain := *object
	plain.Content = maps.Clone(object.Content)
	delete(plain.Content, "sops")
	// An edit anywhere in the file would break its checksum.
	plain.Origin = computedOrigin{object, []manifest.Path{nil}}
	return Rewrite(&plain, func(_ manifest.Path, text string, _ bool) (any, Change) {
		if IsCiphertext(text) {
			return nil, Unknown
		}
		return nil, Kept
	})
}

// Decrypt puts each object through Decrypted. One whose very kind is encrypted may be anything.
func (r *Result) Decrypt() {
	r.Edit(Decrypted)
	count := len(r.Objects)
	r.Objects = slices.DeleteFunc(r.Objects, func(object *manifest.Object) bool { return IsCiphertext(object.Kind()) })
	r.Incomplete = r.Incomplete || len(r.Objects) < count
}

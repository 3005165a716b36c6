package renderer

import (
	"context"

	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helmfile"
	"github.com/slipway-lint/slipway/internal/source"
)

// Helmfile works out the releases of one, which the caller must not change. The second result says what was read.
func (r *Renderer) Helmfile(ctx context.Context, entry string) (helmfile.Result, render.Result) {
	loaded, record := r.memory.helmfiles.Get(r.files, entry,
		func(files *source.Files) helmfile.Result { return helmfile.Load(ctx, files, entry) },
		func(loaded helmfile.Result) bool { return loaded.Failure == nil })
	return loaded, r.handOut(render.Result{Failure: loaded.Failure}, record)
}

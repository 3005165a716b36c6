// Package kustomize builds kustomizations offline, and traces each field to the line that set it.
package kustomize

import (
	"context"

	"github.com/slipway-lint/slipway/internal/bundle/render"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

// Request says what to build.
type Request struct {
	// Dir holds the kustomization.
	Dir string
	// Resources stand in for the kustomization of a Dir that has none, as Flux generates one.
	Resources []string
	// Overlay is laid over the kustomization. It may be nil.
	Overlay *Overlay
	// Unrestricted lets a kustomization read files outside its own folder, as Flux does.
	Unrestricted bool
	// Version is the target, for the charts in helmCharts.
	Version schemas.Version
}

// Overlay is what a Flux Kustomization or an Argo CD Application adds to a kustomization.
type Overlay struct {
	Declaration *manifest.Object
	// Fields maps a kustomization's field, such as namespace or patches, to the field of the
	// declaration that holds its value.
	Fields map[string]manifest.Path
}

// References are what one kustomization names. Remote ones are left out.
type References struct {
	// File is the kustomization itself.
	File        string
	IsComponent bool
	// Dirs are its bases, components and charts.
	Dirs []string
	// Files are its resources, patches, generator inputs and settings.
	Files []string
}

// Scan reads the kustomization in dir without building it, and reports whether there is one.
func Scan(*source.Files, string) (References, bool) { return References{}, false }

// Builder builds the kustomizations of one run. It is safe for concurrent use.
type Builder struct{ environment render.Environment }

// NewBuilder returns a builder, which must be closed.
func NewBuilder(environment render.Environment) *Builder { return &Builder{environment} }

// Build renders one kustomization. One that does not build gives a finding.
func (b *Builder) Build(context.Context, Request) render.Result { return render.Result{} }

// Close frees what the builder holds. The origins of its objects still work.
func (b *Builder) Close() {}

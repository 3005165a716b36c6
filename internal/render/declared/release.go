package declared

import (
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
)

// Release is what helm-controller does around the rendering of a chart.
type Release struct {
	bundle.ReleaseOptions
	// Faults keep the controller from putting the values together.
	Faults []finding.Finding
	// IdleEvents are those whose hooks it never runs.
	IdleEvents    []string
	PostRenderers []*kustomize.Overlay
	Hooks         HookStream
}

// HookStream says whether hooks go through the post-renderers.
type HookStream string

// The streams, as postRenderStrategy spells them. Where it is empty, Flux's version would decide.
const (
	WithoutHooks  HookStream = "nohooks"
	CombinedHooks HookStream = "combined"
	SeparateHooks HookStream = "separate"
)

package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// asFluxRewrites returns a root as Flux reads it before it writes it anew: a key that kustomize does
// not know is lost, and a number or a boolean passes for a string.
func asFluxRewrites(k *kustomization) *kustomization {
	if k.input == nil || k.fault != nil && !k.failsToDecode {
		return k
	}
	lenient := *k
	lenient.Kustomization = types.Kustomization{TypeMeta: types.TypeMeta{APIVersion: types.KustomizationVersion, Kind: types.KustomizationKind}}
	if yaml.Unmarshal(k.input.data, &lenient.Kustomization) != nil {
		return k
	}
	lenient.fault = nil
	if k.fault != nil {
		if _, key, isUnknown := strings.Cut(k.fault.Message, unknownKey); isUnknown {
			lenient.warnings = append(slices.Clip(k.warnings), finding.Finding{
				Rule: ruleid.UnknownField, Effect: finding.DoesNothing, At: k.fault.At, Remedy: k.fault.Remedy,
				Message: unknownKey + key + "; Flux drops it without a word, and kustomize build refuses it",
			})
		}
	}
	lenient.checkKind()
	return &lenient
}

// refusedByFlux reports what kustomize runs only with a flag, which Flux never gives it.
func refusedByFlux(at spot, what, remedy string) finding.Finding {
	return failed(at, "Flux builds with "+what+" switched off", remedy)
}

// refuseCharts stops a build by Flux at a kustomization that inflates a chart.
func (p *plan) refuseCharts(k *kustomization) {
	if !p.request.AsFlux || len(k.HelmCharts)+len(k.HelmChartInflationGenerator) == 0 {
		return
	}
	field := "helmCharts"
	if len(k.HelmCharts) == 0 {
		field = "helmChartInflationGenerator"
	}
	p.stop(refusedByFlux(k.at(field), "Helm", "Install the chart with a HelmRelease."))
}

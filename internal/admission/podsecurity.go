package admission

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/slipway-lint/slipway/schemas"
)

// podSecuritySince is the first release that enforces Pod Security levels by default.
const podSecuritySince schemas.Version = 23

var podSecurityChecks = sync.OnceValue(func() policy.Evaluator {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		panic(err) // The checks are the library's own.
	}
	return evaluator
})

// PodSecurity is the levels that a namespace's labels ask for.
type PodSecurity struct {
	Enforced, Warned Level
}

// Level is a Pod Security level at one version of its definition.
type Level struct {
	// Label is the namespace's label that sets it.
	Label string
	api.LevelVersion
}

// ParsePodSecurity reads a namespace's labels as a release does.
func ParsePodSecurity(labels map[string]string, version schemas.Version) PodSecurity {
	if version < podSecuritySince {
		labels = nil
	}
	open := api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}
	parsed, faults := api.PolicyToEvaluate(labels, api.Policy{Enforce: open, Audit: open, Warn: open})
	if len(faults) > 0 {
		// The server refuses such a namespace, which the object rules report.
		parsed.Enforce, parsed.Warn = open, open
	}
	own := api.MajorMinorVersion(1, int(version))
	for _, level := range []*api.LevelVersion{&parsed.Enforce, &parsed.Warn} {
		if own.Older(level.Version) {
			level.Version = own
		}
	}
	return PodSecurity{Level{api.EnforceLevelLabel, parsed.Enforce}, Level{api.WarnLevelLabel, parsed.Warn}}
}

// Restricts reports whether the level can refuse a pod.
func (l Level) Restricts() bool { return l.Level != api.LevelPrivileged }

// Violations returns how a pod breaks the level, or nothing if it does not.
func (l Level) Violations(pod *corev1.Pod) string {
	result := policy.AggregateCheckResults(podSecurityChecks().EvaluatePod(l.LevelVersion, &pod.ObjectMeta, &pod.Spec))
	if result.Allowed {
		return ""
	}
	return result.ForbiddenDetail()
}

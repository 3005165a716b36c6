package rehearsal

import (
	"testing"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest/manifesttest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

const reader = "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: a, envFrom: [{secretRef: {name: db}}]}]}}"

var secret = manifesttest.Named("v1", "Secret", "db")

func bundleOf(t *testing.T, name bundle.Applier, texts ...string) *bundle.Bundle {
	t.Helper()
	return &bundle.Bundle{Applier: name, Namespace: "default", Result: render.Result{Objects: manifesttest.Objects(t, texts...)}}
}

func rehearse(t *testing.T, contents cluster.Contents, request Request) []*Run {
	t.Helper()
	contents.Version = 34
	target := &Target{Contents: contents, Server: apiserver.New(contents.Version, nil)}
	request.TargetOf = func(*bundle.Bundle) *Target { return target }
	return Rehearse(t.Context(), request).Runs
}

func TestOnlyBundlesOfOneClusterProvide(t *testing.T) {
	for name, test := range map[string]struct {
		user, provider bundle.Cluster
		alternatives   bool
		gaps           int
	}{
		"parts of one cluster": {},
		"alternatives":         {alternatives: true, gaps: 1},
		"other settings":       {user: bundle.Cluster{Settings: "1.33"}, gaps: 1},
		"other folders":        {user: bundle.Cluster{Folder: "/east"}, provider: bundle.Cluster{Folder: "/west"}, gaps: 1},
		"a common part":        {user: bundle.Cluster{Folder: "/east"}},
		"other destinations":   {user: bundle.Cluster{Name: "prod"}, provider: bundle.Cluster{Name: "dev"}, gaps: 1},
		"a name and a server":  {user: bundle.Cluster{Name: "prod"}, provider: bundle.Cluster{Server: "https://10.0.0.1"}},
	} {
		user, provider := bundleOf(t, bundle.Kubectl, reader), bundleOf(t, bundle.Kubectl, secret)
		if user.Cluster, provider.Cluster = test.user, test.provider; test.alternatives {
			user.Choice, provider.Choice = &bundle.Choice{Sets: []int{1, 3}}, &bundle.Choice{Sets: []int{2, 3}}
		}
		runs := rehearse(t, cluster.Contents{Complete: true}, Request{Bundles: []*bundle.Bundle{user, provider}})
		if got := len(runs[0].Steps[0].Gaps); got != test.gaps {
			t.Errorf("%s: %d gaps, want %d", name, got, test.gaps)
		}
	}
}

func TestWhatAChangeDeletesIsMissingBeyondDoubt(t *testing.T) {
	release, old := bundleOf(t, bundle.Helm, reader), bundleOf(t, bundle.Helm, reader, secret)
	run := rehearse(t, cluster.Contents{}, Request{Bundles: []*bundle.Bundle{release}, Base: &bundle.Base{
		Bundles: []*bundle.Bundle{old}, Previous: map[*bundle.Bundle]*bundle.Bundle{release: old}, Next: map[*bundle.Bundle]*bundle.Bundle{old: release},
	}})[0]
	if losses := run.Steps[0].Losses; len(run.Departures) != 1 || len(losses) != 1 || !losses[0].IsGone || len(losses[0].Doubts) > 0 {
		t.Errorf("departures %v, losses %+v", run.Departures, losses)
	}
}

func TestADoubtMakesARiskOfARefusal(t *testing.T) {
	for complete, want := range map[bool]Outcome{true: Refused, false: AtRisk} {
		lost := bundleOf(t, bundle.Kubectl, manifesttest.Named("v1", "Secret", "db", "namespace: shop"))
		step := rehearse(t, cluster.Contents{Complete: complete}, Request{Bundles: []*bundle.Bundle{lost}})[0].Steps[0]
		if step.Outcome != want || step.Rule != ruleid.NamespaceMissing || step.Doubts.Has(finding.UnknownCluster) == complete {
			t.Errorf("complete %t: %s by %s, with %v", complete, step.Outcome, step.Rule, step.Doubts)
		}
	}
}

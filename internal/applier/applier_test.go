package applier

import (
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest/manifesttest"
)

func itemsOf(t *testing.T, texts ...string) []*cluster.Item {
	t.Helper()
	items := []*cluster.Item{}
	for _, object := range manifesttest.Objects(t, texts...) {
		items = append(items, cluster.NewItem(object, "default", 34, nil))
	}
	return items
}

func planOf(b *bundle.Bundle, before, now []*cluster.Item) []*Op {
	contents := cluster.Contents{Version: 34}
	for _, item := range before {
		contents.Objects = append(contents.Objects, item.Object)
	}
	return For(b, cluster.NewState(contents)).Plan(before, now)
}

// outline gives the names in order, with | between phases, - before a deletion, ~ before an orphan and ? before what is skipped.
func outline(ops []*Op) string {
	var words []string
	for i, op := range ops {
		if i > 0 && op.Phase != ops[i-1].Phase {
			words = append(words, "|")
		}
		switch {
		case op.Action == Delete:
			words = append(words, "-"+op.Item.Name)
		case op.Action == Orphan:
			words = append(words, "~"+op.Item.Name)
		case op.Skipped:
			words = append(words, "?"+op.Item.Name)
		default:
			words = append(words, op.Item.Name)
		}
	}
	return strings.Join(words, " ")
}

var (
	settings = manifesttest.Named("v1", "ConfigMap", "settings")
	space    = manifesttest.Named("v1", "Namespace", "space")
	web      = manifesttest.Named("apps/v1", "Deployment", "web")
)

func TestOrderOfAFirstInstall(t *testing.T) {
	job := func(name, annotation string) string {
		return manifesttest.Named("batch/v1", "Job", name, "annotations: {"+annotation+"}")
	}
	for _, test := range []struct {
		applier bundle.Applier
		more    []string
		want    string
	}{
		{bundle.Kubectl, nil, "web settings space"},
		{bundle.Flux, nil, "space | settings web"},
		{bundle.Helm, []string{job("test", "helm.sh/hook: test"), job("migrate", "helm.sh/hook: pre-install")}, "migrate | space settings web | ?test"},
		{bundle.ArgoCD, []string{job("late", "argocd.argoproj.io/sync-wave: '1'"), job("early", "argocd.argoproj.io/hook: PreSync")}, "early | space settings web | late"},
	} {
		items := itemsOf(t, append([]string{web, settings, space}, test.more...)...)
		if got := outline(planOf(&bundle.Bundle{Applier: test.applier}, nil, items)); got != test.want {
			t.Errorf("%s: got %q, want %q", test.applier, got, test.want)
		}
	}
}

func TestOnlyAPruningApplierDeletesWhatIsGone(t *testing.T) {
	before, now := itemsOf(t, settings, web), itemsOf(t, web)
	for _, test := range []struct {
		applier bundle.Applier
		prunes  bool
		want    string
	}{
		{bundle.Kubectl, false, "web | ~settings"}, {bundle.Helm, false, "web | -settings"},
		{bundle.Flux, false, "web | ~settings"}, {bundle.Flux, true, "web | -settings"}, {bundle.ArgoCD, false, "web | ~settings"}, {bundle.ArgoCD, true, "web | -settings"},
	} {
		ops := planOf(&bundle.Bundle{Applier: test.applier, Sync: &bundle.Sync{Declaration: now[0].Object, Prunes: test.prunes}}, before, now)
		if got := outline(ops); got != test.want || ops[0].Existing == nil {
			t.Errorf("%s, prune %t: got %q, want %q as an update", test.applier, test.prunes, got, test.want)
		}
	}
}

func TestAnUninstallDeletesAll(t *testing.T) {
	if got := outline(planOf(&bundle.Bundle{Applier: bundle.Kubectl}, itemsOf(t, settings, web), nil)); got != "-settings -web" {
		t.Errorf("got %q", got)
	}
}

func TestWhenAnApplierLooksAtWhatAnObjectNeeds(t *testing.T) {
	for name, want := range map[bundle.Applier][2]int{bundle.Kubectl: {0, 2}, bundle.Create: {2, 2}, bundle.Flux: {2, 1}} {
		last := planOf(&bundle.Bundle{Applier: name}, nil, itemsOf(t, space, settings, web))[2]
		if got := [2]int{last.MappedAt, last.CheckedAt}; got != want {
			t.Errorf("%s maps and checks at %v, want %v", name, got, want)
		}
	}
}

func TestHelmDoesNotTakeOverAnotherReleasesObject(t *testing.T) {
	held := itemsOf(t, manifesttest.Named("v1", "ConfigMap", "settings", "labels: {app.kubernetes.io/managed-by: Helm}",
		"annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: default}"))
	foreign := func(release bundle.Release) *Foreign {
		return planOf(&bundle.Bundle{Applier: bundle.Helm, Namespace: "default", Release: &release}, held, itemsOf(t, settings))[0].Foreign
	}
	if own, named, guessed := foreign(bundle.Release{Name: "shop"}), foreign(bundle.Release{Name: "bank", Named: true}), foreign(bundle.Release{Name: "bank"}); own != nil ||
		len(named.Doubts) > 0 || !guessed.Doubts.Has(finding.GuessedRelease) {
		t.Errorf("own %v, named %v, guessed %v", own, named, guessed)
	}
}

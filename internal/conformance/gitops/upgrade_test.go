//go:build conformance && linux

package gitops

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway-lint/slipway/internal/conformance/syncs"
)

func TestArgoCDUpgrades(t *testing.T) {
	g := argoGenerator()
	g.configure = func(r *repository) {
		r.spec().at("syncPolicy.automated").with(pick(r, `prune: true`, `prune: true`, `prune: true`, `prune: false`))
		if option := pick(r, "", "", "ServerSideApply=true", "PruneLast=true"); option != "" {
			r.option(option)
		}
	}
	playUpgrades(t, "argocd", g, argoUpgrades(), startArgoCD, [2]string{argoAPI, "Application"})
}

func TestFluxUpgrades(t *testing.T) {
	g := fluxGenerator()
	g.configure = func(r *repository) { r.spec().with(pick(r, ``, ``, `force: true`, `prune: false`)) }
	playUpgrades(t, "flux", g, fluxUpgrades(), startFlux, [2]string{kustomizeAPI, "Kustomization"})
}

// revision builds one commit of an upgrade. Both draw the same numbers.
func (g generator) revision(u upgrade, seed, number int, edits ...func(*repository)) *repository {
	r := newRepository(fmt.Sprintf("s%dn%04d", seed, number), rand.New(rand.NewPCG(uint64(seed), uint64(number))))
	for r.slip, r.isUpgraded = u.name, true; r.layout&u.layouts == 0; {
		r.layout = pick(r, g.layouts...)
	}
	for _, step := range slices.Concat([]func(*repository){g.declare, g.place, g.configure}, edits, []func(*repository){(*repository).layOut, g.declarations}) {
		step(r)
	}
	r.finish()
	return r
}

// playUpgrades installs each repository, and sends a second commit to those that work.
func playUpgrades(t *testing.T, name string, g generator, upgrades []upgrade, startController func(*cluster) controller, moreKinds ...[2]string) {
	if !isChosen(name) {
		t.Skip("CONFORMANCE_CONTROLLERS leaves it out")
	}
	seed := setting(t, "CONFORMANCE_SEED", 1)
	order := rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(upgrades))
	var firsts, seconds []*repository
	for n := range setting(t, "CONFORMANCE_UPGRADES", len(upgrades)) {
		u := upgrades[order[n%len(order)]]
		firsts, seconds = append(firsts, g.revision(u, seed, n, u.before)), append(seconds, g.revision(u, seed, n, u.before, u.after))
	}
	r := &round{cluster: startCluster(t), started: map[string]*progress{}, kinds: slices.Concat(inventoried, moreKinds)}
	r.controller = startController(r.cluster)
	r.play(firsts)
	installs, before := r.answers(name), r.inventory()
	r.play(slices.DeleteFunc(seconds, func(next *repository) bool { return r.started[next.name].outcome != synced }))
	after := r.inventory()
	for i, answer := range r.answers(name) {
		if !installs[i].Revisions[0].Works {
			continue
		}
		second, own := answer.Revisions[0], installName.FindString(answer.ID)
		for _, object := range slices.Sorted(maps.Keys(before)) {
			if !after[object] && installName.FindString(object) == own {
				second.Deleted = append(second.Deleted, object)
			}
		}
		// The sync that deletes the namespace succeeds, and leaves no pod to show the harm.
		if slices.Contains(second.Deleted, inventoryName("Namespace", "", own)) && !r.started[own].repository.isUndeclared {
			second.Works, second.Message = false, "its objects went with their namespace; "+second.Message
		}
		installs[i].Revisions = []syncs.Revision{installs[i].Revisions[0], second}
	}
	save(t, fmt.Sprintf("syncs-%s-upgrades-seed%d", name, seed), installs)
}

// inventoried are the kinds that the generator writes, but for custom resources.
var inventoried = [][2]string{
	{"v1", "Namespace"}, {"v1", "ConfigMap"}, {"v1", "Secret"}, {"v1", "Service"}, {"v1", "ServiceAccount"}, {"v1", "PersistentVolumeClaim"},
	{"apps/v1", "Deployment"}, {"batch/v1", "Job"}, {rbacAPI, "RoleBinding"}, {"apiextensions.k8s.io/v1", "CustomResourceDefinition"},
}

func inventoryName(kind, namespace, name string) string { return kind + " " + namespace + "/" + name }

// inventory leaves out what is being deleted, and what Kubernetes puts into each namespace.
func (r *round) inventory() map[string]bool {
	held := map[string]bool{}
	for _, kind := range r.kinds {
		for _, o := range list[header](r.cluster, kind[0], kind[1]) {
			if name := o.Metadata.Name; o.Metadata.DeletionTimestamp == nil && name != "default" && name != "kube-root-ca.crt" {
				held[inventoryName(kind[1], o.Metadata.Namespace, name)] = true
			}
		}
	}
	return held
}

// unrestartable reports the Deployments whose next pod could not start, though an earlier one runs.
func (r *round) unrestartable() (reports []report) {
	if r.kinds == nil {
		return nil
	}
	held, objects := r.provisions(), r.inventory()
	for _, d := range list[struct {
		header `json:",inline"`
		Spec   struct {
			Template corev1.PodTemplateSpec `json:"template"`
		} `json:"spec"`
	}](r.cluster, "apps/v1", "Deployment") {
		next, namespace := pod{header: d.header, Spec: d.Spec.Template.Spec}, d.Metadata.Namespace
		lacks := func(kind, name string) {
			reports = append(reports, report{namespace, failed, fmt.Sprintf("a new pod would lack %s %s", kind, name)})
		}
		for _, n := range next.needs() {
			if !held[n] {
				lacks(n.kind, n.name+" "+n.key)
			}
		}
		if account := next.Spec.ServiceAccountName; account != "" && !objects[inventoryName("ServiceAccount", namespace, account)] {
			lacks("ServiceAccount", account)
		}
		for _, volume := range next.Spec.Volumes {
			if claim := volume.PersistentVolumeClaim; claim != nil && !objects[inventoryName("PersistentVolumeClaim", namespace, claim.ClaimName)] {
				lacks("PersistentVolumeClaim", claim.ClaimName)
			}
		}
	}
	return reports
}

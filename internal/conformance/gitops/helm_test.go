//go:build conformance && linux

package gitops

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

func TestHelmUpgrades(t *testing.T) {
	for applier, binary := range map[string]string{"helm": filepath.Join(helm4Folder(), "bin", "helm"), "helm3": program("helm")} {
		t.Run(applier, func(t *testing.T) {
			playUpgrades(t, applier, helmGenerator(applier), helmUpgrades(), func(c *cluster) controller {
				return &helm{cluster: c, binary: binary, turns: make(chan struct{}, 4), reports: map[string]report{}}
			})
		})
	}
}

func helmGenerator(applier string) generator {
	return generator{
		layouts: []layout{chart}, declare: nothing, place: nothing, configure: nothing,
		declarations: func(r *repository) {
			r.write(appliedByHand, newObject("OWN", "v1", "Namespace", ``).String())
			r.args = "--cluster " + appliedByHand + " --applier " + applier + " --release-name shop -n " + r.name + " apps/" + r.name
		},
	}
}

// helm runs in the background, since it waits for hooks whose pods the round has to start.
type helm struct {
	*cluster
	binary  string
	turns   chan struct{}
	lock    sync.Mutex
	reports map[string]report
}

func (h *helm) publish(r *repository) []object {
	home := h.t.TempDir()
	for name, text := range r.files {
		name = filepath.Join(home, name)
		must(h.t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(h.t, os.WriteFile(name, []byte(text), 0o644))
	}
	command := exec.CommandContext(h.t.Context(), h.binary, "upgrade", "--install", "shop", "apps/"+r.name, "--namespace", r.name, "--create-namespace", "--timeout", "90s")
	command.Dir, command.Env = home, []string{"HOME=" + home, "KUBECONFIG=" + h.Kubeconfig()}
	h.note(report{r.name, unseen, "waiting"})
	go func() {
		h.turns <- struct{}{}
		defer func() { <-h.turns }()
		if said, err := command.CombinedOutput(); err != nil {
			h.note(report{r.name, failed, string(said)})
		} else {
			h.note(report{r.name, synced, "deployed"})
		}
	}()
	return nil
}

func (h *helm) note(state report) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.reports[state.owner] = state
}

func (h *helm) observe() []report {
	h.lock.Lock()
	defer h.lock.Unlock()
	return slices.Collect(maps.Values(h.reports))
}

func (h *helm) nudge() {}

//go:build conformance && linux

package gitops

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-lint/slipway/internal/conformance/syncs"
)

const (
	// atOnce is how many installs may be under way.
	atOnce = 24
	// An install that shows no change for this long makes room for the next, and is still watched.
	patience = 20 * time.Second
	// What has not synced is stuck once no install at all has changed for this long. A limit for each
	// install would make the answers hang on the machine's load.
	stillness = 40 * time.Second
)

// outcome is ordered: an install has the worst of its parts'.
type outcome int

const (
	synced outcome = iota
	stuck
	failed
	// unseen is a declaration that the controller has not answered.
	unseen
)

func (o outcome) String() string { return [...]string{"synced", "stuck", "failed", "unseen"}[o] }

// report tells of one part of an install.
type report struct {
	// owner is a name or namespace that holds the install's own name.
	owner   string
	outcome outcome
	message string
}

type controller interface {
	// publish makes a repository's files available, and returns its declarations as the cluster must get them.
	publish(r *repository) []object
	// observe does what a user or a missing component would do next, and reports each declaration.
	observe() []report
	// nudge makes the controller look again at what it is waiting for.
	nudge()
}

var installName = regexp.MustCompile(`s\d+n\d+`)

type progress struct {
	repository *repository
	refusals   []report
	outcome    outcome
	message    string
	changed    time.Time
}

func (p *progress) update(reports []report) {
	worst, lines := synced, []string{}
	if reports = append(reports, p.refusals...); len(reports) == 0 {
		worst = unseen
	}
	for _, r := range reports {
		worst = max(worst, r.outcome)
		lines = append(lines, fmt.Sprintf("%s: %s", r.outcome, strings.TrimSpace(r.message)))
	}
	slices.Sort(lines)
	if message := strings.Join(slices.Compact(lines), "; "); message != p.message || worst != p.outcome {
		p.outcome, p.message, p.changed = worst, message, time.Now()
	}
}

func (p *progress) isUnderWay() bool {
	return p.outcome == unseen || p.outcome == stuck && time.Since(p.changed) < patience
}

type round struct {
	*cluster
	controller controller
	started    map[string]*progress
	// kinds are those whose deletions are noted, in a round of upgrades.
	kinds [][2]string
}

func (r *round) start(next *repository) {
	p := &progress{repository: next, outcome: unseen, changed: time.Now()}
	for _, declaration := range r.controller.publish(next) {
		// A second commit changes no declaration that was applied by hand.
		if r.started[next.name] != nil {
			break
		}
		if err := r.create(declaration); err != nil {
			p.refusals = append(p.refusals, report{next.name, failed, err.Error()})
		}
	}
	r.started[next.name] = p
}

// look returns how many installs are under way, and when the last of them changed.
func (r *round) look() (underWay int, changed time.Time) {
	r.playStorage()
	byInstall := map[string][]report{}
	for _, part := range slices.Concat(r.playKubelet(), r.idleWorkloads(), r.unrestartable(), r.controller.observe()) {
		name := installName.FindString(part.owner)
		if r.started[name] == nil {
			r.t.Fatalf("%s belongs to no install: %s", part.owner, part.message)
		}
		byInstall[name] = append(byInstall[name], part)
	}
	for name, p := range r.started {
		p.update(byInstall[name])
		if p.isUnderWay() {
			underWay++
		}
		if p.changed.After(changed) {
			changed = p.changed
		}
	}
	return underWay, changed
}

func (r *round) play(waiting []*repository) {
	var nudged time.Time
	for ; ; time.Sleep(2 * time.Second) {
		underWay, changed := r.look()
		still := time.Since(changed)
		switch {
		case len(waiting) > 0 && underWay < atOnce:
			for range min(len(waiting), atOnce-underWay) {
				r.start(waiting[0])
				if waiting = waiting[1:]; len(waiting)%50 == 0 {
					r.t.Logf("%d installs are yet to start", len(waiting))
				}
			}
		case still > stillness/2 && nudged.Before(changed):
			r.controller.nudge()
			nudged = time.Now()
		case still > stillness && time.Since(nudged) > stillness/2 && (underWay == 0 || still > 5*stillness):
			return
		}
	}
}

// playRound generates the round that the environment chooses, and saves the controller's answers.
func playRound(t *testing.T, name string, generator generator, startController func(*cluster) controller) {
	if !isChosen(name) {
		t.Skip("CONFORMANCE_CONTROLLERS leaves it out")
	}
	seed := setting(t, "CONFORMANCE_SEED", 1)
	repositories := generator.generate(rand.New(rand.NewPCG(uint64(seed), 0)), seed, setting(t, "CONFORMANCE_INSTALLS", 60))
	r := &round{cluster: startCluster(t), started: map[string]*progress{}}
	r.controller = startController(r.cluster)
	r.play(repositories)
	save(t, fmt.Sprintf("syncs-%s-seed%d", name, seed), r.answers(name))
}

// answers returns each install with the commit that was sent last.
func (r *round) answers(controller string) (installs []syncs.Install) {
	counts := map[outcome]int{}
	for _, p := range slices.SortedFunc(maps.Values(r.started), func(a, b *progress) int { return cmp.Compare(a.repository.name, b.repository.name) }) {
		if counts[p.outcome]++; p.outcome == unseen {
			r.t.Errorf("%s (%s) got no answer: %s", p.repository.name, p.repository.slip, p.message)
		}
		// The temporary folders are those of one machine and one run.
		message := regexp.MustCompile(regexp.QuoteMeta(os.TempDir())+`/[^/\s]+`).ReplaceAllString(p.message, "TMP")
		installs = append(installs, syncs.Install{ID: controller + "-" + p.repository.name, Slip: p.repository.slip, Args: p.repository.args, Revisions: []syncs.Revision{
			{Files: p.repository.files, Works: p.outcome == synced, Message: message},
		}})
	}
	r.t.Logf("%d synced, %d stuck, %d failed", counts[synced], counts[stuck], counts[failed])
	return installs
}

// save leaves out the installs with a commit that got no answer.
func save(t *testing.T, name string, installs []syncs.Install) {
	installs = slices.DeleteFunc(installs, func(install syncs.Install) bool {
		return slices.ContainsFunc(install.Revisions, func(revision syncs.Revision) bool {
			return revision.Message == "" || strings.Contains(revision.Message, unseen.String()+":")
		})
	})
	if folder := os.Getenv("CONFORMANCE_ANSWERS"); folder != "" {
		must(t, os.MkdirAll(folder, 0o755))
		must(t, syncs.Write(filepath.Join(folder, name+".jsonl.gz"), installs))
	}
}

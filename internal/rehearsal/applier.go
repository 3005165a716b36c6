package rehearsal

import (
	"cmp"
	"slices"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
)

// stopPolicy is what an applier does after a refusal.
type stopPolicy int

const (
	never stopPolicy = iota
	atOnce
	afterPhase
	// beforePhase is for an applier that tries a whole phase out before it writes any of it.
	beforePhase
)

// applier is an order and a failure policy.
type applier struct {
	// arrange sorts a run's steps, and gives them their phases.
	arrange func(*Run)
	stop    stopPolicy
	mode    apiserver.Mode
	// mapsFirst is true when the applier looks up every kind before its first write.
	mapsFirst bool
	// checksFirst is true when a kind that is not served stops it before its first write.
	checksFirst bool
	// racesDefinitions is true when it does not wait for a new CRD to be served.
	racesDefinitions bool
	createsOnly      bool
	generatesNames   bool
	lenient          bool
	retypes          bool
}

// sending is how one object is sent.
type sending struct {
	mode apiserver.Mode
	// recreates deletes what exists first; forces does so only when an update is refused.
	recreates, forces bool
	skipsExisting     bool
	// mapsLate and unchecked exempt the object from the applier's mapsFirst and checksFirst.
	mapsLate, unchecked bool
}

func applierOf(name bundle.Applier) *applier {
	asRead := func(*Run) {}
	switch name {
	case bundle.Create:
		return &applier{arrange: asRead, mode: apiserver.Create, racesDefinitions: true, createsOnly: true, generatesNames: true}
	case bundle.ServerSide:
		return &applier{arrange: asRead, mode: apiserver.ServerSide, mapsFirst: true}
	case bundle.FailFast:
		return &applier{arrange: asRead, stop: atOnce}
	case bundle.Helm:
		return &applier{arrange: arrangeHelm, stop: afterPhase, mode: apiserver.ServerSide, mapsFirst: true, checksFirst: true, generatesNames: true}
	case bundle.Helm3:
		return &applier{
			arrange: arrangeHelm, stop: afterPhase, mode: apiserver.Create,
			mapsFirst: true, checksFirst: true, generatesNames: true, lenient: true,
		}
	case bundle.ArgoCD:
		return &applier{arrange: arrangeArgo, stop: afterPhase, checksFirst: true, generatesNames: true}
	case bundle.Flux:
		return &applier{arrange: arrangeFlux, stop: beforePhase, mode: apiserver.ServerSide, retypes: true}
	default:
		return &applier{arrange: asRead, mapsFirst: true}
	}
}

// schedule notes, for sorted steps, when the applier looks at what each one needs.
func (a *applier) schedule(steps []*Step) {
	phaseStart, firstMapped := 0, -1
	for i, step := range steps {
		if step.Phase != steps[phaseStart].Phase {
			phaseStart = i
		}
		if firstMapped < 0 && !step.sending.skipsExisting {
			firstMapped = i
		}
		step.mappedAt, step.checkedAt = i, i
		if a.mapsFirst && !step.sending.mapsLate {
			step.mappedAt = max(firstMapped, 0)
		}
		if a.stop == beforePhase {
			step.checkedAt = phaseStart
		}
	}
}

// placement is where an applier puts one step.
type placement struct {
	// phase orders the phases, and within orders the steps of one.
	phase     [3]int
	phaseName string
	within    int
	tie       string
}

// sortSteps orders a run's steps by their placements, and numbers the phases.
func (r *Run) sortSteps(placements map[*Step]placement) {
	slices.SortStableFunc(r.Steps, func(a, b *Step) int {
		p, q := placements[a], placements[b]
		return cmp.Or(slices.Compare(p.phase[:], q.phase[:]), cmp.Compare(p.within, q.within), cmp.Compare(p.tie, q.tie))
	})
	number := 0
	for i, step := range r.Steps {
		if i > 0 && placements[step].phase != placements[r.Steps[i-1]].phase {
			number++
		}
		step.Phase = Phase{number, placements[step].phaseName}
	}
}

// rankIn returns a kind's place in an order, in which unlisted kinds come last.
func rankIn(order []string, kind string) int {
	if rank := slices.Index(order, kind); rank >= 0 {
		return rank
	}
	return len(order)
}

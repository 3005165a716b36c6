package kustomize

import (
	"fmt"
	"time"
)

// The limits of one root. What is included several times counts each time.
const (
	maxDepth   = 100
	maxLayers  = 5000
	maxEntries = 50000
	maxBytes   = 128 << 20
	maxObjects = 10000
	maxRuns    = 1000
	// maxObjectsAtOnce is for a root that cannot be built in parts.
	maxObjectsAtOnce = 5000
	// maxFaults ends the search for the faults of a root, each of which costs a few runs.
	maxFaults = 20
)

var tooManyAtOnce = fmt.Sprintf("it holds more objects than the limit of %d for a kustomization that cannot be built in parts", maxObjectsAtOnce)

// usage is what a root has taken of its limits.
type usage struct{ layers, entries, bytes, objects, runs int }

// spend stops the plan once it is past a limit.
func (p *plan) spend(more usage) {
	u := p.usage
	*u = usage{u.layers + more.layers, u.entries + more.entries, u.bytes + more.bytes, u.objects + more.objects, u.runs + more.runs}
	var reason string
	switch {
	case p.stopped:
		return
	case u.layers > maxLayers:
		reason = fmt.Sprintf("it includes bases and components more often than the limit of %d", maxLayers)
	case u.entries > maxEntries:
		reason = fmt.Sprintf("it and its bases have more entries than the limit of %d", maxEntries)
	case u.bytes > maxBytes:
		reason = fmt.Sprintf("it reads more than the limit of %d MiB for one kustomization", maxBytes>>20)
	case u.objects > maxObjects:
		reason = fmt.Sprintf("it holds more objects than the limit of %d for one kustomization", maxObjects)
	case u.runs > maxRuns:
		reason = fmt.Sprintf("it takes more runs of kustomize and Helm than the limit of %d", maxRuns)
	default:
		return
	}
	p.stop(exceeded(p.layers[0].top, reason))
}

// timeFor is what a large root gets on top of the worker's time limit. kustomize compares each
// object with every other, several times.
func timeFor(files map[string]string, objects int) time.Duration {
	size, objects := 0, min(objects, maxObjectsAtOnce)
	for _, text := range files {
		size += len(text)
	}
	return time.Duration(size)*time.Microsecond/2 + time.Duration(objects)*time.Duration(objects)*20*time.Microsecond
}

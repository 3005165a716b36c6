package applier

import (
	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/bundle"
)

// kubectl returns one of the appliers that send the objects as they are read.
func kubectl(name bundle.Applier) *Applier {
	switch name {
	case bundle.Create:
		return &Applier{mode: apiserver.Create, RacesDefinitions: true, CreatesOnly: true, GeneratesNames: true}
	case bundle.ServerSide:
		return &Applier{mode: apiserver.ServerSide, mapsFirst: true, Manager: "kubectl"}
	case bundle.FailFast:
		return &Applier{Stop: AtOnce, StopsLaterPaths: true}
	default:
		return &Applier{mapsFirst: true}
	}
}

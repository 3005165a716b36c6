//go:build conformance

package conformance

import (
	"net/http"
	"net/url"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/manifest"
)

// TestOtherModes sends new objects as they are written, nulls included, as server-side apply and create do.
func TestOtherModes(t *testing.T) {
	b := newBench(t)
	if b.Version < strictSince {
		t.Skip("kubectl validates by itself before this release, which the round does not tell apart")
	}
	const options = "?fieldManager=round&fieldValidation=Strict&dryRun=All"
	var applies, creates tally
	b.mutateSeeds(func(object *manifest.Object, what string) {
		// A dry run allocates no node port, and a name is part of an apply's URL.
		if object.Kind() == "Service" || object.Name() == "" {
			return
		}
		sent := &manifest.Object{Content: runtime.DeepCopyJSON(object.Content)}
		giveAccount(sent)
		compare := func(count *tally, mode apiserver.Mode, how, refusal string) {
			request := b.request(object)
			request.Mode, request.IsNew = mode, true
			verdict := b.model.Judge(request)
			count.add(t, how+" "+what, refusal, errorsOf(verdict), verdict.Refused)
		}
		collection := b.collectionOf(sent)
		compare(&applies, apiserver.ServerSide, "server-side", b.send(http.MethodPatch, collection+"/"+url.PathEscape(sent.Name())+options, sent))
		delete(sent.Get("metadata").Map(), "resourceVersion")
		compare(&creates, apiserver.Create, "create", b.send(http.MethodPost, collection+options, sent))
	})
	t.Logf("Kubernetes %s, server-side apply: %s. Create: %s", b.Version, &applies, &creates)
}

package renderer

import (
	"crypto/sha256"
	"fmt"
	"reflect"

	"github.com/slipway-lint/slipway/internal/cache"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
)

// key is all that a rendering depends on beside the files.
type key struct {
	request string
	// written stands for the text of the declaration, at which findings may point.
	written manifest.Origin
}

func kustomizationKey(request kustomize.Request) key {
	text := fmt.Sprintf("%q %q %t %d", request.Dir, request.Resources, request.MayBeEmpty, request.Version)
	text += fmt.Sprint(request.AsFlux, request.IsGenerated, request.APIVersions != nil)
	if request.Overlay == nil {
		return key{request: text}
	}
	return declaredKey(fmt.Sprint(text, request.Overlay.Fields), request.Overlay.Declaration)
}

// postRenderKey knows the objects by the first, since a chart's rendering is remembered whole.
func postRenderKey(objects []*manifest.Object, overlay *kustomize.Overlay, lacksObjects bool) key {
	return declaredKey(fmt.Sprintf("%p %t %v", objects[0], lacksObjects, overlay.Fields), overlay.Declaration)
}

func chartKey(request helm.Request) key {
	declaration, values := request.Declaration, request.Values
	var sources []byte
	for _, from := range request.ValueSources {
		sources = fmt.Appendf(sources, "%q", from.Value.Text())
	}
	request.Declaration, request.Values, request.ValueSources = nil, nil, nil
	return declaredKey(fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(sources, "%#v %s", request, cache.Encode(values)))), declaration)
}

func declaredKey(request string, declaration *manifest.Object) key {
	if declaration == nil {
		return key{request: request}
	}
	origin := declaration.Origin
	for wrapper, ok := origin.(unwrapper); ok; wrapper, ok = origin.(unwrapper) {
		origin = wrapper.Unwrap()
	}
	if origin != nil && !reflect.ValueOf(origin).Comparable() {
		origin = declaration
	}
	return key{fmt.Sprintf("%s %x %v", request, sha256.Sum256(cache.Encode(declaration.Content)), declaration.Unknown), origin}
}

// unwrapper is the origin of an object that is worked out anew from another for each snapshot.
type unwrapper interface{ Unwrap() manifest.Origin }

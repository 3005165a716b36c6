package cluster

import (
	"cmp"
	"slices"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// Route is a reference to one port of a Service.
type Route struct {
	Service ID
	// Name and Port are the fields that hold them. Port is a number or a name, and may be absent.
	Name, Port manifest.Value
}

// Routes returns the backends of an Ingress or a Gateway API route.
func Routes(item *Item) []Route {
	var routes []Route
	add := func(namespace string, name, port manifest.Value) {
		// The AWS load balancer controller reads this port name as "see the annotations".
		if name.Text() != "" && port.Text() != "use-annotation" {
			routes = append(routes, Route{CoreID(KindService, cmp.Or(namespace, item.Namespace), name.Text()), name, port})
		}
	}
	switch {
	case item.Is("Ingress"):
		for _, backend := range ingressBackends(item.Object.Get("spec")) {
			add("", backend.Get("serviceName"), backend.Get("servicePort"))
			port := backend.Get("service", "port", "number")
			if !port.Exists() {
				port = backend.Get("service", "port", "name")
			}
			add("", backend.Get("service", "name"), port)
		}
	case item.Group == groupGateway:
		for _, rule := range item.Object.Get("spec", "rules").Items() {
			for _, backend := range rule.Get("backendRefs").Items() {
				if backend.Get("group").Text() == "" && cmp.Or(backend.Get("kind").Text(), KindService) == KindService {
					add(backend.Get("namespace").Text(), backend.Get("name"), backend.Get("port"))
				}
			}
		}
	}
	return routes
}

func ingressBackends(spec manifest.Value) []manifest.Value {
	backends := []manifest.Value{spec.Get("defaultBackend"), spec.Get("backend")}
	for _, rule := range spec.Get("rules").Items() {
		for _, path := range rule.Get("http", "paths").Items() {
			backends = append(backends, path.Get("backend"))
		}
	}
	return backends
}

// ServicePort returns the port of a Service that has a number, or else a name.
func ServicePort(service *Item, number int64, name string) (manifest.Value, bool) {
	ports := service.Object.Get("spec", "ports").Items()
	found := slices.IndexFunc(ports, func(port manifest.Value) bool {
		if name != "" {
			return port.Get("name").Text() == name || !service.Knows(port.Get("name"))
		}
		written, ok := port.Get("port").Int()
		return !ok || written == number
	})
	if found < 0 {
		return manifest.Value{}, false
	}
	return ports[found], true
}

// Selector returns the labels by which a Service picks its pods, or nil if it picks none or they are not known.
func Selector(service *Item) map[string]string {
	selector := service.Object.Get("spec", "selector")
	if IsExternal(service) || slices.ContainsFunc(selector.Keys(), func(key string) bool { return !service.Knows(selector.Key(key)) }) {
		return nil
	}
	return selector.TextMap()
}

// IsExternal reports whether a Service is only a name for a host outside the cluster.
func IsExternal(service *Item) bool {
	return service.Object.Get("spec", "type").Text() == "ExternalName"
}

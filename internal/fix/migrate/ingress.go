package migrate

import (
	"errors"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
)

func (r *reshaper) ingress() error {
	if r.To.Version != "v1" {
		return nil
	}
	for _, rule := range r.spec.Get("rules").Items() {
		for _, path := range rule.Get("http", "paths").Items() {
			r.fill(path, one("pathType", "ImplementationSpecific"))
			if err := r.backend(path.Get("backend")); err != nil {
				return err
			}
		}
	}
	backend := r.spec.Get("backend")
	err := r.backend(backend)
	if _, written := r.spec.Map()["backend"]; written {
		r.change(edit.Rename{Path: backend.Path(), Key: "defaultBackend"})
	}
	return err
}

func (r *reshaper) backend(backend manifest.Value) error {
	service := moved("name", "serviceName")
	if port := backend.Get("servicePort"); port.Exists() {
		key, err := portKey(port)
		if err != nil {
			return err
		}
		service = append(service, one("port", moved(key, "servicePort"))...)
	}
	r.nest(backend, "service", service)
	return nil
}

func portKey(port manifest.Value) (string, error) {
	if _, isNumber := port.Int(); isNumber {
		return "number", nil
	}
	if len(validation.IsValidPortName(port.Text())) > 0 {
		return "", errors.New("a servicePort is neither a number nor the name of a port")
	}
	return "name", nil
}

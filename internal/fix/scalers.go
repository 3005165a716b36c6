package fix

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/schemas"
)

// targetRef returns the field in which an autoscaler, built in or not, names what it scales.
func targetRef(object *manifest.Object) manifest.Value {
	if ref := object.Get("spec", "scaleTargetRef"); ref.Exists() {
		return ref
	}
	return object.Get("spec", "targetRef")
}

func (c *census) scaledBy(id identity) (identity, bool) {
	ref := targetRef(c.objects[id])
	scaled := identity{bundle: id.bundle, kind: ref.Get("kind").Text(), namespace: id.namespace, name: ref.Get("name").Text()}
	return scaled, ref.Exists() && c.objects[scaled] != nil
}

// findScalers returns the autoscalers of each object that has any.
func findScalers(c *census) map[identity][]identity {
	scalers := map[identity][]identity{}
	for _, id := range c.order {
		if scaled, ok := c.scaledBy(id); ok {
			scalers[scaled] = append(scalers[scaled], id)
		}
	}
	return scalers
}

// editReferences takes an object's autoscalers along. An autoscaler that moves itself catches up
// with a workload that has moved before.
func (mv *move) editReferences(id identity, scalers []identity) error {
	for _, scaler := range scalers {
		if err := mv.retarget(scaler, mv.To); err != nil {
			return fmt.Errorf("%s must change with it, but %w", scaler, err)
		}
	}
	c := mv.tree.objects()
	if scaled, ok := c.scaledBy(id); ok && c.objects[scaled].GVK().Version == "v1" {
		return mv.retarget(id, c.objects[scaled].GVK())
	}
	return nil
}

func (mv *move) retarget(id identity, to schema.GroupVersionKind) error {
	scaler := mv.tree.objects().objects[id]
	named := targetRef(scaler).Get("apiVersion")
	if !schemas.Follows(to, schema.FromAPIVersionAndKind(named.Text(), to.Kind)) {
		return nil
	}
	in, entry, err := mv.tree.entryAt(scaler.Locate(named.Path()), "apiVersion")
	if err != nil {
		return err
	}
	text := to.GroupVersion().String()
	mv.touched[id] = append(mv.touched[id], edit.Set{Path: named.Path(), Text: text})
	return mv.edit(in, entry, edit.Set{Text: text})
}

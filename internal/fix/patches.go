package fix

import (
	"strings"

	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/kustomize"
)

func mentionsOf(object *manifest.Object) []kustomize.VersionMention {
	for origin := object.Origin; ; {
		switch o := origin.(type) {
		case kustomize.VersionMentioner:
			return o.VersionMentions()
		case interface{ Unwrap() manifest.Origin }:
			origin = o.Unwrap()
		default:
			return nil
		}
	}
}

func (mv *move) editMention(mention kustomize.VersionMention) error {
	text := map[string]string{"group": mv.To.Group, "version": mv.To.Version}[mention.Field]
	if text == mention.Text {
		return nil
	}
	in, entry, err := mv.tree.entryAt(mention.Place, mention.Field)
	if err != nil {
		return err
	}
	mv.mentions = append(mv.mentions, spot{in, mention.Place.Key.Line, mention.Place.Key.Column})
	holder, err := entry.Holder().Data()
	if err != nil {
		return err
	}
	if mention.Field != "apiVersion" || !holder.Get("apiVersion").Exists() {
		if mention.Field == "apiVersion" {
			text = mv.To.GroupVersion().String()
		}
		return mv.edit(in, entry, edit.Set{Text: text})
	}
	steps, err := mv.OfPatch(holder)
	if err != nil {
		return err
	}
	return mv.edit(in, entry.Holder(), steps.Changes...)
}

// editOperation reshapes the operation of a JSON patch at a place, if there is one. One that is
// missed shows in the trial.
func (mv *move) editOperation(place manifest.Place) error {
	// An operation is plain text, though not that of the field itself.
	place.Literal = true
	in, operation, data, found := mv.tree.operationAt(place)
	if !found {
		return nil
	}
	changes, err := mv.OfOperation(data)
	if err != nil || len(changes) == 0 {
		return err
	}
	mv.mentions = append(mv.mentions, spot{in, place.Key.Line, place.Key.Column})
	return mv.edit(in, operation, changes...)
}

func (t *tree) operationAt(place manifest.Place) (in *file, operation edit.Entry, data manifest.Value, found bool) {
	in, err := t.open(place)
	if err == nil {
		operation, err = in.OperationAt(place.Key.Line, place.Key.Column)
	}
	if err == nil {
		data, err = operation.Data()
	}
	return in, operation, data, err == nil && data.Get("op").Exists() && strings.HasPrefix(data.Get("path").Text(), "/spec/")
}

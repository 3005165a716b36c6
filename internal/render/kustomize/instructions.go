package kustomize

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/secret"
)

func (p *plan) addInstruction(l *layer, at spot, claim claim, write func(*types.Kustomization)) *step {
	return p.add(l, &step{at: at, claim: claim, write: write, alters: everything})
}

func (p *plan) addNames(l *layer, own settings) {
	if at := own.at("namespace"); own.Namespace != "" {
		p.addInstruction(l, at, claimNamespace(own.Namespace, at), func(k *types.Kustomization) { k.Namespace = own.Namespace })
	}
	if at := own.at("namePrefix"); own.NamePrefix != "" {
		p.addInstruction(l, at, claimAffix(own.NamePrefix, at), func(k *types.Kustomization) { k.NamePrefix = own.NamePrefix })
	}
	if at := own.at("nameSuffix"); own.NameSuffix != "" {
		p.addInstruction(l, at, claimAffix(own.NameSuffix, at), func(k *types.Kustomization) { k.NameSuffix = own.NameSuffix })
	}
}

func (p *plan) addLabels(l *layer, own settings) {
	for i, label := range own.Labels {
		at := own.at("labels").item(i)
		p.addInstruction(l, at, claimPairs(label.Pairs, at.field("pairs"), labelReach(label)), func(k *types.Kustomization) {
			k.Labels = append(k.Labels, label)
		})
	}
	if at := own.at("commonLabels"); len(own.CommonLabels) > 0 {
		p.addInstruction(l, at, claimPairs(own.CommonLabels, at, holdsLabels), func(k *types.Kustomization) {
			k.CommonLabels = union(k.CommonLabels, own.CommonLabels)
		})
	}
	if at := own.at("commonAnnotations"); len(own.CommonAnnotations) > 0 {
		p.addInstruction(l, at, claimPairs(own.CommonAnnotations, at, holdsAnnotations), func(k *types.Kustomization) {
			k.CommonAnnotations = union(k.CommonAnnotations, own.CommonAnnotations)
		})
	}
}

func union(base, over map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, base)
	maps.Copy(merged, over)
	return merged
}

func (p *plan) addWorkloadSettings(l *layer, own settings) {
	for i, replica := range own.Replicas {
		at := own.at("replicas").item(i)
		p.add(l, &step{at: at, claim: claimReplicas(replica, at), write: func(k *types.Kustomization) { k.Replicas = append(k.Replicas, replica) }})
	}
	for i, image := range slices.Concat(own.Images, own.ImageTags) {
		at := own.at("images").item(i)
		if i >= len(own.Images) {
			at = own.at("imageTags").item(i - len(own.Images))
		}
		if image != (types.Image{}) {
			p.addInstruction(l, at, claimImage(image, at), func(k *types.Kustomization) { k.Images = append(k.Images, image) }).aimAtImage(image)
		}
	}
}

func (p *plan) addVars(l *layer, own settings) {
	for i, variable := range own.Vars {
		at, use := own.at("vars").item(i), "$("+variable.Name+")"
		p.noteCopy(variable.ObjRef.Kind, variable.FieldRef.FieldPath)
		p.add(l, &step{
			at: at, variable: variable.Name, selectors: []spot{at.field("objref")},
			write: func(k *types.Kustomization) { k.Vars = append(k.Vars, variable) },
			claim: func(f field) (spot, bool) {
				written, _ := f.written.(string)
				return at, f.changed && strings.Contains(written, use)
			},
			assigns: func(h *history) []manifest.Path {
				return findTexts(h.object.Root(), func(text string) bool { return strings.Contains(text, use) })
			},
		})
	}
}

// noteCopy notes that a field of some object of a kind is copied into others.
func (p *plan) noteCopy(kind, field string) {
	p.copiesSecret = p.copiesSecret || secret.MayBeAt(kind, field)
}

// findTexts returns the paths of the strings that match, in order.
func findTexts(value manifest.Value, matches func(string) bool) []manifest.Path {
	if text, ok := value.Data().(string); ok && matches(text) {
		return []manifest.Path{value.Path()}
	}
	var paths []manifest.Path
	for _, key := range value.Keys() {
		paths = append(paths, findTexts(value.Get(key), matches)...)
	}
	for _, item := range value.Items() {
		paths = append(paths, findTexts(item, matches)...)
	}
	return paths
}

package kustomize

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/pkg/util"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// unmatched is an aim of a step that meets no object. The library passes over such a step without a word.
type unmatched struct {
	Step, Aim int
	// Hint says what comes nearest to it.
	Hint string
}

// member is an object that enters the build.
type member struct {
	step            int
	gvk             resid.Gvk
	name, namespace string
	// written is nil for a generator's, and built for one that left the build or lost its marks.
	written *manifest.Object
	built   *rendered
}

// findUnmatched reads what a build left, and builds nothing.
func (p *plan) findUnmatched(o *outcome) (found []unmatched) {
	if o.faults > 0 || p.stopped || !slices.ContainsFunc(p.steps, func(s *step) bool { return len(s.aims) > 0 }) {
		return nil
	}
	members, applied := p.membersOf(o)
	var images imageUses
	if slices.ContainsFunc(p.steps, func(s *step) bool { return s.image != nil }) {
		images = p.imagesIn(members)
	}
	for _, s := range p.steps {
		for i, aim := range s.aims {
			var hint string
			var isMissed bool
			switch {
			case s.image != nil:
				hint, isMissed = images.rename(s)
			case s.patch != nil && (applied[s.id] || p.tree.marked(s.patch, s.id) == s.patch.text):
			default:
				hint, isMissed = p.missOf(s, aim.selector, members)
			}
			if isMissed && p.seesAllBefore(s) && !containsAny(aim.name, "${", "{{") {
				found = append(found, unmatched{s.id, i, hint})
			}
		}
	}
	return found
}

func (s *step) actsOn(id int) bool { return s.layer.scope <= id && id < s.id }

// seesAllBefore is false where a part that was left out, or a file that is yet to be filled, may bring or rename what a step aims at.
func (p *plan) seesAllBefore(s *step) bool {
	return !slices.ContainsFunc(p.steps[s.layer.scope:s.id+1], func(other *step) bool {
		return other.missing || other.dropped || other.resource != nil && len(other.resource.input.manifests().Objects) == 0
	})
}

// membersOf also returns the steps that left a mark.
func (p *plan) membersOf(o *outcome) (members []member, applied map[int]bool) {
	built := map[mark]*rendered{}
	applied = map[int]bool{}
	for i, object := range o.objects {
		for _, m := range object.marks {
			built[m], applied[m.Step] = &o.objects[i], true
		}
	}
	for _, s := range p.steps {
		if g := s.generator; g != nil {
			members = append(members, member{step: s.id, gvk: resid.Gvk{Version: "v1", Kind: g.kind}, name: g.name})
		}
		if s.resource == nil {
			continue
		}
		for _, object := range s.resource.input.manifests().Objects {
			gvk := object.GVK()
			members = append(members, member{
				step: s.id, gvk: resid.Gvk{Group: gvk.Group, Version: gvk.Version, Kind: gvk.Kind}, name: object.Name(), namespace: object.Namespace(),
				written: object, built: built[mark{s.id, identityOf(object.Root())}],
			})
		}
	}
	return members, applied
}

// missOf trusts the marks for a patch, and goes by kind and name where there are none.
func (p *plan) missOf(s *step, target *types.Selector, members []member) (hint string, isMissed bool) {
	var inScope []member
	for _, m := range members {
		if !s.actsOn(m.step) {
			continue
		}
		if inScope = append(inScope, m); (s.patch == nil || m.built == nil) && p.maySelect(s, target, m) {
			return "", false
		}
	}
	return nearestTo(target, inScope), true
}

func (p *plan) maySelect(s *step, target *types.Selector, m member) bool {
	gvk, name := m.gvk, m.name
	if m.built != nil {
		built := manifest.Object{Content: m.built.content}
		gvk, name = resid.Gvk{Group: built.GVK().Group, Kind: built.Kind()}, built.Name()
	}
	if !slices.ContainsFunc([]resid.Gvk{m.gvk, gvk}, func(gvk resid.Gvk) bool {
		return matchesPattern(target.Kind, gvk.Kind) && matchesPattern(target.Group, gvk.Group)
	}) {
		return false
	}
	if matchesPattern(target.Name, m.name) || matchesPattern(target.Name, name) {
		return true
	}
	// It may have had that name on the way.
	isPattern := strings.ContainsAny(target.Name, `*+?[(|\`)
	return slices.ContainsFunc(p.steps[m.step:s.id], func(other *step) bool {
		if other.patch != nil {
			return strings.Contains(other.patch.text, target.Name) && (other.patch.options != nil || strings.Contains(other.patch.text, "/metadata/name"))
		}
		return other.actsOn(m.step) && other.claim != nil && other.image == nil && name != m.name && (isPattern || strings.Contains(name, target.Name)) ||
			m.built == nil && other.claim != nil && (isPattern || strings.Contains(target.Name, m.name) || m.gvk.Kind == types.NamespaceKind)
	})
}

func nearestTo(target *types.Selector, members []member) string {
	var kinds, names []string
	var namesake *member
	for i, m := range members {
		hasKind, hasName := matchesPattern(target.Kind, m.gvk.Kind), matchesPattern(target.Name, m.name)
		switch {
		case hasKind && hasName:
			if hint := otherDifference(target, m); hint != "" {
				return hint
			}
		case hasKind && m.built != nil && target.Name == manifest.NewValue(m.built.content).Get("metadata", "name").Text():
			return fmt.Sprintf("it is still named %q at this point of the build", m.name)
		case hasKind:
			names = append(names, m.name)
		case hasName && !strings.HasPrefix(m.gvk.Kind, target.Kind):
			kinds, namesake = append(kinds, m.gvk.Kind), cmp.Or(namesake, &members[i])
		}
	}
	if hint := cmp.Or(suggest.DidYouMean(target.Name, names), suggest.DidYouMean(target.Kind, kinds)); hint != "" || namesake == nil || target.Name == "" {
		return hint
	}
	// Most objects of one application share a name, so only a workload of another kind is a likely slip.
	workloads := []string{"Deployment", "StatefulSet", "DaemonSet", "Rollout"}
	if at := slices.IndexFunc(kinds, func(kind string) bool { return slices.Contains(workloads, kind) }); at >= 0 && slices.Contains(workloads, target.Kind) {
		return fmt.Sprintf("%q is a %s", target.Name, kinds[at])
	}
	return ""
}

// otherDifference says why an object of the right kind and name is passed over.
func otherDifference(target *types.Selector, m member) string {
	switch object := fmt.Sprintf("%s %q", m.gvk.Kind, m.name); {
	case target.Kind == "" && target.Name == "":
	case !matchesPattern(target.Group, m.gvk.Group) || !matchesPattern(target.Version, m.gvk.Version):
		return fmt.Sprintf("%s has the apiVersion %s", object, m.gvk.ApiVersion())
	case target.Name == "":
	case target.LabelSelector != "" || target.AnnotationSelector != "":
		return object + " does not meet the selector"
	case !matchesPattern(target.Namespace, m.namespace):
		return fmt.Sprintf("%s is not in the namespace %q at this point of the build", object, target.Namespace)
	}
	return ""
}

// imageUse is a text that an entry of images may come to.
type imageUse struct {
	step int
	text string
	// isReached is false for a field that kustomize does not take for an image, and isImage for one that is not named like one.
	isReached, isImage bool
	// renamedFrom is what an earlier entry found there.
	renamedFrom string
}

// imageUses holds one with no text for each step that may bring any image.
type imageUses []imageUse

func (p *plan) imagesIn(members []member) (uses imageUses) {
	// Field specs may make an image of any text.
	hasSpecs := slices.ContainsFunc(p.steps, func(s *step) bool { return s.hasFieldSpecs })
	var collect func(step int, data any, key, holder string, isPatch bool)
	collect = func(step int, data any, key, holder string, isPatch bool) {
		switch typed := data.(type) {
		case map[string]any:
			for name, field := range typed {
				if name != schemaKey {
					collect(step, field, name, key, isPatch)
				}
			}
		case []any:
			for _, item := range typed {
				collect(step, item, key, holder, isPatch)
			}
		case string:
			isImage := key == "image" || key == "reference" && holder == "image"
			isReached := hasSpecs || isPatch && (isImage || key == "value") || isImage && slices.Contains([]string{"containers", "initContainers", "image"}, holder)
			if typed != "" && (isImage || isReached) && !strings.Contains(typed, "\n") {
				uses = append(uses, imageUse{step: step, text: typed, isReached: isReached, isImage: isImage})
			}
		}
	}
	for _, m := range members {
		if m.written != nil {
			collect(m.step, m.written.Content, "", "", false)
		} else if hasSpecs {
			uses = append(uses, imageUse{step: m.step})
		}
	}
	for _, s := range p.steps {
		if s.patch != nil {
			for _, document := range s.patch.documents() {
				collect(s.id, document.value.Data(), "", "", true)
			}
		} else if s.assigns != nil && s.variable == "" && strings.Contains(jsonText(s.at.value.Data()), "image") {
			uses = append(uses, imageUse{step: s.id})
		}
	}
	slices.SortFunc(uses, func(a, b imageUse) int { return cmp.Or(a.step-b.step, strings.Compare(a.text, b.text)) })
	return uses
}

// rename does to the names what an entry of images does, by kustomize's own pattern.
func (uses imageUses) rename(s *step) (hint string, isMissed bool) {
	pattern, err := regexp.Compile("^" + s.image.Name + "(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$")
	if err != nil {
		return "", false
	}
	isMissed = true
	var names []string
	for i := range uses {
		use := &uses[i]
		if !s.actsOn(use.step) {
			continue
		}
		name, _, _ := util.SplitImageName(use.text)
		switch matches := pattern.MatchString(use.text); {
		case use.text == "":
			isMissed = false
		case matches && use.isReached:
			if isMissed = false; s.image.NewName != "" && s.image.NewName != name {
				use.text, use.renamedFrom = s.image.NewName+strings.TrimPrefix(use.text, name), name
			} else if s.image.NewTag != "" {
				use.text = name + ":" + s.image.NewTag
			}
		case matches:
			hint = "it stands only in a field that is no container's image, which kustomize leaves alone"
		case use.renamedFrom == s.image.Name:
			hint = fmt.Sprintf("an earlier entry has renamed it to %q", name)
		case !use.isImage:
		case strings.HasSuffix(name, "/"+s.image.Name) || strings.HasSuffix(s.image.Name, "/"+name) || strings.HasPrefix(s.image.Name, name+":"):
			hint = fmt.Sprintf("did you mean %q?", name)
		default:
			names = append(names, name)
		}
	}
	return cmp.Or(hint, suggest.DidYouMean(s.image.Name, names)), isMissed
}

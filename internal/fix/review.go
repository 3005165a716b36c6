package fix

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/fix/edit"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// review compares a tree with what some fixes make of it.
type review struct {
	before *tree
	fixes  []*fix
	// touching holds the fixes that are meant to change each object, and each bundle.
	touching map[identity][]*fix
}

func newReview(before *tree, fixes []*fix) *review {
	r := &review{before: before, fixes: fixes, touching: map[identity][]*fix{}}
	for _, f := range fixes {
		bundles := map[identity]bool{}
		for id := range f.touched {
			r.touching[id], bundles[identity{bundle: id.bundle}] = append(r.touching[id], f), true
		}
		for id := range bundles {
			r.touching[id] = append(r.touching[id], f)
		}
	}
	return r
}

// blame suspects the fixes to an object, or else those to its bundle, or else all.
func (r *review) blame(id identity, reason string) complaint {
	for _, scope := range []identity{id, {bundle: id.bundle}} {
		if suspects := r.touching[scope]; len(suspects) > 0 {
			return complaint{suspects, reason}
		}
	}
	return complaint{r.fixes, reason}
}

// fault is what an error keeps when lines move and fields change their shape.
type fault struct {
	identity
	rule    ruleid.ID
	subject string
}

// faultOf counts an object that the other tree knows by another name towards its bundle.
func faultOf(f finding.Finding, own, other *tree) fault {
	id := own.objects().subjectOf(f)
	if f.Subject != "" || other.objects().objects[id] == nil {
		id = identity{bundle: id.bundle}
	}
	return fault{id, f.Rule, f.Subject}
}

// gained returns the errors of each fault that there are more of than the fixes were to leave.
func (r *review) gained(after *tree) []finding.Finding {
	allowed := map[fault]int{}
	count := func(findings []finding.Finding, own, other *tree, by int) {
		for _, f := range findings {
			if f.Severity() == finding.Error {
				allowed[faultOf(f, own, other)] += by
			}
		}
	}
	count(r.before.Unmerged, r.before, after, 1)
	for _, f := range r.fixes {
		count(f.findings, r.before, after, -1)
	}
	count(after.Unmerged, after, r.before, -1)
	var gained []finding.Finding
	for _, f := range after.Unmerged {
		if f.Severity() == finding.Error && allowed[faultOf(f, after, r.before)] < 0 {
			gained = append(gained, f)
		}
	}
	return gained
}

// harms complains of each error that is gained, and of objects that are lost.
func (r *review) harms(after *tree) []complaint {
	var complaints []complaint
	for _, f := range r.gained(after) {
		reason := fmt.Sprintf("with the edit, %s would gain an error (%s: %s)", f.Bundles[0], f.Rule, f.Message)
		complaints = append(complaints, r.blame(after.objects().subjectOf(f), reason))
	}
	for _, b := range r.before.Tree.Bundles {
		if after.objects().sizes[b.Name] < len(b.Objects) {
			complaints = append(complaints, r.blame(identity{bundle: b.Name}, "with the edit, "+b.Name+" would lose objects"))
		}
	}
	return complaints
}

// objectRules are those by which a server refuses an object whatever else it holds.
var objectRules = []ruleid.ID{ruleid.UnknownField, ruleid.WrongType, ruleid.MissingField, ruleid.InvalidValue}

// refusals complains of each migrated object that the server would refuse all the same.
func (r *review) refusals(after *tree, findings []finding.Finding) []complaint {
	var complaints []complaint
	for _, f := range findings {
		id := after.objects().subjectOf(f)
		was := r.before.objects().objects[id]
		if f.Severity() == finding.Error && slices.Contains(objectRules, f.Rule) && was != nil && was.APIVersion() != f.Object.APIVersion() {
			complaints = append(complaints, r.blame(id, fmt.Sprintf("it would still fail in %s (%s: %s); mend that first", id.bundle, f.Rule, f.Message)))
		}
	}
	return complaints
}

// surprises complains of each built object that is not what the fixes meant it to be, as when a
// patch no longer finds it.
func (r *review) surprises(after *tree) []complaint {
	var complaints []complaint
	exempt, incomplete := r.declarations(), r.incompleteObjects()
	for _, id := range r.before.objects().order {
		meant, built := r.before.objects().objects[id].Content, after.objects().objects[id]
		if exempt[identity{kind: id.kind, name: id.name}] || built == nil && after.objects().sizes[id.bundle] < r.before.objects().sizes[id.bundle] {
			continue
		}
		if built == nil {
			complaints = append(complaints, r.blame(id, fmt.Sprintf("with the edit, %s would no longer build %s", id.bundle, id)))
			continue
		}
		for _, f := range r.touching[id] {
			meant = edit.Changed(meant, f.touched[id])
		}
		// kustomize replaces the lists of a version that it has no schema for, which loses what a
		// patch was meant to be merged with. The new version brings that back.
		if reflect.DeepEqual(meant, built.Content) || incomplete[id] && covers(built.Content, meant) {
			continue
		}
		complaints = append(complaints, r.blame(id, fmt.Sprintf(
			"with the edit, %s would build %s with another %s, as a patch, a transformer or an anchor then acts differently; move them together by hand",
			id.bundle, id, difference(manifest.NewValue(meant), built.Root()))))
	}
	return complaints
}

// declarations returns the Flux and Argo CD objects that may hold patches to what the fixes change.
func (r *review) declarations() map[identity]bool {
	declarations := map[identity]bool{}
	for _, b := range r.before.Tree.Bundles {
		if b.Sync != nil && b.Sync.Declaration != nil && r.touching[identity{bundle: b.Name}] != nil {
			declarations[identity{kind: b.Sync.Declaration.Kind(), name: b.Sync.Declaration.Name()}] = true
		}
	}
	return declarations
}

// incompleteObjects returns the objects that lack a field without which no server takes them.
func (r *review) incompleteObjects() map[identity]bool {
	incomplete := map[identity]bool{}
	for id := range r.touching {
		if object := r.before.objects().objects[id]; object != nil {
			incomplete[id] = lacksRequired(object)
		}
	}
	return incomplete
}

func lacksRequired(object *manifest.Object) bool {
	lacks := func(list manifest.Value, key string) bool {
		return slices.ContainsFunc(list.Items(), func(item manifest.Value) bool { return !item.Get(key).Exists() })
	}
	pod := object.Get("spec", "template", "spec")
	if object.Kind() == "CronJob" {
		pod = object.Get("spec", "jobTemplate", "spec", "template", "spec")
	}
	return lacks(pod.Get("containers"), "image") || lacks(pod.Get("initContainers"), "image") || lacks(object.Get("webhooks"), "clientConfig")
}

// covers reports whether whole holds all that part does.
func covers(whole, part any) bool {
	switch part := part.(type) {
	case map[string]any:
		mapping, ok := whole.(map[string]any)
		for key, value := range part {
			ok = ok && covers(mapping[key], value)
		}
		return ok
	case []any:
		list, ok := whole.([]any)
		for _, item := range part {
			ok = ok && slices.ContainsFunc(list, func(other any) bool { return covers(other, item) })
		}
		return ok
	}
	return whole == part
}

// difference returns the path of the first field in which two values differ.
func difference(a, b manifest.Value) manifest.Path {
	var steps []manifest.Path
	if a.Map() != nil && b.Map() != nil {
		keys := maps.Clone(a.Map())
		maps.Copy(keys, b.Map())
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			steps = append(steps, manifest.NewPath(key))
		}
	} else if items := a.Items(); len(items) == len(b.Items()) {
		for i := range items {
			steps = append(steps, manifest.Path(nil).Index(i))
		}
	}
	for _, step := range steps {
		if !reflect.DeepEqual(a.At(step).Data(), b.At(step).Data()) {
			return difference(a.At(step), b.At(step))
		}
	}
	return a.Path()
}

package kustomize

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
)

// The library compares each object with every other, many times. But objects act on each other only
// through a name: two of them clash, a patch or generator finds its target, a reference follows a
// renaming. So a large root is built in parts. A part owns some families of objects that share a
// name, and borrows those that they may refer to. Names are settled before references are, so
// what is borrowed needs nothing more.
const (
	partSize = 40
	// A root with no more objects than this is built faster whole.
	smallRoot = 200
)

// family is all the pieces that share a name at some point of the build.
type family struct {
	// pieces are indexes into those of the survey.
	pieces []int
	size   int
	owner  *part
}

type part struct {
	families map[*family]bool
	// owned and size count objects: those of its own families, and all.
	owned, size int
}

// division is a job in parts.
type division struct {
	*survey
	root     string
	families []*family
	byStem   map[string]*family
	// natives holds, for each namespace, enough families to show whether an object started out there.
	natives map[string][]*family
	parts   []*part
}

// divide returns nil if the job cannot be divided.
func divide(j job, size int) *division {
	s := newSurvey(j)
	if s == nil {
		return nil
	}
	d := &division{survey: s, root: j.Root}
	d.findFamilies()
	d.findNatives()
	var last *part
	for _, f := range d.families {
		if last == nil || last.owned >= max(size, last.size-last.owned) {
			last = &part{families: map[*family]bool{}}
			d.parts = append(d.parts, last)
		}
		f.owner, last.owned = last, last.owned+f.size
		last.add(f)
		last.add(d.neededBy(f)...)
	}
	return d
}

// pays reports whether the parts take fewer comparisons than the whole, and each is within the limit.
func (d *division) pays() bool {
	total, work, largest := 0, 0, 0
	for _, each := range d.parts {
		total, work, largest = total+each.owned, work+each.size*each.size, max(largest, each.size)
	}
	return work < total*total && largest <= maxObjectsAtOnce
}

func (p *part) add(families ...*family) {
	for _, f := range families {
		if !p.families[f] {
			p.families[f], p.size = true, p.size+f.size
		}
	}
}

// stem drops what may be a generator's hash, which is known only once the object is built.
func stem(name string) string {
	const digits, length = "2456789bcdfghkmt", 10
	for {
		dash := len(name) - length - 1
		if dash < 0 || name[dash] != '-' || strings.Trim(name[dash+1:], digits) != "" {
			return name
		}
		name = name[:dash]
	}
}

func (p *piece) stems() []string {
	names := slices.Clone(p.targets)
	for _, object := range p.objects {
		names = append(names, object.names...)
	}
	for i, name := range names {
		names[i] = stem(name)
	}
	return names
}

func (d *division) findFamilies() {
	holders := map[string][]int{}
	for i, each := range d.pieces {
		for _, name := range each.stems() {
			holders[name] = append(holders[name], i)
		}
	}
	d.byStem = map[string]*family{}
	placed := make([]bool, len(d.pieces))
	for first := range d.pieces {
		f := &family{}
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			i := queue[0]
			if placed[i] {
				continue
			}
			placed[i], f.pieces, f.size = true, append(f.pieces, i), f.size+len(d.pieces[i].objects)
			for _, name := range d.pieces[i].stems() {
				if d.byStem[name] == nil {
					d.byStem[name], queue = f, append(queue, holders[name]...)
				}
			}
		}
		if f.pieces != nil {
			d.families = append(d.families, f)
		}
	}
}

func (d *division) objectsOf(f *family) (objects []*surveyed) {
	for _, i := range f.pieces {
		objects = append(objects, d.pieces[i].objects...)
	}
	return objects
}

func (d *division) traitsIn(f *family) (all []*traits) {
	for _, i := range f.pieces {
		all = append(all, d.pieces[i].traits...)
	}
	return all
}

// findNatives serves the one tie that is not by name. The namespace in a reference is taken for an
// original one if any object in reach started out there, and reach goes by where objects end up.
// So one object stands for all that go from the same namespace to the same, unless it may be erased.
func (d *division) findNatives() {
	d.natives = map[string][]*family{}
	shown := map[[2]string]bool{}
	for _, f := range d.families {
		erasable := slices.ContainsFunc(d.traitsIn(f), func(t *traits) bool { return t.erases })
		for _, object := range d.objectsOf(f) {
			var origins []string
			if way := [2]string{object.namespaces[0], object.namespaces[len(object.namespaces)-1]}; erasable {
				origins = object.namespaces
			} else if object.inNamespace && !shown[way] {
				origins, shown[way] = way[:1], true
			}
			for _, origin := range origins {
				origin = cmp.Or(origin, resid.DefaultNamespace)
				d.natives[origin] = append(d.natives[origin], f)
			}
		}
	}
}

// neededBy returns the families that decide what becomes of the references in a family.
func (d *division) neededBy(f *family) []*family {
	named, namespaces, namesNamespace := map[*family]bool{f: true}, map[string]bool{}, false
	for _, each := range d.traitsIn(f) {
		namesNamespace = namesNamespace || each.namesNamespace
		for _, value := range each.values {
			if other := d.byStem[stem(value)]; other != nil {
				named[other] = true
			}
			if d.natives[value] != nil {
				namespaces[value] = true
			}
		}
	}
	needed := slices.Collect(maps.Keys(named))
	if !namesNamespace {
		return needed
	}
	// A reference takes on the namespace of what it finds, and may then be resolved again.
	for other := range named {
		for _, object := range d.objectsOf(other) {
			namespaces[object.namespaces[len(object.namespaces)-1]] = true
		}
	}
	for namespace := range namespaces {
		needed = append(needed, d.natives[namespace]...)
	}
	return needed
}

// filesOf writes out the job with only the pieces of a part.
func (d *division) filesOf(p *part) map[string]string {
	var indexes []int
	for f := range p.families {
		indexes = append(indexes, f.pieces...)
	}
	slices.Sort(indexes)
	w := partWriter{survey: d.survey, written: map[string]string{}, texts: map[entry][]string{}, inUse: map[string]bool{}}
	for _, i := range indexes {
		each := d.pieces[i]
		w.texts[each.entry] = append(w.texts[each.entry], each.text)
		for _, at := range each.patches {
			w.texts[at] = nil
		}
		for layer := each.entry.layer; layer != "" && !w.inUse[layer]; layer = d.parents[layer] {
			w.inUse[layer] = true
		}
	}
	for name, text := range d.files {
		if strings.HasPrefix(name, filePrefix) {
			w.written[name] = text
		}
	}
	w.write(d.root)
	return w.written
}

type partWriter struct {
	*survey
	written map[string]string
	// texts holds the entries of the part, with the documents that it has of each. Nil is for the whole file.
	texts map[entry][]string
	inUse map[string]bool
}

func (w partWriter) write(layer string) {
	k := *w.layers[layer]
	k.Resources = kept(k.Resources, func(i int, name string) bool {
		if base := path.Base(name); w.inUse[base] {
			w.write(base)
			return true
		}
		return w.takes(entry{layer, resourceList, i}, name)
	})
	for _, name := range k.Components {
		w.write(path.Base(name))
	}
	k.ConfigMapGenerator = kept(k.ConfigMapGenerator, func(i int, _ types.ConfigMapArgs) bool { return w.has(entry{layer, configMapList, i}) })
	k.SecretGenerator = kept(k.SecretGenerator, func(i int, _ types.SecretArgs) bool { return w.has(entry{layer, secretList, i}) })
	k.Replicas = kept(k.Replicas, func(i int, _ types.Replica) bool { return w.has(entry{layer, replicaList, i}) })
	k.Patches = kept(k.Patches, func(i int, p types.Patch) bool { return w.takes(entry{layer, patchList, i}, p.Path) })
	k.PatchesJson6902 = kept(k.PatchesJson6902, func(i int, p types.Patch) bool { return w.takes(entry{layer, jsonPatchList, i}, p.Path) })
	k.PatchesStrategicMerge = kept(k.PatchesStrategicMerge, func(i int, name types.PatchStrategicMerge) bool {
		return w.takes(entry{layer, mergePatchList, i}, string(name))
	})
	w.written[layer] = jsonText(k)
}

func (w partWriter) has(at entry) bool {
	_, found := w.texts[at]
	return found
}

// takes writes out the part's share of an entry's file, and reports whether it has one.
func (w partWriter) takes(at entry, name string) bool {
	texts, found := w.texts[at]
	if texts != nil {
		w.written[name] = strings.Join(texts, "---\n")
	} else if found {
		w.written[name] = w.files[name]
	}
	return found
}

func kept[T any](items []T, keep func(int, T) bool) (some []T) {
	for i, item := range items {
		if keep(i, item) {
			some = append(some, item)
		}
	}
	return some
}

// build gives what the whole job would. It reports false if only the whole job can tell.
func (d *division) build() (jobResult, bool) {
	type identified struct {
		id     resid.ResId
		object builtObject
	}
	var all []identified
	var result jobResult
	failing, reasons := &part{families: map[*family]bool{}}, map[string]bool{}
	for _, each := range d.parts {
		built, err := kustomize(d.root, d.filesOf(each))
		if err != nil {
			if result.Error = err.Error(); !strings.Contains(result.Error, endOfProbe) {
				failing.add(slices.Collect(maps.Keys(each.families))...)
				reasons[result.Error] = true
			}
			continue
		}
		for _, object := range built {
			f := d.byStem[stem(object.GetName())]
			if f == nil {
				return jobResult{}, false
			}
			if f.owner == each {
				all = append(all, identified{object.CurId(), export(object)})
			}
		}
	}
	if len(reasons) > 0 {
		return d.firstFailure(failing, slices.Collect(maps.Keys(reasons)))
	}
	slices.SortFunc(all, func(a, b identified) int { return compareAsKustomize(a.id, b.id) })
	for _, each := range all {
		result.Objects = append(result.Objects, each.object)
	}
	return result, true
}

// firstFailure returns the error that the whole job would meet first.
func (d *division) firstFailure(failing *part, reasons []string) (jobResult, bool) {
	reason := reasons[0]
	if len(reasons) > 1 {
		if failing.size > maxObjectsAtOnce {
			return jobResult{}, false
		}
		_, err := kustomize(d.root, d.filesOf(failing))
		if err == nil {
			return jobResult{}, false
		}
		reason = err.Error()
	}
	// A borrowed object lacks what its own references need, and may fail for that alone.
	return jobResult{Error: reason}, !strings.Contains(reason, "updating name reference")
}

// compareAsKustomize gives the library's legacy order, which it does not export.
func compareAsKustomize(a, b resid.ResId) int {
	if a.Gvk.Equals(b.Gvk) {
		return strings.Compare(cmp.Or(a.Namespace, "~X")+"|"+a.Name, cmp.Or(b.Namespace, "~X")+"|"+b.Name)
	}
	reversed := a.Kind == types.NamespaceKind && b.Kind == types.NamespaceKind && (a.Group == "" || b.Group == "")
	if a.IsLessThan(b.Gvk) != reversed {
		return -1
	}
	return 1
}

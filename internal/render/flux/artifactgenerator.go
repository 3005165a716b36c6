package flux

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// copyStep is one copy of an ArtifactGenerator. Both paths start with a slash.
type copyStep struct {
	declared.Copy
	// to is where Path ends up in the artifact.
	to string
	// isWhole is true when all of Path is copied as it is, and isFolder when that is surely a folder.
	isWhole, isFolder bool
}

func isWithin(name, dir string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(dir, "/")+"/")
}

// Copies returns the paths that an ArtifactGenerator must find. One that is gone stops all its artifacts, used or not.
func Copies(generator *manifest.Object, namespace string, view *declared.View) (copies []declared.Copy) {
	if generator.Kind() != "ArtifactGenerator" || !strings.HasSuffix(generator.GVK().Group, ".fluxcd.io") {
		return nil
	}
	for _, artifact := range generator.Get("spec", "artifacts").Items() {
		steps, _ := reader{view: view}.copiesOf(generator, cmp.Or(generator.Namespace(), namespace), artifact.Get("name").Text())
		for _, step := range steps {
			if !generator.Root().At(step.Field[:len(step.Field)-1]).Get("optional").Bool() {
				copies = append(copies, step.Copy)
			}
		}
	}
	return copies
}

// copiesOf returns the copies that make an artifact, and whether all of them are known.
func (r reader) copiesOf(generator *manifest.Object, namespace, name string) (steps []copyStep, areKnown bool) {
	repositories := map[string]declared.Repository{}
	for _, origin := range generator.Get("spec", "sources").Items() {
		repositories[origin.Get("alias").Text()] = r.repository(origin.Get("kind").Text(), cmp.Or(origin.Get("namespace").Text(), namespace), origin.Get("name").Text())
	}
	for _, artifact := range generator.Get("spec", "artifacts").Items() {
		if artifact.Get("name").Text() != name {
			continue
		}
		for _, written := range artifact.Get("copy").Items() {
			alias, from, _ := strings.Cut(strings.TrimPrefix(written.Get("from").Text(), "@"), "/")
			repository, isListed := repositories[alias]
			if !isListed || strings.Contains(from+written.Get("to").Text(), "{") || !declared.IsKnown(generator, written) {
				return nil, false
			}
			step := readCopy(written, from)
			step.Generator, step.Repository, step.Field = generator, repository, written.Get("from").Path()
			steps = append(steps, step)
		}
	}
	return steps, len(steps) > 0
}

func readCopy(written manifest.Value, from string) copyStep {
	_, to, _ := strings.Cut(written.Get("to").Text(), "/")
	from, isContents := strings.CutSuffix("/"+from, "/**")
	step := copyStep{isWhole: !written.Get("exclude").Exists() && !written.Get("strategy").Exists(), isFolder: isContents || strings.HasSuffix(from, "/")}
	switch glob := strings.IndexAny(from, "*?["); {
	case glob >= 0:
		from, step.isWhole = path.Dir(from[:glob]+"x"), false
	case !isContents && written.Get("strategy").Text() != "Extract" && (step.isFolder || to == "" || strings.HasSuffix(to, "/")):
		to = path.Join(to, path.Base(from))
	}
	step.Format, step.Path, step.to = declared.Detected, path.Clean("/"+from), path.Clean("/"+to)
	return step
}

// root returns the folder that stands for the artifact's root, if the copy keeps its place below one.
func (s copyStep) root() (root string, ok bool) {
	root, ok = strings.CutSuffix(strings.TrimSuffix(s.Path, "/"), strings.TrimSuffix(s.to, "/"))
	return root, ok && s.isWhole
}

// locateGenerated traces a path in a generated artifact to the folder that it was copied from. That is known
// when every copy keeps its place below one folder, as references between them then lead where they do in
// the repository, or when one folder is all that the artifact holds.
func (r reader) locateGenerated(namespace, name, within string, format declared.Format) declared.Source {
	source := declared.Source{Obstacle: fmt.Sprintf("the artifact %q is put together in the cluster, and matches no folder of this tree", name)}
	generator := r.view.Find("ArtifactGenerator", namespace, name)
	if generator == nil {
		return source
	}
	steps, areKnown := r.copiesOf(generator, namespace, name)
	if !areKnown {
		return source
	}
	first := steps[0]
	root, keepsLayout := first.root()
	for _, step := range steps {
		other, ok := step.root()
		keepsLayout = keepsLayout && ok && other == root && step.Repository.String() == first.Repository.String()
		source.Copies = append(source.Copies, step.Copy)
	}
	holds := slices.ContainsFunc(steps, func(step copyStep) bool { return isWithin(within, step.to) })
	isOneFolder := len(steps) == 1 && first.isWhole && first.isFolder
	switch source.Repository = first.Repository; {
	case declared.HoldsPlaceholder(within):
		return source
	case !holds && !slices.ContainsFunc(steps, func(step copyStep) bool { return isWithin(step.to, within) }):
		source.Fault = fmt.Sprintf("ArtifactGenerator %s copies nothing to %q in the artifact %q", generator.Name(), within[1:], name)
		return source
	case isOneFolder && holds:
		source.Path = path.Join(first.Path, strings.TrimPrefix(within, first.to))
	case isOneFolder:
		source.Path = first.Path
	case keepsLayout:
		// A folder above the copies holds less in the artifact than in the repository.
		source.Path, source.Repository.MayDiffer = path.Join("/", root, within), first.Repository.MayDiffer || !holds
	default:
		return source
	}
	source.Format, source.Obstacle = format, ""
	return source
}

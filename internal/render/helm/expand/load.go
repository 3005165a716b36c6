package expand

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// home says where the files of a chart are.
type home struct {
	dir      string
	packed   bool
	vendored bool
	declared source.Position
}

func (h home) top(file string) source.Position {
	if h.packed {
		return h.declared
	}
	return source.Position{File: path.Join(h.dir, file), Line: 1, Column: 1}
}

// homeOf returns the home of a chart. One that lies inside an archive shares the archive's.
func (r *run) homeOf(c *chart.Chart) home {
	if found, ok := r.homes[c.Raw[0]]; ok {
		return found
	}
	return r.homeOf(c.Parent())
}

// prepare loads the chart and its values, and reports whether there is anything to render.
func (r *run) prepare() bool {
	if r.root = r.load(r.input.Chart); r.root == nil || !r.readValues() {
		return false
	}
	r.stampVersion()
	r.output.ReleaseName = cmp.Or(r.input.ReleaseName, releaseNameFor(r.root.Name()))
	r.noteDependencies(r.root, nil)
	r.defaults = r.root.Values
	if err := chartutil.ProcessDependencies(r.root, r.given); err != nil {
		r.report(Failed(r.rootTop(), oneLine(err.Error()), "Give each subchart a mapping of values."))
		return false
	}
	r.addChartLayers(r.root, nil)
	r.indexTemplates()
	r.capabilities = r.newCapabilities()
	return true
}

func (r *run) rootTop() source.Position { return r.homeOf(r.root).top("Chart.yaml") }

func (r *run) load(from Chart) *chart.Chart {
	where := home{dir: from.Path, packed: from.Files == nil, vendored: from.Vendored, declared: from.Declared}
	loaded, err := loadAlone(from)
	if err != nil {
		r.report(loadFailure(from, where, err))
		return nil
	}
	r.homes[loaded.Raw[0]] = where
	for _, sub := range from.Subcharts {
		dependency := r.load(sub)
		if dependency == nil {
			return nil
		}
		loaded.AddDependency(dependency)
	}
	// The loader takes the subcharts of an archive in the order of a map.
	eachChart(loaded, func(c *chart.Chart) {
		slices.SortStableFunc(c.Dependencies(), func(a, b *chart.Chart) int {
			return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Metadata.Version, b.Metadata.Version))
		})
	})
	return loaded
}

func loadAlone(from Chart) (*chart.Chart, error) {
	if from.Files == nil {
		return loader.LoadArchive(bytes.NewReader(from.Archive))
	}
	files := make([]*archive.BufferedFile, len(from.Files))
	for i, file := range from.Files {
		files[i] = &archive.BufferedFile{Name: file.Name, Data: file.Data}
	}
	return loader.LoadFiles(files)
}

func loadFailure(from Chart, where home, err error) finding.Finding {
	if strings.Contains(err.Error(), "larger than the maximum size") {
		reason := fmt.Sprintf("%s unpacks to more than the chart size limit of %d MiB", from.Path, archive.MaxDecompressedChartSize>>20)
		return LimitExceeded(where.top("Chart.yaml"), reason)
	}
	for _, file := range from.Files {
		if strings.HasPrefix(err.Error(), "cannot load "+file.Name+":") {
			return unparsable(File{Name: path.Join(from.Path, file.Name), Data: file.Data})
		}
	}
	if where.packed {
		// What follows the name of the file may quote its values.
		reason, _, _ := strings.Cut(err.Error(), ".yaml: ")
		return Failed(where.declared, from.Path+": "+oneLine(reason), "Package or fetch the chart again.")
	}
	return Failed(where.top("Chart.yaml"), oneLine(strings.TrimPrefix(err.Error(), "validation: ")), "Mend Chart.yaml.")
}

// unparsable explains a file that Helm refused. Helm's own words may quote a password.
func unparsable(file File) finding.Finding {
	_, problems := manifest.Parse(file.Name, file.Data, manifest.Helm)
	for _, problem := range problems {
		switch {
		case problem.Rule == ruleid.LimitExceeded:
			return finding.FromProblem(problem)
		case problem.Refused:
			return Failed(problem.At, problem.Message, problem.Remedy)
		}
	}
	at := source.Position{File: file.Name, Line: 1, Column: 1}
	return Failed(at, path.Base(file.Name)+" is not a mapping with fields of the types that Helm expects", "Mend the file; `helm lint` names the field.")
}

func eachChart(c *chart.Chart, visit func(*chart.Chart)) {
	visit(c)
	for _, dependency := range c.Dependencies() {
		eachChart(dependency, visit)
	}
}

func rawFile(c *chart.Chart, name string) []byte {
	if i := slices.IndexFunc(c.Raw, func(file *common.File) bool { return file.Name == name }); i >= 0 {
		return c.Raw[i].Data
	}
	return nil
}

// releaseNameFor makes a name that Helm accepts, so that no object is refused for a name of ours.
func releaseNameFor(chartName string) string {
	const longest = 53
	name := regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(chartName), "-")
	name = strings.TrimLeft(name, "-0123456789")
	return cmp.Or(strings.TrimRight(name[:min(len(name), longest)], "-"), "release")
}

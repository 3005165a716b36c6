package expand

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/flow"
)

const globalKey = "global"

// dependencyUse is what Helm itself does with the values, for a dependency that a Chart.yaml lists.
type dependencyUse struct {
	// prefix leads to the values of the chart that lists it.
	prefix []string
	name   string
	// reads are its conditions, and the tables that are imported from it.
	reads []string
}

// noteDependencies must run before Helm drops those that are off.
func (r *run) noteDependencies(c *chart.Chart, prefix []string) {
	unlisted := slices.Clone(c.Dependencies())
	for _, wanted := range c.Metadata.Dependencies {
		use := dependencyUse{prefix: prefix, name: wanted.Name, reads: strings.Split(wanted.Condition, ",")}
		if wanted.Alias != "" {
			use.name = wanted.Alias
		}
		for _, entry := range wanted.ImportValues {
			child := manifest.NewValue(entry).Get("child").Text()
			if name, isExport := entry.(string); isExport {
				child = "exports." + name
			}
			use.reads = append(use.reads, use.name+"."+child)
		}
		r.dependencies = append(r.dependencies, use)
		isWanted := func(sub *chart.Chart) bool { return sub.Name() == wanted.Name }
		if at := slices.IndexFunc(c.Dependencies(), isWanted); at >= 0 {
			r.noteDependencies(c.Dependencies()[at], append(slices.Clip(prefix), use.name))
		}
		unlisted = slices.DeleteFunc(unlisted, isWanted)
	}
	for _, sub := range unlisted {
		r.noteDependencies(sub, append(slices.Clip(prefix), sub.Name()))
	}
}

// isRendered reports whether the subchart that some names lead to is on disk, and on.
func (r *run) isRendered(names []string) bool {
	c := r.root
	for _, name := range names {
		at := slices.IndexFunc(c.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == name })
		if at < 0 {
			return false
		}
		c = c.Dependencies()[at]
	}
	return true
}

// embeddedTexts returns the values and the files that tpl may find an action in.
func (r *run) embeddedTexts() []string {
	var texts []string
	var collect func(data any)
	collect = func(data any) {
		switch typed := data.(type) {
		case map[string]any:
			for key, value := range typed {
				collect(key)
				collect(value)
			}
		case []any:
			for _, item := range typed {
				collect(item)
			}
		case string:
			if strings.Contains(typed, "{{") {
				texts = append(texts, typed)
			}
		}
	}
	collect(r.given)
	eachChart(r.root, func(c *chart.Chart) {
		collect(c.Values)
		for _, file := range c.Files {
			if !strings.HasPrefix(file.Name, "crds/") && path.Base(file.Name) != "README.md.gotmpl" && !strings.HasPrefix(file.Name, "values") && bytes.Contains(file.Data, []byte("{{")) {
				texts = append(texts, string(file.Data))
			}
		}
	})
	slices.Sort(texts)
	return slices.Compact(texts)
}

// analyze works out what the templates, and Helm itself, can read of the values.
func (r *run) analyze(embedded []string, inDetail bool) *flow.Analysis {
	request := flow.Request{Definitions: map[string][]flow.Definition{}, InDetail: inDetail, Embedded: func() (trees []*parse.Tree) {
		for _, text := range embedded {
			trees = slices.AppendSeq(trees, maps.Values(flow.Parse("tpl", text)))
		}
		return trees
	}}
	files, isBroken := map[*chart.Chart][]string{}, false
	for _, name := range slices.Sorted(maps.Keys(r.templates)) {
		t := r.templates[name]
		for defined, tree := range t.trees() {
			request.Definitions[defined] = append(request.Definitions[defined], flow.Definition{File: name, Tree: tree})
		}
		if isBroken = isBroken || t.trees() == nil; !isPartial(name) {
			files[t.chart] = append(files[t.chart], name)
		}
	}
	var describe func(c *chart.Chart) flow.Chart
	describe = func(c *chart.Chart) flow.Chart {
		described := flow.Chart{Name: c.Name(), BasePath: path.Join(c.ChartFullPath(), "templates"), Files: files[c]}
		for _, sub := range c.Dependencies() {
			described.Subcharts = append(described.Subcharts, describe(sub))
		}
		return described
	}
	request.Chart, request.LacksHelpers = describe(r.root), len(r.missing) > 0
	analysis := flow.Analyze(request)
	analysis.Values.IsWhole = analysis.Values.IsWhole || isBroken
	for _, use := range r.dependencies {
		parent := analysis.Read(analysis.Values, use.prefix...)
		analysis.Read(analysis.Values, "tags").IsWhole = true
		for _, read := range use.reads {
			if read = strings.Trim(read, " ."); read != "" {
				analysis.Read(parent, strings.Split(read, ".")...).IsWhole = true
			}
		}
		if !r.isRendered(append(slices.Clip(use.prefix), use.name)) {
			analysis.Read(parent, use.name).IsWhole, analysis.Read(analysis.Values, globalKey).IsWhole = true, true
		}
	}
	return analysis
}

// mostRemembered bounds the charts whose reads a worker keeps. One chart is often rendered for many releases.
const mostRemembered = 64

var remembered struct {
	sync.Mutex
	reads map[[sha256.Size]byte]*flow.Key
}

// reads returns the values that can be read, which the caller must not change.
func (r *run) reads() *flow.Key {
	embedded, hash := r.embeddedTexts(), sha256.New()
	fmt.Fprintf(hash, "%q %v %d", embedded, r.dependencies, len(r.missing))
	eachChart(r.root, func(c *chart.Chart) { fmt.Fprintln(hash, c.ChartFullPath()) })
	for _, name := range slices.Sorted(maps.Keys(r.templates)) {
		fmt.Fprintf(hash, "%s\x00%s\x00", name, r.templates[name].text)
	}
	key := [sha256.Size]byte(hash.Sum(nil))
	remembered.Lock()
	defer remembered.Unlock()
	if remembered.reads[key] == nil {
		if len(remembered.reads)%mostRemembered == 0 {
			remembered.reads = map[[sha256.Size]byte]*flow.Key{}
		}
		remembered.reads[key] = r.analyze(embedded, false).Values
	}
	return remembered.reads[key]
}

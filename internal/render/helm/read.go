package helm

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/ignore"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/source"
)

const (
	chartFile = "Chart.yaml"
	// These bound a chart with all its subcharts. The size is Helm's own limit.
	maxChartSize    = 100 << 20
	maxChartEntries = 50_000
)

// chartReader gathers the files of one chart and its dependencies.
type chartReader struct {
	environment   render.Environment
	result        *render.Result
	size, entries int
	// open are the folders that are being read, to tell a loop of links or dependencies.
	open   []string
	failed bool
}

// fail reports the first thing that keeps the chart from being rendered.
func (c *chartReader) fail(found finding.Finding) {
	if !c.failed {
		c.result.Findings, c.failed = append(c.result.Findings, found), true
	}
}

func (c *chartReader) read(name string) ([]byte, error) {
	data, err := c.environment.Files.Read(name)
	if c.size += len(data); c.size > maxChartSize {
		c.fail(expand.LimitExceeded(topOf(name), fmt.Sprintf("its files pass the chart size limit of %d MiB", maxChartSize>>20)))
	}
	return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")), err
}

func unreadable(at source.Position, err error) finding.Finding {
	switch {
	case errors.Is(err, source.ErrTooLarge):
		return expand.LimitExceeded(at, err.Error())
	case errors.Is(err, source.ErrOutside):
		return expand.Skipped(at, "the chart was not checked: "+err.Error(), "Bring the file into the repository, or list it in .helmignore.")
	}
	return expand.Failed(at, err.Error(), "Mend the file or its name. A file that the chart does not need can be listed in .helmignore.")
}

// readChart reads a folder or an archive, with the dependencies that lie elsewhere on disk.
func (c *chartReader) readChart(name string, declared source.Position) expand.Chart {
	if !c.environment.Files.IsFolder(name) {
		return c.readArchive(name, declared)
	}
	f := folder{reader: c, dir: name, top: topOf(path.Join(name, chartFile))}
	if !c.environment.Files.Allows(name) {
		c.fail(unreadable(declared, source.NewError(name, source.ErrOutside)))
	} else if f.readIgnoreRules() {
		return f.readChart("")
	}
	return expand.Chart{Path: name, Declared: declared}
}

func (c *chartReader) readArchive(name string, declared source.Position) expand.Chart {
	data, err := c.read(name)
	if err != nil {
		c.fail(unreadable(declared, err))
	}
	return expand.Chart{Path: name, Archive: data, Declared: declared}
}

// folder reads a chart's folder. Its .helmignore holds for the subcharts inside it too.
type folder struct {
	reader *chartReader
	dir    string
	top    source.Position
	rules  *ignore.Rules
}

func (f *folder) readIgnoreRules() bool {
	name := path.Join(f.dir, ignore.HelmIgnore)
	data, err := f.reader.read(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.reader.fail(unreadable(f.top, err))
		return false
	}
	if f.rules, err = ignore.Parse(bytes.NewReader(data)); err != nil {
		f.reader.fail(expand.Failed(topOf(name), ".helmignore: "+err.Error(), "Mend the pattern."))
		return false
	}
	f.rules.AddDefaults()
	return true
}

// readChart reads the chart whose top is at prefix within the folder.
func (f *folder) readChart(prefix string) expand.Chart {
	dir := path.Join(f.dir, prefix)
	chart := expand.Chart{Path: dir, Declared: f.top, Vendored: f.reader.environment.Vendored.Holds(dir)}
	f.within(prefix, func() {
		f.readEntries(&chart, prefix, "")
		// Helm does not see an empty folder in charts, such as a submodule that is not checked out.
		if prefix != "" && chart.Files == nil {
			return
		}
		if !slices.ContainsFunc(chart.Files, func(file expand.File) bool { return file.Name == chartFile }) {
			f.reader.fail(expand.Failed(f.top, dir+" has no "+chartFile, "Add one, or take the folder away."))
		}
		f.reader.addDependencies(&chart)
	})
	return chart
}

// within calls read unless the folder at relative is outside the repository, or is being read.
func (f *folder) within(relative string, read func()) {
	c, dir := f.reader, path.Join(f.dir, relative)
	_, err := c.environment.Files.Kind(dir)
	target := c.environment.Files.Real(dir)
	switch {
	case !c.environment.Files.Allows(dir):
		err = source.ErrOutside
	case err == nil && slices.Contains(c.open, target):
		err = errors.New("links or file:// dependencies make it a part of itself")
	}
	if err != nil {
		c.fail(unreadable(f.top, source.NewError(dir, err)))
		return
	}
	c.open = append(c.open, target)
	read()
	c.open = c.open[:len(c.open)-1]
}

func (f *folder) readEntries(chart *expand.Chart, prefix, below string) {
	dir := path.Join(chart.Path, below)
	entries, err := f.reader.environment.Files.List(dir)
	if err != nil {
		f.reader.fail(unreadable(f.top, source.NewError(dir, err)))
	}
	if f.reader.entries += len(entries); f.reader.entries > maxChartEntries {
		f.reader.fail(expand.LimitExceeded(f.top, fmt.Sprintf("it passed the limit of %d files in a chart", maxChartEntries)))
	}
	for _, entry := range entries {
		if !f.reader.failed && entry.Name != ".git" && entry.Name != ".slipway" {
			f.readEntry(chart, prefix, path.Join(below, entry.Name))
		}
	}
}

func (f *folder) readEntry(chart *expand.Chart, prefix, name string) {
	relative, onDisk := path.Join(prefix, name), path.Join(chart.Path, name)
	info := entryInfo{isDir: f.reader.environment.Files.IsFolder(onDisk)}
	isSubchart := path.Dir(name) == "charts"
	switch {
	case f.rules.Ignore(relative, info), isSubchart && strings.IndexAny(path.Base(name), "_.") == 0:
	case isSubchart && info.IsDir():
		if sub := f.readChart(relative); sub.Files != nil {
			chart.Subcharts = append(chart.Subcharts, sub)
		}
	case isSubchart && path.Ext(name) == ".tgz":
		chart.Subcharts = append(chart.Subcharts, f.reader.readArchive(onDisk, topOf(path.Join(chart.Path, chartFile))))
	case isSubchart:
	case info.IsDir():
		f.within(relative, func() { f.readEntries(chart, prefix, name) })
	default:
		data, err := f.reader.read(onDisk)
		if err != nil {
			f.reader.fail(unreadable(f.top, err))
		}
		chart.Files = append(chart.Files, expand.File{Name: name, Data: data})
	}
}

// entryInfo is as much of a file's description as .helmignore's rules look at.
type entryInfo struct {
	fs.FileInfo
	isDir bool
}

func (e entryInfo) IsDir() bool { return e.isDir }

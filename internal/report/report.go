// Package report prints findings, a file for each format.
package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/slipway-lint/slipway/analyzers"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
)

const toolName = "slipway"

// Report is the outcome of one lint run.
type Report struct {
	// Findings are merged, filtered and sorted.
	Findings []finding.Finding
	Summary  Summary
	// Roots are the bundles that are reported on.
	Roots []Root
	Rules []*analyzers.Rule
	// Sources reads the files again, to quote them.
	Sources *source.Files
	// Secrets takes the input's secret values out of a text. Write does so for the findings.
	Secrets *secret.Mask
	// RepositoryRoot is the absolute folder that code hosts take paths to be relative to.
	RepositoryRoot string
	ToolVersion    string
	// WarningsFail is true when a warning fails the run, as an error does.
	WarningsFail bool
}

// Summary says what was checked, and what was not.
type Summary struct {
	Files int
	Coverage
	// Clusters divide the coverage by the cluster's name and version.
	Clusters []Cluster
	// UncheckedKinds names the kinds that had no schema, sorted.
	UncheckedKinds []string
	// Stopped are the checks that ended at a limit, whether or not their findings are reported.
	Stopped []finding.Related
	// Unaffected counts the bundles that were left out because the change neither touches nor breaks them.
	Unaffected int
	// Versions are the targets, sorted. VersionDefaulted is true when nobody chose one of them.
	Versions         []string
	VersionDefaulted bool
	ClusterKnown     bool
	// Base is the revision that is upgraded from, or empty. BaseUnknown counts the bundles that it could not render.
	Base        string
	BaseUnknown int
	// Excepted and Baselined count the findings that were left out.
	Excepted, Baselined int
}

// Options say how to print.
type Options struct{ Color bool }

// A format need not check its writes: the buffer keeps the first error, and Write returns it.
type format struct {
	name  string
	write func(*bufio.Writer, *Report, Options) error
}

var formats = []format{
	{"text", writeText},
	{"json", writeJSON},
	{"sarif", writeSARIF},
	{"github", writeGitHub},
	{"junit", writeJUnit},
	{"gitlab", writeGitLab},
	{"markdown", writeMarkdown},
}

// Formats returns the name of each format.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Write prints a report in one format.
func Write(w io.Writer, name string, report *Report, options Options) error {
	i := slices.Index(Formats(), name)
	if i < 0 {
		return fmt.Errorf("unknown format %q", name)
	}
	masked := *report
	masked.Findings, masked.Summary.Stopped = report.Secrets.Findings(report.Findings), report.Secrets.Related(report.Summary.Stopped)
	masked.Summary.Clusters = report.maskedClusters()
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := formats[i].write(buffer, &masked, options); err != nil {
		return err
	}
	return buffer.Flush()
}

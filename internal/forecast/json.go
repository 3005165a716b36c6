package forecast

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/slipway-lint/slipway/internal/report/escape"
)

const formatVersion = 1

type jsonForecast struct {
	Version  int           `json:"version"`
	Releases []jsonRelease `json:"releases"`
	Clusters []jsonCluster `json:"clusters"`
	Failures []jsonFailure `json:"failures"`
	Summary  jsonSummary   `json:"summary"`
}

type jsonCluster struct {
	Name        string        `json:"name"`
	KubeVersion string        `json:"kubeVersion,omitempty"`
	Releases    []jsonRelease `json:"releases"`
}

type jsonRelease struct {
	KubeVersion string `json:"kubeVersion"`
	Applies     bool   `json:"applies"`
	Errors      int    `json:"errors"`
	Warnings    int    `json:"warnings"`
}

type jsonFailure struct {
	Object    *jsonObject `json:"object,omitempty"`
	Bundles   []string    `json:"bundles"`
	BreaksAt  string      `json:"breaksAt,omitempty"`
	WorksFrom string      `json:"worksFrom,omitempty"`
	Causes    []jsonCause `json:"causes"`
}

type jsonObject struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

type jsonCause struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Field   string `json:"field,omitempty"`
}

type jsonSummary struct {
	Bundles    int `json:"bundles"`
	Objects    int `json:"objects"`
	Unchecked  int `json:"unchecked"`
	Incomplete int `json:"incomplete"`
}

// WriteJSON writes the forecast for programs.
func (f *Forecast) WriteJSON(w io.Writer) error {
	whole := jsonForecast{
		Version: formatVersion, Releases: releasesAsJSON(f.Releases), Clusters: []jsonCluster{}, Failures: []jsonFailure{},
		Summary: jsonSummary{f.Summary.Bundles, f.Summary.Objects, f.Summary.Unchecked, f.Summary.Incomplete},
	}
	for _, cluster := range f.Clusters {
		one := jsonCluster{Name: cluster.Name, Releases: releasesAsJSON(cluster.Releases)}
		if cluster.Runs != 0 {
			one.KubeVersion = cluster.Runs.String()
		}
		whole.Clusters = append(whole.Clusters, one)
	}
	for _, failure := range f.Failures {
		whole.Failures = append(whole.Failures, failure.asJSON())
	}
	text, err := json.MarshalIndent(whole, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", escape.JSON(string(text)))
	}
	return err
}

func releasesAsJSON(releases []Release) []jsonRelease {
	out := make([]jsonRelease, len(releases))
	for i, release := range releases {
		out[i] = jsonRelease{release.Version.String(), release.Errors == 0, release.Errors, release.Warnings}
	}
	return out
}

func (f Failure) asJSON() jsonFailure {
	failure := jsonFailure{Bundles: f.Bundles}
	if first := f.Findings[0]; first.Object != nil {
		failure.Object = &jsonObject{first.Object.APIVersion(), first.Object.Kind(), first.Namespace, first.Object.Name()}
	}
	if f.Breaks() {
		failure.BreaksAt = f.From.String()
	}
	if f.Recovers() {
		failure.WorksFrom = (f.To + 1).String()
	}
	for _, found := range f.Findings {
		failure.Causes = append(failure.Causes, jsonCause{found.Rule.Name, found.Message, found.Remedy, found.At.File, found.At.Line, found.Field.String()})
	}
	return failure
}

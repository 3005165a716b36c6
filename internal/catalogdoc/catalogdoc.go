// Package catalogdoc lists what the built-in catalogue of CRDs holds.
package catalogdoc

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/Masterminds/semver/v3"

	"github.com/slipway-lint/slipway/schemas/catalog"
)

// Project is one source of the catalogue, from its oldest known release to its newest.
type Project struct {
	Name   string   `json:"name"`
	Oldest string   `json:"oldest"`
	Newest string   `json:"newest"`
	Groups []string `json:"groups"`
	Kinds  []Kind   `json:"kinds"`
}

// Kind is one kind at one API version, with the newest release that has it.
type Kind struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Release    string `json:"release"`
}

// List returns the projects by name, with the kinds of the API groups given, or else with all.
func List(groups ...string) ([]*Project, error) {
	var projects []*Project
	for _, kind := range catalog.Kinds() {
		if len(groups) > 0 && !slices.Contains(groups, kind.Group) {
			continue
		}
		at := slices.IndexFunc(projects, func(p *Project) bool { return p.Name == kind.Project })
		if at < 0 {
			at, projects = len(projects), append(projects, &Project{Name: kind.Project, Oldest: kind.FirstRelease, Newest: kind.LastRelease})
		}
		projects[at].add(kind)
	}
	if len(projects) == 0 {
		return nil, fmt.Errorf("the catalogue has no API group %q; slipway catalog lists them", strings.Join(groups, " "))
	}
	slices.SortFunc(projects, func(a, b *Project) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return projects, nil
}

func (p *Project) add(kind *catalog.Kind) {
	if semver.MustParse(kind.FirstRelease).LessThan(semver.MustParse(p.Oldest)) {
		p.Oldest = kind.FirstRelease
	}
	if semver.MustParse(kind.LastRelease).GreaterThan(semver.MustParse(p.Newest)) {
		p.Newest = kind.LastRelease
	}
	if !slices.Contains(p.Groups, kind.Group) {
		p.Groups = append(p.Groups, kind.Group)
	}
	p.Kinds = append(p.Kinds, Kind{kind.GroupVersion().String(), kind.Kind, kind.LastRelease})
}

// WriteProjects writes a line for each project.
func WriteProjects(w io.Writer, projects []*Project) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROJECT\tRELEASES\tAPI GROUPS")
	for _, p := range projects {
		fmt.Fprintf(table, "%s\t%s\t%s\n", p.Name, strings.Join(slices.Compact([]string{p.Oldest, p.Newest}), " to "), strings.Join(p.Groups, " "))
	}
	return table.Flush()
}

// WriteKinds writes a line for each kind.
func WriteKinds(w io.Writer, projects []*Project) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "APIVERSION\tKIND\tSCHEMA OF")
	for _, p := range projects {
		for _, kind := range p.Kinds {
			fmt.Fprintf(table, "%s\t%s\t%s %s\n", kind.APIVersion, kind.Kind, p.Name, kind.Release)
		}
	}
	return table.Flush()
}

// WriteJSON writes the projects with their kinds.
func WriteJSON(w io.Writer, projects []*Project) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Version  int        `json:"version"`
		Projects []*Project `json:"projects"`
	}{1, projects})
}

package forecast

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/schemas"
)

// WriteText writes the table of releases, and then each failure with what to change.
func (f *Forecast) WriteText(w io.Writer) error {
	var page bytes.Buffer
	page.WriteString("KUBERNETES  APPLIES  ERRORS  WARNINGS  CHANGE\n")
	for _, release := range f.Releases {
		applies := "yes"
		if release.Errors > 0 {
			applies = "no"
		}
		row := fmt.Sprintf("%-10s  %-7s  %6d  %8d  %s", release.Version, applies, release.Errors, release.Warnings, f.changeAt(release.Version))
		page.WriteString(strings.TrimRight(row, " ") + "\n")
	}
	for rest := f.Failures; len(rest) > 0; {
		heading := rest[0].heading()
		var findings []finding.Finding
		for ; len(rest) > 0 && rest[0].heading() == heading; rest = rest[1:] {
			findings = append(findings, rest[0].Findings...)
		}
		fmt.Fprintf(&page, "\n%s:\n", heading)
		writeCauses(&page, findings)
	}
	fmt.Fprintf(&page, "\n%s\n", f.conclusion())
	for _, cluster := range f.Clusters {
		name := escape.Terminal(cluster.Name)
		if cluster.Runs != 0 {
			name += ", which runs " + cluster.Runs.String() + ","
		}
		fmt.Fprintf(&page, "Cluster %s applies on %s.\n", name, whereItApplies(cluster.Releases))
	}
	_, err := page.WriteTo(w)
	return err
}

func (f *Forecast) changeAt(version schemas.Version) string {
	var breaks, works int
	for _, failure := range f.Failures {
		if failure.Breaks() && failure.From == version {
			breaks++
		} else if failure.To+1 == version {
			works++
		}
	}
	var changes []string
	if breaks > 0 {
		changes = append(changes, objectsDo(breaks, "break"))
	}
	if works > 0 {
		changes = append(changes, objectsDo(works, "first work"))
	}
	return strings.Join(changes, ", ")
}

func objectsDo(n int, verb string) string {
	if n == 1 {
		return "1 object " + verb + "s"
	}
	return fmt.Sprintf("%d objects %s", n, verb)
}

func (f Failure) heading() string {
	switch {
	case f.Breaks() && f.Recovers():
		return fmt.Sprintf("Breaks at %s, works again from %s", f.From, f.To+1)
	case f.Breaks():
		return fmt.Sprintf("Breaks at %s", f.From)
	case f.Recovers():
		return fmt.Sprintf("First works at %s", f.To+1)
	}
	return "Fails on every release"
}

// writeCauses says each thing once, under all the places that it holds for.
func writeCauses(page *bytes.Buffer, findings []finding.Finding) {
	var causes []string
	places := map[string][]string{}
	for _, found := range findings {
		cause := fmt.Sprintf("    %s [%s]\n", escape.Terminal(found.Message), escape.Terminal(found.Rule.Name))
		for line := range strings.Lines(found.Remedy) {
			if line = strings.TrimRight(line, "\n"); line != "" {
				cause += "    " + escape.Terminal(line) + "\n"
			}
		}
		if places[cause] = append(places[cause], escape.Terminal(title(found))); len(places[cause]) == 1 {
			causes = append(causes, cause)
		}
	}
	for _, cause := range causes {
		fmt.Fprintf(page, "\n  %s\n%s", strings.Join(places[cause], "\n  "), cause)
	}
}

func title(found finding.Finding) string {
	if found.Object == nil {
		return found.At.String()
	}
	return fmt.Sprintf("%s: %s %s", found.At, found.Object.Kind(), found.Object.Name())
}

func whereItApplies(releases []Release) string {
	var stretches []string
	var first schemas.Version
	for i, release := range releases {
		switch {
		case release.Errors > 0:
		case i == 0 || releases[i-1].Errors > 0:
			first, stretches = release.Version, append(stretches, release.Version.String())
		default:
			stretches[len(stretches)-1] = fmt.Sprintf("%s to %s", first, release.Version)
		}
	}
	if stretches == nil {
		return fmt.Sprintf("no release from %s to %s", schemas.Oldest(), schemas.Newest())
	}
	return strings.Join(stretches, ", and on ")
}

func (f *Forecast) conclusion() string {
	conclusion := "Applies on " + whereItApplies(f.Releases) + "."
	if f.Summary.Unchecked > 0 {
		conclusion += fmt.Sprintf(" Objects with no schema, and so unchecked: %d of %d.", f.Summary.Unchecked, f.Summary.Objects)
	}
	if f.Summary.Incomplete > 0 {
		conclusion += fmt.Sprintf(" Bundles not rendered whole: %d of %d.", f.Summary.Incomplete, f.Summary.Bundles)
	}
	return conclusion
}

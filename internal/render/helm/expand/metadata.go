package expand

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

// The releases that .Capabilities.HelmVersion names.
const (
	helm3Version = "v3.21.4"
	helm4Version = "v4.3.2"
)

func (r *run) kubeVersion() schemas.Version { return cmp.Or(r.input.KubeVersion, r.input.Version) }

func (r *run) newCapabilities() *common.Capabilities {
	capabilities := &common.Capabilities{
		KubeVersion: common.KubeVersion{
			Version: fmt.Sprintf("v%s.0", r.kubeVersion()), Major: "1", Minor: strconv.Itoa(int(r.kubeVersion())),
		},
	}
	capabilities.HelmVersion.Version = helm4Version
	if r.input.Helm3 {
		capabilities.HelmVersion.Version = helm3Version
	}
	served := slices.Concat(r.input.APIVersions, r.versionsOfCRDs())
	for _, kind := range schemas.For(r.input.Version).Kinds() {
		if version := kind.GroupVersion().String(); kind.Served {
			served = append(served, version, version+"/"+kind.Kind)
		}
	}
	slices.Sort(served)
	capabilities.APIVersions = slices.Compact(served)
	return capabilities
}

// versionsOfCRDs returns what the crds folders add. Helm installs them before it renders.
func (r *run) versionsOfCRDs() []string {
	asked := false
	for _, template := range r.templates {
		asked = asked || strings.Contains(template.text, "APIVersions")
	}
	if !asked {
		return nil
	}
	var served []string
	for _, found := range r.root.CRDObjects() {
		decoder := yaml.NewDecoder(bytes.NewReader(found.File.Data))
		for {
			var crd struct {
				Spec struct {
					Group    string
					Names    struct{ Kind string }
					Versions []struct {
						Name   string
						Served bool
					}
				}
			}
			if decoder.Decode(&crd) != nil {
				break
			}
			for _, version := range crd.Spec.Versions {
				if name := path.Join(crd.Spec.Group, version.Name); version.Served {
					served = append(served, name, name+"/"+crd.Spec.Names.Kind)
				}
			}
		}
	}
	return served
}

// checkKubeVersion refuses a chart only if no patch release of the target would do.
func (r *run) checkKubeVersion() {
	const patches = 100
	constraint := r.root.Metadata.KubeVersion
	for patch := range patches {
		if constraint == "" || chartutil.IsCompatibleRange(constraint, fmt.Sprintf("v%s.%d", r.kubeVersion(), patch)) {
			return
		}
	}
	at := r.locateMetadata(r.root, func(root manifest.Value) manifest.Value { return root.Get("kubeVersion") })
	r.report(Failed(at, fmt.Sprintf("it requires kubeVersion %q, and the target is %s", constraint, r.kubeVersion()),
		"Widen kubeVersion, or use a version of the chart that supports the target."))
	r.doubtAll()
}

func (r *run) locateMetadata(c *chart.Chart, field func(root manifest.Value) manifest.Value) source.Position {
	where := r.homeOf(c)
	for _, name := range []string{"Chart.yaml", "requirements.yaml"} {
		documents, _ := manifest.Parse(where.top(name).File, rawFile(c, name), manifest.Helm)
		if where.packed || len(documents) == 0 {
			continue
		}
		if value := field(documents[0].Root); value.Exists() {
			return documents[0].Origin.Locate(value.Path()).Key
		}
	}
	return where.top("Chart.yaml")
}

// reportMissingDependencies gives one note. Those that the values turn off are gone by now.
func (r *run) reportMissingDependencies() {
	var names []string
	var at source.Position
	eachChart(r.root, func(c *chart.Chart) {
		for _, wanted := range c.Metadata.Dependencies {
			if slices.ContainsFunc(c.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == wanted.Name }) {
				continue
			}
			if len(names) == 0 {
				at = r.locateMetadata(c, func(root manifest.Value) manifest.Value { return dependencyEntry(root, wanted.Name) })
			}
			r.missing, names = append(r.missing, wanted), append(names, wanted.Name)
			r.doubt(r.templatesUsing(wanted.Name))
			if len(wanted.ImportValues) > 0 {
				r.doubtAll()
			}
		}
	})
	slices.Sort(names)
	names = slices.Compact(names)
	const remedy = "Run `slipway vendor` or `helm dependency build`."
	switch {
	case len(names) == 1:
		r.report(Skipped(at, "dependency "+names[0]+" is not on disk, so it and the templates that need it were not checked", remedy))
	case len(names) > 1:
		r.report(Skipped(at, "dependencies "+strings.Join(names, ", ")+" are not on disk, so they and the templates that need them were not checked", remedy))
	}
}

func dependencyEntry(root manifest.Value, name string) manifest.Value {
	for _, entry := range root.Get("dependencies").Items() {
		if entry.Get("name").Text() == name || entry.Get("alias").Text() == name {
			return entry
		}
	}
	return manifest.Value{}
}

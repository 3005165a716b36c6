package discover

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/source/walk"
	"github.com/slipway-lint/slipway/schemas"
)

// What a file may be taken for.
const (
	roleManifest      = "manifest"
	roleKustomization = "kustomization"
	roleComponent     = "component"
	roleResource      = "resource"
	rolePart          = "patch or input"
	roleChart         = "chart"
	roleChartFile     = "chart file"
	roleNotIncluded   = "not included"
	roleTemplate      = "template"
	roleToolSettings  = "tool settings"
	roleOther         = "no manifest"
	roleSkipped       = "skipped"
)

func (l *loader) noteRole(name, role, reason string) {
	l.roles[name] = bundle.File{Name: name, Role: role, Reason: reason}
}

func (l *loader) noteSkipped(entry walk.Entry) {
	if entry.IsDir || walk.IsManifestName(entry.Name) {
		l.noteRole(entry.Name, roleSkipped, entry.Skipped)
	}
}

func (l *loader) noteOtherExtension(name string) {
	if walk.IsManifestName(strings.ToLower(name)) {
		l.noteRole(name, roleSkipped, "kubectl reads only .yaml, .yml and .json from a folder, in lower case")
	}
}

func (l *loader) noteRecipe(file string, r *recipe) {
	switch {
	case r.isChart && r.isPartial:
		l.noteRole(file, roleChart, "a library chart is judged only through the charts that use it")
	case r.isChart:
		l.noteRole(file, roleChart, "it is judged through what includes it")
	case r.isPartial:
		l.noteRole(file, roleComponent, "a Component is judged only through the kustomizations that use it")
	default:
		l.noteRole(file, roleKustomization, "it is judged through what includes it")
	}
}

// listFiles says what each file was taken for. Those that a bundle read count as used.
func (l *loader) listFiles(bundles []*bundle.Bundle) []bundle.File {
	for _, b := range bundles {
		for _, name := range b.Inputs {
			file, met := l.roles[name]
			if !met && l.files.IsRegular(name) || met && file.Role == roleSkipped {
				file, met = bundle.File{Name: name, Role: roleResource, Reason: "the bundle " + b.Name + " reads it"}, true
			}
			if met {
				file.Used = true
				l.roles[name] = file
			}
		}
	}
	return slices.SortedFunc(maps.Values(l.roles), func(a, b bundle.File) int { return strings.Compare(a.Name, b.Name) })
}

// mayHoldObjects spares the parse of the many data files that name no kind at all.
func mayHoldObjects(data []byte) bool {
	return slices.ContainsFunc([]string{"kind", "Kind", "apiV", "apiv", "ApiV", "metadata", "\x00"}, func(word string) bool {
		return bytes.Contains(data, []byte(word))
	})
}

// disguise returns what a file that was met on a walk really is, if it is no manifest. meant is
// true where the user pointed at it, so that only what is surely something else is passed over.
func disguise(name string, data []byte, file *manifest.File, meant bool) (role, reason string) {
	switch {
	case strings.HasPrefix(path.Base(name), ".slipway"):
		return roleToolSettings, "it is slipway's own"
	case isYtt(data):
		return roleTemplate, "it holds ytt annotations"
	case !file.LooksLikeManifest:
		return roleOther, "nothing in it has an apiVersion and a kind"
	case len(file.Objects) > 0 && !slices.ContainsFunc(file.Objects, isForCluster):
		first := file.Objects[0]
		if render.IsCiphertext(first.Kind()) {
			return roleOther, "it is encrypted whole"
		}
		return roleToolSettings, first.APIVersion() + " " + first.Kind() + " is read by a tool, not by a cluster"
	case meant:
		return "", ""
	case isTemplate(name, data, file):
		return roleTemplate, "it holds template actions, or blanks for a script to replace"
	case isNamedAsPatch(name) && len(file.Objects) <= 1 && !slices.ContainsFunc(file.Objects, isWholeWorkload):
		return rolePart, "its name says that it is a patch"
	}
	return "", ""
}

var (
	yttAnnotation = regexp.MustCompile(`(?m)^\s*#@(overlay/|data/|schema/|yaml/|library/| (load\(|def |if[ /]|for[ /]))|[:-] +#@ `)
	patchName     = regexp.MustCompile(`(^|/)patch(es)?/|(^|[/._-])patch\.\w+$|(^|/)patch[._-][^/]*$`)
)

func isYtt(data []byte) bool { return bytes.Contains(data, []byte("#@")) && yttAnnotation.Match(data) }

func isNamedAsPatch(name string) bool {
	return strings.Contains(name, "patch") && patchName.MatchString(path.Join(path.Base(path.Dir(name)), path.Base(name)))
}

// isWholeWorkload tells a Job that patches something from a patch, which gives only what it changes.
func isWholeWorkload(object *manifest.Object) bool {
	spec := object.Get("spec")
	if job := spec.Get("jobTemplate", "spec"); job.Exists() {
		spec = job
	}
	pod := spec.Get("template", "spec")
	containers := pod.Get("containers").Items()
	return len(containers) > 0 && (spec.Get("selector").Exists() || pod.Get("restartPolicy").Exists()) &&
		!slices.ContainsFunc(containers, func(container manifest.Value) bool { return !container.Get("image").Exists() })
}

// toolGroups are the API groups of settings files that only look like objects.
var toolGroups = []string{
	"backstage.io", "config.kubeflow.org", "config.kubernetes.io", "ctlptl.dev",
	"deploy.cloud.google.com", "eksctl.io", "k0s.k0sproject.io", "k0sctl.k0sproject.io", "k3d.io", "kapp.k14s.io",
	"kbld.k14s.io", "kfdef.apps.kubeflow.org", "kind.sigs.k8s.io", "kind.x-k8s.io", "kops.k8s.io", "kpt.dev",
	"krew.googlecontainertools.github.com",
	"kubeadm.k8s.io", "kubeone.k8c.io", "kuttl.dev", "chainsaw.kyverno.io", "cli.kyverno.io", "scaffolder.backstage.io",
	"scorecard.operatorframework.io", "skaffold", "vendir.k14s.io", "imgpkg.carvel.dev", "audit.k8s.io", "viaduct.ai",
}

// isForCluster reports whether an object is meant for an API server.
func isForCluster(object *manifest.Object) bool {
	apiVersion, kind := object.APIVersion(), object.Kind()
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	local := object.Annotation("config.kubernetes.io/local-config")
	switch {
	case local != "" && local != "false", render.IsCiphertext(kind), apiVersion == "builtin":
		return false
	case apiVersion == "v1" && kind == "Template" && object.Get("objects").Exists():
		// oc process reads it.
		return false
	case !hasGroup:
		// A kubeconfig and a Talos machine's settings, as against a mistyped core object.
		return kind != "Config" && (object.Content["metadata"] != nil || apiVersion == "v1")
	case strings.HasSuffix(group, ".config.k8s.io"), strings.HasSuffix(group, ".grafana.app"), slices.Contains(toolGroups, group):
		return false
	}
	return object.Content["metadata"] != nil || object.Content["spec"] != nil || schemas.IsBuiltInGroup(group)
}

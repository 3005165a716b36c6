// Package argocd reads Argo CD's Applications, ApplicationSets and AppProjects.
package argocd

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

const (
	// Group is the API group of Argo CD's kinds.
	Group = "argoproj.io"
	// DefaultProject is the AppProject that Argo CD creates itself.
	DefaultProject = "default"

	localName, localServer = "in-cluster", "https://kubernetes.default.svc"
)

// Declares reports whether an object is an Application or an ApplicationSet.
func Declares(object *manifest.Object) bool {
	kind := object.Kind()
	return (kind == "Application" || kind == "ApplicationSet") && strings.HasPrefix(object.APIVersion(), Group+"/")
}

// Application is an object of that kind, written or generated.
type Application struct{ *manifest.Object }

// Declaration returns what the Application asks to have applied.
func (a Application) Declaration() *declared.Declaration {
	declaration := &declared.Declaration{
		Tool: declared.Application, Object: a.Object, Namespace: a.DestinationNamespace(), Destination: a.destination(), Options: a.Options(Current),
	}
	if a.IsPaused() {
		declaration.Sources = []declared.Source{{Field: annotationOf(a.Object, skipReconcileAnnotation).Path(), Obstacle: "Argo CD is told not to reconcile it"}}
		return declaration
	}
	for _, spec := range a.Sources() {
		// A source that only lends its files to the others renders nothing.
		if spec.Get("path").Text() != "" || spec.Get("chart").Text() != "" || !spec.Get("ref").Exists() {
			declaration.Sources = append(declaration.Sources, a.source(spec))
		}
	}
	return declaration
}

// IsPaused reports whether the controller leaves the Application alone.
func (a Application) IsPaused() bool {
	paused, _ := strconv.ParseBool(a.Annotation(skipReconcileAnnotation))
	return paused
}

func (a Application) syncOptions() manifest.Value { return a.Get("spec", "syncPolicy", "syncOptions") }

// HasOption reports whether the Application's own sync options hold one, such as Validate=false.
func (a Application) HasOption(option string) bool {
	return slices.Contains(a.syncOptions().Texts(), option)
}

// Options returns how those versions of Argo CD sync the Application.
func (a Application) Options(versions Versions) declared.Options {
	isUnknown := a.IsPartlyUnknown(a.syncOptions())
	isHeldBack := versions.MayHave(pruneOptionSince) && (a.HasOption("Prune=false") || a.HasOption("Prune=confirm"))
	return declared.Options{
		Prunes:           a.Get("spec", "syncPolicy", "automated", "prune").Bool() && !isHeldBack,
		CreatesNamespace: a.HasOption("CreateNamespace=true") || isUnknown && a.DestinationNamespace() != "",
		ServerSide:       a.HasOption("ServerSideApply=true"), Replace: a.HasOption("Replace=true"),
		SkipDryRun: isUnknown || versions.MayHave(skipDryRunSince) && a.HasOption("SkipDryRunOnMissingResource=true"),
	}
}

// IgnoresDifferencesOf reports whether a sync may leave some of an object's fields as the cluster has them.
func (a Application) IgnoresDifferencesOf(object *manifest.Object) bool {
	return (a.HasOption("RespectIgnoreDifferences=true") || a.HasOption("ApplyOutOfSyncOnly=true")) &&
		slices.ContainsFunc(a.Get("spec", "ignoreDifferences").Items(), func(entry manifest.Value) bool {
			return matches(entry.Get("group").Text(), object.GVK().Group) && matches(entry.Get("kind").Text(), object.Kind()) &&
				cmp.Or(entry.Get("name").Text(), object.Name()) == object.Name()
		})
}

// Project returns the name of the Application's AppProject, or "" if that is unknown.
func (a Application) Project() string {
	if project := a.Get("spec", "project"); declared.IsKnown(a.Object, project) {
		return cmp.Or(project.Text(), DefaultProject)
	}
	return ""
}

// DestinationNamespace is empty if there is none, or it is unknown.
func (a Application) DestinationNamespace() string {
	return declared.KnownText(a.Object, a.Get("spec", "destination", "namespace"))
}

// HasNoNamespace reports whether the destination is known to name no namespace.
func (a Application) HasNoNamespace() bool {
	namespace := a.Get("spec", "destination", "namespace")
	return namespace.Text() == "" && a.Get("spec", "destination").Exists() && declared.IsKnown(a.Object, namespace)
}

// Cluster returns what the destination says of its cluster. What it does not say is empty.
func (a Application) Cluster() declared.Destination {
	spec := a.Get("spec", "destination")
	to := declared.Destination{Name: declared.KnownText(a.Object, spec.Get("name")), Server: strings.TrimRight(declared.KnownText(a.Object, spec.Get("server")), "/")}
	if to.Name == localName {
		to.Server = localServer
	}
	return to
}

func (a Application) destination() *declared.Destination {
	if to := a.Cluster(); !strings.HasPrefix(to.Server, "https://kubernetes.default") {
		return &to
	}
	return nil
}

// Sources returns the sources that count. A hydrated branch holds what its dry source renders.
func (a Application) Sources() []manifest.Value {
	if hydrator := a.Get("spec", "sourceHydrator"); hydrator.Exists() {
		return []manifest.Value{hydrator.Get("drySource")}
	}
	if several := a.Get("spec", "sources").Items(); len(several) > 0 {
		return several
	}
	return []manifest.Value{a.Get("spec", "source")}
}

func (a Application) knows(spec manifest.Value, fields ...string) bool {
	return !slices.ContainsFunc(fields, func(field string) bool { return !declared.IsKnown(a.Object, spec.Get(field)) })
}

package rehearsal

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// Veto is something of an Application that its AppProject rules out, which stops the whole sync.
type Veto struct {
	Project *cluster.Item
	// List is the field of the project's spec that rules it out, and What names it.
	List, What string
	// Object is the Application or one of its objects, and Field the place in it.
	Object *manifest.Object
	Field  manifest.Path
	Doubts finding.Doubts
}

// MissingProject is an AppProject that an Application names and nothing provides.
type MissingProject struct {
	ID cluster.ID
	// Others are the names of those that there are.
	Others []string
	Doubts finding.Doubts
	// IsKeptElsewhere is true when nothing speaks against its coming from outside the input.
	IsKeptElsewhere bool
}

// checkProject holds an Application against its AppProject.
func (r *Run) checkProject() {
	sync := r.Bundle.Sync
	if sync == nil || sync.Argo == nil {
		return
	}
	application := argocd.Application{Object: sync.Declaration}
	if application.Project() == "" || application.IsPaused() {
		return
	}
	// Projects are in the cluster that holds the Application, wherever that deploys to.
	holder := cmp.Or(r.Parent, r)
	id := cluster.NewID(argocd.ProjectKind, cmp.Or(sync.Argo.Namespace, "argocd"), application.Project())
	all := slices.Concat(r.rehearsal.projectsIn(r.rehearsal.index), r.rehearsal.projectsIn(holder.state.Held))
	named := slices.DeleteFunc(slices.Clone(all), func(project *cluster.Item) bool { return project.Name != id.Name })
	if len(named) == 0 {
		r.missProject(holder, id, all)
		return
	}
	// Where several may be the one in force, only what all of them rule out counts.
	for i, project := range holder.likeliestProjects(id, named) {
		vetoes := projectCheck{r, application, project, argocd.Project{Object: project.Object}}.vetoes()
		if i == 0 {
			r.Vetoes = vetoes
		}
		r.Vetoes = slices.DeleteFunc(r.Vetoes, func(veto Veto) bool {
			return !slices.ContainsFunc(vetoes, func(other Veto) bool { return other.What == veto.What })
		})
	}
	for _, veto := range r.Vetoes {
		for _, step := range r.Steps {
			if veto.Object == step.Object || veto.Object == sync.Declaration {
				step.hinder(ruleid.ApplierForbidden, veto.Doubts)
				step.failsEarly = true
			}
		}
	}
}

func (h *shared) projectsIn(index *cluster.Index) []*cluster.Item {
	return h.projects.Get(index, func() (projects []*cluster.Item) {
		for _, item := range index.Items() {
			if item.GroupKind() == argocd.ProjectKind {
				projects = append(projects, item)
			}
		}
		return projects
	})
}

// likeliestProjects narrows the projects of one name to those that may be in force in the run's cluster.
func (r *Run) likeliestProjects(id cluster.ID, projects []*cluster.Item) []*cluster.Item {
	projects = slices.DeleteFunc(projects, func(project *cluster.Item) bool {
		step := r.StepOf(project)
		return step != nil && (!r.sees(step.Run) || step.Run.Bundle.IsSample && !r.Bundle.IsSample) ||
			id.Name == argocd.DefaultProject && project.Object.Namespace() != "" && project.Namespace != id.Namespace
	})
	for _, isUnlikely := range []func(*cluster.Item) bool{
		func(project *cluster.Item) bool { return project.Namespace != id.Namespace },
		func(project *cluster.Item) bool { return r.StepOf(project) == nil },
		func(project *cluster.Item) bool { return r.StepOf(project) == nil || r.StepOf(project).Run != r },
	} {
		if likely := slices.DeleteFunc(slices.Clone(projects), isUnlikely); len(likely) > 0 {
			projects = likely
		}
	}
	return projects
}

func (r *Run) missProject(holder *Run, id cluster.ID, others []*cluster.Item) {
	found := holder.Lookup(id)
	if id.Name == argocd.DefaultProject || found.Presence == cluster.Present || slices.ContainsFunc(others, (*cluster.Item).HasUnknownName) {
		return
	}
	missing := &MissingProject{ID: id, Others: []string{argocd.DefaultProject}, Doubts: found.Doubts.And(r.Bundle.Sync.Argo.Doubts)}
	for _, project := range others {
		missing.Others = append(missing.Others, project.Name)
	}
	for _, other := range r.rehearsal.unrendered[anyBundle] {
		if other != r && holder.sees(other) && (other.Bundle.Sync == nil || other.Bundle.NamespaceGuessed || other.Bundle.Namespace == id.Namespace) {
			missing.Doubts = missing.Doubts.With(finding.UnrenderedPart, other.unrenderedPart(r)+" may make it")
			break
		}
	}
	missing.IsKeptElsewhere = found.Presence == cluster.Unknown && len(suggest.Nearest(id.Name, missing.Others)) == 0 &&
		(len(others) == 0 || missing.Doubts.Has(finding.UnrenderedPart))
	if r.MissingProject = missing; !missing.IsKeptElsewhere {
		for _, step := range r.Steps {
			step.hinder(ruleid.ReferenceMissing, missing.Doubts)
		}
	}
}

// projectCheck is one Application under one AppProject.
type projectCheck struct {
	*Run
	application argocd.Application
	item        *cluster.Item
	project     argocd.Project
}

func (c projectCheck) vetoes() []Veto {
	var vetoes []Veto
	application, argo := c.application, c.Bundle.Sync.Argo
	add := func(object *manifest.Object, field manifest.Value, veto Veto) {
		if veto.List != "" {
			veto.Project, veto.Object, veto.Field, veto.Doubts = c.item, object, field.Path(), veto.Doubts.And(c.doubtsOn(veto.List))
			vetoes = append(vetoes, veto)
		}
	}
	if home := c.project.Namespace(); home != "" && argo.Namespace != "" && home != argo.Namespace && !c.project.PermitsApplicationsIn(argo.Namespace) {
		add(application.Object, application.Get("metadata", "namespace"), Veto{
			List: "sourceNamespaces", What: fmt.Sprintf("Applications in namespace %q", argo.Namespace),
			Doubts: finding.Doubts{{Kind: finding.Inferred, Reason: "another Argo CD may run in that namespace, with a project of the same name"}},
		})
	}
	for _, spec := range application.Sources() {
		if url := declared.KnownText(application.Object, spec.Get("repoURL")); url != "" && !c.project.PermitsSource(url) {
			add(application.Object, spec.Get("repoURL"), Veto{List: "sourceRepos", What: "the repository " + declared.Address(url)})
		}
	}
	if namespace := application.DestinationNamespace(); namespace != "" || application.HasNoNamespace() {
		add(application.Object, application.Get("spec", "destination", "namespace"), c.destinationVeto(namespace))
	}
	add(application.Object, application.Get("spec", "syncPolicy", "syncOptions"), c.creationVeto())
	for _, step := range c.Steps {
		if step.Skipped || !step.Item.Knows(step.Object.Get("kind")) || !step.Item.Knows(step.Object.Get("apiVersion")) {
			continue
		}
		// A kind that nothing defines may have either scope.
		if step.scopeUnknown() && c.kindVeto(step, false).List == "" {
			continue
		}
		add(step.Object, step.Object.Get("kind"), c.kindVeto(step, step.Namespace != ""))
		if field := step.Object.Get("metadata", "namespace"); step.Namespace != "" && field.Text() != "" && step.Item.Knows(field) &&
			step.Namespace != application.DestinationNamespace() {
			add(step.Object, field, c.destinationVeto(step.Namespace))
		}
	}
	return vetoes
}

func (c projectCheck) kindVeto(step *Step, isNamespaced bool) Veto {
	kind := step.Object.GVK().GroupKind()
	veto := Veto{List: c.project.ListAgainst(kind, step.Item.Name, isNamespaced), What: "the kind " + kind.String()}
	if step.Item.HasUnknownName() && !isNamespaced {
		veto.Doubts = veto.Doubts.With(finding.UnknownValue, "the project may allow it by its name, which is not known offline")
	}
	return veto
}

func (c projectCheck) destinationVeto(namespace string) Veto {
	to := c.application.Cluster()
	veto := Veto{List: "destinations", What: fmt.Sprintf("namespace %q of %s", namespace, cmp.Or(to.Name, to.Server, "that cluster"))}
	switch {
	case !c.project.PermitsDestination(to, namespace):
	case !c.project.PermitsDestination(argocd.WithUsualName(to), namespace):
		veto.Doubts = veto.Doubts.With(finding.Inferred, "a Secret may give Argo CD's own cluster another name than in-cluster")
	default:
		return Veto{}
	}
	return veto
}

// creationVeto is for CreateNamespace=true, which sends a Namespace only where there is none.
func (c projectCheck) creationVeto() Veto {
	name := c.application.DestinationNamespace()
	id := cluster.NamespaceID(name)
	found := c.Lookup(id)
	if name == "" || !c.application.HasOption("CreateNamespace=true") || found.Presence == cluster.Present || c.Nearest(id) != nil ||
		slices.ContainsFunc(c.rehearsal.namespaceCreators[name], func(other *Run) bool {
			sync := other.Bundle.Sync
			return c.sees(other) && (sync == nil || sync.Argo == nil || argocd.Application{Object: sync.Declaration}.Project() != c.item.Name)
		}) {
		return Veto{}
	}
	return Veto{List: c.project.ListAgainst(id.GroupKind(), name, false), What: "the Namespace that CreateNamespace=true makes", Doubts: found.Doubts}
}

// doubtsOn says why a list of the project may allow more than it shows.
func (c projectCheck) doubtsOn(list string) finding.Doubts {
	argo := c.Bundle.Sync.Argo
	doubts := argo.Doubts
	if step := c.StepOf(c.item); step != nil && step.Run.Bundle.Release != nil && step.Run.Bundle.Sync == nil {
		doubts = doubts.With(finding.UnknownValue, "the project comes from a chart that may be installed with other values")
	}
	if argo.HasGlobalProjects() {
		doubts = doubts.With(finding.Inferred, "a global project may add to the list")
	}
	spec := c.project.Get("spec")
	isLeftToSecrets := len(spec.Get(list).Items()) == 0 && !c.Target.Complete || spec.Get("permitOnlyProjectScopedClusters").Bool() && list == "destinations"
	if (list == "sourceRepos" || list == "destinations") && (isLeftToSecrets || argo.HasScopedSecrets() || c.holdsScopedSecret()) {
		doubts = doubts.With(finding.Inferred, "the Secret of a repository or a cluster may add that to the project")
	}
	return doubts
}

func (c projectCheck) holdsScopedSecret() bool {
	secrets := cmp.Or(c.Parent, c.Run).state.Held.OfKind(cluster.CoreID(cluster.KindSecret, "", "").GroupKind(), c.item.Namespace)
	return slices.ContainsFunc(secrets, func(secret *cluster.Item) bool {
		return secret.Object.Labels()["argocd.argoproj.io/secret-type"] != "" && slices.Contains(secret.Keys(), "project")
	})
}

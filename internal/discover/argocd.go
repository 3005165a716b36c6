package discover

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/render/argocd"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

var (
	discoveredPlugin = hint{word: "ConfigManagementPlugin", pattern: uncommented + `\bdiscover:`}
	globalProjects   = hint{word: "globalProjects", pattern: uncommented + `\bglobalProjects:`}
	scopedSecret     = hint{word: "argocd.argoproj.io/secret-type", pattern: uncommented + `\bproject"?:`}
)

// argoVersions returns the releases of Argo CD that may run: by the settings, or else by all that the
// repository installs or pins.
func (r *repositories) argoVersions(ctx context.Context, entry *root) argocd.Versions {
	top := r.searchTop(entry.input)
	if _, known := r.argoPins[top]; !known {
		r.argoPins[top] = r.argoInstalls.And(r.findArgoPins(ctx, entry.input))
	}
	return cmp.Or(r.SettingsFor(entry.name).ArgoVersions, r.argoPins[top], argocd.Current)
}

func (r *repositories) noteArgoInstalls(u *root) {
	for _, object := range u.Objects {
		if installed := argocd.VersionOf(object); installed != (argocd.Versions{}) && !r.isSample(u.input, u.name) {
			r.argoInstalls = r.argoInstalls.And(installed)
		}
	}
}

func (l *loader) findArgoPins(ctx context.Context, p *inputPath) (pinned argocd.Versions) {
	for _, entry := range l.searched(ctx, p) {
		if !walk.IsManifestName(entry.Name) && !isScript(entry.Name) {
			continue
		}
		data := l.readHolder(entry)
		if !bytes.Contains(data, []byte("argo-cd")) && !bytes.Contains(data, []byte("argoproj/argocd")) || l.isSample(p, entry.Name) {
			continue
		}
		if pinned = pinned.And(argocd.PinnedByURL(data)); walk.IsManifestName(entry.Name) {
			documents, _ := manifest.Parse(entry.Name, data, manifest.Helm)
			for _, document := range documents {
				pinned = pinned.And(argocd.PinnedIn(document.Root))
			}
		}
	}
	return pinned
}

// settleArgoSource finishes a source of an Application by what its folder holds, and reports whether there
// is anything to render.
func (r *repositories) settleArgoSource(ctx context.Context, entry *root, application argocd.Application, t *target) bool {
	files, record := r.files.Recording()
	defer func() { t.known.NoteRead(record, r.files.Snapshot) }()
	t.argo = r.argoVersions(ctx, entry)
	if !t.override(files, application) {
		return false
	}
	t.Directory.AnyExtension = t.Directory.AnyExtension && t.argo.MayHave(argocd.ExtensionFilterSince)
	section, file := "", ""
	switch {
	case t.Remote != nil:
	case t.Format == declared.Kustomization && r.catalog.kustomization(t.dir) == nil:
		section, file = "kustomize", kustomizationFiles[0]
	case t.Format == declared.Chart && r.catalog.chart(t.dir) == nil:
		section, file = "helm", chartFile
	}
	if section != "" {
		fault := application.Refusal(ruleid.RenderFailed, application.SpecOf(t.Source).Get(section).Path(),
			fmt.Sprintf("the source has a %s section, and %s has no %s", section, t.Path, file), "Take the section out, or correct the path.")
		t.known.Findings = append(t.known.Findings, t.unlessElsewhere(fault))
		return false
	}
	r.expandValueGlobs(files, entry.input, t)
	return r.readFileParameters(files, entry.input, application, t)
}

// unlessElsewhere doubts the lack of a file, where the revision that is deployed may have it.
func (t *target) unlessElsewhere(fault finding.Finding) finding.Finding {
	if t.Repository.MayDiffer {
		fault.Doubts = fault.Doubts.With(finding.GuessedRepository, "it names another revision than this checkout may hold")
	}
	return fault
}

// override lays the folder's .argocd-source files over the source.
func (t *target) override(files *source.Files, application argocd.Application) bool {
	var overrides []manifest.Document
	for _, base := range application.OverrideFiles() {
		name := path.Join(t.dir, base)
		if !files.IsRegular(name) {
			continue
		}
		data, err := files.Read(name)
		documents, problems := manifest.Parse(name, data, manifest.Helm)
		if err != nil {
			problems = []manifest.Problem{manifest.Unreadable(name, err)}
		}
		if refusal := slices.IndexFunc(problems, func(problem manifest.Problem) bool { return problem.Refused || err != nil }); refusal >= 0 {
			t.known.Findings = append(t.known.Findings, finding.FromProblem(problems[refusal]))
			return false
		}
		overrides = append(overrides, documents[:min(len(documents), 1)]...)
	}
	if len(overrides) == 0 {
		return true
	}
	changed, faults := application.Override(t.Source, overrides)
	if changed.Obstacle != "" {
		faults = append(faults, skipped(application.Object, t.Field, changed.Obstacle))
	}
	t.Source, t.known.Findings = changed, append(t.known.Findings, faults...)
	return changed.Format != declared.Opaque
}

// passedOverByArgo returns the kustomization in a folder that an Application renders as a chart.
func (l *loader) passedOverByArgo(t *target) []string {
	if t.dir != "" && t.argo != (argocd.Versions{}) && t.Format == declared.Chart {
		if beside := l.catalog.kustomization(t.dir); beside != nil {
			return []string{beside.file}
		}
	}
	return nil
}

// renderArgoChart renders with the Helm that Argo CD has. Where that may be either, what only one of the
// two refuses is in doubt.
func (l *loader) renderArgoChart(ctx context.Context, node *syncNode, t *target, apiVersions []string) render.Result {
	withHelm := func(isHelm3 bool) (render.Result, *bundle.Release) {
		trial, chart := &syncNode{Declaration: node.Declaration, entry: node.entry, parent: node.parent, targets: node.targets, view: node.view}, *t
		chart.Helm.Request.Helm3 = isHelm3
		return l.renderDeclaredChart(ctx, trial, &chart, apiVersions), trial.release
	}
	result, release := withHelm(!t.argo.Have(argocd.Helm4Since))
	if t.argo.MayHave(argocd.Helm4Since) && !t.argo.Have(argocd.Helm4Since) && (fails(result) || l.asksForHelmVersion(result)) {
		other, otherRelease := withHelm(false)
		older, newer := doubtUnshared(result, other, "only Helm 3 fails, which Argo CD uses before 3.5"), doubtUnshared(other, result, "only Helm 4 fails, which Argo CD uses from 3.5")
		if fails(result) && !fails(other) {
			result, release = other, otherRelease
		}
		result.Findings = slices.Concat(older, slices.DeleteFunc(newer, func(found finding.Finding) bool { return !found.Doubts.Has(finding.GuessedVersion) }))
	}
	if node.release == nil {
		node.release = release
	} else {
		node.release.CRDs = append(node.release.CRDs, release.CRDs...)
	}
	return result
}

func fails(result render.Result) bool {
	return slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Effect == finding.Refused })
}

func (l *loader) asksForHelmVersion(chart render.Result) bool {
	return slices.ContainsFunc(chart.Inputs, func(name string) bool {
		data, _ := l.files.Read(name)
		return bytes.Contains(data, []byte(".HelmVersion"))
	})
}

// doubtUnshared returns the findings of a rendering, with a doubt on those that the other lacks.
func doubtUnshared(result, other render.Result, reason string) []finding.Finding {
	findings := slices.Clone(result.Findings)
	for i, found := range findings {
		if !slices.ContainsFunc(other.Findings, func(theirs finding.Finding) bool { return theirs.At == found.At && theirs.Rule == found.Rule }) {
			findings[i].Doubts = found.Doubts.With(finding.GuessedVersion, reason)
		}
	}
	return findings
}

// toolSettingsUnderArgo gives a file that is meant for a tool as Argo CD reads it in a plain directory: as a manifest.
func (l *loader) toolSettingsUnderArgo(name string) render.Result {
	_, rendered := l.renderer.File(name)
	result := rendered()
	if len(result.Objects) > 0 && result.Objects[0].GVK().Group == "kustomize.config.k8s.io" {
		object := result.Objects[0]
		result.Objects, result.Findings = nil, []finding.Finding{finding.Finding{
			Rule: ruleid.UnknownKind, Effect: finding.Refused, Cure: finding.CureEdit,
			Message: fmt.Sprintf("Argo CD reads this folder as plain manifests and sends this %s too, which no cluster serves, so the sync fails", object.Kind()),
			Remedy:  "Take the directory section out of the Application, so that kustomize builds the folder, or exclude the file.",
		}.On(object, manifest.NewPath("kind"))}
	}
	return result
}

// finishArgo turns what the sources of an Application render into what Argo CD syncs.
func (f *follower) finishArgo(ctx context.Context, node *syncNode) {
	application, p := argocd.Application{Object: node.Object}, node.entry.input
	node.Options = application.Options(f.argoVersions(ctx, node.entry))
	node.argo = &bundle.Argo{
		Namespace:         node.namespace,
		HasGlobalProjects: func() bool { return f.shows(ctx, p, globalProjects) },
		HasScopedSecrets:  func() bool { return f.shows(ctx, p, scopedSecret) },
	}
	node.argo.Doubts = f.doubtsOnArgo(node.entry, node.parent).And(node.Guesses)
	if slices.ContainsFunc(application.Sources(), func(spec manifest.Value) bool { return !declared.IsKnown(node.Object, spec.Get("kustomize")) }) {
		node.Edit(render.WithPlaceholdersUnknown)
	}
	if slices.ContainsFunc(application.Sources(), argocd.BuildsOtherwise) {
		node.Findings = withDoubts(node.Findings, finding.Doubts{{Kind: finding.Inferred, Reason: "the Application asks for another kustomize, or tells it of another cluster"}})
	}
	if f.hasBareDefaults(node.entry) && node.Incomplete && node.release != nil {
		// The values that it was not given are handed on as blanks.
		node.Findings = withDoubts(node.Findings, node.argo.Doubts)
	}
	node.Findings = append(node.Findings, withDoubts(application.Faults(), node.argo.Doubts)...)
	if slices.ContainsFunc(node.targets, func(t *target) bool { return t.Format == declared.Detected }) && f.shows(ctx, p, discoveredPlugin) {
		node.Edit(withBlanksUnknown)
	}
	argocd.Sift(&node.Result)
	if namespace := application.ManagedNamespace(node.Objects); namespace != nil {
		node.Objects = append(node.Objects, namespace)
	}
}

// doubtsOnArgo are those of any fault in an Application or an ApplicationSet that parent holds, or else the entry.
func (f *follower) doubtsOnArgo(entry *root, parent *syncNode) finding.Doubts {
	doubts := parent.guesses()
	if f.hasBareDefaults(entry) {
		doubts = doubts.With(finding.UnknownValue, "the Application comes from a chart that may be installed with other values")
	}
	return doubts
}

func withDoubts(findings []finding.Finding, doubts finding.Doubts) []finding.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Doubts = findings[i].Doubts.And(doubts)
	}
	return findings
}

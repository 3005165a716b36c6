package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/slipway-lint/slipway/internal/bundle"
)

var evidenceBySetting = map[bundle.EvidenceKind]string{
	bundle.Declared: "the settings say that it is deployed",
	bundle.Idle:     "the settings say that it is not deployed",
}

// isNamed reports whether a kustomization, a chart or a file is itself a PATH.
func (l *loader) isNamed(u *root) bool {
	return !u.input.isDir() || u.recipe != nil && l.names.Contains(u.name, u.input.name)
}

// isAskedFor reports whether the user has ruled out that a root is idle.
func (l *loader) isAskedFor(u *root) bool {
	return l.isNamed(u) || l.isNamedRoot(u.name) || l.SettingsFor(u.name).Evidence == bundle.Declared
}

// evidenceOf returns the evidence of a bundle that no Flux or Argo CD object declares.
func (l *loader) evidenceOf(at string, roots []*root) bundle.Evidence {
	first, said := roots[0], l.SettingsFor(at).Evidence
	switch {
	case l.isNamed(first):
		return bundle.Evidence{Kind: bundle.Named, Reason: "it is a PATH"}
	case said != "":
		return bundle.Evidence{Kind: said, Reason: evidenceBySetting[said]}
	case l.isNamedRoot(at), first.values != nil && !first.values.isFound:
		return bundle.Evidence{Kind: bundle.Declared, Reason: "the settings list it"}
	case first.recipe == nil && !first.input.isProject:
		return bundle.Evidence{Kind: bundle.Named, Reason: "it is the loose manifests of a PATH"}
	case !slices.ContainsFunc(roots, func(u *root) bool { return u.idle == "" }):
		return bundle.Evidence{Kind: bundle.Idle, Reason: first.idle}
	case first.values != nil:
		return bundle.Evidence{Kind: bundle.Found, Reason: path.Base(first.values.Files[len(first.values.Files)-1]) + " lies with the chart"}
	}
	return bundle.Evidence{Kind: bundle.Found, Reason: "nothing says whether or how it is deployed"}
}

func (l *loader) helmfileEvidence(h *helmfileRoot) bundle.Evidence {
	if said := l.SettingsFor(h.name).Evidence; said != "" {
		return bundle.Evidence{Kind: said, Reason: evidenceBySetting[said]}
	}
	return bundle.Evidence{Kind: bundle.Declared, Reason: h.name + " deploys it"}
}

func (l *loader) declaredEvidence(node *syncNode) bundle.Evidence {
	if said := l.SettingsFor(node.path()).Evidence; said != "" {
		return bundle.Evidence{Kind: said, Reason: evidenceBySetting[said]}
	}
	if reason := l.whyIdle(node); reason != "" && node.ownFolder() != node.entry.input.name {
		return bundle.Evidence{Kind: bundle.Idle, Reason: reason}
	}
	return bundle.Evidence{Kind: bundle.Declared, Reason: node.title() + " deploys it"}
}

// whyIdle returns why a declaration is not in force, or "".
func (l *loader) whyIdle(node *syncNode) string {
	entry := node.entry
	switch {
	case l.restsOnBlank(node):
		return fmt.Sprintf("the chart %s declares it with bare defaults, which leave a blank in the name of a values file", entry.name)
	case entry.isOff:
		return fmt.Sprintf("it is declared by %s, and %s", entry.name, entry.idle)
	// A test may well deploy the real thing.
	case entry.idle != "" && l.names.Contains(path.Dir(entry.start().File), cmp.Or(node.ownFolder(), entry.name)):
		return entry.idle
	}
	return ""
}

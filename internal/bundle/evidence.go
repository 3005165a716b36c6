package bundle

// EvidenceKind is what shows that a bundle is deployed, or that it is not.
type EvidenceKind string

// The kinds of evidence, as the JSON spells them.
const (
	// Declared is for what Flux, Argo CD, helmfile or the settings deploy.
	Declared EvidenceKind = "declared"
	// Named is for what is itself a PATH.
	Named EvidenceKind = "named"
	// Idle is for what the repository shows not to be applied as it stands.
	Idle EvidenceKind = "idle"
	// Found is for all else.
	Found EvidenceKind = "found"
)

// Evidence says whether a bundle is deployed, and why that is thought.
type Evidence struct {
	Kind   EvidenceKind
	Reason string
}

// IsIdle reports whether the bundle is not applied as it stands.
func (b *Bundle) IsIdle() bool { return b.Evidence.Kind == Idle }

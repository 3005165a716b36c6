package finding

import "slices"

// DoubtKind is the sort of guess that a doubt rests on, as the JSON spells it.
type DoubtKind string

// The kinds of doubt.
const (
	UnknownCluster    DoubtKind = "unknown-cluster"
	UnknownValue      DoubtKind = "unknown-value"
	UnrenderedPart    DoubtKind = "unrendered-part"
	PossibleCreator   DoubtKind = "possible-creator"
	UnorderedBundle   DoubtKind = "unordered-bundle"
	GuessedApplier    DoubtKind = "guessed-applier"
	GuessedVersion    DoubtKind = "guessed-version"
	GuessedCRD        DoubtKind = "guessed-crd"
	GuessedRelease    DoubtKind = "guessed-release"
	GuessedRepository DoubtKind = "guessed-repository"
	GuessedRole       DoubtKind = "guessed-role"
	Race              DoubtKind = "race"
	MutatingWebhook   DoubtKind = "mutating-webhook"
	Inferred          DoubtKind = "inferred"
	Suspended         DoubtKind = "suspended"
	NoPods            DoubtKind = "no-pods"
	UnusedValues      DoubtKind = "unused-values"
	// UnseenSupplier is on what is missing, where something that cannot be read offline may well supply it.
	UnseenSupplier DoubtKind = "unseen-supplier"
	// Idle is on every finding in what is not applied as it stands, and makes a note of it.
	Idle DoubtKind = "idle"
	// Sample is on every finding among examples and tests. What any cluster would refuse stays an error.
	Sample DoubtKind = "sample"
	// PreparedCluster is on what a sample lacks, since it is applied to a cluster that was made ready for it.
	PreparedCluster DoubtKind = "prepared-cluster"
)

const nameThePath = "name it as a PATH"

var settlements = map[DoubtKind]string{
	UnknownCluster:    "set --cluster",
	UnrenderedPart:    "run slipway vendor, or add its rendered objects to --cluster",
	PossibleCreator:   "list the object under assume in .slipway.yaml",
	UnorderedBundle:   "name the bundles as PATHs, in the order that they are applied",
	GuessedApplier:    "set --applier",
	GuessedVersion:    "set argocd-version or flux-version in .slipway.yaml",
	GuessedCRD:        "give the CRD with --schemas, or list its URL under crds in .slipway.yaml and run slipway vendor",
	GuessedRelease:    "set --release-name",
	GuessedRepository: "add that repository as a git remote, if it is this one",
	UnusedValues:      "give them with --values",
	GuessedRole:       nameThePath,
	UnseenSupplier:    "set --cluster, or list it under assume in .slipway.yaml",
	Idle:              "name it as a PATH, or set deployed: yes for it in .slipway.yaml",
	Sample:            nameThePath,
	PreparedCluster:   nameThePath,
}

// Settlement says what would settle such a doubt. It is empty where nothing offline can.
func (k DoubtKind) Settlement() string { return settlements[k] }

// Doubt is a reason why a finding's effect may not come about.
type Doubt struct {
	Kind   DoubtKind
	Reason string
}

// Doubts are those of one finding. None means that it is certain.
type Doubts []Doubt

// ProvisionalDoubts are those of any finding on a provisional object.
var ProvisionalDoubts = Doubts{{UnknownValue, "its release has values or settings outside the input, which may change the object or leave it out"}}

// With returns the doubts and one more. It never changes d, which findings share.
func (d Doubts) With(kind DoubtKind, reason string) Doubts { return d.And(Doubts{{kind, reason}}) }

// And returns the doubts of both, each once.
func (d Doubts) And(more Doubts) Doubts {
	for _, doubt := range more {
		if !slices.Contains(d, doubt) {
			d = append(slices.Clip(d), doubt)
		}
	}
	return d
}

// Has reports whether any of the doubts is of a kind.
func (d Doubts) Has(kind DoubtKind) bool {
	return slices.ContainsFunc(d, func(doubt Doubt) bool { return doubt.Kind == kind })
}

func (d Doubts) hasOtherThan(kinds ...DoubtKind) bool {
	return slices.ContainsFunc(d, func(doubt Doubt) bool { return !slices.Contains(kinds, doubt.Kind) })
}

// Package finding is what every stage reports and every format prints.
package finding

import (
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

// Cure says what makes a failed apply succeed. It is empty where no apply fails.
type Cure string

const (
	// CureRetry means that the same apply succeeds when it is run again later.
	CureRetry Cure = "retry"
	// CureReorder means that no retry helps, but the same objects succeed in another order.
	CureReorder Cure = "reorder"
	// CureEdit means that neither helps: the manifests or the cluster must change.
	CureEdit Cure = "edit"
)

// Finding is one fault. Its texts are plain. They are masked as they are printed, and escaped by each format.
type Finding struct {
	Rule   ruleid.ID
	Effect Effect
	Doubts Doubts
	// Level is the severity that the settings ask for, if they do.
	Level Severity
	// Message says what is wrong and what will happen, on one line.
	Message string
	// Remedy says what to do. Line breaks part its paragraphs.
	Remedy string
	Cure   Cure
	At     source.Position
	// IsAtBase is true when At is a place in the base revision, which the file may no longer have.
	IsAtBase bool

	// Object is the object at fault, if there is one, and Field the place in it.
	Object *manifest.Object
	Field  manifest.Path
	// Inside is set for a fault at some place in the string of Field.
	Inside *Inside
	// Namespace is the one that Object is sent to, which it may not name itself.
	Namespace string
	// Subject names what the finding is about where many objects share one cause, such as a missing
	// namespace. Findings of one rule and subject are merged into one.
	Subject string
	Bundles []string
	Related []Related
	// Formerly is set for a finding that earlier releases reported elsewhere.
	Formerly []Former
	// Cycle is a loop, link by link. The last link leads back to the first.
	Cycle []Link
	// Repair is set where there is one right answer.
	Repair *Repair
}

// IsUnchecked reports whether the finding is about something that went unchecked, and not about a known fault.
func (f Finding) IsUnchecked() bool {
	return f.Rule == ruleid.LimitExceeded || f.Rule == ruleid.RenderSkipped || f.Rule == ruleid.UnreadableFile
}

// Related is another place that a finding speaks of.
type Related struct {
	At      source.Position
	Message string
}

// Link is one edge of a cycle: From, Relation and To read as a sentence.
type Link struct {
	From, Relation, To string
	At                 source.Position
}

// RepairKind says how to change the field of a finding.
type RepairKind int

const (
	// RenameKey gives the field the name in Text.
	RenameKey RepairKind = iota + 1
	// ReplaceValue gives the field the string in Text.
	ReplaceValue
	// QuoteValue makes a string of the scalar, as it is written.
	QuoteValue
	// MigrateAPI moves the object to the apiVersion in Text.
	MigrateAPI
)

// Repair is the change that mends a finding.
type Repair struct {
	Kind RepairKind
	Text string
	// Edits carry it out in the source. They are worked out only when they are asked for.
	Edits []Edit
}

// Edit replaces the text from Start up to End, both in one file.
type Edit struct {
	Start, End source.Position
	Text       string
}

// On returns f placed at the value of a field of object, or at the nearest parent that is written.
func (f Finding) On(object *manifest.Object, field manifest.Path) Finding {
	place := object.Locate(field)
	f.Object, f.Field, f.At = object, field, place.Key
	if place.Exact && len(field) > 0 {
		f.At = place.Value
	}
	return f
}

// OnKey returns f placed at the key of a field of object.
func (f Finding) OnKey(object *manifest.Object, field manifest.Path) Finding {
	f.Object, f.Field, f.At = object, field, object.Locate(field).Key
	return f
}

// FromProblem returns the finding for a fault in a file's text.
func FromProblem(problem manifest.Problem) Finding {
	f := Finding{Rule: problem.Rule, Effect: DoesNothing, Message: problem.Message, Remedy: problem.Remedy, At: problem.At}
	switch {
	case problem.Refused && problem.Rule == ruleid.LimitExceeded:
		f.Effect, f.Cure = Aborted, CureEdit
	case problem.Refused:
		f.Effect, f.Cure = Refused, CureEdit
	case problem.Rule == ruleid.UnreadableFile:
		f.Effect = Obstructed
	}
	if problem.Other.File != "" {
		f.Related = []Related{{At: problem.Other, Message: problem.OtherMessage}}
	}
	return f
}

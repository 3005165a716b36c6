package finding

// Severity says how sure and how bad a finding is.
type Severity string

// An error fails on this target. A warning may fail, or will later. A note is advice.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Rank is higher for what is more severe.
func (s Severity) Rank() int {
	switch s {
	case Error:
		return 3
	case Warning:
		return 2
	case Note:
		return 1
	}
	return 0
}

// Effect is what happens because of a fault, if none of its doubts holds.
type Effect int

const (
	// Refused means that the build or the apply fails.
	Refused Effect = iota + 1
	// NeverRuns means that the apply succeeds, and what it creates can never work.
	NeverRuns
	// Forbidden means that a policy denies it.
	Forbidden
	// Aborted means that the check was stopped at one of slipway's limits.
	Aborted

	// FailsLater means that it fails at the next reinstall, restart, upgrade or uninstall.
	FailsLater
	// DoesNothing means that it is accepted, and then lost or leads nowhere.
	DoesNothing
	// LosesData means that the change deletes something that holds data.
	LosesData
	// Discouraged means that a policy warns of it.
	Discouraged
	// Obstructed means that it could be checked, but for something that the user should mend.
	Obstructed

	// Unchecked means that it cannot be checked offline.
	Unchecked
	// Advice means that nothing fails.
	Advice
)

// PolicyEffect returns the effect of a rule that states its own severity, as one in Rego does.
func PolicyEffect(stated Severity) Effect {
	return map[Severity]Effect{Error: Forbidden, Warning: Discouraged, Note: Advice}[stated]
}

// Grade is the one place where a severity is chosen.
func Grade(effect Effect, doubts Doubts) Severity {
	severity := effect.severity()
	if severity == Error && doubts.hasOtherThan(Sample, PreparedCluster) {
		severity = Warning
	}
	switch {
	case doubts.Has(Idle), doubts.Has(UnseenSupplier), severity == Warning && doubts.Has(Sample):
		return Note
	case severity == Error && doubts.Has(PreparedCluster):
		return Warning
	}
	return severity
}

func (e Effect) severity() Severity {
	switch e {
	case Refused, NeverRuns, Forbidden, Aborted:
		return Error
	case FailsLater, DoesNothing, LosesData, Discouraged, Obstructed:
		return Warning
	case Unchecked, Advice:
		return Note
	}
	return ""
}

// Severity returns the level that the user set for the finding, or else its grade.
func (f Finding) Severity() Severity {
	if f.Level != "" {
		return f.Level
	}
	return Grade(f.Effect, f.Doubts)
}

// Guesses returns the doubts that lower the finding's grade.
func (f Finding) Guesses() Doubts {
	if Grade(f.Effect, f.Doubts) == f.Effect.severity() {
		return nil
	}
	return f.Doubts
}

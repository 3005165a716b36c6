package finding

import "testing"

func TestGrade(t *testing.T) {
	for _, test := range []struct {
		effect Effect
		kinds  []DoubtKind
		want   Severity
	}{
		{Refused, nil, Error}, {NeverRuns, nil, Error}, {Forbidden, nil, Error}, {Aborted, nil, Error},
		{FailsLater, nil, Warning}, {DoesNothing, nil, Warning}, {LosesData, nil, Warning}, {Discouraged, nil, Warning}, {Obstructed, nil, Warning},
		{Unchecked, nil, Note}, {Advice, nil, Note},
		{Refused, []DoubtKind{UnknownCluster}, Warning},
		{NeverRuns, []DoubtKind{UnknownValue, Race}, Warning},
		{DoesNothing, []DoubtKind{UnknownCluster}, Warning},
		{Advice, []DoubtKind{UnknownCluster}, Note},
		{Refused, []DoubtKind{Sample}, Error},
		{Refused, []DoubtKind{Sample, PreparedCluster}, Warning},
		{Refused, []DoubtKind{Sample, UnknownCluster}, Note},
		{DoesNothing, []DoubtKind{Sample}, Note},
	} {
		var doubts Doubts
		for _, kind := range test.kinds {
			doubts = doubts.With(kind, "why")
		}
		if got := Grade(test.effect, doubts); got != test.want {
			t.Errorf("effect %d with %v is %s, want %s", test.effect, test.kinds, got, test.want)
		}
	}
}

func TestOnlyDoubtsThatLowerTheGradeAreShown(t *testing.T) {
	doubts := Doubts{{UnknownCluster, "why"}}
	if got := (Finding{Effect: Refused, Doubts: doubts}).Guesses(); len(got) != 1 {
		t.Errorf("a doubted refusal shows %v", got)
	}
	if got := (Finding{Effect: DoesNothing, Doubts: doubts}).Guesses(); got != nil {
		t.Errorf("a warning in any case shows %v", got)
	}
}

func TestTheUsersLevelOverrulesTheGrade(t *testing.T) {
	if got := (Finding{Effect: Refused, Level: Note}).Severity(); got != Note {
		t.Errorf("got %s", got)
	}
}

func TestAddingADoubtChangesNoOtherList(t *testing.T) {
	shared := append(make(Doubts, 0, 4), Doubt{Race, "first"})
	a, b := shared.With(Inferred, "a"), shared.With(Inferred, "b").With(Race, "first")
	if a[1].Reason != "a" || len(b) != 2 {
		t.Errorf("got %v and %v", a, b)
	}
}

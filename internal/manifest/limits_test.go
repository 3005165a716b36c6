package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/source"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

// aliasPyramid expands to width to the power of height copies of leaf.
func aliasPyramid(leaf string, width, height int) string {
	text := "a0: &a0 " + leaf + "\n"
	for i := range height {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), width))
	}
	return text
}

func TestLimits(t *testing.T) {
	for name, test := range map[string]struct{ text, mentions string }{
		"nesting":              {"a: " + nested(maxDepth), "nesting limit"},
		"nesting in JSON":      {`{"a": ` + nested(maxDepth) + "}", "nesting limit"},
		"nesting after a tag":  {"a: !!seq " + nested(2*maxDepth), "nesting limit"},
		"nesting past library": {"a: !!seq " + nested(20_000), "nesting limit"},
		"deep third JSON":      {"{}{}" + nested(20_000), "nesting limit"},
		"alias values":         {aliasPyramid("x", 10, 9), "1000000 values"},
		"alias bytes":          {aliasPyramid(strings.Repeat("x", 1<<16), 10, 4), "32 MiB"},
		"aliases for kubectl":  {aliasPyramid("x", 10, 5), "alias expansion limit"},
		"values":               {"[" + strings.Repeat("~,", maxDocumentValues+1) + "]", "2000000 keys and values"},
		"documents":            {strings.Repeat("~\n---\n", maxObjects+1), "200000 objects"},
		"items":                {"apiVersion: v1\nkind: PodList\nitems: [" + strings.Repeat("{},", maxObjects) + "]", "200000 objects"},
		"unusual bytes":        {"a:\t" + strings.Repeat("x", maxUnusualBytes), "16 MiB"},
		"unusual syntax":       {"!!seq [" + strings.Repeat("~,", maxUnusualMarks) + "]", "unusual syntax"},
	} {
		t.Run(name, func(t *testing.T) {
			file := Read("app.yaml", []byte(test.text), Kubectl)
			if len(file.Problems) == 0 {
				t.Fatal("no problem")
			}
			if last := file.Problems[len(file.Problems)-1]; last.Rule != ruleid.LimitExceeded || !last.Refused || !strings.Contains(last.Message, test.mentions) {
				t.Errorf("got %+v", last)
			}
		})
	}
}

func TestMergedKeysCountAsValues(t *testing.T) {
	text := strings.Repeat("{<<: ", 100) + "{a: 1, b: 2, c: 3, d: 4}" + strings.Repeat("}", 100)
	b := builder{tree: parseOrdinary(text, nil).tree, text: text, budget: &budget{values: maxValues - 500}}
	if b.value(0); b.overLimit == nil {
		t.Errorf("%d values are counted", b.budget.values-maxValues+500)
	}
}

func TestUnusualDocumentsAreCounted(t *testing.T) {
	used := budget{unusualDocuments: maxUnusualDocuments - 1}
	if last, next := used.spendOnLibrary("a", 0), used.spendOnLibrary("a", 0); last != nil || next == nil {
		t.Errorf("got %v, then %v", last, next)
	}
}

func TestUnusualMarksAreCounted(t *testing.T) {
	used := budget{unusualMarks: maxUnusualMarks - 2}
	if last, next := used.spendOnLibrary("a: b\n", 0), used.spendOnLibrary("\n", 0); last != nil || next == nil {
		t.Errorf("got %v, then %v", last, next)
	}
}

func TestNestingUpToTheLimitIsRead(t *testing.T) {
	if got := summary(Read("app.yaml", []byte(configMap+"x: "+nested(maxDepth-1)), Kubectl)); got != "a" {
		t.Errorf("got %q", got)
	}
}

func TestManyWarningsHideNoError(t *testing.T) {
	text := strings.Repeat(configMap+"kind: Secret\n---\n", maxProblems+5) + "a: b: c\n"
	problems := Read("app.yaml", []byte(text), Kubectl).Problems
	if len(problems) != maxProblems+2 {
		t.Fatalf("got %d problems", len(problems))
	}
	if cut, last := problems[maxProblems], problems[maxProblems+1]; cut.Rule != ruleid.LimitExceeded || cut.Refused || last.Rule != ruleid.YAMLSyntax {
		t.Errorf("want a warning that more follow, and then the error; got %+v and %+v", cut, last)
	}
}

func TestManyFaultsInOneDocumentAreSaidToBeCut(t *testing.T) {
	problems := Read("app.yaml", []byte(configMap+"x:\n"+strings.Repeat("  a: b\n", 2*maxProblems)), Kubectl).Problems
	if len(problems) != maxProblems+1 || problems[maxProblems].Rule != ruleid.LimitExceeded {
		t.Errorf("got %d problems", len(problems))
	}
}

func TestUnreadable(t *testing.T) {
	for cause, want := range map[error]string{
		source.ErrTooLarge: "!limit-exceeded:1", source.ErrPipe: "!unreadable-file:1", source.ErrOutside: "unreadable-file:1",
	} {
		problem := Unreadable("app.yaml", cause)
		if got := summary(&File{Problems: []Problem{problem}}); got != want || !strings.Contains(problem.Message, cause.Error()) {
			t.Errorf("%v: got %+v", cause, problem)
		}
	}
}

func TestManyErrorsAreSaidToBeCut(t *testing.T) {
	problems := Read("app.yaml", []byte(strings.Repeat("a: b\n---\n", 1005)), Kubectl).Problems
	if len(problems) != 1001 || !strings.Contains(problems[1000].Message, "limit of 1000 errors") {
		t.Errorf("got %d problems", len(problems))
	}
}

// The other limits are named in the messages that TestLimits expects.
func TestLimitsAreThoseOfTheManual(t *testing.T) {
	got := [...]int{maxDepth, maxValues, maxUnusualDocuments, maxUnusualMarks}
	if want := [...]int{512, 5_000_000, 50_000, 1_000_000}; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

package main

import (
	"strings"
	"testing"
)

// slip is a tree with one fault. Each "[[wrong||right]]" in it has the text with the fault, and the text without.
type slip struct {
	args, files string
	// want is the finding, and mentions a part of its message.
	want, mentions string
}

func (s slip) tree(side int) string {
	var tree strings.Builder
	for rest := s.files; ; {
		before, after, found := strings.Cut(rest, "[[")
		if tree.WriteString(before); !found {
			return tree.String()
		}
		choice, after, _ := strings.Cut(after, "]]")
		tree.WriteString(strings.Split(choice, "||")[side])
		rest = after
	}
}

// checkSlips wants the one finding of each, and none once it is mended. A slip that wants none has no fault.
func checkSlips(t *testing.T, slips map[string]slip) {
	for name, s := range slips {
		t.Run(name, func(t *testing.T) {
			if s.want != "" {
				enter(t, s.tree(0))
				if found := lintJSON(t, s.args).want(t, s.want).Findings; len(found) == 1 && !strings.Contains(found[0].Message, s.mentions) {
					t.Errorf("%q does not mention %q", found[0].Message, s.mentions)
				}
			}
			enter(t, s.tree(1))
			lintJSON(t, s.args).want(t)
		})
	}
}

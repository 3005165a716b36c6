package policy

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

// The functions here and in the other admit files work out, from a call's operands, the most that it
// can cost. They pass an operand of the wrong type, for OPA to refuse.

func admitsConcat(m *meter, operands []*ast.Term) bool {
	return m.reserve(lengthOf(operands[0])*widthOf(operands[1]) + m.measure(2, operands[1]).bytes)
}

func admitsFormat(m *meter, operands []*ast.Term) bool {
	return m.reserve(formattedLength(textOf(operands[0]), m.measure(everyLevel, operands[1]).bytes))
}

// formattedLength returns the most that fmt makes of a format, and of arguments of some length.
func formattedLength(format string, arguments float64) float64 {
	const widest, mostEscaped = 1e7, 5
	length := float64(len(format)) + mostEscaped*arguments
	for _, rest, found := strings.Cut(format, "%"); found; _, rest, found = strings.Cut(rest, "%") {
		flags := rest[:len(rest)-len(strings.TrimLeft(rest, "+-# .*[]0123456789"))]
		length += widest*float64(strings.Count(flags, "*")) + sumOfNumbers(flags, widest)
		if strings.Contains(flags, "[") {
			// An index can go back, and print all the arguments again.
			length += mostEscaped * arguments
		}
	}
	return length
}

// sumOfNumbers adds up the runs of digits in a text, each as no more than most.
func sumOfNumbers(text string, most float64) (sum float64) {
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		number, _ := strconv.ParseFloat(digits, 64)
		sum += min(number, most)
	}
	return sum
}

func occurrences(text, part *ast.Term) float64 {
	return float64(strings.Count(textOf(text), textOf(part)))
}

func admitsReplace(m *meter, operands []*ast.Term) bool {
	return m.reserve(occurrences(operands[0], operands[1]) * lengthOf(operands[2]))
}

func admitsReplacements(m *meter, operands []*ast.Term) bool {
	var added float64
	pairs, ok := operands[0].Value.(ast.Object)
	return !ok || !pairs.Until(func(old, replacement *ast.Term) bool {
		added += occurrences(operands[1], old) * lengthOf(replacement)
		return !m.spend(lengthOf(operands[1])/bytesPerStep) || !m.reserve(added)
	})
}

func admitsSplit(m *meter, operands []*ast.Term) bool {
	return m.reserve(occurrences(operands[0], operands[1]) * valueBytes)
}

// admitsScan is for the functions that may compare each character of one text with each of another.
func admitsScan(m *meter, operands []*ast.Term) bool {
	return m.spend(lengthOf(operands[0]) * lengthOf(operands[1]) / (8 * bytesPerStep))
}

func admitsIndexes(m *meter, operands []*ast.Term) bool {
	// Matches may overlap, so each first byte may start one.
	part := textOf(operands[1])
	starts := strings.Count(textOf(operands[0]), part[:min(len(part), 1)])
	return admitsScan(m, operands) && m.reserve(float64(starts)*valueBytes)
}

func admitsMatch(m *meter, operands []*ast.Term) bool {
	return admitsPattern(m, textOf(operands[0]), textOf(operands[1]))
}

func admitsGlob(m *meter, operands []*ast.Term) bool {
	return admitsPattern(m, textOf(operands[0]), textOf(operands[2]))
}

// admitsPattern takes each character of a pattern, and each count of a repeat, for a state that may see the whole text.
func admitsPattern(m *meter, pattern, text string) bool {
	const mostRepeats, statesPerStep = 1000, 256
	states := float64(len(pattern))
	for rest := range strings.SplitSeq(pattern, "{") {
		if counts, _, isClosed := strings.Cut(rest, "}"); isClosed {
			states += sumOfNumbers(counts, mostRepeats)
		}
	}
	return m.reserve(states*4*valueBytes) && m.spend(states*float64(len(text))/statesPerStep)
}

func admitsMatches(m *meter, operands []*ast.Term) bool {
	pattern, text := textOf(operands[0]), textOf(operands[1])
	groups := float64(strings.Count(pattern, "("))
	return admitsPattern(m, pattern, text) && admitsEachMatch(m, pattern, text, (2+groups)*valueBytes)
}

func admitsRegexReplace(m *meter, operands []*ast.Term) bool {
	text, pattern, replacement := textOf(operands[0]), textOf(operands[1]), textOf(operands[2])
	groups, references := float64(strings.Count(pattern, "(")), float64(strings.Count(replacement, "$"))
	return admitsPattern(m, pattern, text) && m.reserve(references*float64(len(text))) &&
		admitsEachMatch(m, pattern, text, (1+groups)*valueBytes+float64(len(replacement)))
}

// admitsEachMatch counts the matches only if one at every byte would not fit.
func admitsEachMatch(m *meter, pattern, text string, bytes float64) bool {
	if float64(len(text)+1)*bytes <= m.room() {
		return true
	}
	var matches float64
	if compiled, err := regexp.Compile(pattern); err == nil {
		compiled.ReplaceAllStringFunc(text, func(string) string { matches++; return "" })
	}
	return m.reserve(matches * bytes)
}

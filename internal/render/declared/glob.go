package declared

// MaxAlternatives is how many patterns the braces of one glob may stand for. Each is tried in turn.
const MaxAlternatives = 1000

// HasTooManyAlternatives reports whether a glob is past MaxAlternatives.
func HasTooManyAlternatives(pattern string) bool {
	// Each open brace has the count of its finished alternatives, and that of the one being read.
	type brace struct{ finished, current int }
	open := []brace{{0, 1}}
	for _, letter := range pattern {
		switch last := len(open) - 1; {
		case letter == '{':
			open = append(open, brace{0, 1})
		case letter == ',' && last > 0:
			open[last] = brace{open[last].finished + open[last].current, 1}
		case letter == '}' && last > 0:
			open[last-1].current *= open[last].finished + open[last].current
			open = open[:last]
		}
		if top := open[len(open)-1]; top.finished+top.current > MaxAlternatives {
			return true
		}
	}
	return false
}

package exceptions

// outline knows how far each line's block reaches. Its lines count from 0.
type outline struct {
	lines []line
	// next is the first line at or after each that has content or ends the document.
	next []int
	// blockEnd and documentEnd are the first lines past a line's block and its document.
	blockEnd, documentEnd []int
	// inBody is true once a document has had content.
	inBody []bool
}

func newOutline(lines []line) *outline {
	count := len(lines)
	o := &outline{
		lines: lines, next: make([]int, count+1), blockEnd: make([]int, count),
		documentEnd: make([]int, count+1), inBody: make([]bool, count+1),
	}
	o.next[count], o.documentEnd[count] = count, count
	for i := count - 1; i >= 0; i-- {
		o.next[i], o.documentEnd[i] = o.next[i+1], o.documentEnd[i+1]
		if lines[i].isSeparator {
			o.next[i], o.documentEnd[i] = i, i
		} else if lines[i].hasContent {
			o.next[i], o.blockEnd[i] = i, o.endOfBlock(i)
		}
	}
	for i, l := range lines {
		o.inBody[i+1] = !l.isSeparator && (o.inBody[i] || l.hasContent)
	}
	return o
}

// endOfBlock leaps from child to child, whose ends are known already.
func (o *outline) endOfBlock(i int) int {
	end := i + 1
	for child := o.next[end]; child < o.documentEnd[i] && o.lines[i].holds(o.lines[child]); child = o.next[end] {
		end = o.blockEnd[child]
	}
	return end
}

func (l line) holds(child line) bool {
	if l.isText || child.isText {
		return !l.isText
	}
	startsItem := child.nested > child.indent
	return child.indent > l.indent || child.indent == l.nested && l.opensBlock && startsItem
}

// reach returns the first and last line, counted from 1, that a comment on line i covers.
func (o *outline) reach(i int) (first, last int) {
	if o.lines[i].hasContent {
		return i + 1, o.blockEnd[i]
	}
	target := o.next[i+1]
	if !o.inBody[i+1] {
		// A header above the file's first "---" belongs to the document after it.
		if target < len(o.lines) && o.lines[target].isSeparator {
			return i + 1, o.documentEnd[target+1]
		}
		return i + 1, o.documentEnd[i+1]
	}
	if target == o.documentEnd[i] {
		return i + 1, target
	}
	return i + 1, o.blockEnd[target]
}

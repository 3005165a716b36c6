package exceptions

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// comment is an exception in a YAML comment, and the lines that it covers.
type comment struct {
	directive
	line, column int
	first, last  int
}

// line is one line of a file. Templates do not parse, so the structure is told from indentation.
type line struct {
	// indent is the column of its content, and nested that of what follows its list dashes.
	indent, nested int
	hasContent     bool
	isSeparator    bool
	opensBlock     bool
	// isText is true inside a scalar that started on an earlier line.
	isText bool
}

var blockHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|:\s)\s*([&!]\S*\s+)*[|>][-+1-9]{0,2}\s*$`)
})

// findComments returns the exceptions in the comments of a text, unless it is past a limit.
func findComments(text string) ([]comment, error) {
	if strings.Count(text, "\n") > maxLines {
		return nil, fmt.Errorf("this file is past the limit of %d lines for one with exceptions in its comments", maxLines)
	}
	var comments []comment
	var lines []line
	var weight int
	scan := scanner{blockParent: noBlock}
	for written := range strings.Lines(text) {
		written = strings.TrimRight(written, "\r\n")
		shape, hash := scan.next(written)
		if lines = append(lines, shape); hash < 0 {
			continue
		}
		rest, marked := strings.CutPrefix(strings.TrimLeft(written[hash:], "# \t"), Marker)
		if !marked || rest != "" && !strings.ContainsAny(rest[:1], " \t:=") {
			continue
		}
		found := comment{directive: parseDirective(strings.TrimLeft(rest, ":=")), line: len(lines), column: utf8.RuneCountInString(written[:hash]) + 1}
		if comments, weight = append(comments, found), weight+found.weight(); weight > maxInFile {
			return nil, fmt.Errorf("this file is past the limit of %d exceptions in its comments", maxInFile)
		}
	}
	shapes := newOutline(lines)
	for i := range comments {
		comments[i].first, comments[i].last = shapes.reach(comments[i].line - 1)
	}
	return comments, nil
}

// LineFor returns the line above which a comment covers line n: that line, or the one that opens its scalar.
func LineFor(text string, n int) int {
	scan, number, found := scanner{blockParent: noBlock}, 0, 1
	for written := range strings.Lines(text) {
		if number++; number > n {
			break
		}
		if shape, _ := scan.next(strings.TrimRight(written, "\r\n")); shape.hasContent && !shape.isText {
			found = number
		}
	}
	return found
}

const noBlock = -1

// scanner tells comments from a # inside a quoted or block scalar.
type scanner struct {
	quote       byte
	blockParent int
}

// next returns the shape of the next line and the offset of its comment, or -1.
func (s *scanner) next(text string) (line, int) {
	content := strings.TrimLeft(text, " \t")
	shape := line{indent: len(text) - len(content)}
	if text == "---" || strings.HasPrefix(text, "--- ") {
		*s = scanner{blockParent: noBlock}
		return line{isSeparator: true}, s.commentAt(text)
	}
	if content == "" {
		return shape, -1
	}
	if s.blockParent != noBlock && shape.indent > s.blockParent {
		return line{hasContent: true, isText: true}, -1
	}
	s.blockParent, shape.isText = noBlock, s.quote != 0
	hash := s.commentAt(text)
	if hash >= 0 {
		content = text[shape.indent:hash]
	}
	for shape.nested = shape.indent; content == "-" || strings.HasPrefix(content, "- "); {
		rest := strings.TrimLeft(content[1:], " ")
		shape.nested, content = shape.nested+len(content)-len(rest), rest
	}
	// A template's control lines stand at any indentation, and say nothing of the structure.
	shape.hasContent = shape.nested > shape.indent || content != "" && !strings.HasPrefix(content, "{{")
	shape.opensBlock = strings.HasSuffix(strings.TrimSpace(content), ":")
	if s.quote == 0 && strings.ContainsAny(content, "|>") && blockHeader().MatchString(content) {
		if s.blockParent = shape.indent; strings.Contains(content, ":") {
			s.blockParent = shape.nested
		}
	}
	return shape, hash
}

func (s *scanner) commentAt(text string) int {
	startsValue, inFlow := true, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case s.quote == '"' && c == '\\', s.quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case s.quote != 0:
			if c == s.quote {
				s.quote, startsValue = 0, false
			}
		case c == '#' && (i == 0 || text[i-1] == ' ' || text[i-1] == '\t'):
			return i
		case startsValue && (c == '"' || c == '\''):
			s.quote = c
		case startsValue && (c == '[' || c == '{'):
			inFlow = true
		case c != ' ' && c != '\t':
			startsValue = (c == ':' || c == '-' && startsValue) && strings.HasPrefix(text[i+1:], " ") || c == ',' && inFlow
		}
	}
	return -1
}

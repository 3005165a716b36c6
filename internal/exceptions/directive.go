package exceptions

import (
	"regexp"
	"strings"
	"sync"
)

const (
	// Marker starts a comment that makes an exception.
	Marker = "slipway:ignore"
	// Annotation is the key under which an object lists its exceptions, one to a line.
	Annotation = "slipway/ignore"

	// Each finding is held against all the exceptions of its file and object, so these are bounded.
	// An exception counts once for each rule that it names.
	maxInFile   = 10_000
	maxOnObject = 100
	// maxLines bounds a file that has exceptions in its comments.
	maxLines = 2_000_000
	// longestText is how much of an exception is read, in bytes.
	longestText = 4096
)

// directive is the text of an exception: rules, parted by commas, and then the reason.
type directive struct {
	rules  []string
	reason string
}

func (d directive) weight() int { return max(len(d.rules), 1) }

var ruleList = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\w[\w./-]*(\s*,\s*\w[\w./-]*)*`)
})

func parseDirective(text string) directive {
	text = strings.TrimSpace(text[:min(len(text), longestText)])
	list := ruleList().FindString(text)
	return directive{
		rules:  strings.Fields(strings.ReplaceAll(list, ",", " ")),
		reason: strings.TrimLeft(text[len(list):], " \t:,#-–—"),
	}
}

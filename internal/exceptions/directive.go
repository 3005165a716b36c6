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
)

// directive is the text of an exception: rules, parted by commas, and then the reason.
type directive struct {
	rules  []string
	reason string
}

var ruleList = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\w[\w./-]*(\s*,\s*\w[\w./-]*)*`)
})

func parseDirective(text string) directive {
	text = strings.TrimSpace(text)
	list := ruleList().FindString(text)
	return directive{
		rules:  strings.Fields(strings.ReplaceAll(list, ",", " ")),
		reason: strings.TrimLeft(text[len(list):], " \t:,#-–—"),
	}
}

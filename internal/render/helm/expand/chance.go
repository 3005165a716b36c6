package expand

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// steadyLetters leaves out those that could spell a YAML boolean, null or number.
	steadyLetters, steadyDigits, steadyHex = "abcdghjkmpqrsvwz", "123456789", "0123456789abcdef"
	// mostDraws is how many draws of one length are told from other texts, and longestDraw up to which length.
	mostDraws, longestDraw = 64, 512
	shortestDraw           = 4
)

var drawnRuns = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`a[0-9a-f]{7}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}|[` + steadyLetters + `]{4,}|[` + steadyDigits + `]{6,}`)
})

var base64Runs = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9+/=-]{4,}`) })

func isDrawn(text string) bool {
	alphabet := steadyLetters
	switch {
	case strings.Contains(text, "-"):
		alphabet, text = steadyHex, text[strings.LastIndex(text, "-")+1:]
	case text[0] <= '9':
		alphabet = steadyDigits
	}
	for turn := 0; turn < mostDraws && len(text) <= longestDraw; turn++ {
		if nthDraw(alphabet, len(text), turn) == text {
			return true
		}
	}
	return false
}

// WithoutChance returns a rendered text with a mark in the place of each random value, in base64 too.
func WithoutChance(text string) string {
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && len(decoded) >= shortestDraw {
		if marked := WithoutChance(string(decoded)); marked != string(decoded) {
			return marked
		}
	}
	return drawnRuns().ReplaceAllStringFunc(text, func(run string) string {
		if isDrawn(run) {
			return "\x00"
		}
		return run
	})
}

// HoldsChance reports whether a rendered name has a random value or the time in it.
func HoldsChance(name string) bool {
	now := steadyNow()
	for _, stamp := range []string{now.Format("20060102"), now.Format(time.DateOnly), strconv.FormatInt(now.Unix(), 10)} {
		if strings.Contains(name, stamp) {
			return true
		}
	}
	return WithoutChance(strings.ToLower(name)) != strings.ToLower(name)
}

package suggest

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	separators = strings.NewReplacer("-", "", "_", "", " ", "")
	// secureVariant matches a protocol whose name gains an s when it is encrypted.
	secureVariant = regexp.MustCompile(`(http|grpc|ftp|ldap|amqp|redis|smtp|mqtt|ws)s`)
)

// IsSlip reports whether written is plainly a mistyped known, and no name that someone would choose
// beside it. So it is false for minReplicas and maxReplicas, ipv4 and ipv6, http and https, or mode and node.
func IsSlip(written, known string) bool {
	if written == known || len(written) > longestWord {
		return false
	}
	written, known = separators.Replace(written), separators.Replace(known)
	a, b := strings.ToLower(written), strings.ToLower(known)
	if a == b {
		return true
	}
	if len(a) != len(written) || len(b) != len(known) || len(b) < 4 || distance(a, b) != 1 || secureVariant.ReplaceAllString(a, "$1") == secureVariant.ReplaceAllString(b, "$1") {
		return false
	}
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	isPlain := func(word string) bool { return at > 0 && unicode.IsLower(rune(word[at])) }
	switch {
	case len(a) > len(b):
		return isPlain(written)
	case len(a) < len(b):
		return isPlain(known)
	case a[at+1:] != b[at+1:]:
		// Two neighbours are swapped.
		return unicode.IsLetter(rune(a[at])) && unicode.IsLetter(rune(b[at]))
	}
	const shortestWithWrongLetter = 6
	return len(b) >= shortestWithWrongLetter && isPlain(written) && isPlain(known)
}

package secret

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/suggest"
)

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

var (
	passwordEndings = []string{"password", "passwd", "passphrase", "token", "apikey", "privatekey", "accesskey", "clientsecret"}
	// referenceEndings are those of keys that as often hold the name of a Secret, or of a key in one.
	referenceEndings = []string{"secret", "secretkey"}
)

// NamesCredential reports whether a key or a variable is named like a password, a token or a key.
func NamesCredential(name string) bool {
	return endsInAny(name, passwordEndings) || endsInAny(name, referenceEndings)
}

// endsInAny ignores case, dashes and underscores. It is asked of every key, so it copies nothing.
func endsInAny(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		for i := len(name) - 1; i >= 0 && ending != ""; i-- {
			if name[i]|0x20 == ending[len(ending)-1] {
				ending = ending[:len(ending)-1]
			} else if name[i] != '_' && name[i] != '-' {
				return false
			}
		}
		return ending == ""
	})
}

// isCredential reports whether the value of a key is a password or the like. It may be empty, for a block of text.
func isCredential(key, value string) bool {
	if endsInAny(key, referenceEndings) && !endsInAny(key, passwordEndings) {
		return key == strings.ToUpper(key) && !strings.Contains(value, "-") || !looksLikeName(value)
	}
	return endsInAny(key, passwordEndings) && !strings.HasPrefix(key, "automount")
}

func looksLikeName(value string) bool {
	return isKey(value) && isLetter(value[0]) && (value == strings.ToLower(value) || value == strings.ToUpper(value) || isPlain(value))
}

// looksLikePath tells the file in a generator's key=path from a literal that was put there by mistake.
func looksLikePath(text string) bool {
	extension := strings.TrimPrefix(path.Ext(text), ".")
	hasExtension := extension != "" && isLetter(extension[0]) && extension == strings.ToLower(extension)
	return isKey(strings.ReplaceAll(text, "/", "")) && (hasExtension || strings.Contains(text, "/") && text == strings.ToLower(text))
}

// resembles reports whether a word is the one wanted, which is in lower case, or a slip for it.
func resembles(word, wanted string) bool {
	if len(word) < len(wanted)-1 || len(word) > len(wanted)+1 {
		return false
	}
	word = strings.ToLower(word)
	return word == wanted || (word[0] == wanted[0] || word[len(word)-1] == wanted[len(wanted)-1]) && len(suggest.Nearest(word, []string{wanted})) > 0
}

func isLetter(char byte) bool   { return 'a' <= char|0x20 && char|0x20 <= 'z' }
func isDigit(char byte) bool    { return '0' <= char && char <= '9' }
func isWordByte(char byte) bool { return isLetter(char) || isDigit(char) || char >= 0x80 }
func isKeyByte(char byte) bool {
	return isLetter(char) || isDigit(char) || char == '-' || char == '_' || char == '.'
}

// span returns how many bytes at the start of a text are of a class.
func span(text string, isOf func(byte) bool) int {
	for i := range len(text) {
		if !isOf(text[i]) {
			return i
		}
	}
	return len(text)
}

// isKey reports whether a Secret could have such a key.
func isKey(text string) bool { return text != "" && span(text, isKeyByte) == len(text) }

// isPlain reports whether a text could be a word of a sentence.
func isPlain(text string) bool { return span(text, isLetter) == len(text) }

// credentialsIn yields the start and end of each password inside a text, in order: that of a URL,
// and what follows the likes of "password=".
func credentialsIn(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; i < len(text); i++ {
			if text[i] != ':' && text[i] != '=' {
				continue
			}
			start, end := urlPassword(text, i)
			if start == end {
				start, end = assignedPassword(text, i)
			}
			if start < end && !yield(start, end) {
				return
			}
			i = max(i, end-1)
		}
	}
}

// urlPassword looks at the URL whose scheme ends at an offset. A long user with no password is a token.
func urlPassword(text string, at int) (start, end int) {
	const shortestToken = 20
	rest, isURL := strings.CutPrefix(text[at:], "://")
	if !isURL {
		return 0, 0
	}
	authority := rest[:span(rest, func(char byte) bool { return char > ' ' && char != '/' && char != '"' })]
	user := authority[:max(0, strings.LastIndexByte(authority, '@'))]
	name, password, hasPassword := strings.Cut(user, ":")
	if !hasPassword && len(name) >= shortestToken {
		password = name
	}
	if isVariable(password) {
		return 0, 0
	}
	end = at + len("://") + len(user)
	return end - len(password), end
}

func assignedPassword(text string, at int) (start, end int) {
	const padding = " \"'\\"
	before := strings.TrimRight(text[:at], padding)
	from := len(before)
	for from > 0 && isKeyByte(before[from-1]) {
		from--
	}
	if !NamesCredential(before[from:]) {
		return 0, 0
	}
	rest := strings.TrimLeft(text[at+1:], padding)
	length := len(strings.TrimRight(rest, padding))
	// Only a text that is all one assignment says where its value ends.
	if from > 0 || strings.Contains(rest, "\n") {
		length = span(rest, func(char byte) bool { return char > ' ' && !strings.ContainsRune(`"'&;`, rune(char)) })
	}
	if isVariable(rest) || !isCredential(before[from:], rest[:length]) {
		return 0, 0
	}
	return len(text) - len(rest), len(text) - len(rest) + length
}

var variableBrackets = [][2]string{{"{{", "}}"}, {"${", "}"}, {"$(", ")"}}

func isVariable(text string) bool {
	return slices.ContainsFunc(variableBrackets, func(pair [2]string) bool { return strings.HasPrefix(text, pair[0]) })
}

// cutVariable cuts a text around its first template action or variable, neither of which is a secret.
func cutVariable(text string) (before, variable, after string) {
	for i := range len(text) {
		for _, pair := range variableBrackets {
			if text[i] != pair[0][0] || !strings.HasPrefix(text[i:], pair[0]) {
				continue
			}
			length := strings.Index(text[i:], pair[1])
			if length < 0 {
				return text, "", ""
			}
			end := i + length + len(pair[1])
			return text[:i], text[i:end], text[end:]
		}
	}
	return text, "", ""
}

package expand

import (
	"errors"
	"fmt"
	"strings"
	"text/template"
)

// errTooLong is for a text that is asked for in one piece, which would fill the memory before the
// worker could be stopped.
var errTooLong = fmt.Errorf("it passed the template output limit of %d MiB", maxOutputBytes>>20)

// boundedFunctions stand in for those that multiply a text by a number.
func boundedFunctions() template.FuncMap {
	return template.FuncMap{
		"repeat": repeat,
		"indent": indent,
		"nindent": func(spaces int, text string) (string, error) {
			indented, err := indent(spaces, text)
			return "\n" + indented, err
		},
	}
}

func repeat(count int, text string) (string, error) {
	if len(text) > 0 && count > maxOutputBytes/len(text) {
		return "", errTooLong
	}
	return strings.Repeat(text, count), nil
}

func indent(spaces int, text string) (string, error) {
	if spaces > maxOutputBytes/(1+strings.Count(text, "\n")) {
		return "", errTooLong
	}
	pad := strings.Repeat(" ", spaces)
	return pad + strings.ReplaceAll(text, "\n", "\n"+pad), nil
}

// IsTooLong reports whether one of the functions refused to make a text.
func IsTooLong(err error) bool { return errors.Is(err, errTooLong) }

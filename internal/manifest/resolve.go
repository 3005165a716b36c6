package manifest

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// resolve gives a plain scalar its type: nil, bool, int64, uint64 or float64, and for kustomize
// time.Time. It reports false for a string.
func resolve(text string, dialect Dialect) (any, bool) {
	if text == "" {
		return nil, true
	}
	switch text {
	case "~", "null", "Null", "NULL":
		return nil, true
	case "true", "True", "TRUE":
		return true, true
	case "false", "False", "FALSE":
		return false, true
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
		return true, dialect != Kustomize
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return false, dialect != Kustomize
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1), true
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1), true
	case ".nan", ".NaN", ".NAN":
		return math.NaN(), true
	}
	switch c := text[0]; {
	case c == '.':
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil
	case c != '-' && c != '+' && (c < '0' || c > '9'):
		return nil, false
	case dialect == Kustomize && len(text) > 4 && text[4] == '-':
		if moment, ok := resolveTime(text); ok {
			return moment, true
		}
	}
	return resolveNumber(strings.ReplaceAll(text, "_", ""), dialect)
}

func resolveTime(text string) (time.Time, bool) {
	for _, layout := range []string{"2006-1-2", "2006-1-2T15:4:5.999999999Z07:00", "2006-1-2t15:4:5.999999999Z07:00", "2006-1-2 15:4:5.999999999"} {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

func resolveNumber(text string, dialect Dialect) (any, bool) {
	if !consistsOf(text, "0123456789+-.abcdefABCDEFoOxX") {
		return nil, false
	}
	if number, err := strconv.ParseInt(text, 0, 64); err == nil {
		return number, true
	}
	if number, err := strconv.ParseUint(text, 0, 64); err == nil {
		return number, true
	}
	if consistsOf(text, "0123456789+-.eE") {
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil
	}
	// The libraries take a sign after the base, too.
	if digits, ok := strings.CutPrefix(text, "0b"); ok {
		number, err := strconv.ParseInt(digits, 2, 64)
		return number, err == nil
	}
	if digits, ok := strings.CutPrefix(text, "0o"); ok && dialect == Kustomize {
		number, err := strconv.ParseInt(digits, 8, 64)
		return number, err == nil
	}
	return nil, false
}

func consistsOf(text, allowed string) bool {
	for i := range len(text) {
		if strings.IndexByte(allowed, text[i]) < 0 {
			return false
		}
	}
	return true
}

// asJSON returns what a resolved scalar is once it has been sent as JSON, if JSON can hold it.
func asJSON(resolved any) (any, bool) {
	switch value := resolved.(type) {
	case uint64:
		return float64(value), true
	case time.Time:
		return value.Format(time.RFC3339Nano), true
	case float64:
		if math.Abs(value) > math.MaxUint64 {
			return value, !math.IsInf(value, 0)
		}
		if whole, err := strconv.ParseInt(strconv.FormatFloat(value, 'f', -1, 64), 10, 64); err == nil {
			return whole, true
		}
		return value, !math.IsNaN(value)
	}
	return resolved, true
}

// keyName returns the JSON key that the scalar at i becomes, and whether the reader takes it for one.
func (t tree) keyName(i int32, dialect Dialect) (string, bool) {
	i = t.follow(i)
	text := t[i].text
	if t[i].kind != plainNode {
		return text, !t.isCollection(i)
	}
	resolved, typed := resolve(text, dialect)
	if !typed || dialect == Kustomize {
		return text, !typed
	}
	switch key := resolved.(type) {
	case bool:
		return strconv.FormatBool(key), true
	case int64:
		return strconv.FormatInt(key, 10), true
	case float64:
		return strings.NewReplacer("+Inf", ".inf", "Inf", ".inf", "NaN", ".nan").Replace(strconv.FormatFloat(key, 'g', -1, 32)), true
	}
	return text, false
}

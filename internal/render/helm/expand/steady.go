package expand

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"text/template"
	"time"
)

// steady stands in for the functions whose results differ from run to run. Its strings are of the
// kind that every field accepts, so that chance causes no finding.
type steady struct {
	// turns counts the draws of each sort, so that one more call in a chart does not change all the others.
	turns map[drawSort]int
}

type drawSort struct {
	alphabet string
	count    int
}

func steadyNow() time.Time { return time.Date(2025, time.January, 2, 15, 4, 5, 0, time.UTC) }

// SteadyFunctions stand in for those of sprig that are random, slow or unbounded.
func SteadyFunctions() template.FuncMap {
	s := steady{turns: map[drawSort]int{}}
	const bcryptLength = 53
	bcrypt := func(string) string { return "$2a$10$" + s.letters(bcryptLength) }
	functions := template.FuncMap{
		"randAlpha": s.letters, "randAlphaNum": s.letters, "randAscii": s.letters,
		"randNumeric": func(count int) string { return s.draw(steadyDigits, count) },
		"randBytes":   s.encodedBytes,
		"randInt":     s.number,
		"sha256sum":   s.checksum,
		"uuidv4":      s.uuid,
		"shuffle":     func(text string) string { return text },
		"bcrypt":      bcrypt,
		"htpasswd":    func(user, password string) string { return user + ":" + bcrypt(password) },
		"keys":        sortedKeys,
		"values":      sortedValues,

		"now":        steadyNow,
		"ago":        func(any) string { return "0s" },
		"date":       func(layout string, date any) string { return formatDate(layout, date, "") },
		"dateInZone": formatDate, "date_in_zone": formatDate,
		"htmlDate":       func(date any) string { return formatDate(time.DateOnly, date, "") },
		"htmlDateInZone": func(date any, zone string) string { return formatDate(time.DateOnly, date, zone) },
	}
	maps.Copy(functions, s.cryptoFunctions())
	maps.Copy(functions, boundedFunctions())
	return functions
}

func (s steady) draw(alphabet string, count int) string {
	sort := drawSort{alphabet, count}
	s.turns[sort]++
	return nthDraw(alphabet, count, s.turns[sort]-1)
}

func (s steady) number(least, limit int) int {
	sort := drawSort{count: limit - least}
	s.turns[sort]++
	return least + rand.New(rand.NewPCG(1, uint64(s.turns[sort]))).IntN(limit-least)
}

// checksum leaves chance out of a manifest's, so that another draw elsewhere restarts no pod in a diff.
func (s steady) checksum(text string) string {
	if len(s.turns) > 0 && strings.Contains(text, "\n") {
		text = base64Runs().ReplaceAllStringFunc(text, WithoutChance)
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

func nthDraw(alphabet string, count, turn int) string {
	random, text := rand.New(rand.NewPCG(uint64(count), uint64(turn))), make([]byte, max(count, 0))
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func (s steady) letters(count int) string { return s.draw(steadyLetters, count) }

func (s steady) encodedBytes(count int) string {
	return base64.StdEncoding.EncodeToString([]byte(s.letters(count)))
}

func (s steady) uuid() string {
	hex := func(count int) string { return s.draw(steadyHex, count) }
	return fmt.Sprintf("a%s-%s-4%s-8%s-%s", hex(7), hex(4), hex(3), hex(3), hex(12))
}

func sortedKeys(mappings ...map[string]any) []string {
	keys := []string{}
	for _, mapping := range mappings {
		keys = append(keys, slices.Sorted(maps.Keys(mapping))...)
	}
	return keys
}

func sortedValues(mapping map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(mapping) {
		values = append(values, mapping[key])
	}
	return values
}

// formatDate takes every zone for UTC, as the zones that a machine knows differ.
func formatDate(layout string, date any, _ string) string {
	moment := steadyNow()
	switch typed := date.(type) {
	case time.Time:
		moment = typed
	case *time.Time:
		moment = *typed
	case int:
		moment = time.Unix(int64(typed), 0)
	case int64:
		moment = time.Unix(typed, 0)
	}
	return moment.UTC().Format(layout)
}

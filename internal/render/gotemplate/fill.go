package gotemplate

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"text/template"
	"time"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/worker"
)

// fill runs in the worker. It stops at the first output that takes more than the room that is left.
func fill(in input) (got answer) {
	started, usedBefore := time.Now(), worker.ProcessorTime()
	var data map[string]any
	// The engine made it. Numbers become floats, as they do in the controllers.
	_ = json.Unmarshal(in.Data, &data)
	for _, name := range in.StringMaps {
		keys := strings.Split(name, ".")
		holder, last := manifest.NewValue(data).Get(keys[:len(keys)-1]...), keys[len(keys)-1]
		if inner := holder.Get(last); inner.Map() != nil && len(inner.TextMap()) == len(inner.Map()) {
			holder.Map()[last] = inner.TextMap()
		}
	}
	for _, text := range in.Templates {
		output := in.run(text, data)
		got.Outputs = append(got.Outputs, output)
		if in.Room -= len(output.Text); in.Room < 0 {
			break
		}
	}
	got.Spent = min(time.Since(started), worker.ProcessorTime()-usedBefore)
	return got
}

func (in input) run(text string, data map[string]any) Output {
	parsed := template.New("").Funcs(functionsOf(in.Dialect))
	var dot any = data
	if in.Dialect == ResourceSet {
		parsed, dot = parsed.Delims("<<", ">>").Funcs(template.FuncMap{inputsFunction: func() any { return data }}), nil
	}
	if in.IsStrict {
		parsed.Option("missingkey=error")
	} else if in.ZeroesMissing {
		parsed.Option("missingkey=zero")
	}
	if _, err := parsed.Parse(text); err != nil {
		return Output{Problem: problemOf(err)}
	}
	var watch *tracker
	if declared.HoldsPlaceholder(data) {
		watch = track(parsed, in.Request)
	}
	out := &boundedText{room: in.Room}
	switch err := parsed.Execute(out, dot); {
	case err == nil, errors.Is(err, errNoRoom):
		return Output{Text: out.String()}
	case watch == nil:
		return Output{Problem: problemOf(err)}
	case watch.missing != "":
		return Output{Problem: watch.missing}
	}
	return Output{IsUndecided: true}
}

var errorPrefix = regexp.MustCompile(`^template: [^:]*:[\d:]+ (executing "[^"]*" )?`)

func problemOf(err error) string {
	const longest = 200
	line, _, _ := strings.Cut(errorPrefix.ReplaceAllString(err.Error(), ""), "\n")
	return strings.ToValidUTF8(line[:min(len(line), longest)], "")
}

var errNoRoom = errors.New("there is no room for more output")

// boundedText takes one byte more than its room, which shows that it was passed.
type boundedText struct {
	strings.Builder
	room int
}

func (b *boundedText) Write(text []byte) (int, error) {
	count, _ := b.Builder.Write(text[:min(len(text), max(0, b.room+1-b.Len()))])
	if b.Len() > b.room {
		return count, errNoRoom
	}
	return count, nil
}

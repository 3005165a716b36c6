package expand

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/secret"
	"github.com/slipway-lint/slipway/internal/source"
)

// The engine gives its errors as text. These read the layouts that it uses.
var (
	parseErrorPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^parse error at \((.+?):(\d+)(?::\d+)?\): (.*)`)
	})
	framePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^|template: )([^\n:]+):(\d+):(\d+):?\s+executing "[^"\n]*" at <(?s:(.*?))>:\s+`)
	})
	undefinedPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`no template "([^"]*)" associated|template "([^"]*)" not defined`)
	})
)

// failure is the innermost place in a chart's own files at which a pass stopped.
type failure struct {
	in     *sourceTemplate
	offset int
	// reason may quote values.
	reason  string
	isParse bool
	// undefined names a helper that was called and does not exist.
	undefined string
}

func (f failure) position() source.Position { return f.in.position(f.offset) }

func (r *run) readFailure(text string, running *sourceTemplate) failure {
	if parts := parseErrorPattern().FindStringSubmatch(text); parts != nil && r.templateNamed(parts[1]) != nil {
		in := r.templateNamed(parts[1])
		return failure{in: in, offset: offsetOf(in.text, parts[2], "0"), reason: parts[3], isParse: true}
	}
	found := failure{in: running, reason: text}
	for _, frame := range framePattern().FindAllStringSubmatchIndex(text, -1) {
		part := func(n int) string { return text[frame[2*n]:frame[2*n+1]] }
		found.reason = text[frame[1]:]
		if subject := part(4); strings.HasPrefix(subject, ".") && !strings.Contains(subject, " ") {
			found.reason = subject + ": " + found.reason
		}
		if in := r.templateNamed(part(1)); in != nil {
			found.in, found.offset = in, offsetOf(in.text, part(2), part(3))
			if part(2) == "1" && !isPartial(in.name) {
				found.offset = max(0, found.offset-len(beginAction))
			}
		}
	}
	if parts := undefinedPattern().FindStringSubmatch(found.reason); parts != nil {
		found.undefined = parts[1] + parts[2]
		found.reason = fmt.Sprintf("no template defines %q", found.undefined)
	}
	// The text that was given to tpl is a value, and may be long.
	if before, after, ok := strings.Cut(found.reason, "cannot parse template "); ok {
		found.reason = before + "its text does not parse" + after[max(0, strings.LastIndex(after, ": ")):]
	}
	return found
}

func (r *run) templateNamed(name string) *sourceTemplate {
	return r.templates[strings.Replace(name, "/"+omittedPrefix, "/", 1)]
}

func offsetOf(text, line, column string) int {
	// The patterns let only digits through.
	lines, _ := strconv.Atoi(line)
	columns, _ := strconv.Atoi(column)
	offset := 0
	for range lines - 1 {
		offset += strings.IndexByte(text[offset:], '\n') + 1
	}
	return offset + columns
}

// subjects returns the field chains that a call of required or fail is about: its own, for a
// required that has any, and else those of the conditions around it.
func (f failure) subjects() [][]string {
	var own, around [][]string
	for _, tree := range f.in.trees() {
		walk(tree.Root, nil, func(node parse.Node, conditions []*parse.PipeNode) {
			pipe, ok := node.(*parse.PipeNode)
			if !ok {
				return
			}
			i := slices.IndexFunc(pipe.Cmds, func(command *parse.CommandNode) bool { return int(command.Pos) == f.offset })
			if i < 0 {
				return
			}
			if call := pipe.Cmds[i]; call.Args[0].String() == "required" && len(call.Args) > 2 {
				own = chainsIn(call.Args[2])
			} else if call.Args[0].String() == "required" {
				own = chainsIn(pipe.Cmds[0])
			}
			for _, condition := range conditions {
				around = append(around, chainsIn(condition)...)
			}
		})
	}
	if len(own) > 0 {
		return own
	}
	return around
}

func chainsIn(node parse.Node) [][]string {
	var chains [][]string
	walk(node, nil, func(node parse.Node, _ []*parse.PipeNode) {
		if fields := fieldsOf(node); len(fields) > 0 {
			chains = append(chains, fields)
		}
	})
	return chains
}

// redact takes out of a message every value that the template did not spell itself. Any of them
// may be bound for a Secret.
func redact(message, template string, values map[string]any) string {
	var texts []string
	eachValue(manifest.NewValue(values), func(value manifest.Value) {
		if value.Exists() && isScalar(value.Data()) {
			texts = append(texts, fmt.Sprint(value.Data()))
		}
	})
	return oneLine(secret.OfValues(texts, template).Text(message))
}

package policy

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/ruleid"
)

// longestMessage is in bytes. A policy that prints a whole object is cut there.
const longestMessage = 4096

// keyedByUser are the fields whose keys the API server writes in brackets.
var keyedByUser = []string{"labels", "annotations", "data", "stringData", "binaryData", "matchLabels", "nodeSelector", "limits", "requests"}

// placed is a finding of one run.
type placed struct {
	finding.Finding
	run *rehearsal.Run
}

func (r *rule) findings(results []any, in *input) ([]placed, error) {
	if len(results) == 0 {
		return nil, nil
	}
	hide := func(text string) string { return text }
	if !r.isBuiltIn() {
		hide = newMask(in, r.words)
	}
	var all []placed
	for _, data := range results {
		if message, ok := data.(string); ok {
			data = map[string]any{"msg": message}
		}
		found, err := r.read(manifest.NewValue(data), in, hide)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// read returns a finding at each place that one result stands for.
func (r *rule) read(result manifest.Value, in *input, hide func(string) string) ([]placed, error) {
	message, hasMessage := result.Get("msg").Data().(string)
	if r.isConftest() && (result.Map() == nil || hasMessage && message == "") {
		return nil, nil
	}
	if message == "" {
		return nil, errors.New("a result must be a message, or an object with one in msg")
	}
	id, err := r.idOf(result, in)
	if err != nil {
		return nil, err
	}
	below, ok := fieldOf(result.Get("field"), hide)
	if !ok && !r.isConftest() {
		return nil, errors.New(`a result's field must be a list of keys and indexes, such as ["spec", "ports", 0]`)
	}
	f := r.describe(result)
	f.Message, f.Remedy = oneLine(hide(message)), cmp.Or(hide(f.Remedy), r.Remedy)
	var all []placed
	for _, p := range in.places[id] {
		// What a conftest policy says stands, as it would under conftest.
		if path := slices.Concat(p.base.Path(), below); r.isConftest() || !p.step.Object.IsUnknown(path) {
			all = append(all, placed{f.On(p.step.Object, path), p.step.Run})
		}
	}
	if line, ok := integer(result.Get("_loc", "line")); ok && line > 0 && r.isConftest() && liesIn(result, in.places[id][0]) {
		all[0].At.Line, all[0].At.Column, all[0].At.EndColumn = line, 1, 0
	}
	return all, nil
}

func (r *rule) describe(result manifest.Value) finding.Finding {
	f := finding.Finding{Rule: ruleid.ID{Name: r.Name}, Effect: finding.PolicyEffect(r.Severity)}
	if !r.isConftest() {
		f.Remedy = result.Get("remedy").Text()
	}
	if r.isBuiltIn() {
		f.Subject, f.Effect = result.Get("subject").Text(), cmp.Or(finding.PolicyEffect(finding.Severity(result.Get("severity").Text())), f.Effect)
		if value := result.Get("replacement").Text(); value != "" {
			f.Repair = &finding.Repair{Kind: finding.ReplaceValue, Text: value}
		}
	}
	if f.Effect == finding.Forbidden {
		f.Cure = finding.CureEdit
	}
	return f
}

// idOf returns which of the input's places a result is about.
func (r *rule) idOf(result manifest.Value, in *input) (int, error) {
	switch {
	case r.scope == scopeCombined && result.Get("_loc", "file").Exists():
		return max(0, slices.IndexFunc(in.places, func(p []place) bool { return liesIn(result, p[0]) })), nil
	case r.isConftest() || r.scope == scopeObject || !result.Get("id").Exists():
		return 0, nil
	}
	id, ok := integer(result.Get("id"))
	if !ok || id < 0 || id >= len(in.places) {
		return 0, errors.New("a result's id must be that of one of input.items")
	}
	return id, nil
}

// liesIn reports whether a result's _loc names no file but the object's own.
func liesIn(result manifest.Value, p place) bool {
	file := result.Get("_loc", "file").Text()
	return file == "" || filepath.Clean(file) == filepath.Clean(fileOf(p.step.Object))
}

func fieldOf(written manifest.Value, hide func(string) string) (manifest.Path, bool) {
	if _, isList := written.Data().([]any); !isList {
		return nil, !written.Exists()
	}
	var path manifest.Path
	for _, step := range written.Items() {
		index, isIndex := integer(step)
		switch key := hide(step.Text()); {
		case isIndex && index >= 0:
			path = path.Index(index)
		case key == "":
			return nil, false
		case len(path) > 0 && slices.Contains(keyedByUser, path[len(path)-1].Key):
			path = path.Key(key)
		default:
			path = path.Child(key)
		}
	}
	return path, true
}

func integer(value manifest.Value) (int, bool) {
	written, _ := value.Data().(json.Number)
	n, err := strconv.Atoi(string(written))
	return n, err == nil
}

func oneLine(message string) string {
	if len(message) > longestMessage {
		message = strings.ToValidUTF8(message[:longestMessage], "") + "..."
	}
	return strings.ReplaceAll(strings.TrimRight(message, "\n"), "\n", " ")
}

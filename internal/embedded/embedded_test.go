package embedded

import (
	"slices"
	"strings"
	"testing"

	"github.com/slipway-lint/slipway/internal/ecosystem"
)

func TestCheck(t *testing.T) {
	const valid, certain, doubtful = 0, 1, 2
	for _, c := range []struct {
		language   ecosystem.Language
		text       string
		want, line int
	}{
		{ecosystem.PromQL, "sum by (job) (\n  rate(x{a=~\"b|c\"}[5m])\n) > 0 # why", valid, 0},
		{ecosystem.PromQL, `sort_by_label(up, "job")`, valid, 0},
		{ecosystem.PromQL, `sum(rate({app="web"} |= "error" [5m])) > 0`, valid, 0},
		{ecosystem.PromQL, "up\nand\nup{job=\"web}\n> 0", certain, 3},
		{ecosystem.PromQL, "sum(up == 0", certain, 1},
		{ecosystem.PromQL, "up))", certain, 1},
		{ecosystem.PromQL, "up\nand rate(x)", doubtful, 2},
		{ecosystem.PromQL, "newer_function(up)", doubtful, 1},
		{ecosystem.AlertTemplate, "{{ $labels.job }} is at {{ $value | humanize }}", valid, 0},
		{ecosystem.AlertTemplate, "a\n{{ $labels.job }\nb\n", certain, 2},
		{ecosystem.AlertTemplate, "{{ $label.job }}", doubtful, 1},
		{ecosystem.AlertTemplate, "{{ $value | round }}", doubtful, 1},
		{ecosystem.SecretTemplate, `{{ index . "a-b" | b64dec | pkcs12key }}`, valid, 0},
		{ecosystem.SecretTemplate, "a\n\n{{ .quay-username }}", certain, 3},
		{ecosystem.SecretTemplate, "{{ if .a }}\nb", certain, 2},
		{ecosystem.GoTemplate, "{{ anything .a }}", valid, 0},
		{ecosystem.CEL, "status.?conditions.orValue([]).all(i, c, c.ok)", valid, 0},
		{ecosystem.CEL, "a &&\n  b = 'c'", certain, 2},
		{ecosystem.Rego, "package a\nviolation[x] { x := 1 }", valid, 0},
		{ecosystem.Rego, "package a\nviolation contains 1 if true", valid, 0},
		{ecosystem.Rego, "package a\nviolation[x] {\n  x := := 1\n}", certain, 3},
	} {
		got, line := valid, 0
		fault := Check(c.language, c.text)
		if fault != nil {
			got, line = map[bool]int{false: certain, true: doubtful}[fault.MayBeAccepted], 1+strings.Count(c.text[:fault.Offset], "\n")
		}
		if got != c.want || line != c.line {
			t.Errorf("%s %q gives %+v, on line %d", c.language, c.text, fault, line)
		}
	}
}

func TestReadsLeavesOutWhatMayNotRun(t *testing.T) {
	var keys []string
	for _, read := range Reads(`{{ .a | default (lower .b) }}{{ if or .c .d }}{{ .e }}{{ end }}{{ with .f | fromJson }}{{ .g }}{{ end }}{{ (.h | fromJson).i }}`) {
		keys = append(keys, read.Key)
	}
	if want := []string{"a", "b", "c", "f"}; !slices.Equal(keys, want) {
		t.Errorf("got %q, want %q", keys, want)
	}
}

func TestTheDeepestTextsComeToAnEnd(t *testing.T) {
	for language, opening := range map[ecosystem.Language]string{ecosystem.PromQL: "(", ecosystem.CEL: "[", ecosystem.Rego: "[", ecosystem.GoTemplate: "{{if 1}}"} {
		if Check(language, strings.Repeat(opening, MaxLength/len(opening))) == nil {
			t.Errorf("%s is accepted", language)
		}
	}
}

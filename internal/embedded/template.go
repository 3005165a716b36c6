package embedded

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"text/template"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"

	"github.com/slipway-lint/slipway/internal/ecosystem"
	"github.com/slipway-lint/slipway/internal/finding"
)

// alertVariables are what Prometheus puts ahead of each label and annotation of an alert.
const alertVariables = "{{$labels := 0}}{{$externalLabels := 0}}{{$externalURL := 0}}{{$value := 0}}"

func named(functions template.FuncMap, names string) template.FuncMap {
	for name := range strings.FieldsSeq(names) {
		functions[name] = strings.Clone
	}
	return functions
}

// The functions are only looked up by name, and never called.
var functions = map[ecosystem.Language]func() template.FuncMap{
	ecosystem.AlertTemplate: sync.OnceValue(func() template.FuncMap {
		return named(template.FuncMap{}, `args externalURL first graphLink humanize humanize1024 humanizeDuration humanizePercentage humanizeTimestamp label
			match now parseDuration pathPrefix query reReplaceAll safeHtml sortByLabel stripDomain stripPort strvalue tableLink title toDuration toLower toTime
			toUpper urlQueryEscape value`)
	}),
	ecosystem.SecretTemplate: sync.OnceValue(func() template.FuncMap {
		return named(sprig.TxtFuncMap(), `certSANs filterCertChain filterPEM fromYaml fullPemToPkcs12 fullPemToPkcs12Pass jwkPrivateKeyPem jwkPublicKeyPem
			pemToPkcs12 pemToPkcs12Pass pemTruststoreToPKCS12 pemTruststoreToPKCS12Pass pkcs12cert pkcs12certPass pkcs12key pkcs12keyPass rsaDecrypt toYaml`)
	}),
}

// builtInFunctions are those of every Go template.
var builtInFunctions = sync.OnceValue(func() template.FuncMap {
	return named(template.FuncMap{}, "and call eq ge gt html index js le len lt ne not or print printf println slice urlquery")
})

var templateError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^template: t:(\d+): (.*?)(?: started at t:(\d+))?$`)
})

// checkTemplate finds the very action at fault, where the parser tells only a line, by giving each action a line of its own.
func checkTemplate(language ecosystem.Language, text string) *Fault {
	_, fault := parseTemplate(language, text)
	if fault == nil {
		return nil
	}
	spread := strings.ReplaceAll(text, "{{", "\n{{")
	if _, same := parseTemplate(language, spread); same != nil && same.Problem == fault.Problem {
		fault.Offset = same.Offset - strings.Count(spread[:min(len(spread), same.Offset+len("{{"))], "\n{{")
	}
	return fault
}

func parseTemplate(language ecosystem.Language, text string) (*parse.Tree, *Fault) {
	if !strings.Contains(text, "{{") {
		return nil, nil
	}
	tree, known, source := parse.New("t"), template.FuncMap(nil), text
	if list := functions[language]; list != nil {
		known = list()
	} else {
		tree.Mode = parse.SkipFuncCheck
	}
	if language == ecosystem.AlertTemplate {
		source = alertVariables + text
	}
	_, err := tree.Parse(source, "", "", map[string]*parse.Tree{}, known, builtInFunctions())
	if err == nil {
		return tree, nil
	}
	fault := &Fault{Problem: err.Error()}
	if parts := templateError().FindStringSubmatch(fault.Problem); parts != nil {
		line, _ := strconv.Atoi(parts[1])
		if start, err := strconv.Atoi(parts[3]); err == nil {
			line = start
		}
		fault.Problem, fault.Offset = parts[2], finding.OffsetOf(text, line, 1)
	}
	fault.MayBeAccepted = strings.HasPrefix(fault.Problem, "function ") || strings.HasPrefix(fault.Problem, "undefined variable") && language != ecosystem.SecretTemplate
	return nil, fault
}

// Read is a key of its data that a template reads.
type Read struct {
	Key    string
	Offset int
}

// Reads returns the keys that a Go template reads whichever way its conditions go.
func Reads(text string) (reads []Read) {
	tree, _ := parseTemplate(ecosystem.GoTemplate, text)
	if tree == nil || tree.Root == nil {
		return nil
	}
	var visit func(parse.Node)
	visit = func(node parse.Node) {
		switch node := node.(type) {
		case *parse.ActionNode:
			visit(node.Pipe)
		case *parse.IfNode:
			visit(node.Pipe)
		case *parse.WithNode:
			visit(node.Pipe)
		case *parse.RangeNode:
			visit(node.Pipe)
		case *parse.PipeNode:
			for _, command := range node.Cmds {
				arguments := command.Args
				if function, ok := arguments[0].(*parse.IdentifierNode); ok && (function.Ident == "and" || function.Ident == "or") {
					arguments = arguments[:min(2, len(arguments))]
				}
				for _, argument := range arguments {
					visit(argument)
				}
			}
		case *parse.FieldNode:
			reads = append(reads, Read{node.Ident[0], int(node.Pos)})
		}
	}
	for _, node := range tree.Root.Nodes {
		visit(node)
	}
	return reads
}

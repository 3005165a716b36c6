package discover

import (
	"bytes"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// sedWord matches an expression of sed that replaces one word in capitals, with any brackets around it.
var sedWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:\bsed\b|\$\(SED\)|^\s*-e\s).*?[\s"']s["']?[/|@#,~!][\\$({<%_\[]*([A-Z][A-Z0-9_]{2,}[A-Z0-9])[\\)}>%_\]]*[/|@#,~!]`)
})

var (
	createCommand = sync.OnceValue(func() *regexp.Regexp {
		flags := `(?:\s+(?:-n|--namespace)[ =]\S+)?`
		return regexp.MustCompile(`\b(?:kubectl|oc)\b.*?\bcreate` + flags + `\s+(secret\s+[a-z-]+|namespace|ns|configmap|cm|serviceaccount|sa)` + flags + `\s+["']?([a-z0-9][a-z0-9.-]*)`)
	})
	createdKinds = map[string]string{
		"secret": "Secret", "namespace": "Namespace", "ns": "Namespace", "configmap": "ConfigMap", "cm": "ConfigMap",
		"serviceaccount": "ServiceAccount", "sa": "ServiceAccount",
	}
)

// createdIn returns the Bundle.ScriptsCreate of the bundles in a PATH.
func (l *loader) createdIn(ctx context.Context, p *inputPath) func(kind, name string) bool {
	kinds := slices.Collect(maps.Values(createdKinds))
	return func(kind, name string) bool {
		return slices.Contains(kinds, kind) && slices.Contains(l.scriptHints(ctx, p).Created, identity{kind: kind, name: name})
	}
}

// scriptHintsIn returns what the sed and envsubst commands in a text replace, and what its kubectl commands create.
func scriptHintsIn(text []byte) scriptHints {
	hints := scriptHints{Words: map[string]bool{}, Variables: bytes.Contains(bytes.ToLower(text), []byte("envsubst"))}
	for line := range bytes.Lines(text) {
		if bytes.Contains(line, []byte("create ")) {
			for _, match := range createCommand().FindAllSubmatch(line, mostExpressions) {
				hints.Created = append(hints.Created, identity{kind: createdKinds[string(bytes.Fields(match[1])[0])], name: string(match[2])})
			}
		}
		if !bytes.Contains(line, []byte("sed")) && !bytes.Contains(line, []byte("SED")) && !bytes.Contains(line, []byte("-e")) {
			continue
		}
		// One command may hold several expressions.
		for range mostExpressions {
			match := sedWord().FindSubmatchIndex(line)
			if match == nil {
				break
			}
			hints.Words[string(line[match[2]:match[3]])] = true
			line = append([]byte("sed "), line[match[1]:]...)
		}
	}
	return hints
}

// mostExpressions bounds the work on one line.
const mostExpressions = 20

// scriptHints returns what the scripts and instructions of a PATH's repository fill in.
func (l *loader) scriptHints(ctx context.Context, p *inputPath) scriptHints {
	return l.filledIn.Get(l.searchTop(p), func() scriptHints {
		holders := slices.DeleteFunc(slices.Clone(l.searched(ctx, p)), func(entry walk.Entry) bool {
			return !isScript(entry.Name) && !strings.EqualFold(path.Ext(entry.Name), ".md")
		})
		all := scriptHints{Words: map[string]bool{}}
		for _, found := range parallel.Map(ctx, holders, func(entry walk.Entry) scriptHints { return scriptHintsIn(l.readHolder(entry)) }) {
			maps.Copy(all.Words, found.Words)
			all.Variables, all.Created = all.Variables || found.Variables, append(all.Created, found.Created...)
		}
		return all
	})
}

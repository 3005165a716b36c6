package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/source"
)

// reportMisses gives a finding to each edit that has no effect in any of its uses.
func (l *loader) reportMisses(bundles []*bundle.Bundle, syncs []*syncNode) {
	var all []render.Edits
	for _, b := range bundles {
		all = append(all, b.Edits...)
	}
	type edit struct {
		name    string
		written source.Position
	}
	isDead := map[edit]bool{}
	for _, b := range bundles {
		for _, edits := range b.Edits {
			for _, miss := range edits.Misses() {
				key := edit{miss.Name, miss.Written()}
				if _, isKnown := isDead[key]; !isKnown {
					isDead[key] = !l.vendored.Holds(key.written.File) &&
						!slices.ContainsFunc(all, func(other render.Edits) bool { return other.Takes(miss) }) &&
						(miss.Value == nil || !l.holdsAnchor(key.written) && !l.mayGoToUnrendered(miss, bundles, syncs))
				}
				if !isDead[key] {
					continue
				}
				found := miss.Finding()
				if miss.MayBeShared && !slices.ContainsFunc(l.inputs, func(p *inputPath) bool { return l.names.Contains(p.dir, found.At.File) }) {
					found.Effect = finding.Unchecked
					found.Message += " (its other uses, outside the PATH, were not looked at)"
				}
				b.Findings = append(slices.Clip(b.Findings), found)
			}
		}
	}
}

var anchor = regexp.MustCompile(`(^\s*-?|[:\[{,]\s)\s*&[\w-]`)

// holdsAnchor reports whether a key or what is indented below it has a YAML anchor, by which it may be used elsewhere.
func (l *loader) holdsAnchor(key source.Position) bool {
	data, _ := l.files.Read(key.File)
	number := 0
	for line := range strings.Lines(string(data)) {
		if number++; number < key.Line {
			continue
		}
		text := strings.TrimLeft(line, " ")
		if indent := len(line) - len(text); number > key.Line && indent < key.Column && !strings.ContainsAny(text[:min(1, len(text))], "-#\r\n") {
			break
		}
		if anchor.MatchString(line) {
			return true
		}
	}
	return false
}

// mayGoToUnrendered reports whether a value may also be given to a chart that is not at hand.
func (l *loader) mayGoToUnrendered(miss render.Miss, bundles []*bundle.Bundle, syncs []*syncNode) bool {
	gives := func(declaration *manifest.Object, values manifest.Path) bool {
		field := slices.Concat(values, miss.Value)
		return declaration.Root().At(field).Exists() && declaration.Locate(field).Key == miss.Written()
	}
	for _, b := range bundles {
		if b.IsByHelmfile() && b.Release.Request == nil && gives(b.Sync.Declaration, manifest.NewPath("values")) {
			return true
		}
	}
	for _, node := range syncs {
		for _, t := range node.targets {
			if t.dir != "" {
				continue
			}
			if t.Helm.Request.Gives(l.files, miss) {
				return true
			}
			for _, file := range t.Helm.ValueFiles {
				if file.Repository != nil && strings.HasSuffix("/"+miss.Written().File, path.Clean("/"+file.Path)) {
					return true
				}
			}
		}
	}
	return false
}

package discover

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/parallel"
	"github.com/slipway-lint/slipway/internal/source/walk"
)

// hint is text, anywhere in a repository, that shows how it is built or what its cluster is like.
// One is looked for only when a finding hangs on it.
type hint struct {
	// word spares most files the pattern.
	word, pattern string
	// inScripts is false for a hint that only a manifest can hold.
	inScripts bool
}

const uncommented = `(?m)^[^#\n]*`

var (
	usesFlux              = hint{word: "toolkit.fluxcd.io", pattern: uncommented + `apiVersion: kustomize\.toolkit\.fluxcd\.io/`}
	declaresApplications  = hint{word: "argoproj.io/", pattern: uncommented + `kind: Application(Set)?\b`}
	usesArgo              = hint{word: "argoproj.io/", pattern: declaresApplications.pattern + `|\bargocd\.argoproj\.io/`}
	fluxSubstitution      = hint{word: "postBuild:", pattern: usesFlux.pattern}
	liftedLoadRestriction = hint{
		word: "restrictor", inScripts: true,
		pattern: uncommented + `--load[-_]restrictor[\s=,"'-]+(LoadRestrictionsNone|none)\b`,
	}
)

// switchedOn is the hint of a feature gate, an API or, by its dashes, a flag of the API server.
func switchedOn(name string) hint {
	if flag, ok := strings.CutPrefix(name, "--"); ok {
		return hint{word: flag, inScripts: true, pattern: uncommented + regexp.QuoteMeta(flag)}
	}
	return hint{word: name, inScripts: true, pattern: uncommented + `\b` + regexp.QuoteMeta(name) + `"?\s*[=:]\s*"?true\b`}
}

func isScript(name string) bool {
	return slices.Contains(scriptNames, path.Base(name)) || slices.Contains(scriptExtensions, path.Ext(name))
}

// These mark build files and the settings of clusters.
var (
	scriptNames      = []string{"Makefile", "GNUmakefile", "Tiltfile", "Earthfile", "Dockerfile", "Justfile", "justfile"}
	scriptExtensions = []string{".mk", ".sh", ".bash", ".just", ".j2", ".tmpl", ".tpl", ".tf", ".tftpl", ".toml", ".nix", ".conf"}
)

// mostSearched bounds the search outside a repository, where the working directory may be a whole home.
const mostSearched = 10_000

// largestHolder is far above any file that holds a hint. It spares the reading of the CRDs and
// release manifests that make up most of a repository's bytes.
const largestHolder = 256 << 10

type hintQuestion struct {
	top string
	hint
}

// shows reports whether the repository of a PATH holds a hint. It is safe for concurrent use.
func (l *loader) shows(ctx context.Context, p *inputPath, wanted hint) bool {
	return !l.describesCluster && l.hints.Get(hintQuestion{l.searchTop(p), wanted}, func() bool {
		pattern := regexp.MustCompile(wanted.pattern)
		return slices.Contains(parallel.Map(ctx, l.searched(ctx, p), func(entry walk.Entry) bool {
			if !walk.IsManifestName(entry.Name) && (!wanted.inScripts || !isScript(entry.Name)) {
				return false
			}
			data := l.readHolder(entry)
			return bytes.Contains(data, []byte(wanted.word)) && pattern.Match(data)
		}), true)
	})
}

func (l *loader) searchTop(p *inputPath) string {
	if p.repository == "" && l.names.Contains(".", p.top()) {
		return "."
	}
	return p.top()
}

// searched lists the files in which hints are looked for.
func (l *loader) searched(ctx context.Context, p *inputPath) []walk.Entry {
	top := l.searchTop(p)
	return l.listings.Get(top, func() []walk.Entry {
		// A repository that cannot be listed shows no hint.
		entries, _ := walk.Folder(ctx, top, l.searchOptions(p))
		return entries
	})
}

func (l *loader) searchOptions(p *inputPath) walk.Options {
	options, met := l.walkOptions(p), 0
	if p.repository == "" {
		options.Skip = func(name string, isDir bool) string {
			if met++; met > mostSearched {
				return "the search has ended"
			}
			return l.reasonToSkip(name, isDir)
		}
	}
	return options
}

func (l *loader) readHolder(entry walk.Entry) []byte {
	if entry.Skipped != "" {
		return nil
	}
	data, _ := l.files.Skim(entry.Name, largestHolder)
	return data
}

// switchesIn returns the Bundle.SwitchesOn of the bundles in a PATH.
func (l *loader) switchesIn(ctx context.Context, p *inputPath) func(string) bool {
	return func(name string) bool { return l.shows(ctx, p, switchedOn(name)) }
}

// patchesIn returns the Bundle.PatchesMayAdd of the bundles in a PATH.
func (l *loader) patchesIn(ctx context.Context, p *inputPath) func(string) bool {
	return func(field string) bool {
		const inPatch = `(?s:.*?)\bpatch:.*\n(\s{6,}.*\n)*?\s{6,}(- )?(path: \S*/)?`
		return l.shows(ctx, p, hint{word: "patch:", pattern: usesFlux.pattern + inPatch + regexp.QuoteMeta(field) + `\b`})
	}
}

package argocd

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gobwas/glob"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
)

// ProjectKind is the kind of a Project.
var ProjectKind = schema.GroupKind{Group: Group, Kind: "AppProject"}

// Project is an AppProject. A list of it that cannot be known offline allows everything.
type Project struct{ *manifest.Object }

// list returns a list of the spec, and whether it can be gone by.
func (p Project) list(name string) (entries []manifest.Value, isKnown bool) {
	list := p.Get("spec", name)
	isOpen := func(pattern manifest.Value) bool {
		text := pattern.Text()
		return strings.Contains(text, "${") || strings.Contains(text, "{{") || declared.HasTooManyAlternatives(text)
	}
	entries = list.Items()
	return entries, !p.IsPartlyUnknown(list) && !slices.ContainsFunc(entries, func(entry manifest.Value) bool {
		return isOpen(entry) || slices.ContainsFunc(entry.Keys(), func(key string) bool { return isOpen(entry.Get(key)) })
	})
}

// matches takes a pattern that does not parse for one that matches nothing, as Argo CD does.
func matches(pattern, text string, separators ...rune) bool {
	if pattern == "*" || declared.HasTooManyAlternatives(pattern) {
		return true
	}
	compiled, err := glob.Compile(pattern, separators...)
	return err == nil && compiled.Match(text)
}

// PermitsSource reports whether sourceRepos allows a repository.
func (p Project) PermitsSource(repository string) bool {
	entries, isKnown := p.list("sourceRepos")
	repository, isAllowed := normalizeURL(repository), false
	for _, entry := range entries {
		pattern, denies := strings.CutPrefix(entry.Text(), "!")
		// Only an entry that allows takes a lone star across slashes.
		isMatch := matches(normalizeURL(pattern), repository, '/') && (!denies || pattern != "*")
		if denies && isMatch {
			return !isKnown
		}
		isAllowed = isAllowed || denies || isMatch
	}
	return isAllowed || !isKnown
}

// normalizeURL spells a repository as Argo CD does before it compares two. A trailing slash stays.
func normalizeURL(address string) string {
	address = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(address)), ".git")
	if !strings.Contains(address, "://") && strings.Contains(address, "@") {
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(parsed.String(), "ssh://")
}

// PermitsDestination reports whether destinations may allow a namespace of a cluster, whose name or
// server is empty if it is unknown.
func (p Project) PermitsDestination(to declared.Destination, namespace string) bool {
	entries, isKnown := p.list("destinations")
	fits := func(pattern, text string) bool {
		pattern, denies := strings.CutPrefix(pattern, "!")
		return matches(pattern, text) != denies
	}
	mayFit := func(pattern, text string) bool { return pattern != "" && (text == "" || fits(pattern, text)) }
	denies := func(pattern string) bool { return strings.HasPrefix(pattern, "!") }
	isAllowed := false
	for _, entry := range entries {
		name, server, namespaces := entry.Get("name").Text(), entry.Get("server").Text(), entry.Get("namespace").Text()
		byName, byServer, byNamespace := mayFit(name, to.Name), mayFit(server, to.Server), fits(namespaces, namespace)
		switch {
		case (byName || byServer) && byNamespace:
			isAllowed = true
		case denies(name) && !byName, denies(server) && !byServer && byNamespace,
			denies(namespaces) && !byNamespace && byServer && (to.Server != "" || server == "*"):
			return !isKnown
		}
	}
	return isAllowed || !isKnown
}

// WithUsualName gives Argo CD's own cluster the name that it has unless a Secret renames it.
func WithUsualName(to declared.Destination) declared.Destination {
	if to.Server == localServer {
		to.Name = localName
	}
	return to
}

// ListAgainst returns the name of the list that rules out an object, or "" if its kind is allowed.
func (p Project) ListAgainst(kind schema.GroupKind, name string, isNamespaced bool) string {
	allowing, denying := "clusterResourceWhitelist", "clusterResourceBlacklist"
	if isNamespaced {
		allowing, denying = "namespaceResourceWhitelist", "namespaceResourceBlacklist"
	}
	fits := func(pattern manifest.Value, text string) bool {
		matched, _ := path.Match(pattern.Text(), text)
		return matched
	}
	names := func(entry manifest.Value) bool {
		return fits(entry.Get("group"), kind.Group) && fits(entry.Get("kind"), kind.Kind) && (isNamespaced || !isSet(entry, "name") || fits(entry.Get("name"), name))
	}
	if entries, isKnown := p.list(denying); isKnown && slices.ContainsFunc(entries, names) {
		return denying
	}
	if entries, isKnown := p.list(allowing); isKnown && !slices.ContainsFunc(entries, names) && (p.Get("spec", allowing).Exists() || !isNamespaced) {
		return allowing
	}
	return ""
}

// PermitsApplicationsIn reports whether sourceNamespaces allows Applications outside Argo CD's own namespace.
func (p Project) PermitsApplicationsIn(namespace string) bool {
	entries, isKnown := p.list("sourceNamespaces")
	return !isKnown || slices.ContainsFunc(entries, func(entry manifest.Value) bool {
		if text := entry.Text(); len(text) > 1 && strings.HasPrefix(text, "/") && strings.HasSuffix(text, "/") {
			// Argo CD's expressions can do more than Go's.
			matched, err := regexp.MatchString(text[1:len(text)-1], namespace)
			return matched || err != nil
		}
		return matches(entry.Text(), namespace)
	})
}

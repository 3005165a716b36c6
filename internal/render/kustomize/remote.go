package kustomize

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/slipway-lint/slipway/internal/vendored"
)

// gitAddress matches what kustomize would clone, up to the start of the repository's path.
var gitAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:file://|(?:https?|ssh)://[^/]+/|[a-z][a-z0-9-]*@[^/:]+[/:]|github\.com[/:])`)
})

func isHTTP(reference string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(reference), ":")
	return found && (scheme == "http" || scheme == "https")
}

// ParseRemote reads an entry of resources or components. It returns the source, and the folder in it.
// kustomize tries a URL as a file first; offline, its spelling must tell.
func ParseRemote(reference string) (remote vendored.Remote, dir string, ok bool) {
	if !strings.ContainsAny(reference, ":@") && !strings.HasPrefix(strings.ToLower(reference), "github.com/") {
		return remote, "", false
	}
	address, query, _ := strings.Cut(reference, "?")
	if strings.HasPrefix(strings.ToLower(address), "git::") {
		address = address[len("git::"):]
	}
	host := gitAddress().FindString(address)
	repository, dir := splitRepository(host, address[len(host):])
	if isHTTP(reference) && (repository == "" || looksLikeFile(address)) {
		return vendored.Remote{Kind: vendored.File, URL: reference}, "", true
	}
	if host == "" || repository == "" {
		return remote, "", false
	}
	if strings.HasPrefix(strings.ToLower(host), "github.com") {
		host = "https://github.com/"
	}
	options, _ := url.ParseQuery(query)
	ref := cmp.Or(options.Get("ref"), options.Get("version"))
	submodules, err := strconv.ParseBool(options.Get("submodules"))
	return vendored.Remote{Kind: vendored.Git, URL: host + repository, Ref: ref, SkipsSubmodules: err == nil && !submodules}, strings.Trim(dir, "/"), true
}

func looksLikeFile(address string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(address))) ||
		strings.Contains(address, "://raw.") || strings.Contains(address, "/download/")
}

func splitRepository(host, rest string) (repository, dir string) {
	if before, after, found := strings.Cut(rest, "_git/"); found {
		name, dir, _ := strings.Cut(after, "/")
		return before + "_git/" + name, dir
	}
	if repository, dir, found := strings.Cut(rest, "//"); found {
		return repository, dir
	}
	if name, dir, found := strings.Cut(rest+"/", ".git/"); found {
		return name + ".git", dir
	}
	if strings.EqualFold(host, "file://") {
		return rest, ""
	}
	segments := strings.SplitN(rest, "/", 3)
	if len(segments) < 2 {
		return "", ""
	}
	return segments[0] + "/" + segments[1], strings.Join(segments[2:], "")
}

// withoutCredentials makes an address fit to show.
func withoutCredentials(reference string) string {
	address, err := url.Parse(reference)
	if err != nil || !isHTTP(reference) {
		return reference
	}
	address.User = nil
	if !address.Query().Has("ref") {
		address.RawQuery = ""
	}
	return address.String()
}

package argocd

import (
	"encoding/base64"
	"strings"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/declared"
	"github.com/slipway-lint/slipway/internal/render/gotemplate"
)

// ClusterSecret is a Secret that tells Argo CD of a cluster.
type ClusterSecret struct {
	*manifest.Object
	// MayBeElsewhere is true when it may be meant for another Argo CD than the set's.
	MayBeElsewhere bool
}

// IsClusterSecret reports whether an object is such a Secret.
func IsClusterSecret(object *manifest.Object) bool {
	return object.Kind() == "Secret" && object.Get("metadata", "labels").Key("argocd.argoproj.io/secret-type").Text() == "cluster"
}

// text reads one of the keys that Argo CD hands to templates. The credentials are never read.
func (s ClusterSecret) text(key string) string {
	field := s.Get("stringData", key)
	text := field.Text()
	if !field.Exists() {
		field = s.Get("data", key)
		decoded, err := base64.StdEncoding.DecodeString(field.Text())
		if text = string(decoded); err != nil {
			return declared.Placeholder(key)
		}
	}
	if s.IsPartlyUnknown(field) || strings.ContainsAny(text, "<{") || text == "" && key != "project" {
		return declared.Placeholder(key)
	}
	return text
}

func (s ClusterSecret) metadata() map[string]any {
	metadata := map[string]any{}
	for _, field := range []string{"labels", "annotations"} {
		if pairs := declared.WithPlaceholders(s.Object).Get("metadata", field); s.IsUnknown(pairs.Path()) {
			metadata[field] = gotemplate.UnknownMap()
		} else if len(pairs.Map()) > 0 {
			metadata[field] = pairs.Map()
		}
	}
	return metadata
}

func (g *generation) cluster(name, server, project string, metadata map[string]any) parameters {
	normalized := gotemplate.Normalize(name)
	if declared.HoldsPlaceholder(name) {
		normalized = declared.Placeholder("nameNormalized")
	}
	return parameters{stringMaps: []string{"metadata.labels", "metadata.annotations"}, data: g.shaped(map[string]any{
		"name": name, "nameNormalized": normalized, "server": server, "project": project, "metadata": metadata,
	})}
}

// clusters gives a result for each Secret in sight that the selector takes, or else one for all the
// clusters that are out of sight.
func (g *generation) clusters(spec manifest.Value) []parameters {
	requirements, ok := g.requirementsOf(spec.Get("selector"))
	if !ok {
		return nil
	}
	if spec.Get("flatList").Bool() {
		return []parameters{{data: map[string]any{"clusters": declared.Placeholder("clusters")}}}
	}
	var results []parameters
	hasLocal, names := false, map[string]bool{}
	for _, secret := range g.tree.ClusterSecrets() {
		name, server, metadata := secret.text("name"), secret.text("server"), secret.metadata()
		may, isSure := meets(manifest.NewValue(metadata["labels"]).Map(), requirements)
		if !may || names[name] || secret.Namespace() != "" && g.set.Namespace() != "" && secret.Namespace() != g.set.Namespace() {
			continue
		}
		result := g.cluster(name, server, secret.text("project"), metadata)
		if !isSure || secret.MayBeElsewhere {
			result = result.guessing("the generator may not find the cluster of the Secret " + secret.Name())
		}
		results, names[name], hasLocal = append(results, result), !declared.HoldsPlaceholder(name), hasLocal || server == localServer
	}
	labels := gotemplate.UnknownMap()
	for _, wanted := range requirements {
		if len(wanted.values) == 1 && !wanted.isDenial {
			labels[wanted.key] = wanted.values[0]
		}
	}
	unseen := map[string]any{"labels": labels, "annotations": gotemplate.UnknownMap()}
	if len(results) == 0 {
		results = append(results, g.cluster(declared.Placeholder("name"), declared.Placeholder("server"), declared.Placeholder("project"), unseen))
	} else if len(requirements) == 0 && !hasLocal && !names[localName] {
		results = append(results, g.cluster(localName, localServer, "", unseen).guessing("Argo CD's own cluster may be switched off, or have another name"))
	}
	return g.withValues(results, spec.Get("values"))
}

package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/manifest"
)

// misplacement is an error that the server pins on another field than the one to edit.
type misplacement struct {
	// named and reason are patterns for the server's path and its words.
	named, reason string
	// meant replaces what named matched.
	meant string
	// isCopy is true where the server fills the named field from the meant one, unless it is written.
	isCopy bool
}

var misplacements = []misplacement{
	{named: `(tolerations\[\d+\])\.operator$`, reason: `^a valid label|^must be no more than`, meant: "$1.value"},
	{named: `fieldRef\.fieldPath$`, reason: `unsupported pod version`, meant: "fieldRef.apiVersion"},
	{named: `^spec\.(strategy|updateStrategy)$`, reason: `RollingUpdate`, meant: "$0.type"},
	{named: `([cC]lientConfig\.service)\.name$`, meant: "$1.namespace"},
	{named: `([cC]lientConfig\.service)\.namespace$`, meant: "$1.name"},
	{named: `^spec\.(clusterIP|podCIDR)s\[0\]$`, meant: "spec.$1", isCopy: true},
	{named: `^spec\.dataSource\b`, meant: "spec.dataSourceRef", isCopy: true},
	{named: `^data\[`, meant: "stringData[", isCopy: true},
}

// meantPath returns the field to edit, if the server is known to name another.
func (t *trial) meantPath(err *field.Error) (manifest.Path, bool) {
	for _, m := range misplacements {
		if !pattern(m.named).MatchString(err.Field) || !pattern(m.reason).MatchString(err.Detail) {
			continue
		}
		named, _ := t.resolve(err.Field)
		meant, _ := t.resolve(pattern(m.named).ReplaceAllString(err.Field, m.meant))
		if !m.isCopy || t.written(meant).Exists() && !t.written(named).Exists() {
			return meant, true
		}
	}
	return nil, false
}

// faultyItem returns the part of a list or mapping that an error on the whole is about.
func faultyItem(whole manifest.Value, err *field.Error) (manifest.Path, bool) {
	if limit := pattern(`equal to (\S+) limit`).FindStringSubmatch(err.Detail); limit != nil && whole.Key(limit[1]).Exists() {
		return whole.Key(limit[1]).Path(), true
	}
	items, choices := whole.Items(), choicesIn(err)
	i := slices.IndexFunc(items, func(item manifest.Value) bool {
		if strings.HasSuffix(err.Field, ".envFrom") && strings.Contains(err.Detail, " one ") {
			sources := len(slices.DeleteFunc(item.Keys(), func(key string) bool { return key == "prefix" || !item.Get(key).Exists() }))
			return sources != 1 && (sources > 1) == strings.Contains(err.Detail, "more than")
		}
		return len(choices) > 0 && item.Map() == nil && item.Text() != "*" && !slices.Contains(choices, item.Text())
	})
	if i < 0 {
		return nil, false
	}
	return items[i].Path(), true
}

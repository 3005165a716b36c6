package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// kindsTable has a row for each kind that any release has.
func kindsTable(apis []*api) string {
	latest, minors := map[kindID]*kind{}, map[kindID]map[state][]int{}
	for _, release := range apis {
		for id, k := range release.kinds {
			if k.state == absent {
				continue
			}
			if latest[id] == nil {
				minors[id] = map[state][]int{}
			}
			latest[id], minors[id][k.state] = k, append(minors[id][k.state], release.minor)
		}
	}
	var table strings.Builder
	table.WriteString("# format 1: apiVersion, kind, resource, scope, definition, served, off, deprecated, removed, home group\n")
	for _, id := range slices.SortedFunc(maps.Keys(latest), kindID.compare) {
		k := latest[id]
		table.WriteString(strings.Join([]string{
			id.apiVersion, id.kind, k.resource, k.scope, k.definition, spans(minors[id][served]), spans(minors[id][off]),
			strconv.Itoa(k.deprecated), strconv.Itoa(k.removed), cmp.Or(k.successorGroup, id.group(), "-"),
		}, "\t") + "\n")
	}
	return table.String()
}

// definitionsTable has a row for each form of each definition, sorted so that a reader can bisect it.
func definitionsTable(apis []*api) (string, error) {
	type form struct{ name, text string }
	minors := map[form][]int{}
	for _, release := range apis {
		for name, defined := range release.definitions {
			text, err := json.Marshal(defined)
			if err != nil {
				return "", err
			}
			key := form{name, string(text)}
			minors[key] = append(minors[key], release.minor)
		}
	}
	rows := []string{"# format 1: name, releases, OpenAPI v2 schema\n"}
	for key, in := range minors {
		rows = append(rows, key.name+"\t"+spans(in)+"\t"+key.text+"\n")
	}
	slices.Sort(rows)
	return strings.Join(rows, ""), nil
}

// spans writes ascending minors as "15-17,20-20", and none as "-".
func spans(minors []int) string {
	var parts []string
	for start := 0; start < len(minors); {
		end := start
		for end+1 < len(minors) && minors[end+1] == minors[end]+1 {
			end++
		}
		parts = append(parts, fmt.Sprintf("%d-%d", minors[start], minors[end]))
		start = end + 1
	}
	return cmp.Or(strings.Join(parts, ","), "-")
}

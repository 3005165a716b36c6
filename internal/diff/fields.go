package diff

import (
	"encoding/base64"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway-lint/slipway/internal/apiserver"
	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/secret"
)

// difference is one field in two objects. In a list, the two may have different indexes.
type difference struct {
	old, new manifest.Value
	// isRemoved is true for an item that has left a list, and so has only its old path.
	isRemoved, isSecret bool
}

func (d difference) path() manifest.Path {
	if d.isRemoved {
		return d.old.Path()
	}
	return d.new.Path()
}

// compare returns the written fields that differ, less those that the server makes the same.
func compare(step *rehearsal.Step, previous *cluster.Item) []difference {
	c := &comparison{isChart: step.Run.Bundle.Release != nil}
	old, now := previous.Object.Root(), step.Object.Root()
	isSecret := secret.Is(previous.Object) || secret.Is(step.Object)
	for _, key := range keysOf(old, now) {
		if isApart := isSecret && (key == "data" || key == "stringData") || key == "status" && !step.Item.Custom; !isApart {
			c.walk(old.Get(key), now.Get(key))
		}
	}
	storedOld, storedNew := stored(step, previous), stored(step, step.Item)
	c.found = slices.DeleteFunc(c.found, func(d difference) bool {
		if path := d.path().String(); path == "metadata.namespace" || path == "metadata.name" {
			return true
		}
		if previous.Object.IsPartlyUnknown(d.old) || step.Object.IsPartlyUnknown(d.new) || d.isRemoved || !storedOld().Exists() || !storedNew().Exists() {
			return false
		}
		before, after := storedOld().At(d.old.Path()), storedNew().At(d.new.Path())
		isAddedItem := !d.old.Exists() && d.path()[len(d.path())-1].IsIndex
		return !isAddedItem && reflect.DeepEqual(before.Data(), after.Data()) && (after.Exists() || isZero(d.old) && isZero(d.new))
	})
	if isSecret {
		c.compareSecretData(old, now)
	}
	return c.found
}

// stored gives an object with its defaults, or nothing if it does not decode.
func stored(step *rehearsal.Step, item *cluster.Item) func() manifest.Value {
	return sync.OnceValue(func() manifest.Value {
		request := apiserver.Request{Object: item.Object, Namespace: item.Namespace, Definition: step.Definition, Mode: apiserver.Create}
		object := step.Run.Target.Server.Defaulted(request)
		if object == nil {
			return manifest.Value{}
		}
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		if err != nil {
			return manifest.Value{}
		}
		return manifest.NewValue(content)
	})
}

func isZero(v manifest.Value) bool {
	if list, isList := v.Data().([]any); isList {
		return len(list) == 0
	}
	if v.Map() != nil {
		return !slices.ContainsFunc(v.Keys(), func(key string) bool { return !isZero(v.Get(key)) })
	}
	return !v.Exists() || reflect.ValueOf(v.Data()).IsZero()
}

type comparison struct {
	// isChart is true where a text may have been drawn by chance.
	isChart bool
	found   []difference
}

func keysOf(a, b manifest.Value) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(a.Keys(), b.Keys()...))))
}

// userMaps are the fields whose keys the user chooses, which the server writes in brackets.
var userMaps = []string{"labels", "annotations", "matchLabels", "nodeSelector", "data", "binaryData", "requests", "limits"}

func (c *comparison) walk(old, now manifest.Value) {
	path := now.Path()
	isUserMap := slices.Contains(userMaps, path[len(path)-1].Key)
	isMapping := func(v manifest.Value) bool { return v.Map() != nil || isUserMap && !v.Exists() }
	switch {
	case c.isAlike(old, now):
	case isMapping(old) && isMapping(now):
		for _, key := range keysOf(old, now) {
			if isUserMap || strings.ContainsAny(key, "./") {
				c.walk(old.Key(key), now.Key(key))
			} else {
				c.walk(old.Get(key), now.Get(key))
			}
		}
	case len(old.Items()) > 0 && len(now.Items()) > 0:
		c.walkItems(old, now)
	default:
		c.found = append(c.found, difference{old: old, new: now})
	}
}

func (c *comparison) isAlike(old, now manifest.Value) bool {
	return reflect.DeepEqual(old.Data(), now.Data()) ||
		c.isChart && old.Text() != "" && now.Text() != "" && expand.WithoutChance(old.Text()) == expand.WithoutChance(now.Text())
}

// itemKeys tell the items of a list apart, so that one that is put in does not shift all the others.
var itemKeys = []string{"name", "mountPath", "containerPort", "port", "key", "host", "path"}

func (c *comparison) walkItems(old, now manifest.Value) {
	before, after := old.Items(), now.Items()
	at := slices.IndexFunc(itemKeys, func(key string) bool { return indexBy(before, key) != nil && indexBy(after, key) != nil })
	switch {
	case at >= 0:
		c.walkKeyedItems(old, now, itemKeys[at])
	case len(before) == len(after):
		for i := range before {
			c.walk(before[i], after[i])
		}
	default:
		c.found = append(c.found, difference{old: old, new: now})
	}
}

func (c *comparison) walkKeyedItems(old, now manifest.Value, key string) {
	before, after := old.Items(), now.Items()
	oldIndexes, newIndexes := indexBy(before, key), indexBy(after, key)
	var order []int
	for _, item := range after {
		if at, stays := oldIndexes[item.Get(key).Data()]; stays {
			order = append(order, at)
		}
	}
	// The order of variables and containers counts, so another one is a change of the whole list.
	if !slices.IsSorted(order) {
		c.found = append(c.found, difference{old: old, new: now})
		return
	}
	isGone := func(item manifest.Value) bool { _, stays := newIndexes[item.Get(key).Data()]; return !stays }
	renamed := map[int]bool{}
	for i, item := range after {
		switch at, stays := oldIndexes[item.Get(key).Data()]; {
		case stays:
			c.walk(before[at], item)
		case len(before) == len(after) && isGone(before[i]):
			renamed[i] = true
			c.walk(before[i], item)
		default:
			c.found = append(c.found, difference{old: old.At(manifest.Path(nil).Index(len(before))), new: item})
		}
	}
	for i, item := range before {
		if isGone(item) && !renamed[i] {
			c.found = append(c.found, difference{old: item, isRemoved: true})
		}
	}
}

// indexBy returns nil unless each item has a scalar of its own under the key.
func indexBy(items []manifest.Value, key string) map[any]int {
	indexes := map[any]int{}
	for i, item := range items {
		value := item.Get(key)
		if _, isNumber := value.Int(); !isNumber && value.Text() == "" {
			return nil
		}
		if indexes[value.Data()] = i; len(indexes) <= i {
			return nil
		}
	}
	return indexes
}

// compareSecretData takes a key that moves between data and stringData for the same.
func (c *comparison) compareSecretData(old, now manifest.Value) {
	type entry struct {
		field manifest.Value
		plain manifest.Value
	}
	entriesOf := func(root manifest.Value) map[string]entry {
		entries := map[string]entry{}
		for _, section := range []string{"data", "stringData"} {
			if whole := root.Get(section); whole.Exists() && whole.Map() == nil {
				entries[section] = entry{whole, whole}
			}
			for _, key := range root.Get(section).Keys() {
				field := root.Get(section).Key(key)
				entries[key] = entry{field, field}
				if decoded, err := base64.StdEncoding.DecodeString(field.Text()); section == "data" && err == nil && field.Text() != "" {
					entries[key] = entry{field, manifest.NewValue(string(decoded))}
				}
			}
		}
		return entries
	}
	before, after := entriesOf(old), entriesOf(now)
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if _, stays := after[key]; !c.isAlike(before[key].plain, after[key].plain) {
			c.found = append(c.found, difference{old: before[key].field, new: after[key].field, isRemoved: !stays, isSecret: true})
		}
	}
}

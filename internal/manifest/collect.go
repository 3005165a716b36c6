package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/suggest"
)

// collector makes objects of a file's documents.
type collector struct {
	*reader
	objects []*Object
	// document is the one in hand.
	document *written
	// meant is true once something was plainly meant for an object.
	meant bool
}

func (c *collector) addDocument(content any, origin *written) {
	c.document = origin
	c.meant = c.meant || resemblesObject(content)
	c.add(content, origin, c.stop)
}

// add takes a document or an item, and hands what is wrong with it to refuse.
func (c *collector) add(content any, origin Origin, refuse func(Problem)) {
	mapping, isMapping := content.(map[string]any)
	if c.dialect == Kustomize && (content == nil || isMapping && len(mapping) == 0) {
		return
	}
	if !isMapping {
		refuse(notAMapping(content, origin))
		return
	}
	object := &Object{Content: mapping, Origin: origin}
	if (object.APIVersion() == "" || object.Kind() == "") && !c.refuseUntyped(object, refuse) {
		return
	}
	_, hasItems := mapping["items"]
	_, isItem := origin.(listed)
	switch {
	case c.dialect == Kustomize && hasItems && strings.HasSuffix(object.Kind(), "List"),
		c.dialect != Kustomize && !isItem && (hasItems || object.Kind() == "List"):
		c.addList(object)
		return
	case c.dialect == Kustomize && hasItems:
		c.report(strayItems(object))
	case c.dialect == Kubectl:
		object.Unreached = c.stoppedBy
	}
	if c.dialect == Kustomize && object.metadata()["name"] == nil && !strings.HasSuffix(object.Kind(), "List") {
		refuse(Problem{
			Rule: ruleid.RenderFailed, At: object.Locate(NewPath("metadata")).Key,
			Message: "this object has no metadata.name", Remedy: "Give it a name. kustomize does not take generateName in its place.",
		})
	}
	c.objects = append(c.objects, object)
}

// refuseUntyped reports a missing apiVersion or kind, and whether the object is of use even so.
func (c *collector) refuseUntyped(object *Object, refuse func(Problem)) bool {
	if object.Content["apiVersion"] == "" || object.Content["kind"] == "" {
		// An empty string gets past the check that ends the file.
		refuse = c.fail
	}
	refuse(untyped(object))
	// kustomize builds an object that lacks only its apiVersion.
	return c.dialect == Kustomize && object.Kind() != ""
}

// fail reports a problem that loses one document or item, and no more.
func (c *collector) fail(problem Problem) {
	problem.Refused = true
	problem.Message += "; it cannot be applied"
	c.report(problem)
}

func (c *collector) addList(list *Object) {
	items, isList := list.Content["items"].([]any)
	// kubectl checks the items of this kind before it sends any.
	checked := list.Kind() == "List" && c.dialect != Kustomize
	refuse := c.fail
	if checked || c.dialect == Kustomize {
		refuse = c.stop
	}
	if !isList && (checked || list.Content["items"] != nil) {
		refuse(Problem{
			Rule: ruleid.NotAnObject, At: list.Locate(NewPath("items")).Key,
			Message: fmt.Sprintf("this %s is read as a List, but its items are missing or are not a list", quote(list.Kind())),
			Remedy:  "Write items: [] for an empty List. Any other object must not have a top-level key named items.",
		})
		return
	}
	if !strings.HasSuffix(list.Kind(), "List") {
		c.report(strayItems(list))
	}
	first, lostTo := len(c.objects), ruleid.ID{}
	for i, item := range items {
		if !c.countObject(c.document) {
			break
		}
		if !c.addItem(list, item, listed{list.Origin, i}, refuse) {
			lostTo = ruleid.NotAnObject
		}
	}
	if c.dialect == Kubectl {
		for _, object := range c.objects[first:] {
			object.Unreached = cmp.Or(c.stoppedBy, lostTo)
		}
	}
}

// addItem reports false for an item that takes the whole List with it.
func (c *collector) addItem(list *Object, item any, origin listed, refuse func(Problem)) bool {
	mapping, isMapping := item.(map[string]any)
	if c.dialect == Kustomize {
		c.add(item, origin, refuse)
		return true
	}
	if _, nested := mapping["items"].([]any); nested {
		c.fail(Problem{
			Rule: ruleid.NotAnObject, At: origin.Locate(NewPath("items")).Key,
			Message: "this List holds another List", Remedy: "Move the inner items into the outer List.",
		})
		return false
	}
	if isMapping && list.Kind() != "List" && textOf(mapping, "apiVersion") == "" && textOf(mapping, "kind") == "" {
		mapping["apiVersion"], mapping["kind"] = list.APIVersion(), strings.TrimSuffix(list.Kind(), "List")
	}
	c.add(item, origin, refuse)
	return isMapping || item == nil
}

func strayItems(object *Object) Problem {
	return Problem{
		Rule: ruleid.ObjectDropped, At: object.Locate(NewPath("items")).Key,
		Message: fmt.Sprintf("the top-level key items makes kubectl take this %s for a List; the object itself is dropped without a word", quote(object.Kind())),
		Remedy:  "Remove items, or indent it under the field that it belongs to.",
	}
}

func notAMapping(content any, origin Origin) Problem {
	problem := Problem{
		Rule: ruleid.NotAnObject, At: origin.Locate(nil).Key,
		Message: "this is a single value, not an object with an apiVersion and a kind",
		Remedy:  "Remove it, or make it a comment with #.",
	}
	if _, isList := content.([]any); isList {
		problem.Message = "this is a list, not an object with an apiVersion and a kind"
		problem.Remedy = "Put --- between the objects, or make them the items of an object with apiVersion: v1 and kind: List."
	}
	return problem
}

func untyped(object *Object) Problem {
	missing := slices.DeleteFunc([]string{"apiVersion", "kind"}, func(field string) bool { return textOf(object.Content, field) != "" })
	problem := Problem{
		Rule: ruleid.NotAnObject, At: object.Locate(NewPath(missing[0])).Key,
		Message: "this document has no " + strings.Join(missing, " and no "),
		Remedy:  "Add " + strings.Join(missing, " and ") + ". If it is not meant for the cluster, remove it or exclude the file.",
	}
	for _, field := range missing {
		if value := object.Content[field]; value != nil && value != "" {
			problem.Message, problem.Remedy = field+" is not a string", "Give it as text, as in apiVersion: v1 and kind: ConfigMap."
			problem.At = object.Locate(NewPath(field)).Value
			break
		}
		if near := suggest.Nearest(field, slices.Collect(maps.Keys(object.Content))); len(near) > 0 {
			problem.Message += fmt.Sprintf(" but a key %s (did you mean %q?)", quote(near[0]), field)
			problem.Remedy = fmt.Sprintf("Rename the key to %s.", field)
			problem.At = object.Locate(NewPath(near[0])).Key
			break
		}
	}
	return problem
}

// resemblesObject tells a manifest, even a faulty one, from other YAML by the keys that begin every object.
func resemblesObject(content any) bool {
	if list, ok := content.([]any); ok {
		return slices.ContainsFunc(list, func(item any) bool {
			object := Object{Content: NewValue(item).Map()}
			return object.APIVersion() != "" && object.Kind() != "" && object.Name() != ""
		})
	}
	mapping, _ := content.(map[string]any)
	if textOf(mapping, "apiVersion") != "" && textOf(mapping, "kind") != "" {
		return true
	}
	signs := 0
	for key, value := range mapping {
		if strings.EqualFold(key, "apiVersion") || strings.EqualFold(key, "kind") {
			signs++
		} else if inner, ok := value.(map[string]any); ok && key == "metadata" && (inner["name"] != nil || inner["generateName"] != nil) {
			signs++
		}
	}
	return signs >= 2 || textOf(mapping, "kind") == "List" && mapping["items"] != nil
}

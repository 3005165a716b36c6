package apiserver

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/parallel"
)

// rename turns a path in a kind's internal form into that of a version that people write.
type rename struct {
	// kind is empty for a rename that holds for all.
	kind string
	// versions is a pattern for the versions that it holds for.
	versions, from, to string
}

var renames = []rename{
	{"", ".*", `\.resources\[storage\]$`, ".resources.requests[storage]"},
	{"CustomResourceDefinition", "v1", `^spec\.validation\b`, "spec.versions[0].schema"},
	{"CustomResourceDefinition", "v1", `^spec\.(subresources|additionalPrinterColumns|selectableFields)`, "spec.versions[0].$1"},
	{"CustomResourceDefinition", "v1", `^spec\.version$`, "spec.versions[0].name"},
	{"CustomResourceDefinition", "v1", `^spec\.conversion\.webhookClientConfig`, "spec.conversion.webhook.clientConfig"},
	{"CustomResourceDefinition", "v1", `^spec\.conversion\.conversionReviewVersions`, "spec.conversion.webhook.conversionReviewVersions"},
	{"CustomResourceDefinition", ".*", `^status\.storedVersions.*`, "spec.versions"},
	{"HorizontalPodAutoscaler", "v1", `^spec\.metrics.*`, "spec.targetCPUUtilizationPercentage"},
	{"HorizontalPodAutoscaler", "v2beta1", `target\.averageUtilization$`, "targetAverageUtilization"},
	{"HorizontalPodAutoscaler", "v2beta1", `target\.averageValue$`, "targetAverageValue"},
	{"HorizontalPodAutoscaler", "v2beta1", `target\.value$`, "targetValue"},
	{"HorizontalPodAutoscaler", "v2beta1", `metric\.name$`, "metricName"},
	{"HorizontalPodAutoscaler", "v2beta1", `describedObject`, "target"},
	{"Ingress", "v1beta1", `defaultBackend`, "backend"},
	{"Ingress", "v1beta1", `service\.name$`, "serviceName"},
	{"Ingress", "v1beta1", `service\.port.*`, "servicePort"},
	{"Node", "v1", `^metadata\.taints`, "spec.taints"},
	{"PriorityLevelConfiguration", "v1(alpha1|beta1|beta2)", `nominalConcurrencyShares`, "assuredConcurrencyShares"},
}

var (
	patterns parallel.Memo[string, *regexp.Regexp]
	pathStep = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\.?(?:\[(.*?)\](?:$|\.|\[)|([^.\[]+))`) })
)

// pattern compiles the expressions of this package's tables when they are first needed.
func pattern(expression string) *regexp.Regexp {
	return patterns.Get(expression, func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func withoutIndexes(serverPath string) string {
	return pattern(`\[.*?\]`).ReplaceAllString(serverPath, "")
}

// pathOf returns the written field that a server's error is about. The server's paths are those of
// its internal types, and many lack an index or stop short, so the bad value guides the last steps.
func (t *trial) pathOf(err *field.Error) manifest.Path {
	if err.Field == "<nil>" {
		// Only the text says where a custom resource's number is, or its choice among schemas.
		for _, expression := range []string{outOfFormat + `.* in (\S+)$`, `^"(\S+)" must (?:not )?validate `} {
			if place := pattern(expression).FindStringSubmatch(err.Detail); place != nil {
				path, _ := t.resolve(place[len(place)-1])
				return path
			}
		}
	}
	if path, ok := t.meantPath(err); ok {
		return path
	}
	path, lost := t.resolve(err.Field)
	if item, ok := faultyItem(t.written(path), err); ok {
		return item
	}
	bad, ok := badScalar(err)
	if lost != "" && (!ok || bad == "") {
		items := t.written(path).Items()
		if i := slices.IndexFunc(items, func(item manifest.Value) bool { return item.Get(lost).Exists() }); i >= 0 {
			return path.Index(i).Child(lost)
		}
	}
	if !ok || bad == "" || holds(t.written(path), bad) && lost == "" {
		return path
	}
	matches := findValue(t.written(path), bad, lost != "")
	if named := slices.DeleteFunc(slices.Clone(matches), func(match manifest.Path) bool { return lastKey(match) != lost }); len(named) > 0 {
		matches = named
	}
	switch {
	case len(matches) == 0:
		return path
	case isDuplicate(err):
		return matches[len(matches)-1]
	}
	return t.marked(matches[0])
}

// resolve follows a server's path through the schema. lost is its last step, if it could not be
// followed to the end.
func (t *trial) resolve(serverPath string) (path manifest.Path, lost string) {
	for _, r := range renames {
		if (r.kind == "" || r.kind == t.kind.gvk.Kind) && pattern("^"+r.versions+"$").MatchString(t.kind.gvk.Version) {
			serverPath = pattern(r.from).ReplaceAllString(serverPath, r.to)
		}
	}
	if serverPath == "<nil>" {
		return nil, ""
	}
	for rest := serverPath; rest != ""; {
		var step string
		step, rest = t.nextStep(path, rest)
		if next, ok := t.follow(path, step); ok {
			path, lost = next, ""
		} else if lost = step; shapeAt(t.kind.shape, path).item() != nil {
			return path, serverPath[strings.LastIndexByte(serverPath, '.')+1:]
		}
	}
	return path, lost
}

// nextStep cuts a key or an index off a server's path. A custom resource's keys may hold dots.
func (t *trial) nextStep(path manifest.Path, text string) (step, rest string) {
	text = strings.TrimPrefix(text, ".")
	for key := range t.written(path).Map() {
		after, ok := strings.CutPrefix(text, key)
		if ok && len(key) > len(step) && (after == "" || after[0] == '.' || after[0] == '[') {
			step, rest = key, after
		}
	}
	if step != "" {
		return step, rest
	}
	parts := pathStep().FindStringSubmatch(text)
	switch {
	case parts == nil:
		return text, ""
	case parts[2] != "":
		return parts[2], text[len(parts[0]):]
	}
	return parts[1], strings.TrimPrefix(text, ".")[len(parts[1])+len("[]"):]
}

func (t *trial) follow(path manifest.Path, step string) (manifest.Path, bool) {
	at, value := shapeAt(t.kind.shape, path), t.written(path)
	_, isList := value.Data().([]any)
	if index, err := strconv.Atoi(step); err == nil && (isList || at.item() != nil) {
		return path.Index(index), true
	}
	if child, inMap := at.child(step); inMap {
		return path.Key(step), true
	} else if child != nil || value.Get(step).Exists() {
		return path.Child(step), true
	}
	if at == nil || at.form == anyForm {
		return path.Child(step), value.Map() != nil
	}
	for name := range at.fields {
		if strings.EqualFold(name, step) || strings.EqualFold(name, step+"s") || strings.EqualFold(name+"s", step) {
			return path.Child(name), true
		}
	}
	if at.fields["metadata"] != nil && (step == "labels" || step == "annotations") {
		return path.Child("metadata", step), true
	}
	if slices.Contains(at.required, step) {
		return path.Child(step), true
	}
	return nil, false
}

// marked returns a path with the keys that the user chose marked as such.
func (t *trial) marked(path manifest.Path) manifest.Path {
	for i := range path {
		if !path[i].IsIndex {
			_, path[i].InMap = shapeAt(t.kind.shape, path[:i]).child(path[i].Key)
		}
	}
	return path
}

// badScalar returns an error's value as text, if that is a scalar.
func badScalar(err *field.Error) (string, bool) {
	value := reflect.Indirect(reflect.ValueOf(err.BadValue))
	if !value.IsValid() {
		return "", false
	}
	if value.Kind() == reflect.String {
		return value.String(), true
	}
	return fmt.Sprint(value.Interface()), value.Kind() == reflect.Bool || value.CanInt() || value.CanUint() || value.CanFloat()
}

func holds(value manifest.Value, text string) bool {
	return isScalar(value.Data()) && fmt.Sprint(value.Data()) == text
}

// findValue returns the fields below root that hold the text, or have it as their key. It looks two
// levels down, or all the way if deep.
func findValue(root manifest.Value, text string, deep bool) []manifest.Path {
	const shallowLevels, deepLevels = 2, 6
	levels := shallowLevels
	if deep {
		levels = deepLevels
	}
	var matches []manifest.Path
	for level := []manifest.Value{root}; levels > 0 && len(matches) == 0; levels-- {
		var next []manifest.Value
		for _, parent := range level {
			if _, isKey := parent.Map()[text]; isKey {
				matches = append(matches, parent.Key(text).Path())
			}
			next = append(next, childrenOf(parent)...)
		}
		for _, child := range next {
			if holds(child, text) {
				matches = append(matches, child.Path())
			}
		}
		level = next
	}
	return matches
}

func childrenOf(parent manifest.Value) []manifest.Value {
	children := parent.Items()
	for _, key := range parent.Keys() {
		children = append(children, parent.Get(key))
	}
	return children
}

package helmfile

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"go.yaml.in/yaml/v2"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render/helm/expand"
	"github.com/slipway-lint/slipway/internal/source"
)

var (
	errArguments = errors.New("the arguments do not fit the function")
	errNoField   = errors.New("there is no such field")
)

// outsideSources says what each function that is never run would ask.
var outsideSources = map[string]string{
	"exec": "runs a program", "envExec": "runs a program", "getHostByName": "asks the network",
	"env": "reads the environment", "requiredEnv": "reads the environment", "expandenv": "reads the environment",
	"fetchSecretValue": "asks a secret store", "expandSecretRefs": "asks a secret store",
}

// carriers are the functions that leave an unknown text recognizable. Any other makes of it a result that is unknown whole.
var carriers = []string{
	"append", "cat", "coalesce", "default", "dict", "fromYaml", "get", "include", "indent", "list", "nindent", "prepend",
	"print", "printf", "println", "quote", "set", "setValueAtPath", "squote", "toYaml", "tpl", "trim", "tuple",
}

// library holds the functions that need no files.
var library = sync.OnceValue(func() template.FuncMap {
	functions := sprig.TxtFuncMap()
	maps.Copy(functions, expand.SteadyFunctions())
	maps.Copy(functions, template.FuncMap{
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln, "index": index,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
		"sprigGet": functions["get"], "get": get, "getOrNil": func(keys string, in any) (any, error) { return get(keys, nil, in) },
		"toYaml": toYAML, "fromYaml": fromYAML, "setValueAtPath": setValueAtPath, "required": required,
	})
	return functions
})

// field reads a chain of fields. A value that is not there may be given on helmfile's command line.
func (e *engine) field(site int, value any, names ...string) (any, error) {
	for _, name := range names {
		switch from := value.(type) {
		case scope:
			var isThere bool
			if value, isThere = from[name]; !isThere {
				return nil, errNoField
			}
		case map[string]any:
			var isThere bool
			if value, isThere = from[name]; !isThere {
				e.lacksValue = true
				return e.note(e.sites[site], fmt.Sprintf("nothing in the input gives the value %q", strings.Join(names, "."))), nil
			}
		case nil:
			return nil, errNoField
		default:
			if isUnknown(from) {
				return unknown, nil
			}
			var err error
			if value, err = member(reflect.ValueOf(from), name); err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}

// member reads from what a function gave, such as a version or a certificate.
func member(of reflect.Value, name string) (any, error) {
	if method := of.MethodByName(name); method.IsValid() {
		return invoke(method, nil)
	}
	var found reflect.Value
	if of = reflect.Indirect(of); of.Kind() == reflect.Struct {
		found = of.FieldByName(name)
	} else if of.Kind() == reflect.Map {
		found = of.MapIndex(reflect.ValueOf(name))
	}
	if !found.IsValid() {
		return nil, errNoField
	}
	return found.Interface(), nil
}

// branch goes the way of an empty value where the value is unknown.
func (e *engine) branch(site int, value any) any {
	if isUnknown(value) {
		e.skip(e.sites[site], "this branch hangs on a value that is not in the input")
	}
	if value == unknown {
		return nil
	}
	return value
}

func (e *engine) operand(site int, value any) any {
	if e.branch(site, value); value == unknown {
		return ""
	}
	return value
}

// call is one call of a function.
type call struct {
	*engine
	set *template.Template
	at  source.Position
}

func (c call) run(name string, arguments []any) (any, error) {
	if asks, isOutside := outsideSources[name]; isOutside {
		return c.note(c.at, name+" "+asks), nil
	}
	function := c.lookUp(name)
	switch {
	case function == nil:
		return c.note(c.at, "slipway does not know the function "+name), nil
	case !slices.ContainsFunc(arguments, isUnknown):
		return invoke(reflect.ValueOf(function), arguments)
	case slices.Contains(carriers, name):
		if result, err := invoke(reflect.ValueOf(function), arguments); err == nil {
			return result, nil
		}
	case strings.Contains(strings.ToLower(name), "merge"):
		// It may change its first argument in place.
		c.isGuess = true
	}
	return unknown, nil
}

func (c call) lookUp(name string) any {
	switch name {
	case "include":
		return func(name string, data any) (string, error) { return c.execute(c.set, name, data) }
	case "tpl":
		return c.tpl
	case "readFile":
		return c.readFile
	case "isFile":
		return c.hasKind(source.Regular)
	case "isDir":
		return c.hasKind(source.Folder)
	case "readDir":
		return c.readDir(func(dir string, entry source.Entry) (any, bool) {
			return path.Join(dir, entry.Name), entry.Kind != source.Folder
		})
	case "readDirEntries":
		return c.readDir(func(_ string, entry source.Entry) (any, bool) {
			return scope{"Name": entry.Name, "IsDir": entry.Kind == source.Folder}, true
		})
	}
	return library()[name]
}

// invoke calls a function as text/template would.
func invoke(function reflect.Value, arguments []any) (any, error) {
	signature := function.Type()
	last := signature.NumIn() - 1
	if signature.NumOut() == 0 || len(arguments) < last || !signature.IsVariadic() && len(arguments) != last+1 {
		return nil, errArguments
	}
	values := make([]reflect.Value, len(arguments))
	for i, argument := range arguments {
		wanted, value := signature.In(min(i, last)), reflect.ValueOf(argument)
		if signature.IsVariadic() && i >= last {
			wanted = wanted.Elem()
		}
		switch zero := reflect.Zero(wanted); {
		case argument == nil:
			values[i] = zero
		case value.Type().AssignableTo(wanted):
			values[i] = value
		case value.CanInt() && (zero.CanInt() || zero.CanUint() || zero.CanFloat()):
			values[i] = value.Convert(wanted)
		default:
			return nil, errArguments
		}
	}
	results := function.Call(values)
	if len(results) > 1 {
		if err, _ := results[1].Interface().(error); expand.IsTooLong(err) {
			return nil, errTooLong
		} else if err != nil {
			return nil, err
		}
	}
	return results[0].Interface(), nil
}

func (c call) execute(set *template.Template, name string, data any) (string, error) {
	if c.depth >= maxIncludes {
		return "", errTooDeep
	}
	c.depth++
	defer func() { c.depth-- }()
	var out tracer
	err := set.ExecuteTemplate(&out, name, data)
	if limit, isLimit := errors.AsType[limitError](err); isLimit {
		err = limit
	}
	return out.body.String(), err
}

func (c call) tpl(body string, data any) (string, error) {
	first := len(c.sites)
	set, err := c.compile(text{body: body, start: c.at})
	if err != nil {
		return "", err
	}
	for i := first; i < len(c.sites); i++ {
		c.sites[i] = c.at
	}
	return c.execute(set, mainTemplate, data)
}

func (c call) readFile(name string) string {
	if file := c.open(join(c.dir, name)); file.IsKnown && file.Kind == source.Regular {
		return file.Text
	}
	return c.note(c.at, "readFile names a file that is not in the repository")
}

func (c call) hasKind(kind source.Kind) func(string) any {
	return func(name string) any {
		if file := c.stat(join(c.dir, name)); file.IsKnown {
			return file.Kind == kind
		}
		return c.note(c.at, "this path is outside the repository")
	}
}

func (c call) readDir(describe func(dir string, entry source.Entry) (any, bool)) func(string) any {
	return func(name string) any {
		folder, found := c.open(join(c.dir, name)), []any{}
		if !folder.IsKnown || folder.Kind != source.Folder {
			return c.note(c.at, "this folder is not in the repository")
		}
		for _, entry := range folder.Entries {
			if item, isListed := describe(name, entry); isListed {
				found = append(found, item)
			}
		}
		return found
	}
}

func index(in any, keys ...any) (any, error) {
	for _, key := range keys {
		switch from, at := reflect.ValueOf(in), reflect.ValueOf(key); {
		case isUnknown(in):
			return unknown, nil
		case from.Kind() == reflect.Map && at.Kind() == reflect.String:
			in = nil
			if found := from.MapIndex(at); found.IsValid() {
				in = found.Interface()
			}
		case from.Kind() == reflect.Slice && at.CanInt() && 0 <= at.Int() && at.Int() < int64(from.Len()):
			in = from.Index(int(at.Int())).Interface()
		default:
			return nil, errArguments
		}
	}
	return in, nil
}

// get takes a dotted path, a default if there is one, and a mapping.
func get(keys string, rest ...any) (any, error) {
	if len(rest) == 0 || len(rest) > 2 {
		return nil, errArguments
	}
	in := rest[len(rest)-1]
	for key := range strings.FieldsFuncSeq(keys, func(c rune) bool { return c == '.' }) {
		if isUnknown(in) || isUnknown(key) {
			return unknown, nil
		}
		mapping, _ := in.(map[string]any)
		if fixed, isScope := in.(scope); isScope {
			mapping = fixed
		}
		var isThere bool
		if in, isThere = mapping[key]; !isThere && len(rest) == 2 {
			return rest[0], nil
		} else if !isThere {
			return nil, errNoField
		}
	}
	return in, nil
}

func setValueAtPath(keys string, value any, in map[string]any) (map[string]any, error) {
	steps := strings.Split(keys, ".")
	holder := manifest.NewValue(in).Get(steps[:len(steps)-1]...).Map()
	if holder == nil {
		return nil, errNoField
	}
	holder[steps[len(steps)-1]] = value
	return in, nil
}

func required(_ string, value any) (any, error) {
	if value == nil || value == "" {
		return nil, errArguments
	}
	return value, nil
}

func toYAML(value any) (string, error) {
	data, err := yaml.Marshal(value)
	return string(data), err
}

func fromYAML(body string) (any, error) {
	var r report
	switch roots := (text{body: body}).parse(&r); {
	case r.isGuess:
		return nil, errArguments
	case len(roots) == 0:
		return map[string]any{}, nil
	default:
		return copyWith(roots[0].Data(), asWritten), nil
	}
}

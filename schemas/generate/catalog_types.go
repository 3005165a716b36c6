package main

import (
	"fmt"
	"go/ast"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// converter turns Go types into schemas by the rules of controller-gen. What it cannot read takes any value.
type converter struct {
	*source
	project project
	done    map[*goType]*crdSchema
	// unread holds why some types could not be read.
	unread map[string]bool
}

const metaPackage = "k8s.io/apimachinery/pkg/apis/meta/v1"

// wellKnown holds the types that are not written as their Go fields are.
var wellKnown = map[string]crdSchema{
	metaPackage + ".ObjectMeta":                       {Type: "object", IsOpen: true},
	metaPackage + ".FieldsV1":                         {Type: "object", IsOpen: true},
	metaPackage + ".Duration":                         {Type: "string"},
	metaPackage + ".Time":                             {Type: "string", Format: "date-time", Nullable: true},
	metaPackage + ".MicroTime":                        {Type: "string", Format: "date-time", Nullable: true},
	metaPackage + "/unstructured.Unstructured":        {Type: "object", IsOpen: true},
	"k8s.io/apimachinery/pkg/runtime.RawExtension":    {IsOpen: true},
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": {IntOrString: true},
	"k8s.io/apimachinery/pkg/api/resource.Quantity": {
		IntOrString: true, Pattern: `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`,
	},
	"time.Duration": {Type: "integer"},
}

// freeForm matches the packages whose types hold any JSON.
var freeForm = regexp.MustCompile(`^k8s\.io/apiextensions-api(server)?/|^encoding/json$`)

var basicTypes = map[string]crdSchema{
	"string": {Type: "string"}, "bool": {Type: "boolean"}, "float32": {Type: "number"}, "float64": {Type: "number"},
	"int": {Type: "integer"}, "int8": {Type: "integer"}, "int16": {Type: "integer"}, "int32": {Type: "integer"}, "int64": {Type: "integer"},
	"uint": {Type: "integer"}, "uint8": {Type: "integer"}, "uint16": {Type: "integer"}, "uint32": {Type: "integer"}, "uint64": {Type: "integer"},
	"byte": {Type: "integer"}, "any": {IsOpen: true},
}

func (c *converter) ofExpression(from *goType, expr ast.Expr) *crdSchema {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return c.ofExpression(from, expr.X)
	case *ast.ArrayType:
		if fmt.Sprint(expr.Elt) == "byte" {
			return &crdSchema{Type: "string", Format: "byte"}
		}
		return &crdSchema{Type: "array", Items: c.ofExpression(from, expr.Elt)}
	case *ast.MapType:
		return &crdSchema{Type: "object", Values: c.ofExpression(from, expr.Value)}
	case *ast.StructType:
		return c.ofStruct(from, expr)
	case *ast.InterfaceType:
		return anyValue()
	case *ast.Ident:
		if basic, ok := basicTypes[expr.Name]; ok {
			return &basic
		}
	case *ast.SelectorExpr:
		imported := from.imports[fmt.Sprint(expr.X)]
		if known, ok := wellKnown[imported+"."+expr.Sel.Name]; ok {
			return &known
		} else if freeForm.MatchString(imported) {
			return anyValue()
		} else if protobufPackage.MatchString(imported) {
			return protobufType(expr.Sel.Name)
		}
	}
	named, err := c.lookUp(from, expr)
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		c.unread[reason] = true
		return &crdSchema{IsOpen: true, isUnread: true}
	}
	return c.ofType(named)
}

func (c *converter) ofType(t *goType) *crdSchema {
	if known, ok := wellKnown[t.pkg.path+"."+t.name]; ok {
		return &known
	}
	if done := c.done[t]; done != nil {
		return done
	}
	// A type that holds itself takes any value there.
	c.done[t] = anyValue()
	s := c.ofExpression(t, t.expr)
	switch {
	case t.pkg.methods[t.name+".EnumDescriptor"]:
		s = protobufEnum(t)
	case t.pkg.methods[t.name+".ProtoReflect"]:
	case t.pkg.methods[t.name+".MarshalText"]:
		s = &crdSchema{Type: "string"}
	case t.pkg.methods[t.name+".UnmarshalJSON"] && s.Type == "object" && s.Values == nil && len(s.Properties) == 0:
		s = anyValue()
	}
	c.done[t] = marked(s, markersOf(t, t.kindTags))
	return c.done[t]
}

// markersOf leaves out what Kubernetes has added to its own types, since a project may be built with older ones.
func markersOf(from *goType, markers tags) tags {
	if !strings.HasPrefix(from.pkg.path, "k8s.io/api") {
		return markers
	}
	return tags{"optional": slices.Concat(markers["optional"], markers["k8s:optional"]), "default": markers["default"]}
}

func (c *converter) ofStruct(from *goType, structure *ast.StructType) *crdSchema {
	s := &crdSchema{Type: "object", Properties: map[string]*crdSchema{}}
	if from.pkg.methods[from.name+".ProtoReflect"] {
		c.addProtobufFields(s, from, structure)
		return s
	}
	previous := ast.Node(&ast.Ident{NamePos: structure.Fields.Opening})
	for _, field := range structure.Fields.List {
		comments := commentsBetween(from, previous, field)
		if previous = field; field.Comment != nil {
			previous = field.Comment
		}
		written, isTagged := tagOf(field).Lookup("json")
		name, options, _ := strings.Cut(written, ",")
		if written == "-" || !isTagged && len(field.Names) > 0 {
			continue
		}
		markers := markersOf(from, tagsOf(comments...))
		if markers.marks(validation + "Schemaless") {
			field.Type = &ast.InterfaceType{}
		}
		value := withExperimentalValues(marked(c.ofExpression(from, field.Type), markers), field.Doc)
		for beside, added := range addedValues[c.project.name] {
			if slices.Contains(value.Enum, any(beside)) {
				value.Enum = withValues(value.Enum, added)
			}
		}
		if slices.Contains(c.project.open, name) && (value.Type == "object" || value.Type == "array") {
			value = anyValue()
		}
		if name == "" {
			maps.Copy(s.Properties, value.Properties)
			s.Required, s.IsOpen = append(s.Required, value.Required...), s.IsOpen || value.IsOpen || value.Values != nil
			continue
		}
		if s.Properties[name] = value; value.Default == nil && !c.project.requiresNothing && isRequired(from, markers, options) {
			s.Required = append(s.Required, name)
		}
	}
	slices.Sort(s.Required)
	s.Required = slices.Compact(s.Required)
	return s
}

func tagOf(field *ast.Field) reflect.StructTag {
	if field.Tag == nil {
		return ""
	}
	return reflect.StructTag(firstString(field.Tag))
}

func commentsBetween(from *goType, before, after ast.Node) []*ast.CommentGroup {
	first, _ := slices.BinarySearchFunc(from.comments, before, func(c *ast.CommentGroup, n ast.Node) int { return int(c.Pos() - n.End()) })
	last, _ := slices.BinarySearchFunc(from.comments, after, func(c *ast.CommentGroup, n ast.Node) int { return int(c.Pos() - n.Pos()) })
	return from.comments[min(first, last):last]
}

func isRequired(from *goType, markers tags, options string) bool {
	switch {
	case markers.marks(validation+"Optional", "optional", "kubebuilder:default", "default"):
		return false
	case markers.marks(validation+"Required", "required"):
		return true
	}
	return !from.pkg.tags.marks(validation+"Optional") && !strings.Contains(options, "omit")
}

var experimentalEnum = regexp.MustCompile(`<gateway:experimental:validation:Enum=(.*)>`)

// withExperimentalValues adds those of Gateway API's second channel, which a cluster may have installed.
func withExperimentalValues(s *crdSchema, comment *ast.CommentGroup) *crdSchema {
	if match := experimentalEnum.FindStringSubmatch(comment.Text()); match != nil && len(s.Enum) > 0 {
		for value := range strings.SplitSeq(match[1], ";") {
			s.Enum = withValues(s.Enum, []any{value})
		}
	}
	return s
}

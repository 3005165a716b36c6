package main

import (
	"fmt"
	"go/ast"
	"regexp"
	"strings"
)

// Istio's types are protobuf messages, which are written by protobuf's own mapping to JSON.

var (
	protobufPackage = regexp.MustCompile(`^google\.golang\.org/protobuf/types/known/|^github\.com/golang/protobuf/ptypes/`)
	protobufName    = regexp.MustCompile(`\bname=(\w+)(?:,json=(\w+))?`)
)

func protobufType(name string) *crdSchema {
	switch name {
	case "Duration", "Timestamp", "StringValue":
		return &crdSchema{Type: "string", Nullable: true}
	case "BoolValue":
		return &crdSchema{Type: "boolean", Nullable: true}
	case "Int32Value", "UInt32Value", "Int64Value", "UInt64Value":
		return &crdSchema{Type: "integer", Nullable: true}
	case "DoubleValue", "FloatValue":
		return &crdSchema{Type: "number", Nullable: true}
	}
	return anyValue()
}

func protobufEnum(t *goType) *crdSchema {
	s := &crdSchema{Type: "string"}
	if values, ok := t.pkg.variables[t.name+"_value"].(*ast.CompositeLit); ok {
		for _, entry := range values.Elts {
			s.Enum = append(s.Enum, firstString(entry))
		}
	}
	return s
}

func (c *converter) addProtobufFields(s *crdSchema, from *goType, message *ast.StructType) {
	for _, field := range message.Fields.List {
		if tagOf(field).Get("protobuf_oneof") != "" {
			for method := range from.pkg.methods {
				if name, ok := strings.CutSuffix(method, "."+fmt.Sprint(field.Type)); ok {
					c.addProtobufFields(s, from.pkg.types[name], from.pkg.types[name].expr.(*ast.StructType))
				}
			}
		}
		if names := protobufName.FindStringSubmatch(tagOf(field).Get("protobuf")); names != nil {
			markers, name := tagsOf(field.Doc), names[1]
			if names[2] != "" {
				name = names[2]
			}
			for _, name := range append(markers.marker("kubebuilder:altName"), name) {
				s.Properties[name] = marked(c.ofExpression(from, field.Type), markers)
			}
		}
	}
}

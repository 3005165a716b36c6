package main

import (
	"fmt"
	"go/ast"
	"slices"
)

// constant is a declared constant. Its value is a literal, or names another constant.
type constant struct {
	typeName string
	value    ast.Expr
	imports  map[string]string
}

func (p *goPackage) addConstant(spec *ast.ValueSpec, imports map[string]string) {
	if len(spec.Values) != 1 {
		return
	}
	typeName, value := spec.Type, spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
		typeName, value = conversion.Fun, conversion.Args[0]
	}
	p.constants[spec.Names[0].Name] = constant{fmt.Sprint(typeName), value, imports}
}

// valuesOf returns the values of the constants of a string type, sorted.
func (s *source) valuesOf(t *goType) ([]string, error) {
	var values []string
	for name, c := range t.pkg.constants {
		if c.typeName != t.name {
			continue
		}
		value, err := s.evaluate(t.pkg, name)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}

func (s *source) evaluate(pkg *goPackage, name string) (string, error) {
	c := pkg.constants[name]
	switch value := c.value.(type) {
	case *ast.BasicLit:
		return firstString(value), nil
	case *ast.Ident:
		return s.evaluate(pkg, value.Name)
	case *ast.SelectorExpr:
		other, err := s.load(c.imports[fmt.Sprint(value.X)])
		if err != nil {
			return "", err
		}
		return s.evaluate(other, value.Sel.Name)
	}
	return "", fmt.Errorf("cannot work out the constant %s.%s", pkg.path, name)
}

package policy

import (
	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/slipway-lint/slipway/internal/manifest"
)

func field(key string, value *ast.Term) [2]*ast.Term { return ast.Item(ast.InternedTerm(key), value) }

func text(key, value string) [2]*ast.Term { return field(key, ast.StringTerm(value)) }

func flag(key string, value bool) [2]*ast.Term { return field(key, ast.InternedTerm(value)) }

func number(key string, value int) [2]*ast.Term { return field(key, ast.InternedTerm(value)) }

func mapping(fields ...[2]*ast.Term) *ast.Term { return ast.ObjectTerm(fields...) }

func listOf[T any](items []T, convert func(int, T) *ast.Term) *ast.Term {
	terms := make([]*ast.Term, len(items))
	for i, item := range items {
		terms[i] = convert(i, item)
	}
	return ast.ArrayTerm(terms...)
}

func texts(items []string) *ast.Term {
	return listOf(items, func(_ int, item string) *ast.Term { return ast.StringTerm(item) })
}

// termOf converts JSON data. What JSON cannot hold, such as infinity, becomes null.
func termOf(data any) *ast.Term {
	value, err := ast.InterfaceToValue(data)
	if err != nil {
		return ast.NullTerm()
	}
	return ast.NewTerm(value)
}

func pathTerm(path manifest.Path) *ast.Term {
	return listOf(path, func(_ int, segment manifest.Segment) *ast.Term {
		if segment.IsIndex {
			return ast.InternedTerm(segment.Index)
		}
		return ast.InternedTerm(segment.Key)
	})
}

package policy

import (
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// maxLiteralValues bounds a collection that is written in a policy, with those that its variables stand for.
const maxLiteralValues = 1_000_000

// checkLiterals refuses a rule in which variables nest, as in b := [a, a]; c := [b, b]. OPA writes
// such a value out in one go, which nothing can count or cancel.
func checkLiterals(compiler *ast.Compiler) (fault error) {
	for _, file := range slices.Sorted(maps.Keys(compiler.Modules)) {
		for _, written := range compiler.Modules[file].Rules {
			sizes := literalSizes{}
			ast.WalkExprs(written, func(e *ast.Expr) bool {
				if fault == nil && e.IsEquality() && sizes.unify(e.Operand(0), e.Operand(1)) > maxLiteralValues {
					fault = ast.NewError(ast.CompileErr, e.Location, "%v", limitOf("%d values in one literal", maxLiteralValues))
				}
				return false
			})
		}
	}
	return fault
}

// literalSizes holds how many values each variable of a rule stands for, from where it is first bound.
type literalSizes map[ast.Var]float64

// unify gives each new variable on one side the size of the other, and returns the larger size.
func (s literalSizes) unify(a, b *ast.Term) float64 {
	ofA, ofB := s.of(a), s.of(b)
	s.bind(a, ofB)
	s.bind(b, ofA)
	return max(ofA, ofB)
}

func (s literalSizes) bind(pattern *ast.Term, size float64) {
	walkLiteral(pattern, func(term *ast.Term) {
		if name, ok := term.Value.(ast.Var); ok && s[name] == 0 {
			s[name] = size
		}
	})
}

func (s literalSizes) of(literal *ast.Term) (size float64) {
	walkLiteral(literal, func(term *ast.Term) {
		name, _ := term.Value.(ast.Var)
		size += max(1, s[name])
	})
	return size
}

// walkLiteral stays out of constants, references and comprehensions, whose values are shared and not written out.
func walkLiteral(literal *ast.Term, visit func(*ast.Term)) {
	ast.WalkTerms(literal, func(term *ast.Term) bool {
		visit(term)
		_, isRef := term.Value.(ast.Ref)
		return isRef || term.IsGround() || ast.IsComprehension(term.Value)
	})
}

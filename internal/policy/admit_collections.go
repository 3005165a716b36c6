package policy

import (
	"math"
	"math/big"
	"net"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown/builtins"
)

// comparisonsPerStep is about how many values can be compared in the time of a step.
const comparisonsPerStep = 32

func admitsSearch(m *meter, operands []*ast.Term) bool {
	_, isHashed := operands[1].Value.(ast.Set)
	return isHashed || m.spend(widthOf(operands[1])/comparisonsPerStep)
}

func admitsSubset(m *meter, operands []*ast.Term) bool {
	_, isArray := operands[0].Value.(*ast.Array)
	return !isArray || m.spend(widthOf(operands[0])*widthOf(operands[1])/comparisonsPerStep)
}

func admitsPairs(m *meter, operands []*ast.Term) bool {
	const stepsPerPair = 8
	return m.spend(widthOf(operands[0]) * widthOf(operands[1]) * stepsPerPair)
}

func admitsShift(m *meter, operands []*ast.Term) bool {
	shift, err := builtins.BigIntOperand(operands[1].Value, 2)
	if err != nil || shift.Sign() < 0 {
		return true
	}
	bits, _ := shift.Float64()
	return m.spend(size{digits: bits * math.Log10(2)}.steps())
}

func admitsRange(m *meter, operands []*ast.Term) bool {
	numbers := []*big.Int{nil, nil, big.NewInt(1)}
	for i, operand := range operands {
		var err error
		if numbers[i], err = builtins.BigIntOperand(operand.Value, i+1); err != nil {
			return true
		}
	}
	if numbers[2].Sign() <= 0 {
		return true
	}
	span := new(big.Int).Sub(numbers[1], numbers[0])
	count, _ := span.Quo(span.Abs(span), numbers[2]).Float64()
	ends := m.measure(0, operands[:2]...)
	return m.reserve(count*(valueBytes+ends.hashed)) && m.spend(count*ends.digits*ends.digits/bytesPerStep)
}

func admitsAddresses(m *meter, operands []*ast.Term) bool {
	_, network, err := net.ParseCIDR(textOf(operands[0]))
	if err != nil {
		return true
	}
	fixed, bits := network.Mask.Size()
	return m.reserve(math.Ldexp(2*valueBytes, bits-fixed))
}

// admitsReachable goes OPA's way, which queues a node again for each edge that it sees before the node's turn.
func admitsReachable(m *meter, operands []*ast.Term) bool {
	graph, ok := operands[0].Value.(ast.Object)
	if !ok {
		return true
	}
	reached := ast.NewSet()
	for queue := membersOf(operands[1]); len(queue) > 0; queue = queue[1:] {
		edges := membersOf(graph.Get(queue[0]))
		if !m.spend(float64(1+len(edges))) || !m.reserve(float64(len(queue))*valueBytes) {
			return false
		}
		for _, next := range edges {
			if !reached.Contains(next) {
				queue = append(queue, next)
			}
		}
		reached.Add(queue[0])
	}
	return true
}

// admitsPaths follows each path without keeping it. OPA copies the path so far at every node.
func admitsPaths(m *meter, operands []*ast.Term) bool {
	graph, ok := operands[0].Value.(ast.Object)
	if !ok {
		return true
	}
	var copied float64
	onPath := ast.NewValueMap()
	var follow func(nodes []*ast.Term, length float64) bool
	follow = func(nodes []*ast.Term, length float64) bool {
		for _, node := range nodes {
			if copied += length * valueBytes; !m.spend(length) || !m.reserve(copied) {
				return false
			}
			if onPath.Get(node.Value) == nil {
				onPath.Put(node.Value, node.Value)
				if !follow(membersOf(graph.Get(node)), length+1) {
					return false
				}
				onPath.Delete(node.Value)
			}
		}
		return true
	}
	return follow(membersOf(operands[1]), 1)
}

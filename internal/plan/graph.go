package plan

import (
	"bufio"
	"fmt"

	"github.com/slipway-lint/slipway/internal/cluster"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/secret"
)

// mark says how a node or an edge is drawn. A higher one wins.
type mark int

const (
	plain mark = iota
	failing
	looping
)

// graph is what needs what in one bundle.
type graph struct {
	name  string
	nodes []node
	edges []edge

	nodeAt map[string]int
	edgeAt map[[2]int]int
}

type node struct {
	label string
	mark  mark
}

type edge struct {
	from, to int
	label    string
	mark     mark
}

func (g *graph) node(label string, marked mark) int {
	at, ok := g.nodeAt[label]
	if !ok {
		at, g.nodeAt[label], g.nodes = len(g.nodes), len(g.nodes), append(g.nodes, node{label: label})
	}
	g.nodes[at].mark = max(g.nodes[at].mark, marked)
	return at
}

func (g *graph) link(from, label, to string, marked mark) {
	ends := [2]int{g.node(from, plain), g.node(to, plain)}
	at, ok := g.edgeAt[ends]
	if !ok {
		at, g.edgeAt[ends], g.edges = len(g.edges), len(g.edges), append(g.edges, edge{from: ends[0], to: ends[1], label: label})
	}
	if marked > g.edges[at].mark {
		g.edges[at].label, g.edges[at].mark = label, marked
	}
}

func (g *graph) loop(from, relation, to string) {
	g.link(from, relation+" (cycle)", to, looping)
	g.node(from, looping)
}

func graphsOf(rehearsed *rehearsal.Rehearsal, secrets *secret.Mask) []*graph {
	var graphs []*graph
	order := newGraph("dependsOn")
	for _, run := range rehearsed.Runs {
		if len(run.Steps) > 0 {
			graphs = append(graphs, graphOf(run).masked(secrets))
		}
		for _, dependency := range run.DependsOn {
			if dependency != nil {
				order.link(run.Bundle.Name, "depends on", dependency.Bundle.Name, plain)
			}
		}
		if loop := run.DependencyLoop(); loop != nil {
			order.loop(run.Bundle.Name, "depends on", loop[1%len(loop)].Bundle.Name)
		}
	}
	if len(order.nodes) > 0 {
		graphs = append(graphs, order)
	}
	return graphs
}

// masked takes the secret values out of the labels, once these no longer tell the nodes apart.
func (g *graph) masked(secrets *secret.Mask) *graph {
	for i := range g.nodes {
		g.nodes[i].label = secrets.Name(g.nodes[i].label)
	}
	for i := range g.edges {
		g.edges[i].label = secrets.Text(g.edges[i].label)
	}
	return g
}

func newGraph(name string) *graph {
	return &graph{name: name, nodeAt: map[string]int{}, edgeAt: map[[2]int]int{}}
}

func graphOf(run *rehearsal.Run) *graph {
	g := newGraph(run.Bundle.Name)
	for _, step := range run.Steps {
		g.addStep(step)
	}
	for _, webhook := range run.Webhooks {
		if webhook.Reference.Exists() && (webhook.Source.Timing == rehearsal.Own || len(webhook.Hits) > 0) {
			if owner := webhook.Source.Item.String(); owner != webhook.Name {
				g.link(owner, "registers", webhook.Name, plain)
			}
			g.link(webhook.Name, "calls", webhook.Service.String(), markIf(webhook.Backend.Fault != rehearsal.Sound))
		}
	}
	for _, cycle := range run.Cycles {
		for _, link := range cycle.Links() {
			g.loop(link.From, link.Relation, link.To)
		}
	}
	return g
}

func markIf(fails bool) mark {
	if fails {
		return failing
	}
	return plain
}

// addStep leaves out the edge to a namespace that is there in time, which every object would have.
func (g *graph) addStep(step *rehearsal.Step) {
	name := step.Item.String()
	g.node(name, markIf(step.Outcome == rehearsal.Refused || step.Outcome == rehearsal.AtRisk))
	for _, need := range step.Needs {
		g.link(name, need.Relation, need.String(), plain)
	}
	for _, made := range cluster.Provisions(step.Item) {
		if made.Kind == cluster.KindSecret {
			g.link(made.String(), "is made from", name, plain)
		}
	}
	if step.Definition != nil {
		g.link(name, "is defined by", cluster.KindDefinition+" "+step.Definition.Name(), plain)
	}
	if selector := cluster.Selector(step.Item); step.Item.Is(cluster.KindService) && selector != nil {
		for _, workload := range step.Run.Selected(step.Namespace, selector) {
			g.link(name, "selects the pods of", workload.String(), plain)
		}
	}
	for _, gap := range step.Gaps {
		needed := gap.String()
		if gap.Source.Item != nil && cluster.IsKindID(gap.ID) {
			needed = gap.Source.Item.String()
		}
		g.link(name, fmt.Sprintf("%s (%s)", gap.Relation, gap.Rule), needed, markIf(gap.Standing != rehearsal.InOtherBundle))
	}
	for _, call := range step.Calls {
		g.link(name, "is sent to", call.Webhook.Name, failing)
	}
}

var colors = map[mark]string{failing: "#d97706", looping: "#dc2626"}

func writeMermaid(out *bufio.Writer, graphs []*graph) {
	printf := func(format string, arguments ...any) { _, _ = fmt.Fprintf(out, format, arguments...) }
	printf("flowchart LR\n")
	links := 0
	for i, g := range graphs {
		printf("  subgraph b%d[%s]\n", i, escape.Mermaid(g.name))
		for at, n := range g.nodes {
			printf("    b%dn%d[%s]\n", i, at, escape.Mermaid(n.label))
			if n.mark != plain {
				printf("    style b%dn%d stroke:%s,stroke-width:3px\n", i, at, colors[n.mark])
			}
		}
		for _, e := range g.edges {
			printf("    b%dn%d -->|%s| b%dn%d\n", i, e.from, escape.Mermaid(e.label), i, e.to)
			if e.mark != plain {
				printf("    linkStyle %d stroke:%s,stroke-width:3px\n", links, colors[e.mark])
			}
			links++
		}
		printf("  end\n")
	}
}

func writeDOT(out *bufio.Writer, graphs []*graph) {
	printf := func(format string, arguments ...any) { _, _ = fmt.Fprintf(out, format, arguments...) }
	style := func(marked mark) string {
		if marked == plain {
			return ""
		}
		return fmt.Sprintf(", color=%q, penwidth=3", colors[marked])
	}
	printf("digraph plan {\n  rankdir=LR;\n  node [shape=box];\n")
	for i, g := range graphs {
		printf("  subgraph cluster_%d {\n    label=%s;\n", i, escape.DOT(g.name))
		for at, n := range g.nodes {
			printf("    b%dn%d [label=%s%s];\n", i, at, escape.DOT(n.label), style(n.mark))
		}
		for _, e := range g.edges {
			printf("    b%dn%d -> b%dn%d [label=%s%s];\n", i, e.from, i, e.to, escape.DOT(e.label), style(e.mark))
		}
		printf("  }\n")
	}
	printf("}\n")
}

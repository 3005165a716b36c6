package policy

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
)

func TestEveryFunctionHasOnePrice(t *testing.T) {
	listed := map[string]int{}
	for _, row := range prices {
		for name := range strings.FieldsSeq(row.names) {
			listed[name]++
		}
	}
	// The compiler rewrites these, and parse_config asks the meter itself.
	others := []string{"eq", "assign", "print", "rego.metadata.chain", "rego.metadata.rule", "parse_config"}
	for _, function := range newUserCompiler().Capabilities().Builtins {
		if listed[function.Name] != 1 && !slices.Contains(others, function.Name) {
			t.Errorf("%s has %d prices", function.Name, listed[function.Name])
		}
	}
}

const largeValues = `package main
times(text, n) := replace(sprintf(sprintf("%%0%dd", [n]), [0]), "0", text)
copies(value, n) := [value | some _ in numbers.range(1, n)]
wide := times("a", 100000)
shared := copies(copies(copies(copies(1, 300), 300), 300), 300)
nested := json.unmarshal(concat("", [times("[", 3000), json.marshal(wide), times("]", 3000)]))
layers := {n: [n + 1, n + 1] | some n in numbers.range(0, 60)}
`

// evaluateCall returns an expression's value, the meter, and how many bytes were allocated.
func evaluateCall(t *testing.T, expression string) (value any, m *meter, allocated uint64, err error) {
	t.Helper()
	module, err := parse("p.rego", largeValues+"value := "+expression)
	must(t, err)
	compiler := newUserCompiler()
	must(t, compileWithin(compiler, map[string]*ast.Module{"p.rego": module}, defaultLimits))
	query, err := prepare(compiler, "data.main.value", parseConfig().Func)
	must(t, err)
	within := defaultLimits
	within.steps, within.bytes, within.uncounted = 500_000, 64<<20, time.Minute
	g := newGuard(within, make(pool))
	defer close(g.pool)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = g.evaluate(t.Context(), 0, func(ctx context.Context, own *meter) ([]any, error) {
		set, err := query.Eval(ctx, rego.EvalExternalCancel(own), rego.EvalGenerateJSON(own.toJSON))
		if m = own; len(set) > 0 {
			value = set[0].Expressions[0].Value
		}
		return nil, err
	})
	runtime.ReadMemStats(&after)
	return value, m, after.TotalAlloc - before.TotalAlloc, err
}

func TestFunctionsAreRefusedBeforeTheyAllocate(t *testing.T) {
	for _, call := range []string{
		`concat(wide, copies("", 4000))`,
		`sprintf(times("%01000000[1]d", 400), [1])`,
		`sprintf(times("%[1]*[1]d", 400), [1000000])`,
		`sprintf(times("%[1]s", 4000), [wide])`,
		`sprintf("%v", [shared])`,
		`$"{shared}"`,
		`replace(times("a", 4000), "", wide)`,
		`strings.replace_n({"a": wide}, times("a", 4000))`,
		`split(times(wide, 60), "")`,
		`strings.split_n(times(wide, 60), "a", -1)`,
		`indexof_n(times(wide, 60), "aa")`,
		`indexof(times("é", 100000), times("é", 50000))`,
		`regex.replace(times("a", 4000), "a", wide)`,
		`regex.replace(wide, "a+", times("$0", 4000))`,
		`regex.find_all_string_submatch_n(times("()", 100), wide, -1)`,
		`regex.match(times("a{1000}", 100), wide)`,
		`glob.match(wide, [], wide)`,
		`numbers.range(1, 1e12)`,
		`numbers.range_step(1e30, 0, 7)`,
		`net.cidr_expand("::/0")`,
		`net.cidr_contains_matches(copies("10.0.0.0/8", 3000), copies("10.0.0.1", 3000))`,
		`bits.lsh(1, 10000000000)`,
		`units.parse("1e99999") * 2`,
		`product(copies(bits.lsh(1, 3000), 3000))`,
		`array.flatten(copies(copies(1, 5000), 5000))`,
		`object.subset(copies(1, 20000), array.concat(copies(1, 10000), [2]))`,
		`graph.reachable(layers, [0])`,
		`graph.reachable_paths(layers, [0])`,
		`json.marshal(shared)`,
		`json.marshal_with_options(copies(1, 4000), {"indent": wide})`,
		`yaml.marshal(nested)`,
		`json.patch({"a": [1]}, copies({"op": "copy", "from": "/a", "path": "/a/-"}, 40))`,
		`json.unmarshal(concat("", ["[", times(times("0,", 50000), 40), "0]"]))`,
		`yaml.unmarshal(concat("", ["[&a ", wide, times(", *a", 4000), "]"]))`,
		`parse_config("yaml", concat("", ["[&a ", wide, times(", *a", 4000), "]"]))`,
		`urlquery.encode_object({wide: copies("", 4000)})`,
		`rego.parse_module("p", concat("", ["package p\na := [", times("0,", 100000), "0]"]))`,
		`strings.render_template("{{range 1000000000000}}{{end}}", {})`,
		`strings.render_template("{{range 4000}}{{$.a}}{{end}}", {"a": wide})`,
		`strings.render_template("{{$a := .a}}{{range 40}}{{$a = print $a $a}}{{end}}", {"a": "a"})`,
		`strings.render_template("{{printf \"%1000000v\" .a}}", {"a": copies(1, 400)})`,
		`[1 | walk(shared, [_, 0])]`,
		`shared`,
	} {
		t.Run(call, func(t *testing.T) {
			_, m, allocated, err := evaluateCall(t, call)
			if err == nil || m == nil || m.passed == nil || allocated > 256<<20 {
				t.Errorf("allocated %d MiB, and gave %v", allocated>>20, err)
			}
		})
	}
}

func TestOrdinaryCallsKeepTheirMeaning(t *testing.T) {
	for _, claim := range []string{
		`sprintf("%5.1f%% of %[3]q 123456789", [1.25, 2, "a"]) == "  1.2% of \"a\" 123456789"`,
		`count(regex.replace(wide, "^a", wide)) == 199999`,
		`regex.match("^[a-z]{1,63}", wide)`,
		`numbers.range_step(1e30, 1e30 + 4, 2)[2] == 1e30 + 4`,
		`count(net.cidr_expand("10.0.0.0/24")) == 256`,
		`bits.lsh(1, 70) == 1180591620717411303424`,
		`graph.reachable_paths({"a": ["b"], "b": ["a", "c"], "c": []}, ["a"]) == {["a", "b"], ["a", "b", "c"]}`,
		`graph.reachable({"a": ["b"], "b": ["a"], "c": []}, ["a"]) == {"a", "b"}`,
		`yaml.unmarshal("[&a {b: 1}, *a]") == [{"b": 1}, {"b": 1}]`,
		`strings.render_template("{{range .a}}{{printf \"%s,\" .}}{{end}}", {"a": ["x", "y"]}) == "x,y,"`,
		`count(shared) + count(object.get({"a": shared}, "a", [])) + count(array.concat(shared, shared)) == 1200`,
		`[1 | yaml.unmarshal("&a [*a]")] == []`,
		`[1 | strings.render_template("{{", {})] == []`,
		`[1 | numbers.range_step(1, 2, 0)] == []`,
		`[1 | concat(json.unmarshal("1"), json.unmarshal("2"))] == []`,
	} {
		if value, _, _, err := evaluateCall(t, claim); value != true || err != nil {
			t.Errorf("%s gave %v, %v", claim, value, err)
		}
	}
}

func TestCountsAreTheSameEachTime(t *testing.T) {
	const call = `count({json.marshal(x) | walk(layers, x)}) + count(split(wide, "aa"))`
	_, first, _, err := evaluateCall(t, call)
	must(t, err)
	_, second, _, err := evaluateCall(t, call)
	must(t, err)
	if first.steps == 0 || first.bytes == 0 || first.steps != second.steps || first.bytes != second.bytes {
		t.Errorf("%d steps and %d bytes, then %d and %d", first.steps, first.bytes, second.steps, second.bytes)
	}
}

package policy

import (
	"errors"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
	"github.com/open-policy-agent/opa/v1/types"
)

// price says what a call of one of Rego's functions costs.
type price struct {
	// levels is how deep it reads its operands and builds its result. What lies below is shared.
	levels int
	// growth is the most that it allocates for each byte that it reads.
	growth float64
	// effort is the steps that it takes, for each that plain reading would.
	effort float64
	// admits stands before a function whose cost is out of proportion to its operands.
	admits func(m *meter, operands []*ast.Term) bool
}

var (
	// free functions take about the same time for any operand, and build nothing.
	free = price{}
	// scalar ones read no member of a collection.
	scalar  = price{effort: 1}
	shallow = price{levels: 1, growth: 1, effort: 1}
	nested  = price{levels: 2, growth: 1, effort: 1}
	deep    = price{levels: everyLevel, growth: 8, effort: 1}
	// A parser can make a value of every other byte, and a syntax tree several of each.
	parser   = price{levels: everyLevel, growth: valueBytes, effort: 64}
	compiler = price{levels: everyLevel, growth: 32 * valueBytes, effort: 4096}
)

func (p price) with(admits func(*meter, []*ast.Term) bool) price {
	p.admits = admits
	return p
}

// prices lists every function that a policy may call, so that a test notices one that OPA adds.
var prices = []struct {
	price
	names string
}{
	{free, `is_array is_boolean is_null is_number is_object is_set is_string type_name cast_boolean cast_null cast_object
		cast_string startswith endswith object.get internal.member_3 trace internal.print internal.test_case`},
	{scalar, `equal neq lt lte gt gte count contains strings.count`},
	{scalar.with(admitsSearch), `internal.member_2`},
	{shallow, `abs ceil floor round plus minus mul div rem sum product max min sort all any and or set_diff cast_array cast_set
		bits.and bits.or bits.xor bits.negate bits.rsh array.concat array.reverse object.keys object.filter object.remove
		strings.any_prefix_match strings.any_suffix_match trim_prefix trim_suffix trim_space`},
	{price{levels: 1, effort: 1}, `array.slice`},
	{nested, `array.flatten union intersection`},
	{price{growth: 1, effort: 1}, `walk`},
	{deep, `object.union object.union_n json.filter json.remove json.patch json.marshal json.is_valid
		lower upper substring strings.reverse format_int to_number glob.quote_meta internal.template_string
		base64.decode base64.encode base64.is_valid base64url.decode base64url.encode base64url.encode_no_pad hex.decode hex.encode
		urlquery.decode urlquery.encode uri.is_valid uri.parse uuid.parse semver.compare semver.is_valid units.parse units.parse_bytes
		crypto.md5 crypto.sha1 crypto.sha256 crypto.hmac.equal crypto.hmac.md5 crypto.hmac.sha1 crypto.hmac.sha256 crypto.hmac.sha512
		net.cidr_contains net.cidr_intersects net.cidr_is_valid net.cidr_overlap
		time.add_date time.clock time.date time.diff time.format time.parse_duration_ns time.parse_ns time.parse_rfc3339_ns time.weekday`},
	{parser, `json.unmarshal urlquery.decode_object net.cidr_merge providers.aws.sign_req io.jwt.decode
		io.jwt.verify_eddsa io.jwt.verify_es256 io.jwt.verify_es384 io.jwt.verify_es512 io.jwt.verify_hs256 io.jwt.verify_hs384
		io.jwt.verify_hs512 io.jwt.verify_ps256 io.jwt.verify_ps384 io.jwt.verify_ps512 io.jwt.verify_rs256 io.jwt.verify_rs384
		io.jwt.verify_rs512 crypto.parse_private_keys crypto.x509.parse_certificate_request crypto.x509.parse_certificates
		crypto.x509.parse_keypair crypto.x509.parse_rsa_private_key regex.is_valid`},
	{compiler, `rego.parse_module graphql.is_valid graphql.parse graphql.parse_and_verify graphql.parse_query graphql.parse_schema
		graphql.schema_is_valid`},
	{shallow.with(admitsShift), `bits.lsh`},
	{shallow.with(admitsRange), `numbers.range numbers.range_step`},
	{shallow.with(admitsAddresses), `net.cidr_expand`},
	{nested.with(admitsPairs), `net.cidr_contains_matches`},
	{nested.with(admitsReachable), `graph.reachable`},
	{nested.with(admitsPaths), `graph.reachable_paths`},
	{deep.with(admitsSubset), `object.subset`},
	{nested.with(admitsConcat), `concat`},
	{deep.with(admitsFormat), `sprintf`},
	{deep.with(admitsReplace), `replace`},
	{deep.with(admitsReplacements), `strings.replace_n`},
	{deep.with(admitsSplit), `split strings.split_n`},
	{deep.with(admitsScan), `indexof trim trim_left trim_right`},
	{deep.with(admitsIndexes), `indexof_n`},
	{deep.with(admitsMatch), `regex.match re_match regex.template_match regex.globs_match`},
	{deep.with(admitsGlob), `glob.match`},
	{deep.with(admitsMatches), `regex.split regex.find_n regex.find_all_string_submatch_n`},
	{deep.with(admitsRegexReplace), `regex.replace`},
	{deep.with(admitsQuery), `urlquery.encode_object`},
	{deep.with(admitsIndentedJSON), `json.marshal_with_options`},
	{price{levels: everyLevel, growth: 8, effort: 64, admits: admitsIndentedYAML}, `yaml.marshal`},
	{parser.with(admitsAliases), `yaml.unmarshal yaml.is_valid`},
	{deep.with(admitsTemplate), `strings.render_template`},
}

// meterFunctions puts each of OPA's functions behind its price. OPA has one table of them for the
// whole process, and takes no other for a single query.
var meterFunctions = sync.OnceFunc(func() {
	for _, row := range prices {
		for name := range strings.FieldsSeq(row.names) {
			if declared := ast.BuiltinMap[name]; row.effort > 0 {
				// Else it would be called without the context, which holds the meter.
				declared.CanSkipBctx = false
				topdown.RegisterBuiltinFunc(name, row.charge(declared.Decl, topdown.GetBuiltin(name)))
			}
		}
	}
})

// errStopped unwinds an evaluation whose meter holds the reason.
var errStopped = errors.New("the evaluation was stopped")

func (p price) charge(declared *types.Function, call topdown.BuiltinFunc) topdown.BuiltinFunc {
	arity, builds := declared.Arity(), p.growth > 0 && types.Compare(declared.Result(), types.B) != 0
	return func(context topdown.BuiltinContext, operands []*ast.Term, yield func(*ast.Term) error) error {
		m, ok := context.Context.Value(meterKey{}).(*meter)
		switch {
		case !ok:
			return call(context, operands, yield)
		case !p.allows(m, operands[:arity]):
			return topdown.Halt{Err: errStopped}
		case !builds:
			return call(context, operands, yield)
		}
		return call(context, operands, func(result *ast.Term) error {
			if !m.keep(m.measure(p.levels, result)) {
				return topdown.Halt{Err: errStopped}
			}
			return yield(result)
		})
	}
}

// allows is asked before the function allocates anything.
func (p price) allows(m *meter, operands []*ast.Term) bool {
	read := m.measure(p.levels, operands...)
	return m.reserve(read.bytes*p.growth) && m.spend(read.steps()*p.effort) && (p.admits == nil || p.admits(m, operands))
}

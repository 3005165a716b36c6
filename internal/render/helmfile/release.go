package helmfile

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// Release is one release in one environment.
type Release struct {
	// Name, Namespace and Context are empty where they are not given, or unknown.
	Name, Namespace, Context string
	// File is the helmfile that applies it.
	File string
	// Chart is a local folder or archive, and Remote a chart of a repository. Neither is set for one that cannot be found.
	Chart  string
	Remote *vendored.Remote
	// HelmBinary is the program that is run as Helm.
	HelmBinary string

	// Values are JSON. SetValues and SetStrings override them.
	Values                []byte
	SetValues, SetStrings []string
	APIVersions           []string
	// ValuesUnknown is true when some values are not known. UnknownKeys lead to them; without any, they may be anywhere.
	ValuesUnknown bool
	UnknownKeys   []string
	// IsGuess is true when any of its objects may be applied otherwise, or not at all.
	IsGuess bool
	// HasHooks is true when helmfile runs programs around it, which may make other objects.
	HasHooks bool

	CreatesNamespace, Waits, TakesOwnership, SkipsCRDs, SkipsSchema, ClientSide bool
	// Needs are the releases that it comes after.
	Needs []Need
	// Findings are about its values and fields, and ChartFindings say why it has no chart.
	Findings, ChartFindings []finding.Finding
	// Places says where each field of its declaration is written.
	Places map[string]source.Position

	declaration *manifest.Object
	needs       []writtenNeed
}

// definition is a release as it is written, with all that it inherits.
type definition struct {
	*state
	*report
	layers layers
	data   scope
}

func (s *state) addReleases(helmBinary string) {
	var added []int
	for _, entry := range s.list("releases") {
		if entry.Map() == nil {
			s.skip(entry.at(), "this release cannot be worked out")
			continue
		}
		if len(s.out.Releases) >= maxReleases {
			s.add(limitExceeded(entry.at(), pastLimit(maxReleases, "releases")))
			s.isGuess = true
			break
		}
		d := &definition{state: s, report: &report{isGuess: s.isGuess}}
		d.layers = slices.Concat(s.all().below("helmDefaults"), d.inherit(entry, s.list("defaultInherit"), 0))
		release := d.identify(entry)
		if !d.isInstalled() {
			s.idle = append(s.idle, release)
			continue
		}
		release.HelmBinary = helmBinary
		d.describe(release)
		for _, earlier := range s.previous {
			release.Needs = append(release.Needs, Need{Release: earlier})
		}
		added, s.out.Releases = append(added, len(s.out.Releases)), append(s.out.Releases, release)
	}
	if len(added) > 0 {
		s.previous = added
	}
}

// inherit returns the layers of the templates that a release inherits, and its own.
func (d *definition) inherit(own node, defaults []node, depth int) (inherited layers) {
	entries := own.get("inherit").items()
	nameOf := func(entry node) string { return cmp.Or(entry.get("template").scalar(), entry.scalar()) }
	defaults = slices.DeleteFunc(slices.Clone(defaults), func(name node) bool {
		return slices.ContainsFunc(entries, func(entry node) bool { return nameOf(entry) == nameOf(name) })
	})
	for _, entry := range append(defaults, entries...) {
		template := d.all().below("templates").last(nameOf(entry))
		if template.Map() == nil || depth > maxNesting {
			d.skip(entry.at(), "this template is not in the input, or inherits itself")
			return append(inherited, own)
		}
		except := entry.get("except").Texts()
		for _, layer := range d.inherit(template, nil, depth+1) {
			inherited = append(inherited, layer.keeping(func(key string) bool { return !slices.Contains(except, key) }))
		}
	}
	return append(inherited, own)
}

// render runs the template that a text of a release may be.
func (d *definition) render(r *report, at node, written string) string {
	if !strings.Contains(written, "{{") {
		return written
	}
	out, isRun := d.expand(r, d.dir, text{body: written, start: at.at()}, d.data)
	if !isRun {
		return unknown
	}
	return strings.TrimSpace(out.body)
}

func (d *definition) textOf(n node) string { return d.render(d.report, n, n.scalar()) }

// identify works out the fields that templates see as .Release, which may refer to each other.
func (d *definition) identify(entry node) *Release {
	const passes = 6
	all := d.all()
	fields := map[string]node{
		"Name": d.layers.last("name"), "ChartVersion": d.layers.last("version"),
		"Namespace": slices.Concat(d.layers, all).last("namespace"), "Chart": slices.Concat(d.layers, all).last("chart"),
		"KubeContext": slices.Concat(all.below("helmDefaults"), all.below("environments").below(d.environment), d.layers[len(all.below("helmDefaults")):], all).last("kubeContext"),
	}
	labelLayers := slices.Concat(d.layers.below("labels"), all.below("commonLabels"))
	about, labels := scope{}, map[string]any{}
	d.data = d.scope()
	d.data["Release"], d.data["KubeContext"], d.data["Chart"] = about, all.last("kubeContext").scalar(), all.last("chart").scalar()
	for name, field := range fields {
		about[name] = field.scalar()
	}
	for _, key := range labelLayers.keys() {
		labels[key] = labelLayers.last(key).scalar()
	}
	about["Labels"] = labels
	var outcome *report
	for pass, changed := 0, true; changed && pass < passes; pass++ {
		outcome, changed = &report{isGuess: d.isGuess}, false
		update := func(in map[string]any, key string, field node) {
			now := d.render(outcome, field, field.scalar())
			in[key], changed = now, changed || in[key] != now
		}
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			update(about, name, fields[name])
		}
		for _, key := range labelLayers.keys() {
			update(labels, key, labelLayers.last(key))
		}
	}
	d.absorb(outcome)

	textOf := func(name string) string {
		if value, _ := about[name].(string); !strings.Contains(value, "{{") {
			return value
		}
		return unknown
	}
	release := &Release{
		Name: known(textOf("Name")), Namespace: known(textOf("Namespace")), Context: known(textOf("KubeContext")), File: d.file,
		Places: map[string]source.Position{"": entry.at()},
	}
	// Two releases of an unknown name or context may seem to clash, and never meet.
	d.isGuess = d.isGuess || release.Name == "" || isUnknown(textOf("KubeContext"))
	for field, name := range map[string]string{"metadata.name": "Name", ChartField.String(): "Chart"} {
		if fields[name].Exists() {
			release.Places[field] = fields[name].at()
		}
	}
	if fields["Chart"].Exists() {
		d.findChart(release, fields["Chart"], textOf("Chart"), textOf("ChartVersion"))
	} else {
		release.ChartFindings = []finding.Finding{Skipped(entry.at(), "this release names no chart")}
	}
	return release
}

// flag reads a boolean, or the template that stands for it.
func (d *definition) flag(key string, otherwise bool) bool {
	field := d.layers.last(key + "Template")
	if !field.Exists() {
		field = d.layers.last(key)
	}
	switch strings.ToLower(d.textOf(field)) {
	case "true":
		return true
	case "false":
		return false
	case "", "auto":
	default:
		d.skip(field.at(), key+" cannot be worked out")
	}
	return otherwise
}

// isInstalled is true where that is unknown, and the release is then a guess.
func (d *definition) isInstalled() bool {
	condition := d.layers.last("condition")
	if !d.flag("installed", true) {
		return false
	}
	if !strings.HasSuffix(condition.scalar(), ".enabled") || d.layers.last("conditionTemplate").Exists() {
		return d.flag("condition", true)
	}
	holder := manifest.NewValue(d.stateValues()).Get(strings.Split(strings.TrimSuffix(condition.scalar(), ".enabled"), ".")...)
	if holder.Map() == nil || isUnknown(holder.Get("enabled").Data()) {
		d.skip(condition.at(), "nothing in the input settles this condition")
		return true
	}
	return holder.Get("enabled").Bool()
}

func (d *definition) describe(release *Release) {
	release.CreatesNamespace, release.Waits = d.flag("createNamespace", true), d.flag("wait", false) || d.flag("atomic", false)
	release.TakesOwnership, release.SkipsCRDs = d.flag("takeOwnership", false), d.flag("skipCRDs", false)
	release.SkipsSchema, release.ClientSide = d.flag("skipSchemaValidation", false), !d.flag("serverSide", true)
	for _, version := range append(d.layers.list("apiVersions"), d.list("apiVersions")...) {
		release.APIVersions = append(release.APIVersions, version.scalar())
	}
	for _, need := range d.layers.list("needs") {
		release.needs = append(release.needs, writtenNeed{d.textOf(need), need.at()})
	}
	for _, hook := range append(d.layers.list("hooks"), d.list("hooks")...) {
		d.note(hook.at(), "hooks are not run")
		release.HasHooks = true
	}
	checkFields(d.report, d.layers, releaseFields)
	checkFlags(d.report, append(d.layers.list("args"), d.layers.list("syncArgs")...))

	values := d.readValues(release.Places)
	keys, isAnywhere := unknownKeys(manifest.NewValue(values))
	for _, entry := range slices.Concat(d.layers.list("setTemplate"), d.layers.list("set")) {
		keys = append(keys, d.assign(release, &release.SetValues, entry)...)
	}
	for _, entry := range d.layers.list("setString") {
		keys = append(keys, d.assign(release, &release.SetStrings, entry)...)
	}
	var err error
	if release.Values, err = json.Marshal(values); err != nil {
		d.skip(release.Places[""], "the values of this release are not JSON data")
	}
	release.IsGuess, release.Findings = d.isGuess, d.findings
	if release.ValuesUnknown = d.isGuess || isAnywhere || len(keys) > 0; !d.isGuess && !isAnywhere {
		release.UnknownKeys = sortedSet(keys)
	}
}

func (d *definition) readValues(places map[string]source.Position) map[string]any {
	values, prefix := &valueSet{report: d.report, places: places}, d.layers.last("valuesPathPrefix").scalar()
	from := valueSource{
		state: d.state, data: d.data, name: func(entry node) string { return prefix + d.textOf(entry) },
		handler: slices.Concat(d.all(), d.layers).last("missingFileHandler").scalar(),
	}
	for _, entry := range d.layers.list("valuesTemplate") {
		if entry.Map() == nil {
			from.read(values, entry)
			continue
		}
		values.add(entry, func(leaf any) any {
			if written, isText := leaf.(string); isText {
				return d.render(d.report, entry, written)
			}
			return leaf
		})
	}
	for _, entry := range d.layers.list("values") {
		from.read(values, entry)
	}
	for _, entry := range d.layers.list("secrets") {
		from.readSecret(values, entry)
	}
	return values.merged
}

// assign adds an entry of set to a list. It returns the keys of its name if the value is unknown.
func (d *definition) assign(release *Release, list *[]string, entry node) []string {
	read := func(field node) string {
		switch written := field.scalar(); {
		case isSecretReference(written):
			return d.note(field.at(), "a ref+ value comes from a secret store")
		case slices.ContainsFunc(entry.Path(), func(step manifest.Segment) bool { return step.Key == "setTemplate" }):
			return d.textOf(field)
		default:
			return written
		}
	}
	name, value := read(entry.get("name")), escape(read(entry.get("value")))
	switch file, items := entry.get("file"), entry.get("values").items(); {
	case known(name) == "":
		d.skip(entry.at(), "the name of this value cannot be worked out")
		return nil
	case value != "":
	case file.Exists():
		list, value = &release.SetStrings, unknown
		if names := d.find(d.report, d.dir, file, read(file), ""); len(names) > 0 {
			value = escapeAll(d.open(names[0]).Text)
		}
	case len(items) > 0:
		var texts []string
		for _, item := range items {
			texts = append(texts, escape(read(item)))
		}
		value = "{" + strings.Join(texts, ",") + "}"
	default:
		return nil
	}
	if *list = append(*list, escape(name)+"="+value); !isUnknown(value) {
		return nil
	}
	return strings.FieldsFunc(name, func(c rune) bool { return strings.ContainsRune(`.[]\`, c) })
}

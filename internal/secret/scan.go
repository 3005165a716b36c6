package secret

import (
	"slices"
	"strings"
)

// zone says what the values in a part of a document are.
type zone int

const (
	// public values are written for all to see.
	public zone = iota
	// chartValues are a chart's, any of which a template may put into a Secret.
	chartValues
	// undecided values are not hidden, and are no proof that a value is public.
	undecided
	// These are the fields of a Secret, its metadata, its labels and annotations, and a secretGenerator.
	secretTop
	secretMetadata
	secretLabels
	generator
	// generatorFiles name the files that a secretGenerator reads.
	generatorFiles
	// entries have public keys and secret values.
	entries
	// sealed is the inside of a secret value, where what looks like a key is secret too.
	sealed
)

var (
	valuesKeys       = []string{"values", "valuesinline", "valuesobject", "valuescontent", "parameters", "set", "substitute"}
	secretFields     = []string{"apiversion", "kind", "type", "immutable"}
	metadataFields   = []string{"name", "namespace", "generatename", "uid", "resourceversion", "creationtimestamp", "generation", "selflink"}
	metadataSections = []string{"labels", "annotations", "ownerreferences", "finalizers", "managedfields"}
	generatorFields  = []string{"name", "namespace", "type", "behavior", "apiversion", "kind"}
)

// value is one secret text.
type value struct {
	text string
	line int
	// isPart is true for what is, or may be, only a piece of a value.
	isPart bool
}

// scan is what one file or object holds.
type scan struct {
	values []value
	// inPublic and inChartValues are the texts of those zones, a line each.
	inPublic, inChartValues []byte
	// generatorInputs are the files that its secretGenerators read, as they are written.
	generatorInputs []string
	// copies is true if a replacement or a var reads a secret value.
	copies bool
	// isRendered is true for an object, whose keys may have been made of values.
	isRendered bool
	depth      int
}

// readFile scans each document of a text. Those that are no manifest are of the zone given.
func (s *scan) readFile(text string, other zone) {
	for line := 1; text != ""; {
		length := len(text)
		if end := strings.Index(text, "\n---"); end >= 0 {
			length = end + 1
		}
		document := text[:length]
		// Schemas are most of the bytes of a repository, and hold no values.
		if schema := strings.Index(document, "openAPIV3Schema:"); schema >= 0 && strings.Contains("\n"+document[:schema], "\nkind: CustomResourceDefinition") {
			document = document[:schema]
		}
		root, in := outline(strings.TrimPrefix(document, "---"), line), other
		if in == chartValues && root.get("apiVersion") != nil {
			in = public
		}
		s.visit(root, in)
		line, text = line+strings.Count(text[:length], "\n"), text[length:]
	}
}

// visit takes the value and the children of a node to be of a zone.
func (s *scan) visit(n *node, in zone) {
	if n.isComment && (in != sealed || n.value == "") {
		return
	}
	if in < secretTop && isSecret(n) {
		in = secretTop
	} else if in < secretTop && strings.EqualFold(n.text("kind"), "SecretGenerator") {
		in = generator
	}
	s.readValue(n, in)
	if n.isText && in == chartValues {
		in = undecided
	}
	holdsValue := in < secretTop && n.get("value") != nil && introducesSecret(n)
	for _, child := range n.children {
		switch {
		case in == sealed || in > undecided && n.isText:
			s.hide(value{child.key, child.line, true})
			s.visit(child, sealed)
		case holdsValue && strings.EqualFold(child.key, "value"):
			s.visit(child, entries)
		case child.key == "":
			child.makesConfigMap = resembles(n.key, "configmapgenerator")
			s.visit(child, in)
		default:
			s.readKey(child, in)
			s.visit(child, s.zoneOf(child, n, in))
		}
	}
}

// zoneOf returns the zone of an entry's value, given that of its mapping.
func (s *scan) zoneOf(entry, parent *node, in zone) zone {
	key := strings.ToLower(entry.key)
	isLeaf := !slices.ContainsFunc(entry.children, func(child *node) bool { return !child.isComment && !isVariable(child.value) })
	holdsText := entry.isText || entry.value != ""
	switch {
	case !holdsText && (resembles(key, "stringdata") || key == "data" && in > undecided):
		return entries
	case in == entries:
		return sealed
	case in == secretTop && key == "metadata":
		return secretMetadata
	case in == secretMetadata && (key == "labels" || key == "annotations"):
		return secretLabels
	case in == secretLabels && isLeaf && key != lastApplied && !isCredential(entry.key, entry.value),
		in == secretTop && key == "sops", in == secretMetadata && slices.Contains(metadataSections, key), in == generator && (key == "options" || key == "metadata"):
		return undecided
	case isLeaf && (in == secretTop && slices.Contains(secretFields, key) || in == secretMetadata && slices.Contains(metadataFields, key) ||
		in == generator && slices.Contains(generatorFields, key)):
		return public
	case in == generator && (key == "files" || key == "envs" || key == "env"):
		return generatorFiles
	case in >= secretTop:
		return entries
	case resembles(key, "secretgenerator"):
		return generator
	case key == "stringdata", key == "literals" && !parent.makesConfigMap && parent.text("kind") != "ConfigMapGenerator":
		return entries
	case holdsText && isCredential(entry.key, entry.value):
		return sealed
	case key == "source" || key == "objref":
		field := entry.text("fieldPath")
		if reference := parent.get("fieldref"); reference != nil {
			field = reference.text("fieldPath")
		}
		s.copies = s.copies || MayBeAt(entry.text("kind"), field)
	case in == public && slices.Contains(valuesKeys, key):
		return chartValues
	}
	return in
}

// isSecret reports whether a mapping is a Secret or a patch to one, however it is misspelt. A
// reference to a Secret has its kind too, but a name beside it.
func isSecret(n *node) bool {
	kind, isObject := n.text("kind"), n.get("metadata") != nil
	if resembles(kind, "secret") {
		return isObject || n.get("data") != nil || n.get("apiVersion") != nil && n.get("name") == nil
	}
	if data := n.get("data"); data == nil || resembles(kind, "configmap") {
		return false
	}
	return (isObject || n.get("apiVersion") != nil) && (!isKey(kind) || n.text("apiVersion") == "v1")
}

// introducesSecret reports whether the entry "value" of a mapping is secret: that of a variable
// named like a password, or of a JSON patch to a Secret's data.
func introducesSecret(n *node) bool {
	target := strings.ToLower(n.text("path"))
	return target == "/data" || strings.HasPrefix(target, "/data/") || strings.HasPrefix(target, "/stringdata") ||
		slices.ContainsFunc([]string{n.text("name"), n.key, target}, func(name string) bool { return isCredential(name, n.text("value")) })
}

func (s *scan) readKey(entry *node, in zone) {
	switch key := entry.key; {
	case in < secretTop:
		s.show(key, in)
	case in == secretLabels:
		s.show(key, public)
	case !isKey(key) && (s.isRendered || strings.ContainsAny(key, "=:")):
		s.readAssignment(key, entry.line)
	case !s.isRendered:
		s.show(key, public)
	// A value of several lines that a template did not indent ends up as keys.
	case in != entries || entry.value == "" || isDigit(entry.value[0]):
		known := slices.Concat(secretFields, metadataFields, metadataSections, []string{"metadata", "data", "stringdata", "sops"})
		if !slices.Contains(known, strings.ToLower(key)) {
			s.hide(value{key, entry.line, true})
		}
	}
}

func (s *scan) readValue(n *node, in zone) {
	switch text := n.value; {
	case text == "":
	case in < secretTop && s.depth < maxNesting && (strings.Contains(text, "\n") || opensFlow(text)):
		s.readNested(n, in)
	case in < secretTop:
		from := 0
		for start, end := range credentialsIn(text) {
			s.show(text[from:start], in)
			s.hide(value{text: text[start:end], line: n.line})
			from = end
		}
		s.show(text[from:], in)
	case in == generatorFiles:
		key, file, hasKey := strings.Cut(text, "=")
		if !hasKey {
			file = key
		}
		if s.generatorInputs = append(s.generatorInputs, file); looksLikePath(file) || file == key && isKey(file) {
			s.show(text, public)
		} else {
			s.readAssignment(text, n.line)
		}
	case in != sealed && n.key == "":
		s.readAssignment(text, n.line)
	default:
		s.hide(value{text: text, line: n.line})
	}
}

// maxNesting is how many strings deep a document is looked for.
const maxNesting = 3

// readNested scans a string that holds a document of its own, such as an inline patch.
func (s *scan) readNested(n *node, in zone) {
	first := len(s.values)
	if in == chartValues {
		in = undecided
	}
	s.depth++
	s.readFile(n.value, in)
	s.depth--
	for i := first; i < len(s.values); i++ {
		s.values[i].line = n.line
	}
}

// readAssignment reads what should be key=value. Anything else may be a value, or a line of one.
func (s *scan) readAssignment(text string, line int) {
	length := span(text, isKeyByte)
	rest := strings.TrimLeft(text[length:], " ")
	if length > 0 && rest != "" && (rest[0] == ':' || rest[0] == '=' && (strings.Trim(rest, "=") != "" || text == strings.ToUpper(text))) {
		s.show(text[:length], public)
		text = scalar(strings.TrimSpace(rest[1:])) + "\n" + rest[1:]
	}
	for form := range strings.SplitSeq(text, "\n") {
		s.hide(value{text: form, line: line})
	}
}

func (s *scan) hide(v value) {
	for text := v.text; text != ""; {
		var variable string
		v.text, variable, text = cutVariable(text)
		if s.show(variable, public); strings.TrimSpace(v.text) != "" {
			s.values = append(s.values, v)
		}
	}
}

func (s *scan) show(text string, in zone) {
	switch {
	case text == "" || s.isRendered:
	case in == public:
		s.inPublic = append(append(s.inPublic, text...), '\n')
	case in == chartValues:
		s.inChartValues = append(append(s.inChartValues, text...), '\n')
	}
}

// Lines returns the numbers of the lines of a file that hold a secret value.
func Lines(text string) map[int]bool {
	var s scan
	s.readFile(text, public)
	lines := map[int]bool{}
	for _, v := range s.values {
		if !isCommon(v.text) {
			lines[v.line] = true
		}
	}
	return lines
}

// MayBeAt reports whether a secret value may be at the field that a replacement or a var reads, in
// an object of a kind. An empty kind is any, and an empty field is the name.
func MayBeAt(kind, field string) bool {
	isName := field == "" || field == "metadata.name" || field == "metadata.namespace"
	return !isName && (kind == "" || resembles(kind, "secret") ||
		slices.ContainsFunc(strings.FieldsFunc(field, func(char rune) bool { return strings.ContainsRune(".[]", char) }), NamesCredential))
}

package edit

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// secretKeys hold a Secret's values wherever they stand, or values that may be put into one.
var secretKeys = []string{
	"stringdata", "secretgenerator", "literals", "valuesinline", "valuesobject", "valuescontent", "substitute",
	"kubectl.kubernetes.io/last-applied-configuration",
}

// SecretLines returns the lines that may hold a Secret's values. In doubt, a line is among them.
func (f *File) SecretLines() map[int]bool {
	secret := map[int]bool{}
	for i, first := range f.firstLines[:len(f.firstLines)-1] {
		d := f.document(first, f.firstLines[i+1])
		if d.root == nil || d.hasAliases && mentionsSecret(d.textOf(d.first, d.end-1)) {
			d.hide(secret, d.first, d.end-1)
		} else {
			d.findSecrets(secret, d.root, d.first, d.end-1)
		}
	}
	return secret
}

func (d *document) textOf(first, last int) string {
	return d.text[d.lineStarts[first-1]:d.lineStarts[last]]
}

func (d *document) hide(secret map[int]bool, first, last int) {
	for n := first; n <= last; n++ {
		secret[n] = secret[n] || d.line(n) != "---"
	}
}

// findSecrets looks at a node that lies, with the comments around it, from line first to last.
func (d *document) findSecrets(secret map[int]bool, n *yaml.Node, first, last int) {
	if d.isSecret(n) {
		d.hideSecret(secret, n, first, last)
		return
	}
	if n.Kind == yaml.ScalarNode && strings.ContainsAny(n.Value, "\n{") && mentionsSecret(n.Value) {
		d.hide(secret, first, last)
	}
	stride := 1
	if n.Kind == yaml.MappingNode {
		stride = 2
	}
	for i := 0; i < len(n.Content); i += stride {
		from, to := n.Content[i].Line, last
		if n.Kind == yaml.DocumentNode {
			from = first
		}
		if i+stride < len(n.Content) {
			// In flow style, the next entry may share a line with this one's end.
			if to = n.Content[i+stride].Line; !isFlow(n) || (Entry{doc: d, key: n.Content[i+stride]}).startsLine() {
				to--
			}
		}
		if stride == 2 && slices.Contains(secretKeys, strings.ToLower(n.Content[i].Value)) {
			d.hide(secret, from+d.bareKeyLines(n.Content[i]), to)
		} else {
			d.findSecrets(secret, n.Content[i+stride-1], from, to)
		}
	}
}

// bareKeyLines is 1 for a key that has its line to itself, and otherwise 0.
func (d *document) bareKeyLines(key *yaml.Node) int {
	if strings.TrimSpace(d.line(key.Line)) == key.Value+":" {
		return 1
	}
	return 0
}

// isSecret reports whether a mapping is a Secret, perhaps misspelt, or a JSON patch to one's data.
func (d *document) isSecret(n *yaml.Node) bool {
	text := map[string]string{}
	for _, entry := range d.entries(n) {
		text[strings.ToLower(entry.Key())] = strings.ToLower(entry.Text())
	}
	_, hasData := text["data"]
	_, hasMetadata := text["metadata"]
	return strings.HasSuffix(text["kind"], "secret") && (hasMetadata || len(text) > 3) || hasData && text["kind"] != "configmap" ||
		text["op"] != "" && (strings.HasPrefix(text["path"], "/data") || strings.HasPrefix(text["path"], "/stringdata"))
}

// hideSecret spares the lines that say only what the Secret is and what it is called.
func (d *document) hideSecret(secret map[int]bool, n *yaml.Node, first, last int) {
	d.hide(secret, first, last)
	spare := func(entry Entry, public ...string) {
		line := strings.TrimLeft(d.line(entry.key.Line), " -")
		if line == entry.Key()+":" || slices.Contains(public, entry.Key()) && line == entry.Key()+": "+entry.Text() {
			secret[entry.key.Line] = false
		}
	}
	for _, entry := range d.entries(n) {
		spare(entry, "apiVersion", "kind", "type", "immutable")
		if entry.Key() == "metadata" {
			for _, field := range d.entries(entry.value) {
				spare(field, "name", "namespace")
			}
		}
	}
}

// mentionsSecret judges text that is not taken apart, such as an inline patch.
func mentionsSecret(text string) bool {
	text = strings.NewReplacer(`"`, "", "'", "", " ", "").Replace(strings.ToLower(text))
	return slices.ContainsFunc([]string{"kind:secret", "stringdata", "path:/data", "secretgenerator", "\ndata:", ",data:", "{data:"},
		func(mark string) bool { return strings.Contains(text, mark) })
}

// IsEncrypted reports whether SOPS encrypted any of the file, whose checksum an edit would break.
func (f *File) IsEncrypted() bool {
	return strings.Contains(f.text, "ENC[AES256_GCM,") && (strings.Contains(f.text, "\nsops:") || strings.Contains(f.text, `"sops":`))
}

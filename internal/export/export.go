// Package export writes the objects of bundles as their appliers would send them.
package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/atomicfile"
	"github.com/slipway-lint/slipway/internal/rehearsal"
	"github.com/slipway-lint/slipway/internal/report/escape"
	"github.com/slipway-lint/slipway/internal/secret"
)

// Formats returns the name of each format.
func Formats() []string { return []string{"yaml", "json"} }

// Writer encodes objects.
type Writer struct {
	Format  string
	Secrets *secret.Mask
	// ShowsSecrets leaves the objects unmasked.
	ShowsSecrets bool
}

// Encode returns the objects of runs as one stream of YAML documents, or as one JSON List.
func (w Writer) Encode(runs ...*rehearsal.Run) ([]byte, error) {
	var out bytes.Buffer
	items := []any{}
	for _, run := range runs {
		for _, step := range run.Steps {
			if step.Skipped || !step.Object.Unreached.IsZero() {
				continue
			}
			object := step.Sent()
			var content any = object.Content
			if !w.ShowsSecrets {
				content = w.Secrets.In(object).Show(object.Root())
			}
			if w.Format == "json" {
				items = append(items, content)
				continue
			}
			text, err := yaml.Marshal(content)
			if err != nil {
				return nil, w.Secrets.Error(fmt.Errorf("writing %s: %w", step.Item.ID, err))
			}
			origin := fmt.Sprintf("cluster %s, bundle %s", run.Bundle.ClusterName(), run.Bundle.Name)
			fmt.Fprintf(&out, "---\n# %s\n%s", escape.Terminal(w.Secrets.Name(origin)), text)
		}
	}
	if w.Format != "json" {
		return out.Bytes(), nil
	}
	text, err := json.MarshalIndent(map[string]any{"apiVersion": "v1", "kind": "List", "items": items}, "", "  ")
	return []byte(escape.JSON(string(text)) + "\n"), err
}

var unfitForName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^A-Za-z0-9_-]+`) })

// longestName leaves room for a number and an extension, where a file system takes 255 bytes.
const longestName = 200

// Files returns a file for each run, CLUSTER/BUNDLE.FORMAT. No name leads out of the folder, and no two differ only in case.
func (w Writer) Files(runs []*rehearsal.Run) ([]atomicfile.File, error) {
	plain := func(name string) string {
		name = strings.Trim(unfitForName().ReplaceAllString(w.Secrets.Name(name), "-"), "-")
		if name == "" {
			return "root"
		}
		return name[max(0, len(name)-longestName):]
	}
	var files []atomicfile.File
	taken, mode := map[string]bool{}, fs.FileMode(0o644)
	if w.ShowsSecrets {
		mode = 0o600
	}
	for _, run := range runs {
		if len(run.Steps) == 0 {
			continue
		}
		stem := path.Join(plain(run.Bundle.ClusterName()), plain(run.Bundle.Name))
		name := stem
		for number := 2; taken[strings.ToLower(name)]; number++ {
			name = fmt.Sprintf("%s-%d", stem, number)
		}
		text, err := w.Encode(run)
		if err != nil {
			return nil, err
		}
		taken[strings.ToLower(name)] = true
		files = append(files, atomicfile.File{Name: name + "." + w.Format, Text: text, Mode: mode})
	}
	return files, nil
}

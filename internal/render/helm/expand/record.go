package expand

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/slipway-lint/slipway/internal/source"
)

// Oversize describes a release whose record does not fit the Secret that Helm keeps it in.
type Oversize struct {
	Bytes int
	// Chart is the top of the chart, and Largest that of the file which adds most to the record.
	Chart, Largest source.Position
}

// record is what Helm stores of a release, less a few hundred bytes of names and dates. It holds no
// file of a subchart.
type record struct {
	Chart    chart.Chart    `json:"chart"`
	Config   map[string]any `json:"config"`
	Manifest string         `json:"manifest"`
}

// measureRecord returns nil for a release that fits. The templates are those from before rendering.
func (r *run) measureRecord(templates []*common.File) *Oversize {
	stored := record{Chart: *r.root, Config: r.given}
	stored.Chart.Templates = templates
	stored.Chart.Files = slices.DeleteFunc(slices.Clone(r.root.Files), func(file *common.File) bool {
		return slices.Contains(r.input.OmittedExtensions, path.Ext(file.Name))
	})
	where := r.homeOf(r.root)
	parts, size := map[source.Position][]byte{}, len(r.root.Schema)+len(r.input.Values)
	add := func(at source.Position, data []byte) {
		parts[at], size = append(slices.Clip(parts[at]), data...), size+len(data)
	}
	for _, file := range slices.Concat(templates, stored.Chart.Files) {
		add(where.top(file.Name), file.Data)
	}
	add(where.top("values.yaml"), rawFile(r.root, "values.yaml"))
	for _, file := range r.input.ValueFiles {
		add(source.Position{File: file.Name, Line: 1, Column: 1}, file.Data)
	}
	var text strings.Builder
	for _, rendered := range r.output.Manifests {
		if !rendered.IsCRD {
			add(rendered.Home, rendered.Text)
			text.WriteString("---\n# Source: " + rendered.Name + "\n" + string(rendered.Text) + "\n")
		}
	}
	if size < corev1.MaxSecretSize/2 {
		return nil
	}
	stored.Manifest = text.String()
	data, err := json.Marshal(stored)
	// Helm's own level is slow, and only ever gives less.
	if err != nil || encodedSize(data, gzip.BestSpeed) <= corev1.MaxSecretSize {
		return nil
	}
	found := &Oversize{Bytes: encodedSize(data, gzip.BestCompression), Chart: r.rootTop()}
	if found.Bytes <= corev1.MaxSecretSize {
		return nil
	}
	most := 0
	for _, at := range slices.SortedFunc(maps.Keys(parts), source.Position.Compare) {
		if share := encodedSize(parts[at], gzip.BestSpeed); share > most {
			most, found.Largest = share, at
		}
	}
	return found
}

func encodedSize(data []byte, level int) int {
	var packed bytes.Buffer
	// The level is valid, and a buffer takes every write.
	writer, _ := gzip.NewWriterLevel(&packed, level)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return base64.StdEncoding.EncodedLen(packed.Len())
}

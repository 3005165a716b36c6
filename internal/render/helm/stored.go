package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"

	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/source"
)

// RecordType is that of the Secrets in which Helm keeps its releases.
const RecordType = "helm.sh/release.v1"

// Stored is a release as Helm has recorded it.
type Stored struct {
	// Objects are those of its manifest. Each is placed at the record.
	Objects []*manifest.Object
	// IsServerSide is true when Helm applied it on the server, and so upgrades it there.
	IsServerSide bool
}

// ReadStored returns the release in a Secret, and false if the Secret was saved without its values.
func ReadStored(record *manifest.Object) (Stored, bool) {
	data := []byte(record.Get("stringData", "release").Text())
	if len(data) == 0 {
		data, _ = base64.StdEncoding.DecodeString(record.Get("data", "release").Text())
	}
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(data)))
	if err != nil {
		return Stored{}, false
	}
	var release struct {
		Manifest    string `json:"manifest"`
		ApplyMethod string `json:"apply_method"`
	}
	if json.NewDecoder(io.LimitReader(unpacked, source.MaxFileSize)).Decode(&release) != nil {
		return Stored{}, false
	}
	objects := manifest.Read("", []byte(release.Manifest), manifest.Helm).Objects
	for _, object := range objects {
		object.Origin = recordOrigin{record}
	}
	return Stored{Objects: objects, IsServerSide: release.ApplyMethod == "ssa"}, true
}

type recordOrigin struct{ record *manifest.Object }

func (o recordOrigin) Locate(manifest.Path) manifest.Place {
	place := o.record.Locate(manifest.NewPath("metadata", "name"))
	place.Literal = false
	return place
}

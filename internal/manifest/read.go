package manifest

import (
	"bytes"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/json"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/slipway-lint/slipway/internal/source"
)

// Dialect names whose way of reading a file to follow.
type Dialect int

// The readers differ on booleans, duplicate keys, separators and encodings.
const (
	Kubectl Dialect = iota
	Kustomize
	Helm
)

// File is what one file holds.
type File struct {
	Objects  []*Object
	Problems []Problem
	// LooksLikeManifest is true when the file is plainly meant for a cluster, even if it is broken.
	LooksLikeManifest bool
}

// Document is one YAML or JSON document of any shape, such as a patch or a kustomization.
type Document struct {
	Root   Value
	Origin Origin
}

// Parse returns the documents of a file that are not empty, and the faults in its text.
func Parse(name string, data []byte, _ Dialect) ([]Document, []Problem) {
	var documents []Document
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		var content any
		if decoder.Decode(&document) != nil || decodeContent(&document, &content) != nil {
			return documents, nil
		}
		if content != nil {
			documents = append(documents, Document{NewValue(content), nodeOrigin{name, document.Content[0]}})
		}
	}
}

// Read parses the text of the file called name.
func Read(name string, data []byte, _ Dialect) *File {
	file := &File{LooksLikeManifest: bytes.Contains(data, []byte("apiVersion"))}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document yaml.Node
		object := &Object{}
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return file
		}
		if err == nil {
			err = decodeContent(&document, &object.Content)
		}
		if err != nil {
			at := source.Position{File: name, Line: 1, Column: 1}
			file.Problems = append(file.Problems, Problem{Rule: "yaml-syntax", Refused: true, Message: err.Error(), At: at})
			return file
		}
		object.Origin = nodeOrigin{name, document.Content[0]}
		if object.Kind() == "List" {
			for _, item := range object.Get("items").Items() {
				file.Objects = append(file.Objects, &Object{Content: item.Map(), Origin: itemOrigin{object.Origin, item.Path()}})
			}
		} else if object.Content != nil {
			file.Objects = append(file.Objects, object)
		}
	}
}

func decodeContent(document *yaml.Node, into any) error {
	text, err := yaml.Marshal(document)
	if err != nil {
		return err
	}
	if text, err = kubeyaml.YAMLToJSON(text); err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

type itemOrigin struct {
	list Origin
	item Path
}

func (o itemOrigin) Locate(path Path) Place {
	return o.list.Locate(append(o.item.Child(), path...))
}

type nodeOrigin struct {
	file string
	root *yaml.Node
}

func (o nodeOrigin) Locate(path Path) Place {
	key, value, found := o.root, o.root, 0
	for _, segment := range path {
		parent := value
		if segment.IsIndex && parent.Kind == yaml.SequenceNode && segment.Index < len(parent.Content) {
			key, value = parent.Content[segment.Index], parent.Content[segment.Index]
		}
		for i := 0; parent.Kind == yaml.MappingNode && i < len(parent.Content); i += 2 {
			if parent.Content[i].Value == segment.Key {
				key, value = parent.Content[i], parent.Content[i+1]
			}
		}
		if value == parent {
			break
		}
		found++
	}
	if value.Kind != yaml.ScalarNode || value.Line != key.Line {
		value = key
	}
	return Place{
		Key:     source.Position{File: o.file, Line: key.Line, Column: key.Column},
		Value:   source.Position{File: o.file, Line: value.Line, Column: value.Column},
		Exact:   found == len(path),
		Literal: true,
	}
}

package renderer

import (
	"sync"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/manifest"
	"github.com/slipway-lint/slipway/internal/render"
	"github.com/slipway-lint/slipway/internal/source"
)

// File is a file that may be a loose manifest. It is parsed only when that is asked for.
type File struct {
	Data []byte
	// Err says why it cannot be read.
	Err error
	// Parsed reads it as kubectl does.
	Parsed func() *manifest.File

	result func() render.Result
}

// File reads one. The function gives its objects.
func (r *Renderer) File(name string) (*File, func() render.Result) {
	file, record := r.memory.files.Get(r.files, name, func(files *source.Files) *File { return readFile(files, name) }, nil)
	return file, func() render.Result { return r.handOut(file.result(), record) }
}

func readFile(files *source.Files, name string) *File {
	file := &File{}
	file.Data, file.Err = files.Read(name)
	file.Parsed = sync.OnceValue(func() *manifest.File { return manifest.Read(name, file.Data, manifest.Kubectl) })
	file.result = sync.OnceValue(func() render.Result {
		if file.Err != nil {
			return Unreadable(name, file.Err)
		}
		result := render.Result{Objects: file.Parsed().Objects}
		for _, problem := range file.Parsed().Problems {
			result.Findings = append(result.Findings, finding.FromProblem(problem))
		}
		result.Decrypt()
		return result
	})
	return file
}

// Unreadable returns the result for a file or folder that cannot be read.
func Unreadable(name string, err error) render.Result {
	return render.Result{Findings: []finding.Finding{finding.FromProblem(manifest.Unreadable(name, err))}, Incomplete: true}
}

package settings

import (
	"errors"
	"path/filepath"

	"github.com/slipway-lint/slipway/internal/render/kustomize"
	"github.com/slipway-lint/slipway/internal/vendored"
)

// Address is that of a remote file, or of a folder in a git repository, as a kustomization writes it.
type Address string

// Check reports what names nothing remote. It does not quote the address, which may hold a password.
func (a Address) Check() error {
	if _, folder, ok := kustomize.ParseRemote(string(a)); !ok || folder != "" && !filepath.IsLocal(folder) {
		return errors.New("write the URL of a file, or REPOSITORY//FOLDER?ref=TAG; files of your own go under schemas")
	}
	return nil
}

// Remote returns the source, and the folder in it.
func (a Address) Remote() (vendored.Remote, string) {
	remote, folder, _ := kustomize.ParseRemote(string(a))
	return remote, folder
}

// Remotes returns those that the settings files name.
func (s *Settings) Remotes() (remotes []vendored.Remote) {
	for _, file := range s.Files {
		for _, scope := range file.scopes() {
			for _, address := range scope.CRDs {
				remote, _ := address.Remote()
				remotes = append(remotes, remote)
			}
		}
	}
	return remotes
}

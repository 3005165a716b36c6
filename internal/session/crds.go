package session

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/slipway-lint/slipway/internal/finding"
	"github.com/slipway-lint/slipway/internal/ruleid"
	"github.com/slipway-lint/slipway/internal/settings"
	"github.com/slipway-lint/slipway/internal/source"
)

// pinned is what the store has of the CRDs that the settings name by URL.
type pinned struct {
	paths []string
	// lacking has a note for each that it does not have.
	lacking []finding.Finding
	reads   []*source.Record
}

// StoreRoot is where the vendored sources are: the repository of the first PATH, or else the working directory.
func (s *Session) StoreRoot() string {
	if root, ok := s.Snapshot.Files().Repository(s.Paths[0]); ok {
		return s.Settings.Here.Rel(string(root))
	}
	return "."
}

func (s *Session) pinnedCRDs(files *source.Files, file *settings.File, addresses []settings.Address) (found pinned, err error) {
	if len(addresses) == 0 {
		return found, nil
	}
	recording, read := files.Recording()
	store, err := s.memory.renderings.OpenStore(recording, s.StoreRoot())
	if err != nil {
		return found, err
	}
	found.reads = []*source.Record{read}
	for _, address := range addresses {
		remote, folder := address.Remote()
		if name, ok := store.Find(remote); ok {
			found.paths = append(found.paths, path.Join(name, folder))
			continue
		}
		text, _ := files.Read(file.Name)
		before, _, isWritten := strings.Cut(string(text), string(address))
		if !isWritten {
			before = ""
		}
		found.lacking = append(found.lacking, finding.Finding{
			Rule: ruleid.RenderSkipped, Effect: finding.Unchecked, At: source.Position{File: file.Name, Line: 1 + strings.Count(before, "\n"), Column: 1},
			Message: cmp.Or(store.Damage(remote), fmt.Sprintf("the CRDs at %s are not vendored, so their kinds are judged without them", remote)),
			Remedy:  "Run `slipway vendor`, and commit what it fetches.",
		})
	}
	return found, nil
}

package fix

import (
	"os"
	"slices"

	"github.com/slipway-lint/slipway/internal/atomicfile"
	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/workdir"
)

// hardLinks maps the real path of each input that has several names to the first of them among the
// inputs. An edit shows under all of them, so it must be tried under all.
func hardLinks(here workdir.Dir, loaded *bundle.Tree) map[string]string {
	met, paths := map[string]bool{}, map[atomicfile.Inode][]string{}
	for _, b := range loaded.Bundles {
		for _, name := range b.Inputs {
			if met[name] {
				continue
			}
			met[name] = true
			if info, err := os.Stat(name); err == nil {
				if inode, isShared := atomicfile.Shared(name, info); isShared {
					paths[inode] = append(paths[inode], workdir.Real(here.Abs(name)))
				}
			}
		}
	}
	first := map[string]string{}
	for _, twins := range paths {
		least := slices.Min(twins)
		for _, path := range twins {
			first[path] = least
		}
	}
	return first
}

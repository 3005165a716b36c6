package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
)

// Key names an entry.
type Key [sha256.Size]byte

// NewKey returns the key for one purpose and all that its result depends on. The build of slipway
// is always part of it.
func NewKey(purpose string, parts ...[]byte) Key {
	hash := sha256.New()
	for _, part := range append([][]byte{buildIdentity(), []byte(purpose)}, parts...) {
		hash.Write(binary.AppendUvarint(nil, uint64(len(part))))
		hash.Write(part)
	}
	return Key(hash.Sum(nil))
}

// A published module is told by its checksum, so a fresh install keeps its cache. Any other build
// may differ from the last in ways that no version shows, and is told by its file.
var buildIdentity = sync.OnceValue(func() []byte {
	build, ok := debug.ReadBuildInfo()
	if ok && build.Main.Sum != "" {
		return []byte(build.String())
	}
	executable, _ := os.Executable()
	info, err := os.Stat(executable)
	if err != nil {
		return fmt.Appendf(nil, "process %d", os.Getpid())
	}
	return fmt.Appendf(nil, "%d %d", info.Size(), info.ModTime().UnixNano())
})

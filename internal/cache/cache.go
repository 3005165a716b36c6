// Package cache keeps results between runs. It is only ever a shortcut: whatever goes wrong with it
// reads as a miss.
package cache

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// layout names the folder of this version of the format.
	layout = "entries-v1"
	// MaxSize is what Trim holds the cache to, in bytes.
	MaxSize      = 512 << 20
	maxEntrySize = MaxSize / 8
	checksumSize = 4
	// staleAfter keeps most hits from writing to the disk.
	staleAfter = time.Hour
)

// Cache is a folder of entries. It is safe for concurrent use, also by several processes.
// A nil Cache holds nothing.
type Cache struct {
	dir     string
	maxSize int64
	grown   atomic.Bool
}

// Open returns the cache in dir, or nil if dir is empty. It touches nothing yet.
func Open(dir string) *Cache {
	if dir == "" {
		return nil
	}
	return &Cache{dir: filepath.Join(dir, layout), maxSize: MaxSize}
}

// Get returns what was put under key.
func (c *Cache) Get(key Key) ([]byte, bool) {
	if c == nil {
		return nil, false
	}
	name := c.name(key)
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxEntrySize+checksumSize {
		return nil, false
	}
	entry, err := os.ReadFile(name)
	if err != nil || len(entry) < checksumSize || !bytes.Equal(entry[:checksumSize], checksum(key, entry[checksumSize:])) {
		return nil, false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > staleAfter {
		_ = os.Chtimes(name, now, now) // A read-only cache still serves.
	}
	return entry[checksumSize:], true
}

// Put stores data under key, if it can. A reader sees the whole entry or none of it.
func (c *Cache) Put(key Key, data []byte) {
	if c == nil || len(data) > maxEntrySize || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	draft, err := os.CreateTemp(c.dir, "draft-")
	if err != nil {
		return
	}
	_, err = draft.Write(append(checksum(key, data), data...))
	if draft.Close() != nil || err != nil || os.Rename(draft.Name(), c.name(key)) != nil {
		_ = os.Remove(draft.Name()) // What is left goes with a later Trim.
		return
	}
	c.grown.Store(true)
}

// Trim removes the entries that were used longest ago, until the rest fit. It costs nothing
// unless something was put.
func (c *Cache) Trim() {
	if c == nil || !c.grown.Swap(false) {
		return
	}
	entries, _ := os.ReadDir(c.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, file := range files {
		// A small file takes a whole block, which also bounds their number.
		if size += max(file.Size(), 32<<10); size > c.maxSize {
			_ = os.Remove(filepath.Join(c.dir, file.Name())) // Another run may have been first.
		}
	}
}

func (c *Cache) name(key Key) string { return filepath.Join(c.dir, hex.EncodeToString(key[:])) }

// The checksum covers the key too, so that an entry under another's name is no hit.
func checksum(key Key, data []byte) []byte {
	return binary.BigEndian.AppendUint32(nil, crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, data))
}

package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"
)

func TestDamagedEntryIsAMiss(t *testing.T) {
	c, key, other := Open(t.TempDir()), NewKey("a"), NewKey("b")
	c.Put(key, []byte("result"))
	if data, ok := c.Get(key); !ok || string(data) != "result" {
		t.Fatalf("got %q, %v", data, ok)
	}
	entry, _ := os.ReadFile(c.name(key))
	write := func(key Key, data []byte) {
		if err := os.WriteFile(c.name(key), data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, ok := c.Get(key); ok {
			t.Errorf("%q was a hit", data)
		}
	}
	write(other, entry)
	for i := range entry {
		flipped := bytes.Clone(entry)
		flipped[i] ^= 1
		write(key, flipped)
		write(key, entry[:i])
	}
}

func TestUnusableCacheHoldsNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []*Cache{Open(""), Open(file)} {
		c.Put(NewKey("a"), []byte("result"))
		c.Trim()
		if _, ok := c.Get(NewKey("a")); ok {
			t.Error("got a hit")
		}
	}
}

func TestConcurrentUseGivesWholeEntries(t *testing.T) {
	dir, key, want := t.TempDir(), NewKey("a"), bytes.Repeat([]byte("x"), 1<<16)
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() {
			for c, i := Open(dir), 0; i < 10; i++ {
				c.Put(key, want)
				if got, ok := c.Get(key); ok && !bytes.Equal(got, want) {
					t.Error("got part of an entry")
				}
				c.Trim()
			}
		})
	}
	users.Wait()
}

func TestTrimKeepsWhatWasUsedLast(t *testing.T) {
	c := Open(t.TempDir())
	c.maxSize = 250 << 10
	for age, name := range []string{"new", "unused", "used"} {
		c.Put(NewKey(name), make([]byte, 100<<10))
		then := time.Now().Add(-time.Duration(age) * 24 * time.Hour)
		if err := os.Chtimes(c.name(NewKey(name)), then, then); err != nil {
			t.Fatal(err)
		}
	}
	c.Get(NewKey("used"))
	c.Trim()
	for name, want := range map[string]bool{"new": true, "unused": false, "used": true} {
		if _, got := c.Get(NewKey(name)); got != want {
			t.Errorf("%s: kept is %v", name, got)
		}
	}
}

func TestKeyPartsDoNotRunTogether(t *testing.T) {
	if NewKey("p", []byte("ab"), []byte("c")) == NewKey("p", []byte("a"), []byte("bc")) {
		t.Error("the keys are equal")
	}
}

func sample() any {
	return map[string]any{"a": []any{nil, true, false, int64(-3), 2.5, "é", []any{}, map[string]any{}}, "": int64(1) << 62}
}

func TestCodecKeepsTypes(t *testing.T) {
	data := Encode(sample())
	if got, ok := Decode(data); !ok || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %#v", got)
	}
	for i := range data {
		if _, ok := Decode(data[:i]); ok {
			t.Errorf("%d bytes decoded", i)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(sample()))
	f.Fuzz(func(t *testing.T, data []byte) {
		if value, ok := Decode(data); ok {
			if again, _ := Decode(Encode(value)); !bytes.Equal(Encode(again), Encode(value)) {
				t.Errorf("%#v became %#v", value, again)
			}
		}
	})
}

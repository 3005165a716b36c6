package apiserver

import "hash/maphash"

// digestSeed differs from run to run, so that no input can be made to collide with another.
var digestSeed = maphash.MakeSeed()

// Digest hashes JSON data, whatever the order of its keys.
func Digest(data any) uint64 {
	const mappingSalt, listSalt = 1, 2
	pair := func(a, b uint64) uint64 { return maphash.Comparable(digestSeed, [2]uint64{a, b}) }
	switch data := data.(type) {
	case map[string]any:
		sum := uint64(mappingSalt)
		for key, value := range data {
			sum += pair(maphash.String(digestSeed, key), Digest(value))
		}
		return sum
	case []any:
		sum := uint64(listSalt)
		for _, item := range data {
			sum = pair(sum, Digest(item))
		}
		return sum
	case string:
		return maphash.String(digestSeed, data)
	case int64:
		return maphash.Comparable(digestSeed, data)
	}
	return pair(0, maphash.Comparable(digestSeed, data))
}

package schemas

import (
	"math/bits"
	"strconv"
	"strings"
)

// releases is a set of minors, one bit each.
type releases uint64

// parseReleases reads spans as the generator writes them: "15-17,20-20", or "-" for none.
func parseReleases(text string) releases {
	var set releases
	for span := range strings.SplitSeq(text, ",") {
		if first, last, _ := strings.Cut(span, "-"); first != "" {
			set |= 1<<(parseMinor(last)+1) - 1<<parseMinor(first)
		}
	}
	return set
}

func parseMinor(text string) Version {
	minor, err := strconv.Atoi(text)
	if err != nil {
		panic("schemas: the embedded data is damaged: " + err.Error())
	}
	return Version(minor)
}

func (r releases) has(version Version) bool { return version >= 0 && r>>version&1 == 1 }

// first returns the oldest release of the set, or zero if it is empty.
func (r releases) first() Version { return Version(bits.TrailingZeros64(uint64(r)) % 64) }

// last returns the newest release of the set, or zero if it is empty.
func (r releases) last() Version { return Version(max(bits.Len64(uint64(r))-1, 0)) }

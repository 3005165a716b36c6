package manifest

import (
	"fmt"

	"github.com/slipway-lint/slipway/internal/ruleid"
)

// The limits on one file. Its size is limited by package source.
const (
	maxDepth          = 512
	maxValues         = 5_000_000
	maxDocumentValues = 2_000_000
	maxObjects        = 200_000
	maxAliasValues    = 1_000_000
	maxAliasBytes     = 32 << 20
	// The documents that go to the YAML library have tighter limits, all of them together.
	maxUnusualMarks     = 1_000_000
	maxUnusualBytes     = 16 << 20
	maxUnusualDocuments = 50_000
	// maxProblems is how many errors, and how many warnings, are reported on a file's text.
	maxProblems = 1000
)

// fault is a Problem that is not yet placed. Its offsets count from the start of its document.
type fault struct {
	rule            ruleid.ID
	message, remedy string
	start, end      int
}

func limitFault(at int, remedy, format string, limit int) *fault {
	return &fault{rule: ruleid.LimitExceeded, message: fmt.Sprintf(format, limit), remedy: remedy, start: at, end: at}
}

const splitRemedy = "Split the file, or exclude it."

func tooDeep(at int) *fault {
	return limitFault(at, "Flatten the data, or exclude the file.", "this is nested deeper than the nesting limit of %d levels", maxDepth)
}

func tooManyValues(at int) *fault {
	return limitFault(at, splitRemedy, "the file is past the limit of %d keys and values", maxValues)
}

func tooManyObjects(at int) *fault {
	return limitFault(at, splitRemedy, "the file is past the limit of %d objects", maxObjects)
}

const aliasRemedy = "Use fewer aliases of aliases, or exclude the file."

func tooManyAliasValues(at int) *fault {
	return limitFault(at, aliasRemedy, "aliases expand past the alias expansion limit of %d values", maxAliasValues)
}

func tooManyAliasBytes(at int) *fault {
	return limitFault(at, aliasRemedy, "aliases expand past the alias expansion limit of %d MiB", maxAliasBytes>>20)
}

func documentTooLarge(at int) *fault {
	return limitFault(at, "Split it into several documents, or exclude the file.", "this document is past the limit of %d keys and values", maxDocumentValues)
}

// budget is what one file has used of its limits.
type budget struct {
	values, objects, aliasValues, aliasBytes     int
	unusualMarks, unusualBytes, unusualDocuments int
}

// spendOnLibrary returns a fault at an offset unless the YAML library, which is slow and cannot be
// interrupted, may be given text. Its marks bound the number of nodes in it.
func (b *budget) spendOnLibrary(text string, at int) *fault {
	b.unusualDocuments++
	b.unusualBytes += len(text)
	for i := range len(text) {
		switch text[i] {
		case '\n', '\r', ',', ':', '[', '{', '-', '?':
			b.unusualMarks++
		}
	}
	const (
		remedy = "Mend or simplify the syntax here, or split the file."
		past   = "documents with broken or unusual syntax, as here, are past the limit of %d "
	)
	switch {
	case b.unusualMarks > maxUnusualMarks:
		return limitFault(at, remedy, past+"lines and punctuation marks", maxUnusualMarks)
	case b.unusualBytes > maxUnusualBytes:
		return limitFault(at, remedy, past+"MiB", maxUnusualBytes>>20)
	case b.unusualDocuments > maxUnusualDocuments:
		return limitFault(at, remedy, past+"in one file", maxUnusualDocuments)
	}
	return nil
}

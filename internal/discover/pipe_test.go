//go:build unix

package discover

import (
	"strings"
	"syscall"
	"testing"
)

func TestPipeIsReportedAndNotOpened(t *testing.T) {
	request := treeOf(t, "a.yaml", configMap("a"))
	if err := syscall.Mkfifo("pipe.yaml", 0o600); err != nil {
		t.Skip(err)
	}
	found := load(t, request).Bundles[0]
	if len(found.Objects) != 1 || len(found.Findings) != 1 || !strings.Contains(found.Findings[0].Message, "FIFO") {
		t.Errorf("got %d objects and %+v", len(found.Objects), found.Findings)
	}
}

//go:build bench && conformance && unix

package bench

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"github.com/slipway-lint/slipway/internal/lsp/lsptest"
)

// TestEditor times an edit until its diagnostic, among 100 overlays of one base. It needs no peer and no server.
func TestEditor(t *testing.T) {
	b, dir := newBench(t), overlaysTree(2000).write(t)
	server := exec.CommandContext(t.Context(), b.slipway, "lsp", "--kube-version", target)
	to, err := server.StdinPipe()
	must(t, err)
	from, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	editor := lsptest.Connect(t, dir, from, to)
	fmt.Println("| edit | median | slowest |\n| --- | --- | --- |")
	for _, edit := range []struct{ what, file, sound, broken string }{
		{"in one overlay", "overlays/site50/kustomization.yaml", "count: 51", "count: -%d"},
		{"in the base of all", "base/app1.yaml", "replicas: 1", "replicas: -%d"},
	} {
		sound := editor.Text(edit.file)
		var times []time.Duration
		for n := range 4 * b.rounds {
			editor.Type(edit.file, fmt.Sprintf("%s# %d\n", sound, n))
			editor.Want()
			// Whatever follows the diagnostics is done, as after a pause in typing.
			_, err := editor.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: editor.After(edit.file, "")})
			must(t, err)
			start := time.Now()
			editor.Type(edit.file, strings.Replace(sound, edit.sound, fmt.Sprintf(edit.broken, n+1), 1))
			editor.Await(func(all map[string][]protocol.Diagnostic) bool { return len(all[edit.file]) > 0 })
			times = append(times, time.Since(start).Round(time.Millisecond))
		}
		editor.Close(edit.file)
		slices.Sort(times)
		fmt.Printf("| %s | %v | %v |\n", edit.what, times[len(times)/2], times[len(times)-1])
	}
	must(t, to.Close())
	must(t, server.Wait())
}

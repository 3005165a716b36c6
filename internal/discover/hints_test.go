package discover

import (
	"fmt"
	"os"
	"testing"

	"github.com/slipway-lint/slipway/internal/bundle"
	"github.com/slipway-lint/slipway/internal/render/renderer"
	"github.com/slipway-lint/slipway/internal/source"
	"github.com/slipway-lint/slipway/schemas"
)

func TestSearchForAHintEndsOutsideARepository(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("app.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n")
	write("cluster.sh", "--feature-gates=Early=true")
	write("z.sh", "--feature-gates=Late=true")
	for i := range mostSearched {
		write(fmt.Sprint("filler-", i), "")
	}
	tree, err := Load(t.Context(), Request{
		Files: source.Disk().Files(), Memory: &renderer.Memory{}, Paths: []string{"app.yaml"},
		SettingsAt: func(bundle.Place) Settings { return Settings{Version: schemas.Newest()} },
	})
	if err != nil {
		t.Fatal(err)
	}
	if isOn := tree.Bundles[0].SwitchesOn; !isOn("Early") || isOn("Late") {
		t.Errorf("Early is %v and Late is %v", isOn("Early"), isOn("Late"))
	}
}
